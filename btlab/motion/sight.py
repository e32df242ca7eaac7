"""What can be seen from a place: one point at a time, or as the outline of them all."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from math import atan2, ceil, cos, degrees, floor, inf, radians, sin, sqrt, tau
from typing import Any

from btlab.motion.obstacles import HAIR, Polygon, crossing, edges, may_touch, touches
from btlab.motion.tiles import Layout
from btlab.motion.vector import Point, Vector
from btlab.motion.walls import TOUCH, Walls
from btlab.trees import TreeError, finite

Face = tuple[Vector, Vector]
"""A side of a wall, measured from the eye."""
ARC_STEP = radians(3)
CRACK = 1e-12
"""An angle so small that it can only be a rounding error."""
STEEPEST = 1e18
"""A slope that is as good as level with the eye, and unlike infinity can be multiplied by zero."""


def sight_of(sprite: Any) -> tuple[float, float]:
    """Return how far a sprite sees and its field of view in degrees, if both make sense."""
    given, angle = _field(sprite, "sight"), _field(sprite, "field_of_view")
    reach = sprite.sensing_range
    if not reach and (given is None or callable(given)):
        raise TreeError(
            f"{sprite!r} has no field `sight`, which says how far it sees. "
            "Put sight = 200 in its class, or pass sight=200 when you make it."
        )
    angle = 360 if angle is None else finite(repr(sprite), "field_of_view", angle, 0, 360)
    # No one means 1.5707963 degrees, but it is a round number of them if it is read as radians.
    if 0.01 < angle <= tau and abs(degrees(angle) - round(degrees(angle))) < 1e-9:
        raise TreeError(
            f"{sprite!r} has field_of_view={angle:g}, which looks like radians. "
            f"Give the whole angle in degrees: field_of_view={degrees(angle):.0f}."
        )
    return finite(repr(sprite), "sight", reach), angle


def _field(sprite: object, key: str) -> Any:
    """Return a field, or None if there is none. A mistake in a property must not pass for that."""
    is_property = isinstance(getattr(type(sprite), key, None), property)
    return getattr(sprite, key) if is_property else getattr(sprite, key, None)


def is_visible(
    position: Vector,
    heading: Vector,
    sight: float,
    field_of_view: float,
    obstacles: Sequence[Polygon],
    layout: Layout | None,
    target: Vector,
) -> bool:
    """Say whether a point is in the cone, and the line to it touches no wall."""
    offset, walls = target - position, layout.walls if layout else None
    if offset.length > sight or abs(heading.angle_to(offset)) > field_of_view / 2 + TOUCH:
        return False
    eye, seen = in_the_open(position, obstacles, walls), in_the_open(target, obstacles, walls)
    return eye is not None and seen is not None and not is_blocked(eye, seen, obstacles, walls)


def is_blocked(
    start: Vector,
    end: Vector,
    obstacles: Sequence[Polygon],
    walls: Walls | None,
    margin: float = TOUCH,
) -> bool:
    """Say whether a line comes within `margin` of a solid tile or an obstacle."""
    if walls and walls.touch(start, end, margin):
        return True
    return any(touches(polygon, start, end, margin) for polygon in obstacles)


def in_the_open(point: Vector, obstacles: Sequence[Polygon], walls: Walls | None) -> Vector | None:
    """Return the point, moved by a hair if it is on the face of a wall, or None if it is in one."""
    nudged = (point + nudge for nudge in product((0, -HAIR / 4, HAIR / 4), repeat=2))
    return next((each for each in nudged if not is_blocked(each, each, obstacles, walls)), None)


def visible_area(
    position: Point,
    heading: Point,
    sight: float,
    field_of_view: float,
    obstacles: Sequence[Polygon],
    layout: Layout | None = None,
) -> list[Vector]:
    """Return the outline of the points that `is_visible` accepts, or [] if they have no area.

    The cone is cut into wedges wherever a face ends or crosses another. So in each wedge the same
    face is the nearest all the way across, or there is none.
    """
    walls = layout.walls if layout else None
    eye = in_the_open(Vector(*position), obstacles, walls)
    if eye is None or sight <= 0:
        return []
    width = radians(min(field_of_view, 360))
    first = Vector(*heading).radians - width / 2

    def bearing(point: Vector) -> float:
        return (atan2(point[1], point[0]) - first) % tau

    near = [polygon for polygon in obstacles if may_touch(polygon, eye, sight)]
    sides = _within(sight, [(a - eye, b - eye) for polygon in near for a, b in edges(polygon)])
    faces = sides + (_within(sight, list(_tile_faces(walls, eye, sight))) if walls else [])
    crossings = (crossing(*a, *b) for i, a in enumerate(sides) for b in faces[i + 1 :])
    spans = [(bearing(a), bearing(b)) for a, b in faces]
    angles = {*(end for span in spans for end in span), *map(bearing, filter(None, crossings))}
    cuts = sorted({0, width, *(angle for angle in angles if angle < width)})
    wedges = [(low, high) for low, high in pairwise(cuts) if high - low > CRACK]
    middles = [(low + high) / 2 for low, high in wedges]

    nearest: list[tuple[float, Face | None]] = [(inf, None)] * len(wedges)
    for face, (low, high) in zip(faces, spans, strict=True):
        begin, end = bisect_left(middles, low), bisect_right(middles, high)
        is_split = low > high + 1  # It lies across the bearing 0. Less than that is rounding.
        for i in (*range(begin, len(wedges)), *range(end)) if is_split else range(begin, end):
            if (distance := _distance(face, first + middles[i])) < nearest[i][0]:
                nearest[i] = distance, face

    outline = [] if width >= tau else [eye]
    for wall, group in groupby(range(len(wedges)), key=lambda i: nearest[i][1]):
        alike = list(group)
        low, high = first + wedges[alike[0]][0], first + wedges[alike[-1]][1]
        steps = 1 if wall else ceil((high - low) / ARC_STEP)
        for angle in (low + (high - low) * step / steps for step in range(steps + 1)):
            reach = min(_distance(wall, angle), sight) if wall else sight
            corner = Vector(eye.x + reach * cos(angle), eye.y + reach * sin(angle))
            if not outline or corner.distance_to(outline[-1]) > HAIR:
                outline.append(corner)
    return outline if len(outline) >= 3 else []


def _distance(face: Face, angle: float) -> float:
    """Return how far a ray from the eye goes before it meets the line of a face."""
    (x, y), (end_x, end_y) = face
    slant = cos(angle) * (end_y - y) - sin(angle) * (end_x - x)
    return abs((x * end_y - y * end_x) / slant) if slant else inf


def _within(sight: float, faces: list[Face]) -> list[Face]:
    """Return the parts of faces that are in range, each with its ends in clockwise order."""
    parts = []
    for a, b in faces:
        (x, y), dx, dy = a, b[0] - a[0], b[1] - a[1]
        if not (turn := x * dy - y * dx):
            continue
        squared = dx * dx + dy * dy
        closest, spare = -(x * dx + y * dy) / squared, sight * sight - turn * turn / squared
        half = sqrt(max(spare, 0) / squared)
        enters, leaves = max(closest - half, 0), min(closest + half, 1)
        if enters < leaves:
            start = a if enters == 0 else Vector(x + dx * enters, y + dy * enters)
            end = b if leaves == 1 else Vector(x + dx * leaves, y + dy * leaves)
            parts.append((start, end) if turn > 0 else (end, start))
    return parts


def _tile_faces(walls: Walls, eye: Vector, sight: float) -> Iterator[Face]:
    """Yield the faces of solid tiles that may be in view, and few of those in their shadows.

    It goes away from the eye row by row, down and then up. A gap between the shadows so far is a
    range of slopes, each of which is a distance sideways per unit of depth.
    """
    size, count = walls.cell, len(walls.rows)
    own = floor(eye.y / size)
    for sign, rows in (1, range(max(own, 0), count)), (-1, range(min(own, count - 1), -1, -1)):
        gaps = [(-STEEPEST, STEEPEST)]
        for row in rows:
            top, bottom = row * size - eye.y, (row + 1) * size - eye.y
            near, far = (max(depth, STEEPEST**-2) for depth in sorted((sign * top, sign * bottom)))
            if near > sight or not gaps:
                break
            runs = {
                (left - eye.x, right - eye.x)
                for low, high in gaps
                for left, right in walls.runs(
                    row,
                    eye.x + min(max(min(low * near, low * far), -sight), sight),
                    eye.x + max(min(max(high * near, high * far), sight), -sight),
                )
            }
            for left, right in sorted(runs, key=lambda run: max(run[0], -run[1])):
                begins, ends = min(left / near, left / far), max(right / near, right / far)
                if not any(low < ends and begins < high for low, high in gaps):
                    continue
                if row != own:
                    front = top if sign > 0 else bottom
                    yield Vector(left, front), Vector(right, front)
                if left > 0 or right < 0:
                    side = left if left > 0 else right
                    yield Vector(side, top), Vector(side, bottom)
                gaps = [
                    gap
                    for low, high in gaps
                    for gap in ((low, min(high, begins)), (max(low, ends), high))
                    if gap[0] < gap[1]
                ]
