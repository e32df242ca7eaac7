"""The prediction and exercises of lesson 15, on tiles, sight lines and A*."""

from collections.abc import Callable
from functools import lru_cache
from math import dist, inf
from random import Random
from reprlib import repr as brief
from typing import Any

from btlab import Action, Node, Pen, TileWorld, record
from btlab.course.checks.exercises import exercise, expect
from btlab.course.shown_search import Moves, Search, Searcher
from btlab.trees import RUNNING, Status
from btlab.worlds.maze import MAP, Cell, Ghost, Maze, Runner

Ambusher = Callable[[Ghost, list[Cell]], Any]

LURE = """
    #######################
    #                     #
    # ################### #
    #S                  #X#
    ################### # #
    ################### # #
    ###################   #
    #######################
"""
PUDDLE = ["#######", "#     #", "# ### #", "#S~ ~X#", "#######"]
SHORT_CUT = ["#######", "#   ~~#", "#  ~#X#", "##~~###", "## S ~#", "#######"]
LAWN = [*[" " * 21] * 10, " " * 10 + "S" + " " * 9 + "X", *[" " * 21] * 10]
GAMES, WINS = 10, 7


def places_in_sight(museum: TileWorld) -> str:
    """Say at which of the places A, B and C the guard would see the thief."""
    places = {mark: museum.centre_of(museum.tiles.find(mark)[0]) for mark in "ABC"}
    seen = [mark for mark, place in places.items() if museum["guard"].can_see(place)]
    return f"At {' and '.join(seen)}" if seen else "Nowhere"


def field_moves(cell: Cell) -> dict[Cell, int]:
    """Return what a search gets from `moves(cell)` in the lesson's field."""
    return Search(lambda start, goal, moves: None).moves(cell)


def _least_cost(world: Search) -> float:
    """Lower each cell's cost until none changes. That is slow, and needs no estimate."""
    costs, changed = {world.start: 0}, [world.start]
    for cell in changed:
        for near, cost in world.moves(cell).items():
            if costs[cell] + cost < costs.get(near, inf):
                costs[near] = costs[cell] + cost
                changed.append(near)
    return costs.get(world.goal, inf)


def _marsh(random: Random) -> list[str]:
    cells = ["S", "X", *random.choices(" ~#", [6, 3, 2], k=15 * 9 - 2)]
    random.shuffle(cells)
    return ["".join(cells[first : first + 15]) for first in range(0, len(cells), 15)]


def _unweighed(rank: Callable[[list[Cell], Cell], float]) -> Searcher:
    """Return a search that never reads a cost, and always goes on with the path of lowest rank."""

    def search(start: Cell, goal: Cell, moves: Moves) -> list[Cell] | None:
        paths, seen = [[start]], {start}
        while paths:
            paths.remove(path := min(paths, key=lambda path: rank(path, goal)))
            if path[-1] == goal:
                return path
            new = [near for near in moves(path[-1]) if near not in seen]
            seen.update(new)
            paths += [[*path, near] for near in new]
        return None

    return search


