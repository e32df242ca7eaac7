"""Feeling for a way among solid tiles, where walls are too close to steer round one at a time."""

from collections.abc import Sequence
from math import cos, radians

from btlab.motion.obstacles import Polygon
from btlab.motion.sight import in_the_open, is_blocked
from btlab.motion.vector import Vector
from btlab.motion.walls import TOUCH, Walls

TURNS = [turn for size in range(15, 181, 15) for turn in (size, -size)]
HALVINGS = 5
"""A feeler's length is found to one part in 2 ** HALVINGS."""


def freest_way(
    position: Vector,
    heading: Vector,
    radius: float,
    reach: float,
    obstacles: Sequence[Polygon],
    walls: Walls,
) -> tuple[Vector, float]:
    """Return the way to go, as long as the room that it has, and the room straight ahead."""
    start = in_the_open(position, obstacles, walls)
    if start is None:
        exits = [walls.centre_of(cell) for cell in walls.neighbours(walls.cell_at(position))]
        return (min(exits, key=position.distance_to) - position if exits else heading * reach), 0
    # A third of a cell leaves room to turn in a corridor. Nearer than that, it keeps what it has.
    margins = (min(radius, walls.cell / 3) * share for share in (1, 0.75, 0.5, 0.25))
    fitting = (each for each in margins if not is_blocked(start, start, obstacles, walls, each))
    margin = max(next(fitting, 0), TOUCH)

    def room(direction: Vector) -> float:
        free, tried = 0.0, reach
        for halving in range(1, HALVINGS + 2):
            if not is_blocked(start, start + direction * tried, obstacles, walls, margin):
                free = tried
            if free == reach:
                break
            tried = free + reach / 2**halving
        return free

    ahead = room(heading)
    best, best_score = heading * ahead, _weight(0) * ahead
    for turn in TURNS:
        if _weight(turn) * reach <= best_score:
            break
        direction = heading.rotated(degrees=turn)
        if _weight(turn) * (free := room(direction)) > best_score:
            best, best_score = direction * free, _weight(turn) * free
    return best, ahead


def _weight(turn: float) -> float:
    """A sharper turn needs more room to be worth it, so a sprite turns back only in a dead end."""
    return 1.2 + cos(radians(turn))
