"""Reading a sprite's fields and motion for a frame."""

from array import array
from numbers import Real
from operator import is_
from types import MemberDescriptorType
from typing import Any

from btlab.motion import Look, finite_vector
from btlab.motion.look_kinds import Images, image_named, names_a_file
from btlab.motion.released_fields import NAMING, OF_A_SPRITE
from btlab.motion.sight import sight_of
from btlab.motion.sprite import Labels, Sprite, first_image_of, last_step_of
from btlab.tracing.model import AgentState, Body, Fields, Trace
from btlab.tracing.model.fields import NO_FIELDS, Seen
from btlab.tracing.model.objects import public_slots
from btlab.tracing.model.stored import NO_BOARDS
from btlab.tracing.model.transcript import SIMPLE
from btlab.tracing.model.values import live_fields
from btlab.trees import TreeError, finite

# The fields that the stage draws, which are recorded even where they are properties.
POSE = "position", "velocity", "heading"
ALWAYS = "name", "look", "color", "radius", "max_speed"
OPTIONAL = "sight", *OF_A_SPRITE
SENSES = "sensing_range", "can_see"
"""If a class has its own, the stage cannot know what walls hide from it."""
_FIXED = SIMPLE | {Look}
_new = tuple.__new__  # A named tuple's own constructor is slow for a crowd.


class SpriteReader:
    """Reads one sprite on every tick. A crowd has a thousand, so it skips what has not changed."""

    __slots__ = (
        *("_cls", "_fields", "_has_own_senses", "_images", "_keys", "_labels", "_names"),
        *("_reach", "_values", "sprite"),
    )

    def __init__(self, sprite: Sprite, images: Images) -> None:
        self.sprite, self._images = sprite, images
        self._cls: type | None = None
        self._keys: list[str] = []
        self._has_own_senses = False
        self._fields, self._reach = NO_FIELDS, 0.0
        self._labels: Labels = ()
        self._names: tuple[str, ...] | None = None
        """The keys of `vars(sprite)` when it was last read, if its fields were all simple."""
        self._values: tuple[object, ...] = ()

    def read(self, trace: Trace | None, seen: Seen) -> AgentState:
        sprite = self.sprite
        own = sprite.__dict__
        is_alike = type(sprite) is self._cls and tuple(own) == self._names
        if not (is_alike and all(map(is_, own.values(), self._values))):
            self._read_fields(seen)
        before, (labels, asked), route = last_step_of(sprite)
        at, now, ahead = sprite.position, sprite.velocity, sprite.heading
        # Unpacking each vector with a star would take twice as long.
        numbers = [at[0], at[1], now[0], now[1], ahead[0], ahead[1], before[0], before[1], *asked]
        if labels != self._labels:
            self._labels = labels
        if (reach := sprite.sensing_range) is not self._reach:
            self._reach = finite(repr(sprite), "sight", reach) if isinstance(reach, Real) else 0
        angle = None if self._has_own_senses or not self._reach else _field_of_view(sprite)
        body = _new(Body, (array("d", numbers), self._labels, route, self._reach, angle))
        return _new(AgentState, (trace, self._fields, body, NO_BOARDS))

    def _read_fields(self, seen: Seen) -> None:
        sprite, own = self.sprite, vars(self.sprite)
        cls: type = type(sprite)
        if cls is not self._cls:
            self._cls, self._keys = cls, _given_by_class(sprite)
            self._has_own_senses = any(getattr(cls, k) is not getattr(Sprite, k) for k in SENSES)
        self._fields = _sprite_fields(sprite, self._keys, self._fields, seen, self._images)
        has_others = self._keys or public_slots(cls) or not own.keys().isdisjoint(NAMING)
        is_simple = not has_others and _FIXED.issuperset(map(type, map(own.get, self._fields)))
        self._names, self._values = tuple(own) if is_simple else None, tuple(own.values())


def _field_of_view(sprite: Sprite) -> float | None:
    """Return the angle that `can_see` uses, or None if it would raise an error."""
    try:
        return sight_of(sprite)[1]
    except Exception:  # A class that never calls it may mean something else by that field.
        return None


def _given_by_class(sprite: Sprite) -> list[str]:
    """List the drawn fields that a sprite gets from its class, which `live_fields` misses."""
    cls = type(sprite)
    return [key for key in POSE if getattr(cls, key) is not getattr(Sprite, key)] + [
        key
        for key in ALWAYS + OPTIONAL
        if hasattr(cls, key) and (hasattr(getattr(cls, key), "__get__") or key not in vars(sprite))
    ]


def _sprite_fields(
    sprite: Sprite, keys: list[str], last: Fields, seen: Seen, images: Images
) -> Fields:
    """Return a sprite's fields, with those in `keys` and those that a field of `NAMING` names."""
    fields = live_fields(sprite)
    for key in keys:
        if (value := read_drawn(sprite, key)) is not None or key not in OPTIONAL:
            fields[key] = finite_vector(sprite, key, value) if key in POSE else value
    for named in map(fields.get, NAMING):
        if isinstance(named, str) and named and (value := read_drawn(sprite, named)) is not None:
            fields[named] = value
    if names_a_file(look := fields.get("look")):
        fields["look"] = image_named(repr(sprite.name), look, images, first_image_of(sprite))
    kept = last.after(fields, seen=seen)
    # A file with anything else here would not load. The stage itself refuses a look or a colour.
    for key in "radius", "max_speed":
        if kept.get(key) is not last.get(key, ...):
            finite(repr(sprite), key, kept.get(key))
    return kept


def read_drawn(owner: object, key: str) -> Any:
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
