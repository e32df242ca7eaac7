"""How one recorded map differs from another."""

from collections.abc import Iterator

from btlab.motion.tiles import Layout
from btlab.motion.walls import Cell


def is_alike(one: Layout, other: Layout) -> bool:
    """Say whether two maps can differ only in their characters."""
    shapes = [(len(each.rows), len(each.rows[0]), each.cell, each.kinds) for each in (one, other)]
    return shapes[0] == shapes[1]


def changed_cells(one: Layout, other: Layout) -> Iterator[Cell]:
    """Yield the cells that differ between two maps of one size, row by row.

    >>> from btlab import TileWorld
    >>> layout = TileWorld(["###", "# #"]).tiles.layout
    >>> list(changed_cells(layout, layout.with_tile((2, 1), " ")))
    [(2, 1)]
    """
    if one.rows is not other.rows:
        for row, (ours, theirs) in enumerate(zip(one.rows, other.rows, strict=True)):
            if ours != theirs:
                yield from ((at, row) for at, each in enumerate(ours) if each != theirs[at])
