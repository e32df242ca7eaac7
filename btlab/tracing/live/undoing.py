"""Putting a world back as it was, after code that should only have looked at it.

Drawing happens more often than ticking: after a drag, and between one node and the next. A replay
does neither, so anything that drawing changed would make the replay go another way.
"""

import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from operator import is_
from types import MemberDescriptorType, NoneType, SimpleNamespace
from typing import Any, NamedTuple

from btlab.copies.authorship import is_users
from btlab.copies.links import is_array
from btlab.motion import Sprite, Vector, World
from btlab.motion.tiles import Tiles
from btlab.trees import Brain
from btlab.trees.blackboard import Blackboard

FIXED = frozenset({NoneType, bool, int, float, str, Vector})
EMPTY = object()


class Kind(NamedTuple):
    """How to read the state of one kind of object, and how to put it back."""

    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]
    holds_objects: bool = True
    """If so, the state is a list of other objects, which may change in their turn."""


@contextmanager
def undone(world: World) -> Iterator[None]:
    """Undo what a block does to the fields, containers and random numbers that a world reaches."""
    saved, numbers = list(_states(world)), random.getstate()
    try:
        yield
    finally:
        random.setstate(numbers)
        # What has not changed is left alone, since a leaf may be in the middle of a loop over it.
        for thing, (read, write, holds_objects), before in saved:
            now = read(thing)
            if len(now) != len(before) or not (
                all(map(is_, now, before)) if holds_objects else now == before
            ):
                write(thing, before)


def _states(world: World) -> Iterator[tuple[object, Kind, Any]]:
    waiting: list[Any] = [world]
    seen = set()
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        cls: type = type(thing)
        for kind in _kinds(cls):
            state = kind.read(thing)
            yield thing, kind, state
            if issubclass(cls, Brain):  # Its runs hold generators, which cannot be put back.
                waiting += [each for each in state if isinstance(each, random.Random)]
            elif kind.holds_objects and not FIXED.issuperset(map(type, state)):
                waiting += [each for each in state if type(each) not in FIXED]


@lru_cache(maxsize=256)
def _kinds(cls: type) -> list[Kind]:
    """Return the ways in which the objects of a class hold state."""
    kinds = [kind for base, kind in CONTAINERS.items() if issubclass(cls, base)]
    if is_array(cls) and hasattr(cls, "__setitem__"):
        kinds.append(ARRAY)
    elif cls.__module__.startswith("numpy.random") and hasattr(cls, "bit_generator"):
        kinds.append(GENERATOR)
    elif issubclass(cls, OPEN) or (is_users(cls) and not issubclass(cls, type)):
        kinds += [FIELDS] * bool(cls.__dictoffset__)
        bases = [vars(base) for base in cls.__mro__ if "__slots__" in vars(base)]
        members = [member for base in bases for member in base.values()]
        slots = [it for it in members if type(it) is MemberDescriptorType]
        kinds += [_in_slots(slots)] if slots else []
    return kinds


def _in_slots(slots: list[MemberDescriptorType]) -> Kind:
    def value(slot: MemberDescriptorType, thing: object) -> object:
        try:
            return slot.__get__(thing)
        except AttributeError:
            return EMPTY

    def write(thing: object, values: list[object]) -> None:
        for slot, before in zip(slots, values, strict=True):
            if value(slot, thing) is not before:
                slot.__delete__(thing) if before is EMPTY else slot.__set__(thing, before)

    return Kind(lambda thing: [value(slot, thing) for slot in slots], write)


def _items(mapping: dict[Any, Any]) -> list[object]:
    return [*mapping, *mapping.values()]


def _write_items(mapping: dict[Any, Any], items: list[object]) -> None:
    mapping.clear()
    for key, value in zip(items, items[len(items) // 2 :], strict=False):
        mapping[key] = value


def _write_array(array: Any, state: tuple[bytes]) -> None:
    import numpy

    array[...] = numpy.frombuffer(state[0], array.dtype).reshape(array.shape)


OPEN = Sprite, World, Tiles, Brain, Blackboard, SimpleNamespace
"""Besides the user's own classes, these have fields that are put back."""
FIELDS = Kind(lambda it: _items(vars(it)), lambda it, items: _write_items(vars(it), items))
ARRAY = Kind(lambda it: () if it.dtype.hasobject else (it.tobytes(),), _write_array, False)
GENERATOR = Kind(
    lambda it: it.bit_generator.state,
    lambda it, state: setattr(it.bit_generator, "state", state),
    False,
)
CONTAINERS: dict[type, Kind] = {
    dict: Kind(_items, _write_items),
    list: Kind(list, lambda it, items: (it.clear(), it.extend(items))),
    deque: Kind(list, lambda it, items: (it.clear(), it.extend(items))),
    set: Kind(list, lambda it, items: (it.clear(), it.update(items))),
    tuple: Kind(tuple, lambda it, items: None),
    random.Random: Kind(random.Random.getstate, random.Random.setstate, False),
}
