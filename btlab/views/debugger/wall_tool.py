"""The state of a debugger's Build walls button, and where a wall may go."""

from dataclasses import dataclass

from btlab.motion.tiles import Tiles, cell_on
from btlab.motion.walls import Cell
from btlab.tracing.live.walls import Wall, usual_tile
from btlab.tracing.model import StoredFrame
from btlab.trees import TreeError

HINT = (
    "Click or drag to build and remove walls. With keys: Shift and an arrow to choose a cell, "
    "then Enter."
)


@dataclass
class WallTool:
    is_on: bool = False
    """Whether the stage builds. Otherwise it drags and chooses sprites."""
    cursor: Cell = (0, 0)
    """The cell that is marked, for the keyboard."""
    stroke: bool | None = None
    """While the pointer is down, whether it builds or removes."""

    def switch(self, is_on: bool, stored: StoredFrame, focus: str) -> None:
        """The mark starts on the sprite that is shown."""
        self.is_on, self.stroke = is_on, None
        if stored.tiles and (body := stored.agent(focus).body):
            cell = stored.tiles.walls.cell_at(body.position)
            self.cursor = cell if stored.tiles.walls.has(cell) else self.cursor


def toggled(stored: StoredFrame, given: object) -> Wall:
    """Return the change that turns a cell of a frame from open to solid, or from solid to open."""
    if stored.tiles is None:
        raise TreeError("Only a TileWorld has walls to build. Try debug(Maze()).")
    cell = cell_on(Tiles(stored.tiles), given)
    solid = not stored.tiles.walls.is_solid(cell)
    if not usual_tile(stored.tiles, solid=solid):
        raise TreeError(
            f"This world has no {'solid' if solid else 'open'} tile to put at {cell}. "
            f"Add a Tile(solid={solid}) to its tiles."
        )
    if name := solid and occupant(stored, cell):
        raise TreeError(f"{name!r} stands at {cell}, so that cell cannot be a wall. Move it first.")
    return Wall(cell, solid)


def occupant(stored: StoredFrame, cell: Cell) -> str:
    """Return the name of a sprite whose centre is in a cell, or ""."""
    for name, agent in stored.agents.items():
        if stored.tiles and agent.body and stored.tiles.walls.cell_at(agent.body.position) == cell:
            return name
    return ""
