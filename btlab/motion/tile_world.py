"""A world that is made from a text map."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from reprlib import repr as brief
from typing import Any, Literal

from btlab.motion.look_kinds import names_a_file, recorded_look
from btlab.motion.map_text import MapSource, plain_text, read_map
from btlab.motion.sprite import Sprite
from btlab.motion.tiles import Layout, Tile, Tiles, cell_on
from btlab.motion.vector import Point, Vector
from btlab.motion.walls import Cell
from btlab.motion.world import AnySprite, World, bounds_of, position_of
from btlab.trees import TreeError, Trees, finite

USUAL_TILES = {"#": Tile(color="#708090", solid=True), " ": Tile()}
FIXED = {
    "tiles": "Change one tile with tiles[column, row] = '#', or pass tiles= when it is made.",
    "cell": "Pass cell= when it is made.",
    "size": "Its size comes from its map, so change the map, or pass cell= when it is made.",
}


class TileWorld(World):
    """A world of square tiles, made from a map in which each character is one tile.

    A subclass may give `map`, `tiles` and `cell` as class attributes.

    Args:
        map: Text with a line for each row, a list of rows, or the name or path of a text file.
        tiles: The `Tile` that each character stands for. Unless you say otherwise, "#" is a wall
            and a space is floor.
        cell: The width and height of one tile. The default is 30.
        dt: How much simulated time one step takes.
        seed: Fixes the random numbers of the world, and of each sprite's brain.
        obstacles: Polygons that sprites cannot enter, as well as the solid tiles.
        edges: What happens to a sprite at an edge: "stop", "wrap" or "open".

    >>> world = TileWorld('''
    ...     #####
    ...     # # #
    ...     #   #
    ...     #####
    ... ''')
    >>> world.path((1, 1), (3, 1))
    [(1, 1), (1, 2), (2, 2), (3, 2), (3, 1)]
    >>> world.tiles[2, 1] = " "
    >>> world.path((1, 1), (3, 1))
    [(1, 1), (2, 1), (3, 1)]
    """

    tiles: Any
    """The map as it is now. Read or set a character as `tiles[column, row]`."""
    cell: float = 30
    """The width and height of one tile."""

    def __init__(
        self,
        map: MapSource | None = None,
        tiles: Mapping[str, Tile] | None = None,
        cell: float | None = None,
        *,
        dt: float = 1.0,
        seed: int = 0,
        obstacles: Iterable[Iterable[Point]] | None = None,
        edges: Literal["stop", "wrap", "open"] = "stop",
    ) -> None:
        if hasattr(type(self), "size"):
            raise TreeError(f"{self} cannot set 'size'. {FIXED['size']}")
        kinds = dict(USUAL_TILES)
        for given in *(vars(base).get("tiles") for base in reversed(type(self).__mro__)), tiles:
            for key, tile in ({} if given is None else _checked_kinds(self, given)).items():
                is_restyled = key in kinds and tile != Tile() and not tile.says_if_solid
                kinds[key] = replace(tile, solid=kinds[key].solid) if is_restyled else tile
        cell = finite(f"{self}", "cell", self.cell if cell is None else cell, 1, 1000)
        rows = read_map(getattr(self, "map", None) if map is None else map, kinds)
        vars(self).pop("size", None)  # A game may start again by calling __init__.
        size = len(rows[0]) * cell, len(rows) * cell
        super().__init__(size, dt=dt, seed=seed, obstacles=obstacles, edges=edges)
        grid = Tiles(Layout(rows, kinds, cell))
        vars(self).update(tiles=grid, cell=cell, _tile_grid=grid)

    def add(self, sprite: AnySprite, tree: Trees | None = None, **brain_options: Any) -> AnySprite:
        """Put a sprite in the world, and return it.

        Args:
            sprite: The sprite. Its position is a point, so for a cell use `centre_of`.
            tree: A tree or a dict of named trees to drive it. Without one it has no brain.
            **brain_options: Passed to its `Brain`: `seed`, `loop` or `default`.
        """
        super().add(sprite, tree, **brain_options)
        point = sprite.position
        advice = self.tiles.layout.walls.cell_for_point(point)
        # One at (0, 0) has yet to be placed, and one that cannot move may be a lamp or a door.
        may_be_stuck = advice or (any(point) and sprite.brain and sprite.max_speed)
        if may_be_stuck and (trouble := bounds_of(self).trouble_at(point)):
            usual = (
                "Give it a position on the floor, such as world.centre_of((column, row)), "
                "or max_speed=0 if it is meant to stay there."
            )
            words = f"{sprite!r} starts at ({point.x:g}, {point.y:g}), which is {trouble}."
            warnings.warn(f"{words} {advice or usual}", stacklevel=2)
        return sprite

    def cell_at(self, point: Point | Sprite | str) -> Cell:
        """Return the column and the row that hold a point. They may be outside the map.

        Args:
            point: A point, a sprite, or a sprite's name.
        """
        layout: Layout = self.tiles.layout
        return layout.walls.cell_at(position_of(self, point, f"{self}.cell_at"))

    def centre_of(self, cell: Cell) -> Vector:
        """Return the point in the middle of a cell.

        Args:
            cell: A column and a row.
        """
        layout: Layout = self.tiles.layout
        return layout.walls.centre_of(cell_on(self.tiles, cell))

    def path(self, start: Cell, goal: Cell) -> list[Cell] | None:
        """Return a shortest list of cells from `start` to `goal`, with both ends, or else None.

        Each cell shares a side with the next, and none is solid.

        Args:
            start: The column and row where the path begins.
            goal: The column and row where it ends.
        """
        layout: Layout = self.tiles.layout
        return layout.walls.path(cell_on(self.tiles, start), cell_on(self.tiles, goal))

    def __setattr__(self, key: str, value: object) -> None:
        # These three must agree with each other. World.__init__ sets the size, once.
        if key in FIXED and (key != "size" or key in vars(self)):
            raise TreeError(f"{self} cannot set {key!r}. {FIXED[key]}")
        super().__setattr__(key, value)


def _checked_kinds(world: World, given: object) -> dict[str, Tile]:
    example = "tiles={'#': Tile(color='navy', solid=True)}"
    if not isinstance(given, Mapping):
        raise TreeError(f"{world} has tiles={brief(given)}. Use a dict, such as {example}.")
    for key, tile in given.items():
        if not (isinstance(key, str) and len(plain_text(key)) == 1 and isinstance(tile, Tile)):
            raise TreeError(
                f"{world} has {brief(key)}: {brief(tile)} among its tiles. "
                f"Give one character and a Tile, as in {example}."
            )
        if names_a_file(tile.look):
            recorded_look(f"The tile {key!r}", tile.look)  # A missing file is refused now.
    return {plain_text(key): tile for key, tile in given.items()}
