"""Drawings in a recording's file. A frame lists only those that differ from the frame before."""

from collections.abc import Callable, Collection
from typing import Any

from btlab.motion.drawing import BLANK, LIMITS, Load, PenDrawing, PenMark, Sheet, total
from btlab.tracing.model.stored import Drawings

Index = Callable[[str, Any, Callable[[Any], Any]], int]
FEWEST = {"circle": 3, "polygon": 6, "line": 4, "arrow": 4, "text": 2}
MOST = {"circle": 3, "arrow": 4, "text": 4}
"""How many numbers each kind of mark has."""


def changes(last: Drawings, new: Drawings, index: Index) -> list[list[Any]]:
    """Return a row for each drawing that has changed. `index` puts a thing in a table."""

    def encode(sheet: Sheet) -> list[int]:
        return [index("marks", mark, list) for mark in sheet]

    before, now = last.by_owner, new.by_owner
    drawings = {} if new is last else dict.fromkeys(before, BLANK) | dict(now)
    return [
        [owner, [index("sheets", each, encode) for each in it.sheets], it.is_plain, it.stands_for]
        for owner, it in drawings.items()
        if it is not before.get(owner)
    ]


def read_mark(data: list[Any]) -> PenMark:
    kind, numbers, colors, width, *rest = data
    count = len(numbers)
    if not FEWEST[kind] <= count <= MOST.get(kind, count) or (count % 2 and kind != "circle"):
        raise ValueError(f"a {kind} cannot have {count} numbers")
    if width < {"text": 4, "line": 0.1, "arrow": 0.1}.get(kind, 0):
        raise ValueError(f"a {kind} cannot have the width {width}")
    return PenMark(kind, tuple(map(float, numbers)), tuple(colors), width, *rest)


def read_sheet(marks: list[PenMark]) -> tuple[Sheet, Load]:
    return tuple(marks), Load(len(marks), sum(len(mark.numbers) for mark in marks))


def changed(
    last: Drawings,
    rows: list[list[Any]],
    sheet: Callable[[int], tuple[Sheet, Load]],
    sprites: Collection[str],
) -> Drawings:
    """Return a frame's drawings, from those of the frame before and its rows of changes."""
    if not rows:
        return last
    drawings = dict(last.by_owner)
    for owner, indices, is_plain, stands_for in rows:
        sheets = [sheet(index) for index in indices]
        marks, load = tuple(it for it, _ in sheets), total(it for _, it in sheets)
        drawings[owner] = PenDrawing(marks, load, is_plain, tuple(stands_for))
        if not (indices or is_plain or stands_for):
            del drawings[owner]
    if strangers := [owner for owner in drawings if owner is not None and owner not in sprites]:
        raise ValueError(f"there is a drawing for {strangers[0]!r}, but no such sprite")
    if total(each.load for each in drawings.values()).is_too_much:
        raise ValueError(f"the drawings pass the limit of {LIMITS}")
    return Drawings(drawings)
