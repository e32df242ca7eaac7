"""The solid cells of a map, and what they stop: steps, lines and paths."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import floor, inf
from typing import Self

from btlab.motion.obstacles import HAIR
from btlab.motion.vector import Point, Vector

Cell = tuple[int, int]
"""A column and a row, each counted from 0 at the top left."""
SIDES = (1, 0), (0, 1), (-1, 0), (0, -1)
SKIN = HAIR / 4
"""How far short of a wall a sprite stops, so that its cell is never in doubt."""
TOUCH = HAIR / 1000
"""A line that comes this near to a wall touches it."""
LONGEST_STEP = 10_000
"""The most cells that a step crosses. Where the edges wrap, nothing else need end it."""


@dataclass(frozen=True)
class Walls:
    """A byte for each cell, which is 1 if it is solid. Nothing outside the map is solid."""

    rows: tuple[bytes, ...]
    cell: float

    def has(self, cell: Cell) -> bool:
        return 0 <= cell[1] < len(self.rows) and 0 <= cell[0] < len(self.rows[0])

    def is_solid(self, cell: Cell) -> bool:
        return self.has(cell) and self.rows[cell[1]][cell[0]] == 1

    def cell_at(self, point: Point) -> Cell:
        """Return the cell that holds a point. The map's far edges belong to its last cells."""
        (x, y), columns, rows = point, len(self.rows[0]), len(self.rows)
        column = columns - 1 if x == columns * self.cell else floor(x / self.cell)
        return column, rows - 1 if y == rows * self.cell else floor(y / self.cell)

    def centre_of(self, cell: Cell) -> Vector:
        return Vector((cell[0] + 0.5) * self.cell, (cell[1] + 0.5) * self.cell)

    def cell_for_point(self, point: Vector) -> str:
        """Return advice if a point is in a wall, but would be open as a cell. Else return ""."""
        cell = round(point.x), round(point.y)
        is_open_cell = any(cell) and tuple(point) == cell and self.has(cell)
        if is_open_cell and not self.is_solid(cell) and self.is_solid(self.cell_at(point)):
            return f"If {cell} is a cell, use world.centre_of({cell})."
        return ""

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Return the open cells of the map that share a side with this one."""
        (column, row), rows = cell, self.rows
        return [
            (x, y)
            for x, y in ((column + 1, row), (column, row + 1), (column - 1, row), (column, row - 1))
            if 0 <= y < len(rows) and 0 <= x < len(rows[y]) and not rows[y][x]
        ]

    def path(self, start: Cell, goal: Cell) -> list[Cell] | None:
        """Return a shortest list of open cells from one to the other, by breadth-first search."""
        if self.is_solid(start) or self.is_solid(goal):
            return None
        # Games ask on every tick, so a cell here is one number, in a map with a wall all round it.
        width = len(self.rows[0]) + 1
        closed = bytearray(b"\1".join(self.rows) + b"\1" * (width + 1))
        first, last = start[1] * width + start[0], goal[1] * width + goal[0]
        closed[last], towards_goal, waiting = 1, {}, deque([last])
        while not closed[first]:
            if not waiting:
                return None
            nearer = waiting.popleft()
            for cell in nearer + 1, nearer + width, nearer - 1, nearer - width:
                if not closed[cell]:  # A number below 0 reads the wall at the end.
                    closed[cell], towards_goal[cell] = 1, nearer
                    waiting.append(cell)
        path = [first]
        while path[-1] != last:
            path.append(towards_goal[path[-1]])
        return [(cell % width, cell // width) for cell in path]

    def touch(self, start: Point, end: Point, margin: float = TOUCH) -> bool:
        """Say whether a line meets any solid cell that has been grown by `margin` on each side."""
        (x, top), (end_x, bottom) = (start, end) if start[1] <= end[1] else (end, start)
        size, rows = self.cell, self.rows
        first, last = floor((top - margin) / size), floor((bottom + margin) / size)
        for row in range(max(first, 0), min(last + 1, len(rows))):
            left, right = x, end_x
            if bottom > top:  # Only a part of the line is level with this row.
                enters = max(row * size - margin - top, 0) / (bottom - top)
                leaves = min(((row + 1) * size + margin - top) / (bottom - top), 1)
                left, right = x + (end_x - x) * enters, x + (end_x - x) * leaves
            if left > right:
                left, right = right, left
            after = floor((right + margin) / size) + 1
            if after > 0 and 1 in rows[row][max(floor((left - margin) / size), 0) : after]:
                return True
        return False

    def runs(self, row: int, left: float, right: float) -> Iterator[tuple[float, float]]:
        """Yield the left and right of each stretch of solid cells in a row, between two x."""
        cells = self.rows[row]
        at = max(floor(left / self.cell), 0)
        after = min(floor(right / self.cell) + 1, len(cells))
        while at < after and (first := cells.find(1, at, after)) >= 0:
            at = gap if (gap := cells.find(0, first, after)) >= 0 else after
            yield first * self.cell, at * self.cell

    def standing_in(self, point: Vector) -> Cell:
        """Return the cell of a sprite. On the very face of a wall, that is the open one."""
        if self.is_solid(own := self.cell_at(point)):
            for nudge in product((0, -TOUCH, TOUCH), repeat=2):
                if self.has(cell := self.cell_at(point + nudge)) and not self.is_solid(cell):
                    return cell
        return own

    def lets_pass(self, cell: Cell, beyond: Cell) -> bool:
        """Say whether a sprite may cross a side. Only one that is walled in may enter a wall."""
        return not self.is_solid(beyond) or (self.is_solid(cell) and not self.neighbours(cell))

    def slide(self, start: Vector, step: Vector, wraps: bool) -> list[Vector]:
        """Return the places where walls turn a step, and then its end. A free step has none.

        The step goes from cell to cell, one side at a time, so it can skip no wall or corner.
        """
        size, counts = self.cell, (len(self.rows[0]), len(self.rows))

        def on_map(cell: list[int]) -> Cell:
            return (cell[0] % counts[0], cell[1] % counts[1]) if wraps else (cell[0], cell[1])

        def inside(cell: list[int], point: Vector) -> Vector:
            x, y = (
                min(max(at, index * size + SKIN), (index + 1) * size - SKIN)
                if wraps or 0 <= index < count
                else at
                for at, index, count in zip(point, cell, counts, strict=True)
            )
            return Vector(x, y)

        cell, turns = list(self.standing_in(start)), []
        if not wraps:  # All that lies off one side of the map counts as one cell.
            cell = [min(max(index, -1), count) for index, count in zip(cell, counts, strict=True)]
        for _ in range(LONGEST_STEP):
            share, axis, beyond = inf, 0, cell
            for each in 0, 1:
                index = cell[each] + (1 if step[each] > 0 else -1)
                if step[each] and (wraps or -1 <= index <= counts[each]):
                    reached = (max(index, cell[each]) * size - start[each]) / step[each]
                    if reached < share:
                        share, axis = reached, each
                        beyond = [cell[0], index] if each else [index, cell[1]]
            if share >= 1:
                break
            if self.lets_pass(on_map(cell), on_map(beyond)):
                cell = beyond
            else:
                start, rest = inside(cell, start + step * share), step * (1 - share)
                step = Vector(rest.x, 0.0) if axis else Vector(0.0, rest.y)
                turns.append(start)
        else:
            return [*turns, inside(cell, start + step * share)]
        end = start + step
        if turns or (self.touch(end, end) and not self.is_solid(on_map(cell))):
            return [*turns, inside(cell, end)]
        return []

    def __deepcopy__(self, memo: object) -> Self:
        return self
