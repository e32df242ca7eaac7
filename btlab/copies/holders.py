"""Holders: dicts, sets, lists, arrays and variables, all read and written as keys with values."""

import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterable
from itertools import chain
from operator import is_
from typing import Any

from btlab.copies.copying import ATOMS
from btlab.copies.links import is_array
from btlab.copies.variables import UNSET, Variable

SEQUENCES = list, deque, bytearray, array


class Items(tuple[Any, ...]):
    """All that a sequence holds. It is one value, since an index does not stay with its item."""


def is_holder(thing: Any) -> bool:
    if is_array(type(thing)):
        return bool(thing.flags.writeable and not thing.dtype.hasobject)
    return issubclass(type(thing), (dict, set, *SEQUENCES))


def read(holder: Any) -> dict[Any, Any]:
    """Return what a holder holds. One that has no keys has a single value, under None."""
    if isinstance(holder, dict):
        return dict.copy(holder)
    if isinstance(holder, set):
        return dict.fromkeys(holder, True)
    if isinstance(holder, Variable):
        return {None: holder.get()}
    return {None: Items(holder) if isinstance(holder, SEQUENCES) else holder.tobytes()}


def write(holder: Any, key: object, value: Any) -> None:
    """Change one of the values that `read` gives. UNSET takes the key away."""
    if isinstance(holder, dict) and value is UNSET:
        holder.pop(key, None)
    elif isinstance(holder, dict):
        holder[key] = value
    elif isinstance(holder, set):
        (holder.discard if value is UNSET else holder.add)(key)
    elif isinstance(holder, Variable):
        holder.swap(value)
    elif isinstance(holder, SEQUENCES):
        holder *= 0  # An `array` has no `clear`.
        holder.extend(value)
    else:
        holder[...] = sys.modules["numpy"].ndarray(holder.shape, holder.dtype, value)


def is_same(one: Any, other: Any) -> bool:
    """Say whether two values are one object or equal atoms, without running the user's code."""
    if type(one) is not type(other):
        return False
    if type(one) is Items:
        return len(one) == len(other) and all(map(is_same, one, other))
    return one is other or (type(one) in ATOMS and bool(one == other))


def changes(old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
    """Return what must be written to turn one dict into another."""
    gone = {key: UNSET for key in old if key not in new}
    return gone | {key: x for key, x in new.items() if not is_same(old.get(key, UNSET), x)}


Glance = tuple[list[object], list[object]]
"""What some holders hold, in a row, and their lengths and bytes."""


def glancer(holders: Iterable[Any]) -> Callable[[], Glance]:
    """Return a quick way to read many holders. Every tick does so, and mostly finds no change."""
    variables, dicts, sized, arrays = [], [], [], []
    for each in holders:
        if isinstance(each, Variable):
            variables.append(each)
        elif is_array(type(each)):
            arrays.append(each)
        else:
            sized.append(each)
            dicts += [each] if isinstance(each, dict) else []

    def glance() -> Glance:
        held = [*map(Variable.get, variables), *chain(*sized, *map(dict.values, dicts))]
        return held, [*map(len, sized), *[each.tobytes() for each in arrays]]

    return glance


def look_alike(one: Glance, other: Glance) -> bool:
    return one[1] == other[1] and all(map(is_, one[0], other[0]))
