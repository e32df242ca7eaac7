"""What a person can do to a simulation by hand. Each is data, which a replay can repeat."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from btlab.motion import Vector, World
from btlab.motion.obstacles import centre
from btlab.robots.survey import entries_of
from btlab.tracing.live.board_reader import has_boards
from btlab.tracing.live.simulation import Simulation, brains_of
from btlab.tracing.model import fields_of
from btlab.trees import Brain, TreeError, suggest
from btlab.trees.blackboard import read, write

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
    """Set a field: "hunger" on an agent, "tank.turn_rate" in a world, or "Dock.target"."""

    field: str
    value: object

    @property
    def key(self) -> Hashable:
        return "assign", self.field

    def __call__(self, simulation: Simulation) -> None:
        owner, key = locate(simulation, self.field)
        value: Any = simulation.own(self.value)
        if isinstance(read(owner, key), Vector) and isinstance(value, list | tuple):
            value = Vector(*value)
        write(owner, key, value)


def locate(simulation: Simulation, field: str) -> tuple[object, str]:
    """Return the object or blackboard that holds a dotted field, and the field's own name."""
    if field in (entries := _entries(simulation, field)):
        return entries[field]
    owner, key, rest = simulation.target, *_split(field)
    passed = ""
    while True:
        if isinstance(owner, World) and rest and key in owner:
            child: object = owner[key]
        elif key in owner if isinstance(owner, Mapping) else hasattr(owner, key):
            child = read(owner, key)
        else:
            known = [passed + name for name in fields_of(owner)] + [*entries]
            if isinstance(owner, World):
                known += [f"{s.name}.{name}" for s in owner.sprites[:20] for name in fields_of(s)]
            raise TreeError(f"There is no field {field!r}. {suggest(field, known)}")
        if not rest:
            return owner, key
        passed += f"{key}."
        owner, key, rest = child, *_split(rest)


def _entries(simulation: Simulation, field: str) -> Mapping[str, tuple[object, str]]:
    """Return the blackboard entries of the agent that a field belongs to, by their full names."""
    subject, sprite = simulation.subject, _split(field)[0]
    if isinstance(subject, Brain):
        return entries_of(subject) if has_boards(subject) else {}
    if (brain := brains_of(subject).get(sprite)) is None or not has_boards(brain):
        return {}
    return {f"{sprite}.{name}": it for name, it in entries_of(brain).items()}


def _split(field: str) -> tuple[str, str]:
    first, _, rest = str(field).partition(".")
    return first, rest


@dataclass(frozen=True)
class Send:
    """Give the next tick this event."""

    event: object
    key = ("event",)

    def __call__(self, simulation: Simulation) -> None:
        simulation.sent_event = simulation.own(self.event)
