"""Polygons, and what they stop: steps and lines."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from reprlib import repr as brief

from btlab.motion.vector import ZERO, Point, Vector, finite_vector, nearest_on_segment
from btlab.trees import TreeError

Polygon = tuple[Vector, ...]
HAIR = 1e-6
"""A distance so short that it can only be a rounding error."""


class Obstacles(tuple[Polygon, ...]):
    """Polygons that have been checked already."""


def as_polygons(owner: object, obstacles: Iterable[Iterable[Point]]) -> Obstacles:
    """Return the obstacles as tuples of vectors, if each is three or more finite corners."""
    if isinstance(obstacles, Obstacles):
        return obstacles
    polygons = []
    for obstacle in obstacles if isinstance(obstacles, Iterable) else [obstacles]:
        corners = list(obstacle) if isinstance(obstacle, Iterable) else []
        if len(corners) < 3:
            raise TreeError(
                f"{owner} has the obstacle {brief(obstacle)}. Give a list of obstacles, each a "
                "list of three or more corners: obstacles=[[(0, 0), (40, 0), (0, 40)]]."
            )
        polygons.append(tuple(finite_vector(owner, "corner", corner) for corner in corners))
    return Obstacles(polygons)


def edges(polygon: Polygon) -> Iterator[tuple[Vector, Vector]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)


def contains(polygon: Polygon, point: Point) -> bool:
    """Say whether a point is inside, by counting the edges that lie to its right."""
    x, y = point
    level = ((a, b) for a, b in edges(polygon) if (a.y > y) != (b.y > y))
    return sum(x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y) for a, b in level) % 2 == 1


def nearest_on_outline(polygon: Polygon, point: Vector) -> Vector:
    return min((nearest_on_segment(point, *edge) for edge in edges(polygon)), key=point.distance_to)


def is_near(polygon: Polygon, point: Vector, margin: float) -> bool:
    """Say whether a point is inside, or less than `margin` outside."""
    return may_touch(polygon, point, margin) and (
        contains(polygon, point) or nearest_on_outline(polygon, point).distance_to(point) < margin
    )


def touches(polygon: Polygon, start: Vector, end: Vector, margin: float) -> bool:
    """Say whether any part of a line is inside, or less than `margin` outside."""
    left, top, right, bottom = _bounds(polygon)
    (x, y), (end_x, end_y) = start, end
    if min(x, end_x) > right + margin or max(x, end_x) < left - margin:
        return False
    if min(y, end_y) > bottom + margin or max(y, end_y) < top - margin:
        return False
    return (
        is_near(polygon, start, margin)
        or is_near(polygon, end, margin)
        or any(nearest_on_segment(at, start, end).distance_to(at) < margin for at in polygon)
        or any(crossing(start, end, *edge) for edge in edges(polygon))
    )


def crossing(a: Vector, b: Vector, c: Vector, d: Vector) -> Vector | None:
    """Return the point where the line from `a` to `b` crosses the one from `c` to `d`, if any."""
    x, y, other_x, other_y = b[0] - a[0], b[1] - a[1], d[0] - c[0], d[1] - c[1]
    turn, gap_x, gap_y = x * other_y - y * other_x, c[0] - a[0], c[1] - a[1]
    if abs(turn) <= 1e-12 * (abs(x * other_y) + abs(y * other_x)):
        return None
    share, other_share = (gap_x * other_y - gap_y * other_x) / turn, (gap_x * y - gap_y * x) / turn
    return a.lerp(b, share) if 0 <= share <= 1 and 0 <= other_share <= 1 else None


def allowed_step(start: Vector, step: Vector, obstacles: Iterable[Polygon]) -> Vector:
    """Return `step`, or the part of it that slides along a wall in its way, or else zero."""
    near = _in_reach(start, step.length, obstacles)
    wall = _first_wall(start, step, near)
    if wall is None:
        return step
    slide = step.projected_on(wall)
    return slide if _first_wall(start, slide, near) is None else ZERO


def is_clear(start: Vector, end: Vector, obstacles: Iterable[Polygon]) -> bool:
    """Say whether a sprite could go straight from one point to another, and end in the open."""
    step = end - start
    unhindered = _first_wall(start, step, _in_reach(start, step.length, obstacles)) is None
    return unhindered and not any(_buries(polygon, end) for polygon in obstacles)


def _in_reach(start: Vector, reach: float, obstacles: Iterable[Polygon]) -> list[Polygon]:
    # A sprite that was dropped inside an obstacle is free to walk out of it.
    return [p for p in obstacles if may_touch(p, start, reach + HAIR) and not _buries(p, start)]


def _buries(polygon: Polygon, point: Vector) -> bool:
    """Say whether a point is inside, and not just on the outline."""
    return (
        may_touch(polygon, point, 0)
        and contains(polygon, point)
        and nearest_on_outline(polygon, point).distance_to(point) > HAIR / 1000
    )


def _first_wall(start: Vector, step: Vector, obstacles: list[Polygon]) -> Vector | None:
    """Return the direction of the first edge through which a step would enter an obstacle."""
    hits = []
    for polygon in obstacles:
        for a, b in edges(polygon):
            wall = b - a
            turn = step.cross(wall)
            if abs(turn) <= 1e-12 * step.length * wall.length:
                continue
            along_step, along_wall = (a - start).cross(wall) / turn, (a - start).cross(step) / turn
            # Rounding must not open a crack at a corner, or at either end of the step.
            slack = HAIR / 100 / step.length
            if -slack <= along_step <= 1 + slack and -1e-12 <= along_wall <= 1 + 1e-12:
                # A step that only grazes a corner, or leaves a wall, is not stopped. Looking to
                # both sides seals the seam where an obstacle meets another, or the world's edge.
                ahead = step.with_length(HAIR)
                beyond, aside = start + step * along_step + ahead, Vector(-ahead.y, ahead.x) / 1000
                if contains(polygon, beyond + aside) or contains(polygon, beyond - aside):
                    hits.append((along_step, wall))
    return min(hits)[1] if hits else None


def may_touch(polygon: Polygon, point: Vector, reach: float) -> bool:
    left, top, right, bottom = _bounds(polygon)
    return left - reach <= point.x <= right + reach and top - reach <= point.y <= bottom + reach


@lru_cache(maxsize=256)
def _bounds(polygon: Polygon) -> tuple[float, float, float, float]:
    xs, ys = zip(*polygon, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def centre(polygon: Polygon) -> Vector:
    """Return the mean of the corners."""
    return sum(polygon, ZERO) / len(polygon)
