"""What a person can do to a simulation by hand. Each is data, which a replay can repeat."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from btlab.motion import Vector, World
from btlab.motion.obstacles import centre
from btlab.tracing.frame import Frame, NodeKey, elsewhere, key_text
from btlab.tracing.live.simulation import Simulation, brains_of
from btlab.tracing.model import fields_of
from btlab.trees import Node, Note, Path, Run, TreeError, suggest, taps
from btlab.trees.blackboard import read, write
from btlab.trees.status import RUNNING, Status, one_of

Handle = str | tuple[str, int] | int
"""A sprite's name; a sprite's name and the index of one of its waypoints; an obstacle's index."""


@dataclass(frozen=True)
class Drag:
    """Put a sprite, a waypoint or the centre of an obstacle at a point."""

    key: Handle
    point: Vector

    def __call__(self, simulation: Simulation) -> None:
        world = simulation.subject
        if not isinstance(world, World):
            raise TreeError("There is nothing to drag without a world. Try debug(Pond()).")
        match self.key:
            case str(name):
                world[name].position = self.point
            case (name, index) if 0 <= index < len(getattr(world[name], "waypoints", ())):
                points = list(world[name].waypoints)
                points[index] = self.point
                write(world[name], "waypoints", points)
            case int(index) if 0 <= index < len(world.obstacles):
                obstacles = list(world.obstacles)
                shift = self.point - centre(obstacles[index])
                obstacles[index] = tuple(corner + shift for corner in obstacles[index])
                world.obstacles = obstacles
            case _:
                raise TreeError(
                    f"There is no {self.key!r} to drag. Give a sprite's name, a name and a "
                    "waypoint's index, or an obstacle's index."
                )


@dataclass(frozen=True)
class Assign:
    """Set a field, named as "hunger" on an agent or "tank.turn_rate" in a world."""

    field: str
    value: object

    @property
    def key(self) -> Hashable:
        return "assign", self.field

    def __call__(self, simulation: Simulation) -> None:
        owner, key = locate(simulation.target, self.field)
        value: Any = deepcopy(self.value)
        if isinstance(read(owner, key), Vector) and isinstance(value, list | tuple):
            value = Vector(*value)
        write(owner, key, value)


def locate(target: object, field: str) -> tuple[object, str]:
    """Return the object that holds a dotted field, and the field's own name."""
    owner, key, rest = target, *_split(field)
    passed = ""
    while True:
        if isinstance(owner, World) and rest and key in owner:
            child: object = owner[key]
        elif key in owner if isinstance(owner, Mapping) else hasattr(owner, key):
            child = read(owner, key)
        else:
            known = [passed + name for name in fields_of(owner)]
            if isinstance(owner, World):
                known += [f"{s.name}.{name}" for s in owner.sprites[:20] for name in fields_of(s)]
            raise TreeError(f"There is no field {field!r}. {suggest(field, known)}")
        if not rest:
            return owner, key
        passed += f"{key}."
        owner, key, rest = child, *_split(rest)


def _split(field: str) -> tuple[str, str]:
    first, _, rest = str(field).partition(".")
    return first, rest


@dataclass(frozen=True)
class ForcedAnswer:
    """Make a leaf give one answer from now on, or with None let it answer for itself again."""

    agent: str
    tree: str | None
    path: Path
    status: Status | None

    @classmethod
    def on(cls, frame: Frame, node: NodeKey, status: Status | None) -> ForcedAnswer:
        trace, path = frame.trace, frame.path_of(node)
        if path is None:
            spawned_on, trace, path = elsewhere(frame, node)
            if spawned_on is not None:
                raise TreeError(
                    f"{key_text(node)} is not in the tree on tick {frame.tick}, so it cannot be "
                    f"forced there. Try tick {spawned_on}."
                )
        if trace.node(path).shape == "control":
            raise TreeError(f"{key_text(node)} is not a leaf. Force one of the leaves under it.")
        if status is not None:
            one_of(key_text(node), "force", status)
        return cls(frame.recording.focus, trace.tree, path, status)

    @property
    def key(self) -> Hashable:
        return "force", self.agent, self.tree, self.path

    def run_in(self, simulation: Simulation) -> Run | None:
        brain = brains_of(simulation.subject).get(self.agent)
        run = taps.top_run(brain, self.tree) if brain else None
        for index in self.path:
            run = next((c for c in run.children if c.index == index), None) if run else None
        return run

    def __call__(self, simulation: Simulation) -> None:
        if run := self.run_in(simulation):  # A spawned leaf may be gone by now.
            taps.force(run, None if self.status is None else self._answer)

    def _answer(self, node: Node, run: Run) -> Status:
        assert self.status is not None
        if run.status is RUNNING and self.status is not RUNNING:
            node.halt(run)  # Its real work was cut short.
        taps.note(run, Note("forced"))
        return self.status


@dataclass(frozen=True)
class Send:
    """Give the next tick this event."""

    event: object
    key = ("event",)

    def __call__(self, simulation: Simulation) -> None:
        simulation.sent_event = deepcopy(self.event)
