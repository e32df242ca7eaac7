"""A snapshot of everything after one tick, packed small enough to keep thousands."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from btlab.motion import Vector
from btlab.motion.drawing import PenDrawing
from btlab.motion.obstacles import Polygon
from btlab.motion.sprite import Request, each_request
from btlab.motion.tiles import Layout
from btlab.tracing.model.fields import NO_FIELDS, Fields
from btlab.tracing.model.trace import Trace
from btlab.tracing.model.values import Values

SOLE_AGENT = "agent"


class Body(NamedTuple):
    """How a sprite stands, and what moved it there."""

    numbers: array[float]
    """In pairs: position, velocity, heading, the velocity before, and then each request."""
    labels: tuple[tuple[str, str], ...]
    route: tuple[Vector, ...]
    sensing_range: float
    field_of_view: float | None = None
    """In degrees, if `can_see` says what it senses. With None, its range is a plain disc."""

    @property
    def has_cone(self) -> bool:
        return self.field_of_view is not None and self.field_of_view < 360

    def _pair(self, index: int) -> Vector:
        return Vector(self.numbers[2 * index], self.numbers[2 * index + 1])

    @property
    def position(self) -> Vector:
        return self._pair(0)

    @property
    def velocity(self) -> Vector:
        return self._pair(1)

    @property
    def heading(self) -> Vector:
        return self._pair(2)

    @property
    def velocity_before(self) -> Vector:
        return self._pair(3)

    @property
    def requests(self) -> Iterator[Request]:
        return each_request((self.labels, tuple(self.numbers[8:])))


class Boards(NamedTuple):
    """The blackboards of a robot's tree. The root's is called "", and is the agent's fields."""

    entries: Fields
    """The values in the others, by names such as "Dock.target"."""
    notes: Fields
    """For each blackboard, a dict from each key to where it leads and who set it."""


NO_BOARDS = Boards(NO_FIELDS, NO_FIELDS)


class AgentState(NamedTuple):
    """One agent after one tick."""

    trace: Trace | None
    fields: Fields
    body: Body | None
    boards: Boards = NO_BOARDS

    @property
    def pose(self) -> Values:
        """A sprite's position, velocity and heading."""
        keys = ("position", "velocity", "heading") if self.body else ()
        return {key: list(getattr(self.body, key)) for key in keys}

    @property
    def values(self) -> Values:
        """A copy of the pose and the fields."""
        return self.pose | dict(self.fields)

    @property
    def names(self) -> list[str]:
        """Those of its fields, and of the entries on its blackboards."""
        return [*{**self.values, **self.board(""), **self.boards.entries}]

    def board(self, name: str) -> Values:
        """Return the entries of one blackboard. One that has no value is None."""
        entries, prefix = self.boards.entries, f"{name}." * bool(name)
        rest = {} if name else self.values
        keys = self.boards.notes.get(name, ())
        return {key: entries.get(prefix + key, rest.get(key)) for key in keys}


ABSENT = AgentState(None, NO_FIELDS, None)


class Terrain(NamedTuple):
    size: Vector
    ground: str
    pace: float
    obstacles: tuple[Polygon, ...]


@dataclass(frozen=True)
class Drawings:
    """What each `on_draw` drew. A replay that only draws differently has not gone another way."""

    by_owner: Mapping[str | None, PenDrawing] = field(compare=False)
    """By each sprite's name, with the world's under None."""


NO_DRAWINGS = Drawings({})


class StoredFrame(NamedTuple):
    """Every agent after one tick."""

    tick: int
    event: Any
    agents: dict[str, AgentState]
    blackboard: Fields
    world: Fields
    """The world's own numbers and strings."""
    terrain: Terrain | None
    drawings: Drawings = NO_DRAWINGS
    tiles: Layout | None = None
    """Each look in it has its recorded form."""

    def agent(self, name: str) -> AgentState:
        return self.agents.get(name, ABSENT)
