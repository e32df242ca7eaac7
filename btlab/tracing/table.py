"""A recording as a table: a few ticks as text, or all of them as rows."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from btlab.tracing.analysis.readings import AXES, reading
from btlab.tracing.frame import Frame
from btlab.tracing.model import Values, show
from btlab.trees import TreeError

POSE = "position", "velocity", "heading"
NOT_FINITE = "nan", "inf", "-inf"
"""A recording keeps these numbers as text, which would turn a whole column into text."""


class Table(str):
    """Aligned text, which a notebook shows as a coloured table. The first row is the heading."""

    cells: list[list[str]]
    bars: dict[tuple[int, int], float]
    """How much of a cell to fill with a bar, from 0 to 1, by its row and column."""

    __repr__ = str.__str__


def aligned(cells: list[list[str]]) -> Table:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    made = Table("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))
    made.cells, made.bars = cells, {}
    return made


def table(frames: Sequence[Frame], rows: Sequence[str]) -> Table:
    cells = [["tick", *(str(frame.tick) for frame in frames)]]
    if rows:
        cells += [[row, *_row(frames, row)] for row in rows]
    else:
        tree = frames[0].tree
        cells += [
            [node.title, *(f.trace.state(path) if f.tree == tree else "idle" for f in frames)]
            for path, node in frames[0].trace.plan.walk()
            if not node.children
        ]
    cells = [["." if cell == "idle" and i else cell for i, cell in enumerate(row)] for row in cells]
    return aligned(cells)


def rows(frames: Sequence[Frame], names: Sequence[str]) -> list[Values]:
    """Return a dict for each frame. All have the same keys, with None where there is no value."""
    columns: dict[str, list[Any]] = {"tick": [frame.tick for frame in frames]}
    if names:
        given = [{name: _readings(frames, name) for name in names if name != "tick"}]
    else:
        columns["status"] = [None if f.status is None else f.status.value for f in frames]
        agents, worlds = [f.values for f in frames], [f.world for f in frames]
        given = [_by_key(agents), _by_key(worlds)]
    for owner, fields in zip((frames[0].recording.focus, "world"), given, strict=False):
        for name, values in fields.items():
            columns |= _tidy(f"{owner}.{name}" if name in columns else name, values)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _by_key(dicts: Sequence[Values | None]) -> dict[str, list[Any]]:
    keys = dict.fromkeys(key for each in dicts for key in each or ())
    return {key: [each.get(key) if each else None for each in dicts] for key in keys}


def _tidy(name: str, values: list[Any]) -> dict[str, list[Any]]:
    """Return a field's columns: one for each key of a dict, and two for a sprite's vector."""
    given = [value for value in values if value is not None]
    if name.rpartition(".")[2] in POSE and all(isinstance(v, list) and len(v) == 2 for v in given):
        values = given = [value and dict(zip(AXES, value, strict=True)) for value in values]
    if any(given) and all(isinstance(value, dict | None) for value in given):
        parts = (_tidy(f"{name}.{key}", inner) for key, inner in _by_key(values).items())
        return {key: column for part in parts for key, column in part.items()}
    if all(isinstance(value, int | float) or value in NOT_FINITE for value in given):
        values = [float(value) if isinstance(value, str) else value for value in values]
    return {name: values}


def _row(frames: Sequence[Frame], row: str) -> list[str]:
    return [it if isinstance(it, str) else show(it, 24) for it in _readings(frames, row)]


def _readings(frames: Sequence[Frame], name: str) -> list[Any]:
    """Return a field's value or a node's state in each frame."""
    values = [reading(frame.stored, frame.recording.focus, name) for frame in frames]
    is_field = name in frames[-1].values or any(value is not None for value in values)
    if is_field and not (frames[0].agent_state.trace and name in frames[0].trace.named):
        return values
    try:
        return [frame.state_of(name) for frame in frames]
    except TreeError as error:
        last = frames[-1]
        fields = [f"{who}.{key}" for who, it in last.stored.agents.items() for key in it.values]
        if near := get_close_matches(str(name), [*last.values, *last.world, *fields], n=1):
            raise TreeError(f"{error} Or did you mean the field {near[0]!r}?") from None
        raise
