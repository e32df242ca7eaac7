"""Where the tiles of two frames differ."""

from collections.abc import Collection, Iterator

from btlab.motion.tiles import Layout
from btlab.motion.walls import Cell
from btlab.tracing.analysis.contrasts.contrast import Contrast
from btlab.tracing.model.maps import changed_cells


def differing_cells(ours: Layout | None, theirs: Layout | None) -> Iterator[Cell]:
    """Yield the cells whose characters differ, if there are two maps of one size."""
    if ours and theirs and _size(ours) == _size(theirs):
        yield from changed_cells(ours, theirs)


def cell_contrasts(
    ours: Layout | None, theirs: Layout | None, besides: Collection[Cell] = ()
) -> Iterator[Contrast]:
    for x, y in differing_cells(ours, theirs):
        if ours and theirs and (x, y) not in besides:
            yield Contrast(f"`tiles[{x}, {y}]` is {ours.rows[y][x]!r}", repr(theirs.rows[y][x]))


def map_contrasts(ours: Layout | None, theirs: Layout | None) -> Iterator[Contrast]:
    """Yield every difference that the stage would show."""
    if ours == theirs:
        return
    if _size(ours) != _size(theirs):
        yield Contrast(f"the world has {_size(ours)}", _size(theirs))
    yield from cell_contrasts(ours, theirs)
    if ours and theirs:
        for key, tile in ours.kinds.items():
            other = theirs.kinds.get(key, tile)
            if other != tile and any(key in row for row in ours.rows):
                yield Contrast(f"the tile {key!r} is `{tile}`", f"`{other}`")


def _size(layout: Layout | None) -> str:
    return f"{len(layout.rows[0])} × {len(layout.rows)} tiles" if layout else "no tiles"
