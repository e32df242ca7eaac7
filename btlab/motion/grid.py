"""Finding a sprite's neighbours without measuring to every other sprite."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from math import dist
from operator import itemgetter

from btlab.motion.sprite import Sprite

Cell = tuple[float, float]
Placed = tuple[tuple[float, float], Sprite]


class Grid:
    """Sprites sorted into square cells, so that those near a point lie in nine cells."""

    def __init__(self, sprites: Iterable[Sprite], cell: float) -> None:
        self.cell = cell
        self.cells: dict[Cell, list[Placed]] = defaultdict(list)
        for sprite in sprites:
            x, y = sprite.position
            self.cells[x // cell, y // cell].append(((x, y), sprite))
        self.blocks: dict[Cell, list[Placed]] = {}

    def near(self, sprite: Sprite, radius: float) -> list[Sprite]:
        """Return the others within `radius`, which is at most a cell wide, nearest first."""
        x, y = here = sprite.position
        column, row = cell = x // self.cell, y // self.cell
        if cell not in self.blocks:  # Every sprite in a cell searches the same nine.
            keys = product((column - 1, column, column + 1), (row - 1, row, row + 1))
            self.blocks[cell] = [placed for key in keys for placed in self.cells.get(key, ())]
        found = [
            (distance, other)
            for there, other in self.blocks[cell]
            if (distance := dist(here, there)) <= radius and other is not sprite
        ]
        found.sort(key=itemgetter(0))
        return [other for _, other in found]
