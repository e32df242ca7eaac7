"""A mouse clears a maze of pellets while ghosts hunt it. Copy this file to begin your own game."""

from collections import deque
from collections.abc import Mapping
from copy import deepcopy
from itertools import cycle
from math import dist, inf
from os import PathLike
from typing import Any

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    Condition,
    Look,
    Node,
    Pen,
    Selector,
    Sequence,
    Sprite,
    Status,
    Tile,
    TileWorld,
    TreeError,
)

Cell = tuple[int, int]

MAP = """
    ###################
    #.....#.....#....G#
    #.###.#.###.#.###.#
    #.#.....#.......#.#
    #.#.###.#.#####.#.#
    #.....#.....#.....#
    #.###.#####.#.###.#
    #...#...R.....#...#
    #.#.###.#####.#.#.#
    #G................#
    ###################
"""
TILES = {
    "#": Tile(color="#56648f", solid=True),
    ".": Tile(look=Look("#e8a317").circle((0, 0), 0.25)),
    "R": Tile(),  # Where the runner starts.
    "G": Tile(),  # Where a ghost starts.
}
MOUSE = (
    Look("#c9a27c")
    .polygon([(-0.8, -0.1), (-1.7, 0.35), (-0.8, 0.15)], color="pink")
    .polygon([(1.3, 0), (1.3, 0), (0.1, 0.8), (-1, 0.7), (-1, -0.7), (0.1, -0.8)], smooth=True)
    .circle((0.15, -0.65), 0.38, color="pink")
    .circle((0.15, 0.65), 0.38, color="pink")
    .circle((0.7, -0.2), 0.1, color="black")
    .circle((0.7, 0.2), 0.1, color="black")
)
WISP = (
    Look("#b79cf2", "flips")
    .polygon([(1, -1.1), (1, 0.8), (-1.3, 1), (-1.3, 1), (-0.6, 0.3), (-0.8, -1.1)], smooth=True)
    .oval((0.05, -0.35), 0.14, 0.24, color="black")
    .oval((0.55, -0.35), 0.14, 0.24, color="black")
    .circle((0.3, 0.25), 0.16, color="black")
)
GHOST_COLORS = "#b79cf2", "#7fd6e8", "#f5a9d0"


class Walker(Sprite):
    """A sprite that keeps to the middle of the corridors."""

    world: "Maze"
    radius = 12

    @property
    def cell(self) -> Cell:
        """The column and the row that it is in."""
        return self.world.cell_at(self)

    def go_to(self, goal: Cell) -> Status:
        """Move for one tick along a shortest path. Succeed at its end, or fail if there is none.

        Args:
            goal: The column and the row to go to.
        """
        maze, cell = self.world, self.cell
        steps = maze.steps_from(goal)
        ways = [near for near in (cell, *maze.tiles.neighbours(cell)) if near in steps]
        if not ways or maze.tiles.is_solid(goal):
            return FAILURE
        middle, ahead = maze.centre_of(cell), maze.centre_of(min(ways, key=steps.__getitem__))
        if self.position.distance_to(ahead) < 0.01:
            return SUCCESS
        if abs((ahead - middle).cross(self.position - middle)) > 0.01:
            ahead = middle  # It turns a corner only in the middle of a cell.
        self.move((ahead - self.position).limited(self.max_speed))
        return RUNNING

    def on_draw(self, pen: Pen) -> None:
        """Leave out its arrows, unless its tree is shown."""
        pen.plain()


class Runner(Walker):
    """The main sprite of the `Maze`. Its methods are ready to be leaves."""

    look = MOUSE
    max_speed = 10
    sight = 90.0
    """How far it sees."""
    field_of_view = 100.0
    """The whole angle that it sees, in degrees."""
    eaten = 0
    """How many pellets it has eaten."""

    def sees_ghost(self) -> bool:
        """Is a ghost in its cone?"""
        return any(self.can_see(ghost) for ghost in self.world.ghosts)

    def flee(self) -> Status:
        """Run from the nearest ghost as the crow flies, and succeed when four cells from it."""
        ghosts = [ghost.cell for ghost in self.world.ghosts]

        def room(cell: Cell) -> float:
            return min((dist(cell, ghost) for ghost in ghosts), default=inf)

        if room(self.cell) >= 4:
            return SUCCESS
        self.go_to(max([self.cell, *self.world.tiles.neighbours(self.cell)], key=room))
        return RUNNING

    def eat(self) -> Status:
        """Go for the pellet that is the fewest steps away, or fail if it can reach none."""
        tiles = self.world.tiles
        pellets = (cell for cell in self.world.steps_from(self.cell) if tiles[cell] == ".")
        nearest = next(pellets, None)
        return FAILURE if nearest is None else self.go_to(nearest)


class Ghost(Walker):
    """A hunter in the `Maze`. Its methods are ready to be leaves."""

    look = WISP
    max_speed = 6
    sight = 150.0
    """How far it sees."""
    field_of_view = 100.0
    """The whole angle that it sees, in degrees."""
    goal: Cell | None = None
    """The cell that it is going to."""

    def sees_runner(self) -> bool:
        """Is the runner in its cone?"""
        return self.can_see(self.world.runner)

    def chase(self) -> Status:
        """Go to the runner's cell, which becomes its `goal`."""
        self.goal = self.world.runner.cell
        return self.go_to(self.goal)

    def roam(self) -> Status:
        """Go on to its `goal`, and there pick another at random. Always RUNNING."""
        if self.goal is None or self.go_to(self.goal) is not RUNNING:
            self.goal = self.world.random.choice(list(self.world.steps_from(self.cell)))
        return RUNNING


