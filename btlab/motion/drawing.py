"""What a pen leaves behind: plain data, which a recording keeps and the stage shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

MAX_SHAPES, MAX_NUMBERS = 20_000, 400_000
LIMITS = f"{MAX_SHAPES:,} shapes and {MAX_NUMBERS // 2:,} corners in one frame"

SWITCHES = (
    *("velocity", "steering", "forces", "trails", "waypoints"),
    *("ranges", "mesh", "route", "actions"),
)
"""The layers that a view can switch off."""
LAYERS = ("under", "over", "details", *SWITCHES)


class PenMark(NamedTuple):
    """One call of a pen."""

    kind: str
    """The name of the method."""
    numbers: tuple[float, ...]
    """The x and y of each point. Then comes a circle's radius, or the direction of a label."""
    colors: tuple[str, str]
    """In the light theme and in the dark one, as "#rrggbbaa"."""
    width: float
    """The width of the line, or the size of the text. It is 0 for a shape that is filled."""
    layer: str
    dashed: bool = False
    words: str = ""


Sheet = tuple[PenMark, ...]
"""Some marks in a row. A drawing is in sheets, so that frames can share the unchanged ones."""


class Load(NamedTuple):
    """How much there is to draw."""

    shapes: int = 0
    numbers: int = 0

    @property
    def is_too_much(self) -> bool:
        return self.shapes > MAX_SHAPES or self.numbers > MAX_NUMBERS


def total(loads: Iterable[Load]) -> Load:
    return Load(*map(sum, zip(*loads, strict=True)))


@dataclass(frozen=True, eq=False, slots=True)
class PenDrawing:
    """All that one `on_draw` drew. While that does not change, it is the very same object."""

    sheets: tuple[Sheet, ...] = ()
    load: Load = Load()  # noqa: RUF009 - It is a tuple.
    is_plain: bool = False
    stands_for: tuple[str, ...] = ()
    """See released_fields.py."""

    def __iter__(self) -> Iterator[PenMark]:
        return chain.from_iterable(self.sheets)

    def after(self, last: "PenDrawing") -> "PenDrawing":
        """Return this drawing, sharing with the last one whatever is the same."""
        notes = self.is_plain, self.stands_for
        if self.sheets == last.sheets and notes == (last.is_plain, last.stands_for):
            return last
        sheets, marks = {sheet: sheet for sheet in last.sheets}, {mark: mark for mark in last}
        shared = (sheets.get(new) or tuple(map(marks.get, new, new)) for new in self.sheets)
        return PenDrawing(tuple(shared), self.load, *notes)


BLANK = PenDrawing()