@exercise(
    variable="a_star",
    points=2,
    scenarios=1,
    hints=[
        "Keep the least cost so far of each cell in a dict, and wait in order of cost + estimate.",
        "A cell that has been seen may be reached again more cheaply. Then it must wait again.",
    ],
    wrong={
        "That is breadth-first search, which treats all steps as equal.": _unweighed(
            lambda path, goal: len(path)
        ),
        "It goes wherever looks nearest. The estimate outweighs the cost so far.": _unweighed(
            lambda path, goal: dist(path[-1], goal)
        ),
    },
)
def cheapest_path(answer: Searcher, seed: int) -> None:
    """Write A*"""
    random = Random(seed)
    # A map's advice is for an answer that has passed the maps before it.
    maps: list[tuple[str | list[str], str]] = [
        (LURE, "It took the way that only looks good. Is the estimate too high, or g left out?"),
        (PUDDLE, "It has the fewest steps, but a step into mud costs more. Add up the costs."),
        (["S#X"], ""),
        (SHORT_CUT, "If it finds a cheaper way to a cell, does that replace the first way?"),
        *((_marsh(random), "Are the costs added up, and h never too high?") for _ in range(25)),
    ]
    for rows, advice in maps:
        world = Search(answer, rows)
        if (least := _least_cost(world)) != world.cost:
            got = f"Your path costs {world.cost}. {advice}"
            got = "It returned nothing, as if there were no way." if world.cost == inf else got
            return _show(world, f"The cheapest path here costs {least}. {got}")
    got = answer((0, 0), (0, 0), Search(answer, ["SX"]).moves)
    expect(
        got and list(got) == [(0, 0)], f"From (0, 0) to itself, expected [(0, 0)], and got {got}."
    )
    for rows in LAWN, ["".join(column) for column in zip(*LAWN, strict=True)]:
        if (world := Search(answer, rows)).looked_at > 90:
            got = f"Your path is right, but it looked at {world.looked_at} cells to go 10 steps."
            return _show(world, f"{got} An estimate should draw the search towards the goal.")
    return None


