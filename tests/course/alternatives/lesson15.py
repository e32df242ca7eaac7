from math import dist

from btlab import FAILURE, Action, Selector


def a_star(start, goal, moves):
    paths, done = [(0, [start])], set()
    while paths:
        paths.sort(key=lambda each: each[0] + dist(each[1][-1], goal))
        cost, path = paths.pop(0)
        if path[-1] == goal:
            return path
        if path[-1] not in done:
            done.add(path[-1])
            paths += [(cost + more, [*path, near]) for near, more in moves(path[-1]).items()]
    return None


def ambush(ghost, route):
    steps = ghost.world.steps_from(ghost.cell)
    return max(route, key=lambda cell: 3 * route.index(cell) - 5 * steps[cell])


def mine(runner):
    maze = runner.world
    theirs = [maze.steps_from(ghost.cell) for ghost in maze.ghosts]
    steps = maze.steps_from(runner.cell).items()
    return [cell for cell, n in steps if n < min(its[cell] for its in theirs)]


def snack(runner):
    pellets = [cell for cell in mine(runner) if runner.world.tiles[cell] == "."]
    return runner.go_to(pellets[0]) if pellets else FAILURE


def keep_away(runner):
    return runner.go_to([runner.cell, *mine(runner)][-1])


forager = Selector(Action(snack), Action(keep_away))
