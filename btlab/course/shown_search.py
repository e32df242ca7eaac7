"""A world that runs a student's search on a map, and then shows what it did."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import inf
from reprlib import repr as brief
from typing import Any

from btlab import Action, Pen, Sequence, Sprite, Tile, TileWorld
from btlab.course.checks.exercises import expect
from btlab.trees import FAILURE, RUNNING, SUCCESS, Status
from btlab.worlds.maze import Cell

Moves = Callable[[Cell], dict[Cell, int]]
Searcher = Callable[[Cell, Cell, Moves], Any]

MUD = 4
FIELD = """
    #######################
    #              #      #
    #   #          #      #
    #   #                 #
    #           ~~~       #
    #       S  ~~~~~   X  #
    #          ~~~~~      #
    #   ###     ~~~~      #
    #            ~~   ##  #
    #                     #
    #######################
"""


class Search(TileWorld):
    """Shows a search from S to X: the cells that it looks at, in order, and then its path."""

    cell, pace = 26, 15
    tiles: Any = {  # noqa: RUF012 - Each world gets a grid of its own.
        "~": Tile(color="#b08a5a"),
        "S": Tile(),
        "X": Tile(look="flag"),
        "o": Tile(color="#a78bfa66"),  # Floor that has been looked at.
        "%": Tile(color="#7d5c46"),  # Mud that has been looked at.
    }

    def __init__(self, search: Searcher, map: str | list[str] = FIELD) -> None:
        super().__init__(map)
        self.start, self.goal = self.tiles.find("S")[0], self.tiles.find("X")[0]
        self._asked: list[Cell] = []
        self._found = self._checked(search(self.start, self.goal, self._noted_moves))
        self._asked = list(dict.fromkeys(self._asked))
        self.looked_at, self.shown = len(self._asked), 0
        self.steps = len(self._found) - 1 if self._found else inf
        self.cost = sum(self.moves(a)[b] for a, b in pairwise(self._found)) if self._found else inf
        tree = Sequence(Action(_look, name="look"), Action(_walk, name="walk"), memory=True)
        self.add(Sprite(self.centre_of(self.start), name="scout"), tree, loop=False)

    def moves(self, cell: Cell) -> dict[Cell, int]:
        """Return the open cells beside this one, each with the cost of stepping into it."""
        return {
            near: MUD if self.tiles[near] in "~%" else 1 for near in self.tiles.neighbours(cell)
        }

    def _noted_moves(self, cell: Cell) -> dict[Cell, int]:
        self._asked.append(cell)
        if len(self._asked) > 30 * self.tiles.columns * self.tiles.rows:
            expect(False, "It looks at the same cells again and again. Note where it has been.")
        return self.moves(cell)

    def _checked(self, path: Any) -> list[Cell]:
        if path is None:
            return []
        expect(path != [], "It returned an empty list. If there is no way, return None.")
        wanted = f"The path should be a list of cells from {self.start} to {self.goal}"
        has_ends = isinstance(path, list | tuple) and [*path[:1], *path[-1:]]
        expect(has_ends == [self.start, self.goal], f"{wanted}, with both. It is {brief(path)}.")
        for a, b in pairwise(path):
            if b not in self.moves(a):
                expect(False, f"The path goes from {a} to {b}, which is not one of the moves.")
        return list(path)

    def on_draw(self, pen: Pen) -> None:
        words = f"Looked at {self.shown} cells."
        if self.shown == self.looked_at and self._found:
            pen.line(*map(self.centre_of, [self.start, *self._found]), width=3)
            words += f" The path costs {self.cost}."
        pen.text(words, (self.size.x / 2, self.cell / 2), layer="over")


def _look(scout: Any) -> Status:
    world = scout.world
    for cell in world._asked[world.shown : world.shown + 2]:
        world.tiles[cell] = {"~": "%", "X": "X"}.get(world.tiles[cell], "o")
        world.shown += 1
    return SUCCESS if world.shown == world.looked_at else RUNNING


def _walk(scout: Any) -> Iterator[Status]:
    for cell in scout.world._found[1:]:
        scout.move(scout.world.centre_of(cell) - scout.position)
        yield RUNNING
    yield SUCCESS if scout.world._found else FAILURE
