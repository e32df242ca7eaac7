"""The fields that the stage draws, which are recorded even where they are properties."""

from types import MemberDescriptorType
from typing import Any

from btlab.motion.sprite import Sprite
from btlab.motion.vector import finite_vector
from btlab.tracing.model.values import Values, fields_of, plain
from btlab.trees.errors import TreeError, finite

POSE = "position", "velocity", "heading"
ALWAYS = "name", "look", "color", "radius", "max_speed"
OPTIONAL = "sight", "waypoints", "arrival", "gauge", "badge", "quiet"


def given_by_class(sprite: Sprite) -> list[str]:
    """List the drawn fields that a sprite gets from its class, and that `fields_of` would miss."""
    cls = type(sprite)
    return [key for key in POSE if getattr(cls, key) is not getattr(Sprite, key)] + [
        key
        for key in ALWAYS + OPTIONAL
        if hasattr(cls, key) and (hasattr(getattr(cls, key), "__get__") or key not in vars(sprite))
    ]


def sprite_fields(sprite: Sprite, keys: list[str], last: Values) -> Values:
    """Return a sprite's fields, with those in `keys` and those that its gauge and badge name."""
    fields = fields_of(sprite)
    for key in keys:
        if (value := read(sprite, key)) is not None or key not in OPTIONAL:
            fields[key] = plain(finite_vector(sprite, key, value) if key in POSE else value)
    for named in fields.get("gauge"), fields.get("badge"):
        if named and isinstance(named, str) and (value := read(sprite, named)) is not None:
            fields[named] = plain(value)
    # A file with anything else here would not load. The stage itself refuses a look or a colour.
    for key in "radius", "max_speed":
        if fields.get(key) is not last.get(key, ...):
            finite(repr(sprite), key, fields.get(key))
    return fields


def read(owner: object, key: str) -> Any:
    """Return a field of a sprite or a world, or None if it has no such field."""
    try:
        value = getattr(owner, key)
    except Exception as error:
        if isinstance(getattr(type(owner), key, None), MemberDescriptorType | None):
            return None
        raise TreeError(
            f"{owner!r} has a property {key!r} that raised {error!r}. The stage draws it, "
            "so make it return a value at any time, even before the first tick."
        ) from error
    if callable(value) and key in (*ALWAYS, "ground", "pace"):
        raise TreeError(
            f"{owner!r} has a method {key!r}, but the stage draws the field of that name. "
            "Put @property above the method, or give it another name."
        )
    return None if callable(value) else value
