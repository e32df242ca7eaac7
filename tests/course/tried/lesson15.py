"""Answers to lesson 15. tests/course/test_tried_answers.py explains the tables."""

MANHATTAN = "(abs(x - goal[0]) + abs(y - goal[1]))"


def search(
    f=f"g[near] + {MANHATTAN}",
    better="near not in g or g[cell] + cost < g[near]",
    cost="cost",
    path="way_back(came_from, goal)",
    otherwise="None",
):
    return f"""
from heapq import heappop, heappush
def a_star(start, goal, moves):
    waiting, came_from, g = [(0, start)], {{start: None}}, {{start: 0}}
    while waiting:
        _, cell = heappop(waiting)
        if cell == goal:
            return {path}
        for near, cost in moves(cell).items():
            (x, y), cost = near, {cost}
            if {better}:
                came_from[near], g[near] = cell, g[cell] + cost
                heappush(waiting, ({f}, near))
    return {otherwise}
"""


ON_A_BARE_MAP = """
def a_star(start, goal, moves):
    return TileWorld([" " * 30] * 30).path(start, goal)
"""
TOO_HIGH, BOTH_ENDS = "Is the estimate too high", "with both"


def ambush(*lines):
    steps = "steps = ghost.world.steps_from(ghost.cell)"
    return "\n    ".join(["def ambush(ghost, route):", steps, *lines])


def first(test, cells="enumerate(route)"):
    return ambush(f"return next((c for i, c in {cells} if {test}), route[-1])")


def leaf(*lines):
    head = ["def act(runner):", "maze = runner.world"]
    return "\n    ".join([*head, *lines]) + "\nforager = Action(act)"


BY_STEPS = """
from btlab import Selector
from btlab.worlds import Runner
def room(runner, cell):
    return min(runner.world.steps_from(cell)[ghost.cell] for ghost in runner.world.ghosts)
def is_close(runner):
    return room(runner, runner.cell) <= 2
def back_off(runner):
    cells = [runner.cell, *runner.world.tiles.neighbours(runner.cell)]
    return runner.go_to(max(cells, key=lambda cell: room(runner, cell)))
forager = Selector(Sequence(Condition(is_close), Action(back_off)), Action(Runner.eat))
"""
GOT_AWAY, CHANGED = "The runner got away. It passed", "It changed the game."

WRONG = {
    "cheapest_path": {
        "the lesson's own search": ("a_star = breadth_first", "fewest steps", "breadth-first"),
        "a world's path": (ON_A_BARE_MAP, "not one of the moves", None),
        "every step costs 1": (search(cost="1"), "a step into mud costs more", None),
        "no estimate": (search("g[near]"), "An estimate should draw the search", None),
        "a squared distance": (search("g[near] + dist(near, goal) ** 2"), TOO_HIGH, "outweighs"),
        "an estimate a little high": (search(f"g[near] + 1.2 * {MANHATTAN}"), TOO_HIGH, None),
        "no cost so far": (search("dist(near, goal)"), "g left out", "looks nearest"),
        "the first way to a cell stays": (
            search(better="near not in g"),
            "replace the first",
            None,
        ),
        "it forgets where it has been": (search(better="True", f="0"), "again and again", None),
        "backwards": (search(path="way_back(came_from, goal)[::-1]"), BOTH_ENDS, None),
        "without the start": (search(path="way_back(came_from, goal)[1:]"), BOTH_ENDS, None),
        "an empty list for no way": (search(otherwise="[]"), "return None", None),
        "no path is returned": (search(path=""), "It returned nothing", None),
    },
    "cut_off": {
        "a chase": (ambush("return ghost.world.runner.cell"), GOT_AWAY, "where the runner is"),
        "equal speeds": (first("steps[c] <= i"), GOT_AWAY, None),
        "speeds exchanged": (first("3 * steps[c] <= 5 * i"), GOT_AWAY, "may pass the nearest"),
        "in time for a crow": (first("5 * dist(c, ghost.cell) <= 3 * i"), GOT_AWAY, None),
        "a fixed lead": (ambush("return route[8]"), GOT_AWAY, None),
        "staying put": (ambush("return ghost.cell"), "not on the route", None),
        "a point": (ambush("return ghost.world.centre_of(route[9])"), "Expected an open", None),
        "a jump": (
            ambush("ghost.position = ghost.world.centre_of(route[-1])", "return route[-1]"),
            GOT_AWAY,
            "too far",
        ),
    },
    "clear_the_maze": {
        "the maze's own tree": ("from btlab.worlds.maze import RUN as forager", "was caught", None),
        "a jump": (
            leaf("runner.position = maze.centre_of(maze.pellets[0])", "return True"),
            CHANGED,
            None,
        ),
        "pellets wiped away": (
            leaf("for cell in maze.pellets: maze.tiles[cell] = ' '", "return True"),
            CHANGED,
            None,
        ),
        "slow ghosts": (
            leaf("for ghost in maze.ghosts: ghost.max_speed = 0", "return runner.eat()"),
            CHANGED,
            None,
        ),
    },
}

RIGHT = {
    "cheapest_path": {
        "the crow's estimate": search("g[near] + dist(near, goal)"),
        "the larger of the two offsets": search("g[near] + max(abs(x-goal[0]), abs(y-goal[1]))"),
        "a tuple": search(path="tuple(way_back(came_from, goal))"),
        "it asks for each cost again": search(cost="moves(cell)[near]"),
    },
    "cut_off": {
        "the last cell that will do": first("5 * steps[c] <= 3 * i", "[*enumerate(route)][::-1]"),
        "with a step to spare": first("5 * (steps[c] + 1) <= 3 * i"),
        "by world.path": first("5 * (len(ghost.world.path(ghost.cell, c)) - 1) < 3 * i"),
    },
    "clear_the_maze": {
        "backing off from a ghost that is two steps away": BY_STEPS,
        "waiting as far from the ghosts as it can": leaf(
            "mine = maze.steps_from(runner.cell)",
            "one, two = (maze.steps_from(ghost.cell) for ghost in maze.ghosts)",
            "safe = [c for c in mine if mine[c] < min(one[c], two[c])] or [runner.cell]",
            "refuge = max(safe, key=lambda c: min(one[c], two[c]))",
            "return runner.go_to(next((c for c in safe if maze.tiles[c] == '.'), refuge))",
        ),
    },
}

ALONE, UNUSED = "The start waits alone.", "There is always a cell that will do."
HARMLESS = {
    "cheapest_path": {
        "0 -> 1": ALONE,
        "0 -> -1": ALONE,
        "0 -> 1'": "Every g changes by the same amount.",
        "0 -> -1'": "Every g changes by the same amount.",
        "g[cell] + cost < g[near] -> g[cell] + cost <= g[near]": "An equal way is as good.",
    },
    "cut_off": {
        "5 * mine[cell] <= 3 * theirs -> 5 * mine[cell] < 3 * theirs": "There is time to spare.",
        **dict.fromkeys(["-1 -> 1", "1 -> 2", "1 -> 0"], UNUSED),
    },
    "clear_the_maze": {
        **dict.fromkeys(["-1 -> 1", "1 -> 2"], "It still keeps moving, to a cell of its own."),
        "mine[cell] < its[cell] -> mine[cell] <= its[cell]": "The runner is faster than a ghost.",
    },
}

SAMPLE = {"clear_the_maze": 5}
