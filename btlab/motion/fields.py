"""The fields of a sprite or a world, which a subclass may make properties or give defaults."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from btlab.motion.look_kinds import LookLike
from btlab.motion.vector import Point, Vector, finite_vector
from btlab.trees import TreeError


def is_read_only(owner: object, key: str) -> bool:
    attribute = getattr(type(owner), key, None)
    return isinstance(attribute, property) and attribute.fset is None


def assign(owner: object, key: str, value: object) -> None:
    """Set a field to a value that must not be lost."""
    if is_read_only(owner, key):
        raise TreeError(
            f"{owner!r} works out {key!r} itself, so it cannot be set. "
            "Give the property a setter, or give the field another name."
        )
    setattr(owner, key, value)


def offer(owner: object, key: str, value: object) -> None:
    """Set a field, unless the owner works it out itself."""
    if not is_read_only(owner, key):
        setattr(owner, key, value)


def set_waypoints(world: object, sprite: Any, given: Iterable[Point] | None) -> list[Vector]:
    """Give a sprite its waypoints as vectors, those `given` or else its own, and return them."""
    points = sprite.waypoints if given is None else given
    waypoints = [finite_vector(world, "waypoint", point) for point in points]
    (offer if given is None else assign)(sprite, "waypoints", waypoints)
    return waypoints


@contextmanager
def looking_like(sprite: Any, look: LookLike) -> Iterator[None]:
    """Change a sprite's look until a `with` block ends, or the action that it is in is halted."""
    before = sprite.look
    offer(sprite, "look", look)
    try:
        yield
    finally:
        offer(sprite, "look", before)


def is_code(member: object) -> bool:
    """Tell a class's method or property from its data, such as `hunger = 0`."""
    # Asking the member itself would run its `__getattr__`, which may raise anything.
    return callable(member) or hasattr(type(member), "__get__")
