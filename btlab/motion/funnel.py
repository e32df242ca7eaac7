"""The funnel method, which pulls a path taut through a row of gates."""

from collections.abc import Sequence

from btlab.motion.vector import Vector

Gate = tuple[Vector, Vector]
"""An edge to be crossed. Seen from before it, a positive turn leads from one end to the other."""


def turn(origin: Vector, a: Vector, b: Vector) -> float:
    """Return `(a - origin).cross(b - origin)`, without making the vectors."""
    x, y = origin
    return (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x)


def taut(start: Vector, gates: Sequence[Gate], goal: Vector) -> list[Vector]:
    """Return the corners of the shortest path from `start`, through each gate, to `goal`.

    >>> taut(Vector(0, 0), [(Vector(5, 2), Vector(5, 9))], Vector(10, 0))
    [Vector(0, 0), Vector(5, 2), Vector(10, 0)]
    """
    gates = [*gates, (goal, goal)]
    corners, passed = [start], 0
    while (bend := _first_bend(corners[-1], gates, passed)) is not None:
        corner, passed = bend
        corners.append(corner)
    return [*corners, goal]


def _first_bend(apex: Vector, gates: Sequence[Gate], first: int) -> tuple[Vector, int] | None:
    """Narrow the view from `apex` gate by gate, until a gate lies wholly to one side of it.

    Returns the corner that hides that gate, and how many gates lie behind that corner.
    """
    left = right = apex
    after_left = after_right = first
    for index in range(first, len(gates)):
        new_left, new_right = gates[index]
        if apex in (new_left, new_right):
            continue
        if turn(apex, right, new_left) > 0:
            return right, after_right
        if turn(apex, left, new_right) < 0:
            return left, after_left
        if turn(apex, left, new_left) >= 0:
            left, after_left = new_left, index + 1
        if turn(apex, right, new_right) <= 0:
            right, after_right = new_right, index + 1
    return None
