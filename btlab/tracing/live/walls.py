"""Building or removing a wall by hand. Like a drag, it is data that a replay can repeat."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from btlab.motion.tile_world import TileWorld
from btlab.motion.tiles import Layout
from btlab.motion.walls import Cell
from btlab.tracing.live.simulation import Simulation


@dataclass(frozen=True)
class Wall:
    """Make a cell solid or open. If that undoes an earlier `Wall`, its tile comes back."""

    cell: Cell
    solid: bool

    @property
    def key(self) -> Hashable:
        """None of these replaces another, since each depends on those before it."""
        return object()

    def __call__(self, simulation: Simulation) -> None:
        world = simulation.subject
        assert isinstance(world, TileWorld)
        tiles, found = world.tiles, world.tiles[self.cell]
        if tiles.is_solid(self.cell) != self.solid:
            placed, covered = simulation.covered.get(self.cell, ("", ""))
            new = covered if found == placed else usual_tile(tiles.layout, solid=self.solid)
            tiles[self.cell], simulation.covered[self.cell] = new, (new, found)


def usual_tile(layout: Layout, *, solid: bool) -> str:
    """Return the map's commonest solid or open character, or "" if it has no such kind of tile.

    An open tile that has a look is a thing to find, such as a pellet, so a space takes its place.
    """
    kinds = {key: tile for key, tile in layout.kinds.items() if tile.solid == solid}
    usual = max(kinds, key="".join(layout.rows).count, default="")
    return " " if not solid and " " in kinds and kinds[usual].look is not None else usual
