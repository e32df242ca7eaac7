"""A few ticks of a recording, as a table of text."""

from collections.abc import Sequence

from btlab.tracing.analysis.readings import reading
from btlab.tracing.frame import Frame
from btlab.tracing.model import show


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


def _row(frames: Sequence[Frame], row: str) -> list[str]:
    values = [reading(frame.stored, frame.recording.focus, row) for frame in frames]
    is_field = row in frames[-1].values or any(value is not None for value in values)
    if is_field and not (frames[0].agent_state.trace and row in frames[0].trace.named):
        return [value if isinstance(value, str) else show(value, 24) for value in values]
    return [frame.state_of(row) for frame in frames]
