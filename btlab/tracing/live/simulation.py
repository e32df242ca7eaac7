"""A simulation that can be started again, and replayed with everything that was done to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar

from btlab.copies.copying import CannotCopy
from btlab.motion.garbage import collecting_later
from btlab.motion.walls import Cell
from btlab.motion.world import World, named_sprites
from btlab.tracing.live.camera import Camera, layers_of
from btlab.tracing.live.replica import Replica
from btlab.tracing.live.setup import Setup
from btlab.tracing.model.stored import SOLE_AGENT, StoredFrame
from btlab.trees import Brain, TreeError, watchdog

T = TypeVar("T")
Input = Callable[["Simulation"], object]


class Simulation:
    """A live copy of a subject, and the inputs that it has been given by hand."""

    def __init__(self, setup: Setup, replica: Replica | None = None) -> None:
        self.setup = setup
        self.replica = replica or (setup.replica and setup.replica.again())
        """None if the subject cannot be copied, and so is the original."""
        self.subject = self.replica.subject if self.replica else setup.start
        with self.installed():
            self.camera = Camera(self.subject, setup.images, following=replica is None)
        self.tick = 0
        self.inputs: dict[int, dict[Hashable, Input]] = {}
        """What happens after each tick. A later input with the same key replaces the earlier."""
        self.covered: dict[Cell, tuple[str, str]] = {}
        """For each cell that was changed by hand, the tile put there and the one before it."""
        self.sent_event: object = None
        self._planned_event: object = None
        self._planned_until = 0
        self._prepared = False
        watchdog.feed()

    @property
    def target(self) -> Any:
        """What scripts and changes are given: the world, or else the agent."""
        return self.subject.agent if isinstance(self.subject, Brain) else self.subject

    def installed(self) -> AbstractContextManager[None]:
        """Return the block in which to call the user's code, so that it reaches only this copy."""
        return self.replica.installed() if self.replica else nullcontext()

    def own(self, value: T) -> T:
        """Return this simulation's own copy of a value from outside, such as one set by hand."""
        return self.replica.own(value) if self.replica else value

    def step(self) -> StoredFrame:
        """Run one more tick."""
        watchdog.feed()
        with self.installed(), collecting_later(len(self.camera.last.agents)):
            self.prepare()
            event = self.coming_event()
            self.tick += 1
            self.sent_event, self._prepared = None, False
            if isinstance(self.subject, Brain):
                self.subject.tick(event, dt=self.setup.dt)
            elif event is None:
                self.subject.step()
            else:
                self.subject.step(event)
            watchdog.feed()
            return self.camera.take(self.tick, event)

    def retake(self) -> StoredFrame:
        """Return the last frame as it looks now, after changes by hand."""
        with self.installed():
            return self.camera.retake()

    def coming_event(self) -> object:
        """Return the event that the next tick will get."""
        if self.sent_event is not None:
            return self.sent_event
        if self._planned_until <= self.tick:
            self._planned_event, self._planned_until = self._draw(self.tick), self.tick + 1
        return self._planned_event

    def _draw(self, index: int) -> object:
        replica, drawn = self.replica, self.setup.drawn_events
        if replica and index < len(replica.events):
            return replica.events[index]
        if index < len(drawn):
            return self.own(drawn[index])
        for event in self.setup.coming_events:
            drawn.append(replica.kept(event) if replica else event)
            if index < len(drawn):
                return replica.own(event, anew=False) if replica else event
        return None

    def prepare(self) -> None:
        """Do, once, what the script and the recorded inputs have for after this tick."""
        if self._prepared:
            return
        self._prepared = True
        if self.tick in self.setup.script or self.tick in self.inputs:
            with self.installed():
                if self.tick in self.setup.script:
                    self.setup.script[self.tick](self.target)
                for action in self.inputs.get(self.tick, {}).values():
                    action(self)

    def apply(self, key: Hashable, action: Input) -> None:
        """Do something by hand, and remember it for replays."""
        with watchdog.watched():
            self.prepare()
        if self.replica and type(action) is not FunctionType:
            action = copy(action)  # The user may go on to change a value that it holds.
            vars(action).update({k: self.replica.kept(v) for k, v in vars(action).items()})
        with self.installed():
            action(self)
        inputs = self.inputs.setdefault(self.tick, {})
        inputs.pop(key, None)
        inputs[key] = action

    def twin(self, until: float) -> Simulation:
        """Return a new simulation at tick 0, with our inputs up to a tick."""
        if self.setup.why_no_replay:
            raise TreeError(f"Fork is off: {self.setup.why_no_replay}")
        twin = Simulation(self.setup)
        twin.inputs = {tick: dict(inputs) for tick, inputs in self.inputs.items() if tick <= until}
        return twin

    def stand_in(self) -> Simulation:
        """Return a copy as things stand, good for one tick with no traces. May raise CannotCopy."""
        assert self.replica is not None
        self.prepare()
        with self.installed():
            events = [self.coming_event()]
            replica = Replica(self.subject, events, variables=self.replica.values)
        if not replica.events:
            raise CannotCopy("the event cannot be copied")
        other = Simulation(self.setup, replica)
        other.tick, other._prepared = self.tick, True
        other._planned_event, other._planned_until = replica.events[0], self.tick + 1
        return other


@dataclass(frozen=True)
class Change:
    """Call a function of the agent or the world."""

    fn: Callable[[Any], object]

    def __call__(self, simulation: Simulation) -> None:
        simulation.own(self.fn)(simulation.target)


def agent_of(subject: Brain | World, name: str) -> Any:
    """Return the object that a recording knows by this name."""
    if isinstance(subject, Brain):
        return subject.agent
    return layers[name].agent if name in (layers := layers_of(subject)) else subject[name]


def brains_of(subject: Brain | World) -> dict[str, Brain]:
    if isinstance(subject, Brain):
        return {SOLE_AGENT: subject}
    sprites = named_sprites(subject).items()
    return {name: sprite.brain for name, sprite in sprites if sprite.brain} | layers_of(subject)
