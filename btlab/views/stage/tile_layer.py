"""A map's tiles as shapes. A painter keeps them, and paints again only where a tile has changed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil

import numpy as np

from btlab.motion.colors import lightness
from btlab.motion.tiles import Layout, Tile
from btlab.tracing.model.maps import changed_cells, is_alike
from btlab.views.stage.figures import ink, look_shapes
from btlab.views.stage.pictures import painter
from btlab.views.stage.shapes import Blocks, Fill, Points, Repaint, Shape, Stamps
from btlab.views.theme import DARK, LIGHT

RUNS = re.compile(r"(.)\1*", re.DOTALL)
WALL = "slategray"
"""The colour of a solid tile that has neither a colour nor a look."""
OVERLAP = 0.5
"""How far a look reaches past its cell, so that no line shows between two that fill theirs."""
CORNERS = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])
"""The corners of a box, as indices of its left, top, right and bottom."""

Run = tuple[str, int, int, int]
"""A character, its row, its first column, and the column after its last."""


@dataclass(frozen=True)
class TileLayer:
    layout: Layout
    scale: float
    dark: bool
    mesh: bool
    """Whether to mark the open cells, over which routes are planned."""

    def since(self, earlier: object) -> Repaint | None:
        """Return what turns a picture of an earlier layer into this one, if anything must."""
        if earlier == self:
            return None
        rows = self.layout.rows
        if isinstance(earlier, TileLayer) and self._differs_only_in_tiles_from(earlier):
            changed = list(changed_cells(earlier.layout, self.layout))
            # A look may reach out of its cell, so the neighbours' may reach into what is cleared.
            spill = self._spill(
                {it.layout.rows[y][x] for it in (earlier, self) for x, y in changed}
            )
            around = ceil((spill + self._spill(self.layout.kinds)) / self._side)
            if len(changed) * (2 * around + 1) ** 2 < max(len(rows) * len(rows[0]) / 2, 50):
                steps = list(product(range(-around, around + 1), repeat=2))
                near = sorted({(y + down, x + right) for x, y in changed for right, down in steps})
                runs = [(rows[y][x], y, x, x + 1) for y, x in near if self.layout.walls.has((x, y))]
                boxes = self._boxes([(y, x, x + 1) for x, y in changed])
                return Repaint((boxes + np.array([-1, -1, 1, 1]) * spill).tolist(), self._of(runs))
        return Repaint(None, self.shapes)

    @property
    def shapes(self) -> list[Shape]:
        for character, tile in self.layout.kinds.items():
            self._ink(character, tile)  # A mistake shows now, and not when the tile first appears.
        self._spill(self.layout.kinds)
        rows = enumerate(self.layout.rows)
        return self._of((run[1], y, *run.span()) for y, row in rows for run in RUNS.finditer(row))

    def _differs_only_in_tiles_from(self, other: "TileLayer") -> bool:
        alike = (self.scale, self.dark, self.mesh) == (other.scale, other.dark, other.mesh)
        return alike and is_alike(self.layout, other.layout)

    def _of(self, runs: Iterable[Run]) -> list[Shape]:
        """Return the shapes of some cells, which lie in the same order whichever cells they are."""
        spans: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        for character, row, first, after in runs:
            spans[character].append((row, first, after))
        blocks, looks, open_cells = list[Shape](), list[Shape](), []
        for character, found in sorted(spans.items()):
            tile = self.layout.kinds[character]
            cells = [(row, x, x + 1) for row, first, after in found for x in range(first, after)]
            if self.mesh and not tile.solid:
                open_cells += cells
            if tile.look is not None:
                middles = [(x + 0.5, row + 0.5) for row, x, _ in cells]
                looks += self._looks(character, np.array(middles) * self._side)
            elif tile.color or tile.solid:
                blocks.append(Blocks(self._boxes(found)[:, CORNERS], *self._ink(character, tile)))
        return [*blocks, *looks, *self._mesh(open_cells)]

    def _looks(self, character: str, middles: Points) -> list[Stamps]:
        tile = self.layout.kinds[character]
        is_small = isinstance(tile.look, str) and tile.look.isascii() and not tile.solid
        radius = self._side / 5 if is_small else self._side / 2 + min(OVERLAP, self._side / 8)
        return look_shapes(f"The tile {character!r}", tile.look, tile.color, middles, radius)

    def _spill(self, characters: Iterable[str]) -> float:
        """Return how far the looks of some tiles reach out of their cells, in whole pixels."""
        reach = 0.0
        for character in characters:
            if self.layout.kinds[character].look is not None:
                for art, ((zoom, *_),) in self._looks(character, np.zeros((1, 2))):
                    left, top, width, height = art.box
                    reach = max(reach, zoom * max(-left, -top, left + width, top + height))
        return max(ceil(2 * (reach - self._side / 2) + 0.5) / 2, 0)

    def _ink(self, character: str, tile: Tile) -> tuple[str, float]:
        """Return a tile's colour. A wall that would vanish on the ground is made to show."""
        color, alpha = ink(f"The tile {character!r}", tile.color or WALL)
        parts = np.array(painter.rgb(color))
        if tile.solid and (lightness(color) < 55 if self.dark else lightness(color) > 235):
            parts = parts + (255 * self.dark - parts) * 0.28
        return "#{:02x}{:02x}{:02x}".format(*parts.astype(int)), alpha

    def _mesh(self, cells: list[tuple[int, int, int]]) -> Iterator[Shape]:
        if cells:
            inner = self._boxes(cells) + np.array([0.5, 0.5, -0.5, -0.5]) * min(1, self._side / 4)
            yield Fill(inner[:, CORNERS], (DARK if self.dark else LIGHT).violet, 0.16)

    def _boxes(self, spans: list[tuple[int, int, int]]) -> Points:
        """Return the sides of each span, on a canvas's pixels so that no seam shows."""
        row, first, after = np.array(spans).reshape(-1, 3).T
        pixels: Points = np.column_stack([first, row, after, row + 1]) * (2 * self._side)
        return pixels.round() / 2

    @property
    def _side(self) -> float:
        return self.layout.cell * self.scale