def _show(world: Search, message: str) -> None:
    expect(False, message, replay=record(world, ticks=world.looked_at // 2 + 1))


class Getaway(Maze):
    """The runner follows a route to the last pellet. A ghost waits where `ambush` says."""

    def __init__(self, ambush: Ambusher, *, seed: int = 0) -> None:
        route, lair = _scene(seed)
        plan = _maze_with({route[0]: "R", route[-1]: ".", lair: "G"})
        run, wait = Action(_run, name="run"), Action(_lie_in_wait, name="lie in wait")
        super().__init__(run, map=plan, ghost_tree=wait)
        # It is shown a twin of the maze, so nothing that it changes counts.
        cell = ambush(Maze(map=plan).ghosts[0], list(route))
        is_open = cell in self.tiles.find(" .RG")
        expect(is_open, f"Expected an open cell, such as {route[5]}, and got {brief(cell)}.")
        self._route, self.ghosts[0].goal = route, cell

    def on_draw(self, pen: Pen) -> None:
        super().on_draw(pen)
        pen.line(*map(self.centre_of, self._route), dashed=True)
        pen.circle(self.centre_of(self.ghosts[0].goal or self._route[0]), 12, width=2)


def _run(runner: Any) -> Status:
    route = runner.world._route
    here = min(route, key=lambda cell: dist(cell, runner.cell))
    status: Status = runner.go_to(route[min(route.index(here) + 1, len(route) - 1)])
    return status


def _lie_in_wait(ghost: Ghost) -> Status:
    ghost.go_to(ghost.goal or ghost.cell)
    return RUNNING


def _maze_with(marks: dict[Cell, str]) -> list[str]:
    return [
        "".join(marks.get((x, y), "#" if tile == "#" else " ") for x, tile in enumerate(row))
        for y, row in enumerate(MAP.split())
    ]


@lru_cache
def _scene(seed: int) -> tuple[tuple[Cell, ...], Cell]:
    """Return a route and a ghost's place. They are built backwards, from a meeting."""
    maze, random = Maze(), Random(seed)
    while True:
        route = maze.path(*random.sample(maze.pellets, 2)) or []
        if len(route) < 16:
            continue
        index = random.randrange(8, len(route) - 2)
        lairs = [c for c, n in maze.steps_from(route[index]).items() if n == int(index * 0.6) - 1]
        steps = maze.steps_from(lair := random.choice(lairs))
        # Neither the end of the route nor its nearest cell should do.
        easy = route[-1], min(route, key=steps.__getitem__)
        if all(steps[cell] > 0.6 * route.index(cell) + 1 for cell in easy):
            return tuple(route), lair


@exercise(
    variable="ambush",
    points=2,
    scenarios=1,
    hints=["For each cell of the route, work out when the runner gets there, and when you could."],
    wrong={
        "That is where the runner is now, and it will not stay.": lambda ghost, route: route[0],
        "The end of the route is too far for a ghost.": lambda ghost, route: route[-1],
        "What is near as the crow flies may be a long walk away.": lambda ghost, route: min(
            route, key=lambda cell: dist(cell, ghost.cell)
        ),
        "The runner may pass the nearest cell before you get there.": lambda ghost, route: min(
            route, key=ghost.world.steps_from(ghost.cell).get
        ),
    },
)
def cut_off(answer: Ambusher, seed: int) -> None:
    """Make a ghost that cuts you off"""
    for each in range(20 * seed, 20 * seed + 12):
        if (maze := Getaway(answer, seed=each)).play() == "caught":
            continue
        goal, route = maze.ghosts[0].goal, maze._route
        got = f"The ghost made for {goal}, which is not on the route."
        if goal in route:
            fresh = Getaway(answer, seed=each)
            steps, index = fresh.steps_from(fresh.ghosts[0].cell)[goal], route.index(goal)
            got = f"It passed {goal} on tick {3 * index}, and the ghost needs {5 * steps} ticks."
        replay = record(Getaway(answer, seed=each), ticks=maze.ticks)
        expect(False, f"The runner got away. {got}", replay=replay)
        return


def in_the_dark(tree: Node, *, seed: int = 0) -> Maze:
    """Return a maze whose runner can see nothing. The ghosts see as well as ever."""
    return Maze(tree, seed=seed, runner=Runner(sight=0))


def _rules(maze: Maze) -> object:
    """Return what no tree may change."""
    sprites = [(sprite.sight, sprite.max_speed) for sprite in maze.sprites]
    return sprites, maze.duration, maze.tiles.find("#"), len(maze.pellets) + maze.runner.eaten


def _play(tree: Node, seed: int) -> Maze:
    maze, is_fair = in_the_dark(tree, seed=seed), True
    rules = _rules(maze)
    while is_fair and not maze.outcome:
        places = [(sprite, sprite.position) for sprite in maze.sprites]
        try:
            maze.step()
        except Exception:
            record(in_the_dark(tree, seed=seed), ticks=maze.ticks)  # The error, with a replay.
            raise
        is_fair = all(dist(it.position, place) < it.max_speed + 0.01 for it, place in places)
    is_fair = is_fair and _rules(maze) == rules and not (maze.outcome == "won" and maze.pellets)
    expect(is_fair, "Your tree may only move the runner, at its own speed. It changed the game.")
    return maze


def _eat_as_the_crow_flies(runner: Runner) -> Status:
    return runner.go_to(min(runner.world.pellets, key=lambda cell: dist(cell, runner.cell)))


@exercise(
    variable="forager",
    points=3,
    scenarios=1,
    hints=[
        "maze.steps_from(ghost.cell) says how soon a ghost could be in each cell.",
        "Go only to cells that you would reach before any ghost, even when none has a pellet.",
    ],
    wrong={
        "It takes no notice of the ghosts. (`sees_ghost` cannot help in the dark.)": Action(
            Runner.eat
        ),
        "It ignores the ghosts, and picks its pellets as the crow flies.": Action(
            _eat_as_the_crow_flies
        ),
    },
)
def clear_the_maze(answer: Node, seed: int) -> None:
    """Clear the maze on unseen seeds"""
    won, lost = 0, dict[int, Maze]()
    # These seeds are far from those that a student tries, so a tree cannot be fitted to them.
    for each in range(1000 + GAMES * seed, 1000 + GAMES * (seed + 1)):
        if (maze := _play(answer, each)).outcome == "won":
            won += 1
        else:
            lost[each] = maze
        if won == WINS:
            return
        if len(lost) > GAMES - WINS:
            break
    each, maze = min(lost.items(), key=lambda game: game[1].ticks)
    score = f"You may lose {GAMES - WINS} of {GAMES} games, and lost {len(lost)} of the first"
    end = f"On seed {each} the runner was {maze.outcome} with {len(maze.pellets)} pellets left."
    replay = record(in_the_dark(answer, seed=each), ticks=maze.ticks)
    expect(False, f"{score} {won + len(lost)}. {end}", replay=replay)
