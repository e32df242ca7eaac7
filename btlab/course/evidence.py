"""Tables and charts, with which a lesson shows what it has measured."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from btlab.tracing.table import Table, aligned
from btlab.trees import TreeError
from btlab.views.view import checked_names


def table(rows: Iterable[Mapping[Any, object]], bars: str | Iterable[str] | None = None) -> Table:
    """Return a table, which a notebook shows with each status in its colour.

    Args:
        rows: A dict for each row, from a column's heading to its value.
        bars: A column of numbers to draw as bars, or several.

    >>> table([{"robot": "A", "crates": 7, "survives": True}, {"robot": "B", "crates": 2 / 3}])
    robot  crates  survives
    A      7       yes
    B      0.667
    """
    rows = list(rows) if isinstance(rows, Iterable) else []
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        raise TreeError('table takes a list with a dict for each row: table([{"speed": 3}]).')
    columns = list(dict.fromkeys(key for row in rows for key in row))
    headings = list(map(_text, columns))
    made = aligned([headings, *([_text(row.get(key, "")) for key in columns] for row in rows)])
    for name in checked_names("column", bars or [], headings):
        x = headings.index(name)
        values = {y: row.get(columns[x]) for y, row in enumerate(rows, 1)}
        sizes = {y: size for y, value in values.items() if (size := _number(value)) is not None}
        if min(sizes.values(), default=-1) < 0:
            raise TreeError(f"Bars need numbers of 0 or more. Leave {name!r} out of bars.")
        made.bars |= {(y, x): size / (max(sizes.values()) or 1) for y, size in sizes.items()}
    return made


@dataclass(repr=False)
class Chart:
    """What `chart` returns."""

    series: dict[str, dict[Any, float | None]]
    x: str
    y: str

    def __repr__(self) -> str:
        return (
            f"A chart of {self.y or 'values'} by {self.x or 'position'}: {', '.join(self.series)}"
        )

    def _repr_html_(self) -> str:
        from btlab.views.markup.chart import chart_html

        return chart_html(self.series, self.x, self.y, repr(self))


def chart(
    series: Mapping[Any, Mapping[Any, float | None] | Iterable[float | None]],
    *,
    x: str = "",
    y: str = "",
) -> Chart:
    """Return a chart: of lines if the places along the x-axis are numbers, and otherwise of bars.

    Args:
        series: For each name, a dict from x to y, or a list of y in which x counts from 0. A y that
            is None or not finite is left out.
        x: The label of the x-axis.
        y: The label of the y-axis.

    >>> chart({"seek": [90, 40, 5], "arrive": [90, 50, 20]}, x="tick", y="distance")
    A chart of distance by tick: seek, arrive
    """
    usage = 'chart takes a dict of lists or dicts of numbers: chart({"speed": [0, 2, 3]}).'
    if not isinstance(series, Mapping) or not series:
        raise TreeError(usage)
    checked: dict[str, dict[Any, float | None]] = {}
    for name, values in series.items():
        if not isinstance(values, Iterable):
            raise TreeError(f"{name!r} is {values!r}, but {usage}")
        points = dict(values if isinstance(values, Mapping) else enumerate(values))
        if wrong := [value for value in points.values() if not isinstance(value, Real | None)]:
            raise TreeError(f"{name!r} has the value {wrong[0]!r}, but {usage}")
        checked[str(name)] = {place: _number(value) for place, value in points.items()}
    return Chart(checked, x, y)


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, Real) and math.isfinite(value) else None


def _text(value: object) -> str:
    if str(value) in ("True", "False"):  # NumPy's truth values are not bools.
        return "yes" if str(value) == "True" else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 999.5 else f"{value:.3g}"
    return str(value)
