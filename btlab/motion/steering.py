"""Steering: from where a sprite wants to go, to how its velocity should change.

`set_course` is the constant-speed model, and returns a velocity. The rest follow Craig Reynolds'
"Steering Behaviors for Autonomous Characters" (1999): each returns a force for `sprite.push`, and
most of them work it out as the desired velocity minus the current one.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import hypot, sqrt

from btlab.motion.feelers import freest_way
from btlab.motion.obstacles import Obstacles, as_polygons, contains, is_near, nearest_on_outline
from btlab.motion.sprite import Sprite, world_of
from btlab.motion.vector import ZERO, Point, Vector, finite_vector, nearest_on_segment
from btlab.motion.walls import Walls
from btlab.motion.world import layout_of
from btlab.trees import TreeError, finite

__all__ = [
    *("align", "arrive", "avoid_obstacles", "blend", "cohere", "evade", "flee", "follow_path"),
    *("prioritise", "pursue", "seek", "separate", "set_course", "wander"),
]


def set_course(
    position: Point, velocity: Point, target: Point, speed: float = 10, turn_rate: float = 1
) -> Vector:
    """Return the velocity after one step of turning towards `target` at a constant speed.

    Args:
        position: Where the mover is.
        velocity: Its velocity now.
        target: The point to turn towards.
        speed: The length of the new velocity.
        turn_rate: The share of the steering to apply: 0 goes straight on, and 1 turns at once.

    >>> set_course((0, 0), (10, 0), (0, 100), turn_rate=0.5)
    Vector(7.07107, 7.07107)
    """
    speed = finite("set_course", "speed", speed)
    ideal = (finite_vector("set_course", "target", target) - position).with_length(speed)
    steering = ideal - velocity
    return (velocity + steering * finite("set_course", "turn_rate", turn_rate)).with_length(speed)


def seek(sprite: Sprite, target: Point) -> Vector:
    """Return the force that turns `sprite` towards `target` at full speed.

    Args:
        sprite: The sprite to steer.
        target: The point to go to.

    >>> seek(Sprite(velocity=(0, 4), max_speed=10), (50, 0))
    Vector(10, -4)
    """
    return (target - sprite.position).with_length(sprite.max_speed) - sprite.velocity


def flee(sprite: Sprite, threat: Point) -> Vector:
    """Return the force that turns `sprite` away from `threat` at full speed.

    Args:
        sprite: The sprite to steer.
        threat: The point to get away from.

    >>> flee(Sprite(max_speed=10), (50, 0))
    Vector(-10, 0)
    """
    away = sprite.position - threat
    return (away if any(away) else sprite.heading).with_length(sprite.max_speed) - sprite.velocity


def arrive(sprite: Sprite, target: Point, slowing_radius: float = 100) -> Vector:
    """Return the force that brings `sprite` to rest at `target`, whatever its mass and the `dt`.

    Args:
        sprite: The sprite to steer.
        target: The point to stop at.
        slowing_radius: How far from the target it begins to slow down. It begins sooner if it
            could not stop in that distance.

    >>> arrive(Sprite(max_speed=10), (50, 0))
    Vector(5, 0)
    """
    offset = target - sprite.position
    share = offset.length / slowing_radius if offset.length < slowing_radius else 1
    lag = _lag(sprite, slowing_radius)
    speed = min(sprite.max_speed * share, _safe_speed(sprite, offset.length, lag))
    return (offset.with_length(speed) - sprite.velocity) * (sprite.mass / lag)


def _lag(sprite: Sprite, slowing_radius: float) -> float:
    """Return the time in which `sprite` should take up a desired velocity.

    Under a force of just desired minus current, that time is its mass. But in less than one step it
    would shake, and in over a quarter of the time to cross the radius it would swing to and fro.
    """
    world = world_of(sprite)
    longest = slowing_radius / sprite.max_speed / 4 if sprite.max_speed else sprite.mass
    return max(1 if world is None else world.dt, min(sprite.mass, longest))


def _safe_speed(sprite: Sprite, distance: float, lag: float) -> float:
    """Return the top speed from which `sprite` can stop in `distance`, if it brakes after `lag`."""
    # This solves distance = speed * lag + speed ** 2 / (2 * braking).
    braking = sprite.max_force / sprite.mass
    return 2 * distance / (lag + sqrt(lag * lag + 2 * distance / braking)) if braking else 0


def pursue(sprite: Sprite, quarry: Sprite) -> Vector:
    """Return the force that seeks where `quarry` will be when `sprite` could get there.

    Args:
        sprite: The sprite to steer.
        quarry: The sprite to catch.
    """
    return seek(sprite, _predicted(quarry, sprite))


def evade(sprite: Sprite, threat: Sprite) -> Vector:
    """Return the force that flees from where `threat` is about to be.

    Args:
        sprite: The sprite to steer.
        threat: The sprite to get away from.
    """
    return flee(sprite, _predicted(threat, sprite))


def _predicted(other: Sprite, sprite: Sprite) -> Vector:
    # Counting both speeds keeps the prediction on the far side of a sprite that comes head on.
    closing = sprite.max_speed + other.velocity.length
    time = sprite.position.distance_to(other.position) / closing if closing else 0
    return other.position + other.velocity * time


def wander(sprite: Sprite, distance: float = 60, radius: float = 30, jitter: float = 25) -> Vector:
    """Return the force that seeks a point which drifts round a circle ahead of `sprite`.

    Args:
        sprite: The sprite to steer. It must be in a world, whose seed fixes the drift.
        distance: How far ahead the circle's centre is.
        radius: The circle's radius. A larger one gives sharper turns.
        jitter: The most that the point drifts in one call, in degrees.
    """
    random = sprite.brain.random if sprite.brain else sprite.world.random
    # Easing back towards straight ahead stops the point from sticking at one side, in a tight loop.
    angle = 0.9 * getattr(sprite, "_wander_angle", 0) + random.uniform(-jitter, jitter)
    vars(sprite)["_wander_angle"] = angle
    ahead = sprite.heading * distance + sprite.heading.rotated(degrees=angle) * radius
    return seek(sprite, sprite.position + ahead)


def avoid_obstacles(
    sprite: Sprite, obstacles: Iterable[Iterable[Point]] | None = None, look_ahead: float = 60
) -> Vector:
    """Return the force that steers round the first obstacle ahead, or zero if the way is clear.

    Args:
        sprite: The sprite to steer.
        obstacles: The polygons to avoid. The default is those of the sprite's world, and its
            solid tiles.
        look_ahead: How far ahead it looks.
    """
    polygons = as_polygons(sprite, sprite.world.obstacles if obstacles is None else obstacles)
    if obstacles is None and (layout := layout_of(sprite.world)):
        return _avoid_walls(sprite, polygons, layout.walls, look_ahead)
    margin = max(sprite.radius * 1.5, look_ahead / 8)
    for share in (0, 0.25, 0.5, 0.75, 1):
        probe = sprite.position + sprite.heading * (look_ahead * share)
        for polygon in polygons:
            if is_near(polygon, probe, margin):
                outwards = sprite.position - nearest_on_outline(polygon, sprite.position)
                if contains(polygon, sprite.position):
                    return outwards.with_length(-sprite.max_speed) - sprite.velocity
                along = outwards.rotated(degrees=90)
                along = along if along.dot(sprite.heading) >= 0 else -along
                desired = along + outwards * (1 - share)
                return desired.with_length(sprite.max_speed) - sprite.velocity
    return ZERO


def _avoid_walls(sprite: Sprite, polygons: Obstacles, walls: Walls, look_ahead: float) -> Vector:
    """Among tiles there may be no way round, so turn to where there is most room, and brake."""
    reach = finite("avoid_obstacles", "look_ahead", look_ahead)
    way, ahead = freest_way(sprite.position, sprite.heading, sprite.radius, reach, polygons, walls)
    if ahead == reach:
        return ZERO
    # A turn takes force from the brakes, so it counts on only a part of the room ahead.
    dt = sprite.world.dt
    speed = max(_safe_speed(sprite, ahead / 3, dt), sprite.max_force / sprite.mass * dt)
    return way.with_length(min(speed, sprite.max_speed)) - sprite.velocity


def follow_path(sprite: Sprite, path: Sequence[Point], look_ahead: float = 30) -> Vector:
    """Return the force that seeks a point `look_ahead` further along `path`, and stops at its end.

    Args:
        sprite: The sprite to steer.
        path: The points to pass, in order, such as those from `world.route`.
        look_ahead: How far along the path it aims. A larger value cuts more off the corners.

    >>> follow_path(Sprite((0, 40), max_speed=10), [(0, 0), (100, 0)])
    Vector(6, -8)
    """
    points = [finite_vector(sprite, "point on its path", point) for point in path]
    if not points:
        raise TreeError(f"{sprite} was asked to follow an empty path. Give it at least one point.")
    nearest = [nearest_on_segment(sprite.position, *segment) for segment in pairwise(points)]
    if nearest:
        leg = min(range(len(nearest)), key=lambda i: sprite.position.distance_to(nearest[i]))
        left = look_ahead
        for start, end in pairwise([nearest[leg], *points[leg + 1 :]]):
            if start.distance_to(end) > left:
                return seek(sprite, start + (end - start).with_length(left))
            left -= start.distance_to(end)
    return arrive(sprite, points[-1], look_ahead)


# The three rules of flocking run for every pair of neighbours, so they add up plain floats.


def separate(sprite: Sprite, neighbours: Iterable[Sprite]) -> Vector:
    """Return the force that steers away from neighbours, and most of all from the nearest.

    Args:
        sprite: The sprite to steer.
        neighbours: The sprites to react to, such as those from `world.neighbours`.
    """
    (x, y), away_x, away_y = sprite.position, 0.0, 0.0
    for other in neighbours:
        other_x, other_y = other.position
        dx, dy = x - other_x, y - other_y
        if squared := dx * dx + dy * dy:
            away_x, away_y = away_x + dx / squared, away_y + dy / squared
        elif other is not sprite:  # Two on one spot part in opposite directions.
            away_x += 1 if sprite.name > other.name else -1
    return _steer(sprite, away_x, away_y)


def align(sprite: Sprite, neighbours: Iterable[Sprite]) -> Vector:
    """Return the force that steers the way that the neighbours are going.

    Args:
        sprite: The sprite to steer.
        neighbours: The sprites to react to, such as those from `world.neighbours`.
    """
    x = y = 0.0
    for other in neighbours:
        other_x, other_y = other.velocity
        x, y = x + other_x, y + other_y
    return _steer(sprite, x, y)


def cohere(sprite: Sprite, neighbours: Iterable[Sprite]) -> Vector:
    """Return the force that steers towards the middle of the neighbours.

    Args:
        sprite: The sprite to steer.
        neighbours: The sprites to react to, such as those from `world.neighbours`.
    """
    (x, y), towards_x, towards_y = sprite.position, 0.0, 0.0
    for other in neighbours:
        other_x, other_y = other.position
        towards_x, towards_y = towards_x + (other_x - x), towards_y + (other_y - y)
    return _steer(sprite, towards_x, towards_y)


def _steer(sprite: Sprite, x: float, y: float) -> Vector:
    """Return the force that turns `sprite` to a direction at full speed, or zero for none."""
    if not (length := hypot(x, y)):
        return ZERO
    speed, (now_x, now_y) = sprite.max_speed, sprite.velocity
    return Vector(x / length * speed - now_x, y / length * speed - now_y)


def blend(*weighted: tuple[Point, float]) -> Vector:
    """Return the sum of forces, each times its weight.

    Args:
        *weighted: Pairs of a force and its weight.

    >>> blend(((10, 0), 0.5), ((0, 1), 2))
    Vector(5, 2)
    """
    return sum((Vector(*force) * weight for force, weight in weighted), ZERO)


def prioritise(*forces: Point, limit: float) -> Vector:
    """Return the sum of forces, most urgent first, until their lengths have used up `limit`.

    Args:
        *forces: The forces, most urgent first.
        limit: The most that their lengths may add up to, such as the sprite's `max_force`.

    >>> prioritise((3, 0), (0, 10), (-5, -5), limit=7)
    Vector(3, 4)
    """
    total, left = ZERO, finite("prioritise", "limit", limit)
    for force in forces:
        share = Vector(*force).limited(left)
        total, left = total + share, max(0.0, left - share.length)
    return total
