"""What a node's settings hold: finding nodes in them, exchanging those, and comparing settings."""

import gc
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

Swaps = Mapping[int, Any]
"""What takes the place of each object, by its id. None takes the object away."""

DEPTH = 8
"""How far to look into a setting. From further in, a logger alone leads to a whole program."""
ATOMS = str, bytes, int, float, complex, CodeType


def held(value: object, kind: type) -> list[Any]:
    """Return the objects of one kind that a value holds in any way, as in a list or a closure."""
    found: dict[int, object] = {}
    level = [value]
    for _ in range(DEPTH):
        fresh = {id(each): each for each in level if id(each) not in found}
        found |= fresh
        level = []
        for each in fresh.values():
            if isinstance(each, FunctionType):
                level += _enclosed(each)
            elif not isinstance(each, (kind, type, ModuleType)):
                level += gc.get_referents(each)
    return [each for each in found.values() if isinstance(each, kind)]


def _enclosed(fn: FunctionType) -> list[object]:
    cells: tuple[CellType, ...] = fn.__closure__ or ()
    return [fn.__code__, fn.__defaults__, fn.__kwdefaults__, *gc.get_referents(*cells)]


def swapped(value: Any, swaps: Swaps, kind: type, depth: int = DEPTH) -> Any:
    """Return a value with every swap made in it. What holds none of them is not copied."""
    if swaps.get(id(value)) is not None:
        return swaps[id(value)]
    old = _entries(value, kind) if depth else []
    new = [
        (swaps.get(id(key), key), swapped(item, swaps, kind, depth - 1))
        for key, item in old
        if swaps.get(id(item), True) is not None
    ]
    is_same = [(id(k), id(v)) for k, v in old] == [(id(k), id(v)) for k, v in new]
    return value if is_same else _refilled(value, new)


def variants(value: Any, swaps: Swaps, kind: type, depth: int = DEPTH) -> Iterator[Any]:
    """Yield a value with one swap made in it, for each place where one can be.

    What is taken away may take a whole entry with it, as a child does the pair (score, child).
    """
    if not depth or swaps.keys().isdisjoint(map(id, held(value, kind))):
        return
    is_object = not isinstance(value, (kind, dict, tuple)) and not callable(value)
    entries = _entries(value, kind) or list(getattr(value, "__dict__", {}).items()) * is_object
    for place, (key, item) in enumerate(entries):
        if id(item) in swaps:
            changes = [swaps[id(item)]]
        elif isinstance(item, kind):
            continue
        else:
            changes = list(variants(item, swaps, kind, depth - 1))
            if changes and [swaps.get(id(each), True) for each in held(item, kind)] == [None]:
                changes.insert(0, None)
        for change in changes:
            middle = [] if change is None else [(key, change)]
            yield _refilled(value, [*entries[:place], *middle, *entries[place + 1 :]])


def _entries(value: Any, kind: type) -> list[tuple[Any, Any]]:
    """Return the keys and items of a list, tuple, dict or dataclass. Nothing else has any."""
    if isinstance(value, (kind, type)):
        return []
    if isinstance(value, dict):
        return list(value.items())
    if is_dataclass(value):
        return [(each.name, getattr(value, each.name, None)) for each in fields(value)]
    is_plain = type(value) in (list, tuple) or hasattr(type(value), "_make")
    return list(enumerate(value)) if is_plain else []


def _refilled(value: Any, entries: list[tuple[Any, Any]]) -> Any:
    """Return a container like `value` with other entries. A record keeps the fields left out."""
    if type(value) in (list, tuple):
        return type(value)(item for _, item in entries)
    if isinstance(value, tuple):
        return type(value)._make((dict(enumerate(value)) | dict(entries)).values())  # type: ignore[attr-defined]
    other = copy(value)
    if isinstance(other, dict):
        other.clear()
        other.update(dict(entries))
    else:
        for key, item in entries:
            object.__setattr__(other, key, item)
    return other


def alike(one: Any, other: Any, pairs: Swaps, kind: type, depth: int = 2 * DEPTH) -> bool:
    """Say whether two values are made of the same. Objects of `kind` must be in `pairs`."""
    if one is other or (id(one) in pairs and pairs[id(one)] is other):
        return True
    if type(one) is not type(other) or isinstance(one, (kind, type)) or not depth:
        return False
    if isinstance(one, ATOMS):
        return bool(one == other)
    try:
        both = zip(_pieces(one), _pieces(other), strict=True)
        return all(alike(ours, theirs, pairs, kind, depth - 1) for ours, theirs in both)
    except Exception:  # Their lengths differ, or they cannot be taken apart, as a lock cannot.
        return False


def _pieces(value: Any) -> list[object]:
    if isinstance(value, FunctionType):
        return _enclosed(value)
    if type(value) is dict:
        return [*value, *value.values()]
    if type(value) in (list, tuple):
        return list(value)
    # This is how `pickle` and `copy` take any object apart.
    return [list(each) if isinstance(each, Iterator) else each for each in value.__reduce_ex__(4)]
