"""Kinds of tile, and the grid of them that a `TileWorld` has."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import index
from reprlib import repr as brief
from typing import Any, Self

from btlab.motion.colors import is_color
from btlab.motion.map_text import plain_text, unknown_tile
from btlab.motion.walls import Cell, Walls
from btlab.trees import TreeError


@dataclass(frozen=True)
class Tile:
    """What one character of a `TileWorld`'s map stands for.

    Args:
        color: A CSS colour. It fills the cell, or colours the look if there is one.
        look: What is drawn in the cell. It is anything that a sprite's `look` can be.
        solid: Whether it is a wall, which stops sprites and their sight. If this is left out it
            is not, unless it gives a new colour or look to a character that is a wall, such as "#".

    >>> Tile(color="navy", solid=True)
    Tile(color='navy', look=None, solid=True)
    """

    color: str | None = None
    look: Any = None
    solid: bool | None = None
    says_if_solid: bool = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.color is not None and not is_color(self.color):
            raise TreeError(
                f"A Tile has color={brief(self.color)}. Use a CSS colour, such as 'navy'. "
                f"If you meant a picture, write Tile(look={brief(self.color)})."
            )
        if self.solid not in (True, False, None):
            raise TreeError(f"A Tile has solid={brief(self.solid)}. Use True or False.")
        vars(self).update(solid=bool(self.solid), says_if_solid=self.solid is not None)


@dataclass(frozen=True)
class Layout:
    """A map at one moment: its rows of characters, their kinds of tile, and a cell's width."""

    rows: tuple[str, ...]
    kinds: Mapping[str, Tile]
    cell: float

    @cached_property
    def walls(self) -> Walls:
        """Which cells are solid."""
        return Walls(tuple(map(self._solid_in, self.rows)), self.cell)

    def with_tile(self, cell: Cell, character: str) -> "Layout":
        """Return the layout with one cell changed. It shares all else with this one."""
        (column, row), walls = cell, self.walls
        old = self.rows[row]
        if old[column] == character:
            return self
        new = old[:column] + character + old[column + 1 :]
        if self.kinds[character].solid != walls.is_solid(cell):
            solid = (*walls.rows[:row], self._solid_in(new), *walls.rows[row + 1 :])
            walls = Walls(solid, self.cell)
        changed = replace(self, rows=(*self.rows[:row], new, *self.rows[row + 1 :]))
        vars(changed)["walls"] = walls
        return changed

    def _solid_in(self, row: str) -> bytes:
        return bytes(bool(self.kinds[character].solid) for character in row)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return Layout, (self.rows, self.kinds, self.cell)


class Tiles:
    """The characters of a world's map. Read or set one as `tiles[column, row]`.

    Columns and rows count from 0, at the top left. A loop over it gives every cell, row by row.

    >>> from btlab import TileWorld
    >>> tiles = TileWorld(["###", "#  "]).tiles
    >>> tiles[1, 0] = " "
    >>> tiles.find(" ")
    [(1, 0), (1, 1), (2, 1)]
    >>> tiles.neighbours((1, 1))
    [(2, 1), (1, 0)]
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @property
    def columns(self) -> int:
        """How many cells wide the map is."""
        return len(self.layout.rows[0])

    @property
    def rows(self) -> int:
        """How many cells high the map is."""
        return len(self.layout.rows)

    def find(self, characters: str) -> list[Cell]:
        """Return the cells that hold a character, row by row.

        Args:
            characters: The character to look for, or several in one string.
        """
        several = plain_text(characters) if isinstance(characters, str) else ""
        wanted = {self._known(each, "tiles.find was given") for each in several or [characters]}
        return [
            (column, row)
            for row, text in enumerate(self.layout.rows)
            if any(character in text for character in wanted)
            for column, character in enumerate(text)
            if character in wanted
        ]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Return the cells beside this one that are not solid: right, down, left and up.

        Args:
            cell: A column and a row.
        """
        return self.layout.walls.neighbours(cell_on(self, cell))

    def is_solid(self, cell: Cell) -> bool:
        """Say whether a cell holds a solid tile.

        Args:
            cell: A column and a row.
        """
        return self.layout.walls.is_solid(cell_on(self, cell))

    def __getitem__(self, cell: Cell) -> str:
        column, row = cell_on(self, cell)
        return self.layout.rows[row][column]

    def __setitem__(self, cell: Cell, character: str) -> None:
        column, row = cell_on(self, cell)
        known = self._known(character, f"tiles[{column}, {row}] was set to")
        self.layout = self.layout.with_tile((column, row), known)

    def _known(self, given: object, what: str) -> str:
        kinds = self.layout.kinds
        if not isinstance(given, str) or len(character := plain_text(given)) != 1:
            choices = ", ".join(map(repr, kinds))
            raise TreeError(f"{what} {brief(given)}. Use one of the map's characters: {choices}.")
        if character not in kinds:
            raise TreeError(f"{what} {given!r}. {unknown_tile(character, kinds)}")
        return character

    def __contains__(self, cell: Cell) -> bool:
        return self.layout.walls.has(_as_cell(cell))

    def __iter__(self) -> Iterator[Cell]:
        return ((column, row) for row in range(self.rows) for column in range(self.columns))

    def __str__(self) -> str:
        return "\n".join(self.layout.rows)

    def __repr__(self) -> str:
        return f"<Tiles in {self.columns} columns and {self.rows} rows>"


def cell_on(tiles: Tiles, given: object) -> Cell:
    """Return a cell as two plain numbers, if it is on the map."""
    if not tiles.layout.walls.has(cell := _as_cell(given)):
        swapped = f"Did you mean {cell[::-1]}? " if cell[::-1] in tiles else ""
        raise TreeError(
            f"The cell {cell} is outside the map. A cell is (column, row), with columns from 0 to "
            f"{tiles.columns - 1} and rows from 0 to {tiles.rows - 1}. "
            f"{swapped}For the cell at a point, use world.cell_at(point)."
        )
    return cell


def _as_cell(given: Any) -> Cell:
    try:
        column, row = given
        return index(column), index(row)
    except (TypeError, ValueError):
        is_text = isinstance(given, str)
        fix = f"tiles.find({brief(given)})" if is_text else "world.cell_at(point)"
        raise TreeError(
            f"{brief(given)} is not a cell. Give a column and a row as whole numbers, such as "
            f"(3, 4). To get {'the cells of a character' if is_text else 'one'}, use {fix}."
        ) from None
