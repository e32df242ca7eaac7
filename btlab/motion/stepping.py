"""What a step does for one sprite: plan its route, and turn its requests into motion.

Only this file and `sprite.py` touch a sprite's slots.
"""

from collections.abc import Iterable
from math import hypot

from btlab.motion.bounds import Bounds
from btlab.motion.navmesh import find_route
from btlab.motion.sprite import NO_REQUESTS, Sprite, check_limits
from btlab.motion.tile_routes import find_plan
from btlab.motion.vector import ZERO, Vector

_new = tuple.__new__  # A named tuple's own constructor is slow for a crowd.


def plan_route(sprite: Sprite, target: Vector, bounds: Bounds) -> list[Vector] | None:
    """Return the corners from a sprite to its target, and keep them for the stage to draw."""
    check_limits(sprite)
    start, kept = sprite.position, sprite._corridor
    if bounds.walls is None:
        route, sprite._corridor = find_route(bounds, sprite.radius, start, target, kept)
    else:
        plan = find_plan(bounds, sprite.radius, start, target, kept[0])
        route, sprite._corridor = list(plan.route) if plan else None, (plan, ())
    sprite._route = tuple(route or ())
    return route


def requested_velocity(sprite: Sprite, dt: float) -> Vector:
    """Return the velocity that this step's requests come to."""
    check_limits(sprite)
    labels, numbers = sprite._requests
    if not labels:
        return ZERO
    x, y, at = 0.0, 0.0, 0
    for kind, _ in labels:
        if kind == "velocity":
            return _new(Vector, numbers[at : at + 2])
        x, y, at = x + numbers[at], y + numbers[at + 1], at + 2
    # Every sprite comes here on every step, so this is in plain floats.
    if (size := hypot(x, y)) > (most := sprite.max_force):
        x, y = x / size * most, y / size * most
    now, share = sprite.velocity, dt / sprite.mass
    x, y = now[0] + x * share, now[1] + y * share
    if (size := hypot(x, y)) > (most := sprite.max_speed):
        x, y = x / size * most, y / size * most
    return _new(Vector, (x, y))


def active(sprites: Iterable[Sprite]) -> list[Sprite]:
    return [sprite for sprite in sprites if sprite._requests[0] or sprite._brain]


def advance(sprite: Sprite, dt: float, bounds: Bounds) -> None:
    """Move a sprite as its requests say, as far as the edges and the obstacles let it."""
    before, velocity = sprite.velocity, requested_velocity(sprite, dt)
    sprite._last_step, sprite._bumped = (before, sprite._requests, sprite._route), False
    x, y = velocity
    if speed := hypot(x, y):
        if not sprite._turned:
            sprite._heading = _new(Vector, (x / speed, y / speed))
        step = velocity if dt == 1 else velocity * dt
        sprite.position, allowed = bounds.confine(sprite.position, step)
        if allowed is not step:
            velocity, sprite._bumped = allowed.limited(step.length) / dt, True
    if velocity is not before:
        sprite.velocity = velocity


def forget_requests(sprites: Iterable[Sprite]) -> None:
    for sprite in sprites:
        sprite._requests, sprite._route, sprite._turned = NO_REQUESTS, (), False
