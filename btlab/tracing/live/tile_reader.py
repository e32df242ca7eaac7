"""Reading a world's tiles for a frame."""

from dataclasses import replace

from btlab.motion.look_kinds import Images, recorded_look
from btlab.motion.tiles import Layout, Tile
from btlab.motion.world import World, layout_of


class TileReader:
    """Gives the world's own rows, with each look in its recorded form."""

    def __init__(self, images: Images) -> None:
        self._images = images
        self._live: Layout | None = None
        self._recorded: Layout | None = None

    def read(self, world: World) -> Layout | None:
        """Return the very same object as last time, unless a tile has changed."""
        live, last = layout_of(world), self._live
        if live is None:
            return None
        if live is not last:
            if self._recorded and last and live.kinds is last.kinds:
                kinds = self._recorded.kinds
            else:
                kinds = {key: self._kind(key, tile) for key, tile in live.kinds.items()}
            self._live, self._recorded = live, replace(live, kinds=kinds)
            vars(self._recorded)["walls"] = live.walls  # The stage need not work them out again.
        return self._recorded

    def _kind(self, character: str, tile: Tile) -> Tile:
        if tile.look is None:
            return tile
        return replace(tile, look=recorded_look(f"The tile {character!r}", tile.look, self._images))