RUN = Selector(
    Sequence(Condition(Runner.sees_ghost), Action(Runner.flee), memory=True, name="escape"),
    Action(Runner.eat),
)
HAUNT = Selector(
    Sequence(Condition(Ghost.sees_runner), Action(Ghost.chase), name="hunt"),
    Action(Ghost.roam),
)


class Maze(TileWorld):
    """A chase. The runner wins if it eats every pellet in time, and loses if a ghost touches it.

    Args:
        tree: The runner's tree. The default eats the nearest pellet, and flees a ghost on sight.
        seed: Fixes where the ghosts roam.
        map: Text or a file, with "#" for a wall, "." for a pellet, "R" for the runner and "G" for
            each ghost.
        tiles: More kinds of `Tile`, or new looks for those, by their characters.
        ghost_tree: The ghosts' tree. The default chases the runner on sight, and otherwise roams.
        runner: The runner, which may be of your own subclass.
        ghost: A ghost, which may be of your own subclass. Each "G" gets a copy of it.

    >>> Maze(map="R...").play()
    'won'
    """

    map = MAP
    tiles: Any = TILES
    pace = 20

    def __init__(
        self,
        tree: Node | None = None,
        *,
        seed: int = 0,
        map: str | list[str] | PathLike[str] | None = None,
        tiles: Mapping[str, Tile] | None = None,
        ghost_tree: Node | None = None,
        runner: Runner | None = None,
        ghost: Ghost | None = None,
    ) -> None:
        super().__init__(map, tiles, seed=seed)
        runner, ghost = runner or Runner(), ghost or Ghost()
        if not (isinstance(runner, Runner) and isinstance(ghost, Ghost)):
            raise TreeError(
                f"Maze has runner={runner!r} and ghost={ghost!r}. Pass a Runner() and a Ghost(), "
                "with brackets, or sprites of their subclasses."
            )
        if len(starts := self.tiles.find("R")) != 1:
            raise TreeError(f"The map has {len(starts)} R's. Give it one, where the runner starts.")
        runner.position = self.centre_of(starts[0])
        self.runner = self.add(runner, RUN if tree is None else tree)
        """The main sprite."""
        for cell, color in zip(self.tiles.find("G"), cycle(GHOST_COLORS)):
            twin = deepcopy(ghost)
            twin.position = self.centre_of(cell)
            self.add(twin, HAUNT if ghost_tree is None else ghost_tree)
            if not twin.color:
                twin.color = color
        floor = sum(not self.tiles.is_solid(cell) for cell in self.tiles)
        self.duration = round(floor * self.cell / 3)
        """How many ticks the runner has: ten for each open cell of the usual size."""
        self.outcome: str | None = None
        """None during the game, and then "won", "caught" or "out of time"."""
        self._walls, self._steps = "", dict[Cell, dict[Cell, int]]()

    @property
    def ghosts(self) -> list[Ghost]:
        """The ghosts."""
        return [sprite for sprite in self.sprites if isinstance(sprite, Ghost)]

    @property
    def pellets(self) -> list[Cell]:
        """The cells that still have a pellet."""
        return list(self.tiles.find("."))

    def steps_from(self, start: Cell) -> dict[Cell, int]:
        """Return how many steps it takes to each cell that can be reached, nearest first.

        Args:
            start: The column and the row to count from.
        """
        # Trees ask on every tick, so the latest answers are kept until a wall changes.
        walls = str(self.tiles).replace(".", " ")
        if walls != self._walls or len(self._steps) > 200:
            self._walls, self._steps = walls, {}
        if start not in self._steps:
            steps, waiting = {start: 0}, deque([start])
            while waiting:
                for near in self.tiles.neighbours(cell := waiting.popleft()):
                    if near not in steps:
                        steps[near] = steps[cell] + 1
                        waiting.append(near)
            self._steps[start] = steps
        return self._steps[start].copy()

    def step(self, event: object = None) -> None:
        """Play one tick, and pass `event` to every tree. After the end, nothing moves."""
        if self.outcome:
            self.ticks += 1
            return
        super().step(event)
        runner, reach = self.runner, min(20, self.cell * 2 / 3)
        if self.tiles[runner.cell] == ".":
            self.tiles[runner.cell] = " "
            runner.eaten += 1
        if any(runner.position.distance_to(ghost.position) < reach for ghost in self.ghosts):
            self.outcome = "caught"
        elif "." not in str(self.tiles):
            self.outcome = "won"
        elif self.ticks >= self.duration:
            self.outcome = "out of time"

    def play(self) -> str:
        """Play to the end without recording, and return the `outcome`."""
        while self.outcome is None:
            self.step()
        return self.outcome

    def on_draw(self, pen: Pen) -> None:
        """Write the score on the top row, with `pen`."""
        words = f"{self.outcome.capitalize()}!" if self.outcome else ""
        pen.text(
            f"{words} Pellets left: {len(self.pellets)}",
            (self.size.x / 2, self.cell / 2),
            color="white",
            layer="over",
        )
