"""Building and removing walls on a debugger's stage, by pointer or by keyboard."""

from math import ceil

from btlab.motion import Vector
from btlab.motion.tiles import Layout
from btlab.motion.walls import Cell
from btlab.tracing.live.walls import Wall
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.dragging import StageDragging
from btlab.views.debugger.wall_tool import occupant
from btlab.views.stage.surface import Dragging


class StageBuilding:
    """Points are fractions of the stage's width and height."""

    def __init__(self, view: Debugger) -> None:
        self.view, self.state, self.tool = view, view.state, view.state.wall_tool
        self._last = Vector(0, 0)

    def press(self, at: Vector) -> bool:
        """The first cell decides whether the whole stroke builds or removes."""
        if (cell := self._cell_at(at)) is None:
            return False
        self.tool.cursor, self._last = cell, at
        self.tool.stroke = not self._layout.walls.is_solid(cell)
        with self.state.action():
            self._toggle(cell)
        return True

    def move(self, at: Vector) -> None:
        """The pointer reports only now and then, so this fills in the cells on its way."""
        start, self._last, rows = self._last, at, self._layout.rows
        steps = ceil(4 * max(abs(at.x - start.x) * len(rows[0]), abs(at.y - start.y) * len(rows)))
        way = (self._cell_at(start.lerp(at, step / steps)) for step in range(1, steps + 1))
        cells = [cell for cell in dict.fromkeys(way) if cell and cell != self.tool.cursor]
        if (solid := self.tool.stroke) is None or not cells:
            return
        with self.state.action():
            for cell in cells:
                is_taken = solid and occupant(self.state.stored, cell)
                if self._layout.walls.is_solid(cell) != solid and not is_taken:
                    self.state.apply(Wall(cell, solid))
            self.tool.cursor = cells[-1]

    def release(self) -> None:
        self.tool.stroke = None
        if self.state.panel:  # A new action would clear the notice that the press left.
            self.state.panel.refresh()

    def choose_next(self) -> None:
        """Enter clicks on the cell that is marked."""
        with self.state.action():
            self._toggle(self.tool.cursor)

    def nudge(self, direction: Vector) -> None:
        column, row = self.tool.cursor
        with self.state.action():
            if self._layout.walls.has(cell := (column + int(direction.x), row + int(direction.y))):
                self.tool.cursor = cell
            what = "removes the" if self._layout.walls.is_solid(self.tool.cursor) else "builds a"
            self.state.notice = f"Enter {what} wall at {self.tool.cursor}."

    def _toggle(self, cell: Cell) -> None:
        """A click on a sprite is a slip and not an error, so it does not stop the play."""
        if name := not self._layout.walls.is_solid(cell) and occupant(self.state.stored, cell):
            self.state.notice = f"`{name}` stands there, so that cell cannot be a wall."
        else:
            self.view.toggle_wall(cell)

    @property
    def _layout(self) -> Layout:
        assert self.state.stored.tiles is not None
        return self.state.stored.tiles

    def _cell_at(self, at: Vector) -> Cell | None:
        rows, is_inside = self._layout.rows, 0 <= at.x < 1 and 0 <= at.y < 1
        return (int(at.x * len(rows[0])), int(at.y * len(rows))) if is_inside else None


class StageTools:
    """Gives the pointer and the keys to building while that is on, and otherwise to dragging."""

    def __init__(self, view: Debugger) -> None:
        self._wall_tool = view.state.wall_tool
        self._dragging, self._building = StageDragging(view), StageBuilding(view)
        self._pressed = self._current

    @property
    def _current(self) -> Dragging:
        return self._building if self._wall_tool.is_on else self._dragging

    def press(self, at: Vector) -> bool:
        self._pressed = self._current
        return self._pressed.press(at)

    def move(self, at: Vector) -> None:
        self._pressed.move(at)

    def release(self) -> None:
        self._pressed.release()

    def choose_next(self) -> None:
        self._current.choose_next()

    def nudge(self, direction: Vector) -> None:
        self._current.nudge(direction)
