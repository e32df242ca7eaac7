"""Which of a frame's drawings are shown, and in what order."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import chain, compress, count
from operator import ne
from typing import NamedTuple

from btlab.motion import Pen, Vector, released_fields
from btlab.motion.drawing import BLANK, SWITCHES, PenDrawing, PenMark, Sheet
from btlab.motion.obstacles import Polygon
from btlab.motion.pen import drawing_of
from btlab.tracing.model import StoredFrame
from btlab.views.stage.figures import CROWD
from btlab.views.stage.paper import draw_obstacles, draw_paper

ABOVE = "over", "details"


class Stack(NamedTuple):
    """A frame's marks, from the bottom up."""

    backdrop: Sheet
    """What covers the whole stage, unless the world's own drawing does."""
    under: Sheet
    over: Sheet
    labels: dict[str | None, list[PenMark]]
    """Those of the world, under None, and of each sprite."""
    detailed: list[str]
    """The sprites that get a trail, arrows and a caption."""


def stack_of(stored: StoredFrame, chosen: str, layers: Collection[str]) -> Stack:
    terrain, drawings = stored.terrain, stored.drawings.by_owner
    assert terrain is not None
    own, pen = drawings.get(None, BLANK), Pen(terrain.size)
    backdrop, rocks = _ends(terrain.size, terrain.ground, terrain.obstacles, own)
    released_fields.draw_world(pen, stored.world, terrain.size, own.stands_for)
    stack = _Stacker(layers)
    stack.add(None, chain(own, drawing_of(pen)), True)
    if stored.tiles:
        backdrop = _under_tiles(backdrop, stack.under, terrain.size, terrain.ground)
    stack.under += rocks
    is_crowd, detailed = len(stored.agents) > CROWD, []
    for name in dict.fromkeys([*drawings, chosen]) if is_crowd else stored.agents:
        if name is None or not (agent := stored.agent(name)).body:
            continue
        own, more = drawings.get(name, BLANK), BLANK
        if (name == chosen or not is_crowd) and released_fields.has_any(agent.fields):
            pen, facts = Pen(terrain.size), (agent.body.position, agent.trace is not None)
            released_fields.draw_sprite(pen, name, agent.fields, *facts, own.stands_for)
            more = drawing_of(pen)
        in_detail = name == chosen or not (is_crowd or own.is_plain or more.is_plain)
        if own.sheets or more.sheets:
            stack.add(name, chain(own, more), in_detail)
        detailed += [name] * in_detail
    return Stack(backdrop, tuple(stack.under), tuple(stack.over), stack.labels, detailed)


class _Stacker:
    def __init__(self, layers: Collection[str]) -> None:
        self.under: list[PenMark] = []
        self.over: list[PenMark] = []
        self.labels: dict[str | None, list[PenMark]] = {}
        self._layers = {"details", *layers}
        self._switched: set[PenMark] = set()

    def add(self, owner: str | None, marks: Iterable[PenMark], in_detail: bool) -> None:
        switched = []
        for mark in marks:
            layer = mark.layer
            if layer not in ("under", "over") and not (in_detail and layer in self._layers):
                continue
            if layer in SWITCHES:
                if mark in self._switched:  # Two sprites may follow the same waypoints.
                    continue
                switched.append(mark)
            if mark.kind == "text" and len(mark.numbers) > 2:
                self.labels.setdefault(owner, []).append(mark)
            else:
                (self.over if layer in ABOVE else self.under).append(mark)
        self._switched.update(switched)


def _under_tiles(backdrop: Sheet, marks: list[PenMark], size: Vector, ground: str) -> Sheet:
    """Return what lies under a map. That takes from `marks` whatever would hide all its tiles."""
    covers = [i for i, mark in enumerate(marks, 1) if _covers(mark, size)]
    hidden = marks[: max(covers, default=0)]
    del marks[: len(hidden)]
    # The squares of the paper are not the cells of the map.
    return (*(backdrop[:1] if ground == "paper" else backdrop), *hidden)


def _covers(mark: PenMark, size: Vector) -> bool:
    """Say whether a mark hides the whole stage."""
    is_whole = _is_fill(mark) and mark.numbers == (0, 0, size.x, 0, *size, 0, size.y)
    return is_whole and all(color.endswith("ff") for color in mark.colors)


def _is_fill(mark: PenMark) -> bool:
    return mark.kind == "polygon" and not mark.width


def _ends(
    size: Vector, ground: str, obstacles: tuple[Polygon, ...], own: PenDrawing
) -> tuple[Sheet, Sheet]:
    """Return what the stage draws before a world's own drawing, and after it."""
    named = _named_ground(size, ground, obstacles, own.stands_for)
    is_covered, rocks = _left_to_draw(size, obstacles, named, own)
    return tuple(named if is_covered else _paper(size)), rocks


@lru_cache(maxsize=32)
def _named_ground(
    size: Vector, ground: str, obstacles: tuple[Polygon, ...], drawn: tuple[str, ...]
) -> PenDrawing:
    pen = Pen(size)
    released_fields.draw_ground(pen, ground, size, obstacles, drawn)
    return drawing_of(pen)


@lru_cache(maxsize=32)
def _paper(size: Vector) -> PenDrawing:
    pen = Pen(size)
    draw_paper(pen, size)
    return drawing_of(pen)


@lru_cache(maxsize=32)
def _left_to_draw(
    size: Vector, obstacles: tuple[Polygon, ...], *drawings: PenDrawing
) -> tuple[bool, Sheet]:
    """Say whether drawings cover the stage, and return the obstacles that they do not fill."""
    fills = [mark for mark in chain(*drawings) if _is_fill(mark) and mark.layer == "under"]
    is_covered, filled = any(_covers(mark, size) for mark in fills), {it.numbers for it in fills}
    return is_covered, _rocks(size, *(it for it in obstacles if tuple(chain(*it)) not in filled))


@lru_cache(maxsize=32)
def _rocks(size: Vector, *obstacles: Polygon) -> Sheet:
    pen = Pen(size)
    draw_obstacles(pen, obstacles)
    return tuple(drawing_of(pen))


def settled(now: Sheet, past: Iterator[Sheet]) -> int:
    """Count the marks, from the bottom, that belong in the ground, which is painted only once.

    The ground ends at the first mark that has changed on two ticks in a row. `past` yields the
    marks of the frames before, newest first.
    """
    before = next(past, now)
    if before == now or before == (earlier := next(past, before)):
        return len(now)
    return min(len(now), max(_shared(now, before), _shared(before, earlier)))


def _shared(one: Sheet, other: Sheet) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))
