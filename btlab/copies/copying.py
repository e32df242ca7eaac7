"""`deepcopy`, made to work on the agents on which it fails or gives a wrong copy."""

import copyreg
import gc
import re
from collections import defaultdict, deque
from contextlib import suppress
from copy import deepcopy
from enum import Enum
from functools import partial
from types import CodeType, MethodType, ModuleType, NoneType
from typing import Any, NamedTuple, TypeVar

from btlab.copies.authorship import is_users
from btlab.copies.links import LINKS, is_link, is_view, relinked, target_of
from btlab.copies.variables import Variable, attributes
from btlab.motion import Sprite, Vector, World
from btlab.trees import Run
from btlab.trees.blackboard import Blackboard
from btlab.trees.labels import is_built_in

T = TypeVar("T")
Memo = dict[int, Any]
"""What stands for each object in a copy, by the object's id."""

ATOMS = frozenset({NoneType, bool, int, float, complex, str, bytes, range, CodeType, Vector})
"""The types of values that never change and hold nothing."""
_WRAPPERS = tuple, set, frozenset, deque, defaultdict, MethodType, partial


class CannotCopy(Exception):
    """Its text says which field is in the way, and why."""


def copied(thing: T, memo: Memo) -> T:
    """Return a deep copy, however long its chains of objects are. A failure leaves `memo` alone."""
    known, first = len(memo), len(originals(memo))
    try:
        result = _copied_at_once(thing, memo)
    except Exception:
        _forget(memo, known)
        try:
            result = _copied_in_steps(thing, memo)
        except Exception as error:
            _forget(memo, known)
            raise error if isinstance(error, CannotCopy) else _cannot_copy("it", error) from None
    new = originals(memo)[first:]
    doubtful = set(filter(_may_copy_wrongly, set(map(type, new))))
    for each in new:
        if type(each) in doubtful:
            _mend(each, memo)
    return result


def _copied_at_once(thing: T, memo: Memo) -> T:
    first = len(originals(memo))
    result, new = deepcopy(thing, memo), originals(memo)[first:]
    links = [each for each in (thing, *gc.get_referents(*new)) if type(each) in LINKS]
    if any(_is_copied(target_of(link), memo) for link in links) or any(map(is_view, new)):
        raise CannotCopy("a link has not been followed")
    for each in new:
        # A `__getattr__` that has an answer for every name has one for `__deepcopy__` too.
        if type(memo[id(each)]) is not type(each) and hasattr(type(each), "__getattr__"):
            raise CannotCopy("an object has become something else")
    return result


def _may_copy_wrongly(cls: type) -> bool:
    has_hook = any("__deepcopy__" in vars(base) and is_users(base) for base in cls.__mro__)
    return has_hook or (issubclass(cls, dict) and cls.__dictoffset__ != 0)


def _mend(original: object, memo: Memo) -> None:
    """Give a copy each field that can be copied, as a `__deepcopy__` may drop or share some."""
    made = memo[id(original)]
    if getattr(original, "__dict__", None) is original:  # Its keys are its attributes.
        object.__setattr__(made, "__dict__", made)
    elif type(made) is type(original):
        for field in attributes(original):
            owner = made if field.owner is original else vars(made)
            with suppress(CannotCopy):
                Variable(owner, field.key, field.name).swap(copied(field.get(), memo))


def is_fixed(value: object) -> bool:
    """Say whether a value can never change, and so is its own copy."""
    if type(value) is tuple:
        return all(map(is_fixed, value))
    return type(value) in ATOMS or issubclass(type(value), Enum)


def originals(memo: Memo) -> list[Any]:
    """Return the objects that have been copied with a memo."""
    kept: list[Any] = memo.get(id(memo), [])  # This is where `deepcopy` keeps them alive.
    return kept


def _is_copied(thing: object, memo: Memo) -> bool:
    return memo.get(id(thing), thing) is not thing


def _forget(memo: Memo, known: int) -> None:
    while len(memo) > known:
        memo.popitem()
    originals(memo)[:] = [each for each in originals(memo) if id(each) in memo]


class _Field(NamedTuple):
    """A value that goes into an empty copy, as an "attribute", an "item" or an "entry"."""

    owner: Any
    kind: str
    key: Any
    value: object
    where: str


def _copied_in_steps(thing: T, memo: Memo) -> T:
    """Make every object empty first, and then fill each, so that `deepcopy` never goes deep."""
    fields: list[_Field] = []
    found: Memo = {}
    waiting: list[tuple[Any, str]] = [(thing, "it")]
    while waiting:
        each, where = waiting.pop()
        if type(each) in ATOMS or id(each) in memo or id(each) in found:
            continue
        found[id(each)] = each
        if (emptied := _emptied(each, where)) is not None:
            memo[id(each)], its_own = emptied
            memo.setdefault(id(memo), []).append(each)
            fields += its_own
            waiting += [(part, f.where) for f in its_own for part in (f.key, f.value)]
        elif is_view(each):
            waiting.append((each.base, where))
        elif issubclass(type(each), _WRAPPERS):
            waiting += [(part, where) for part in gc.get_referents(each)]
    modules = {key: each for key, each in found.items() if type(each) is ModuleType}
    memo |= modules
    for link in filter(is_link, found.values()):
        target = target_of(link)
        if id(target) not in modules and (id(target) in found or _is_copied(target, memo)):
            memo[id(link)] = relinked(link, deepcopy(target, memo))
    # An object must have the fields that it is hashed by before it goes into a set or a dict.
    for field in sorted(fields, key=lambda field: not _is_simple(field, memo)):
        _fill(field, memo)
    result = _copied_part(thing, memo, "it")
    for key in modules:
        del memo[key]
    return result


def _emptied(thing: Any, where: str) -> tuple[object, list[_Field]] | None:
    """Return an empty copy and what belongs in it, or None if it has its own way to be copied."""
    cls: Any = type(thing)
    if is_link(thing) or hasattr(cls, "__deepcopy__") or hasattr(cls, "__setstate__"):
        return None
    try:
        make, arguments, state, items, entries = cls.__reduce_ex__(thing, 4)
    except Exception:  # `deepcopy` will either share it or say what is wrong.
        return None
    if make is not vars(copyreg)["__newobj__"] or len(arguments) > 1:
        return None
    empty = cls.__new__(cls)
    fields = [
        _Field(empty, "attribute", key, value, _place(thing, key, where))
        for names in (state if isinstance(state, tuple) else [state])
        for key, value in (names or {}).items()
    ]
    fields += [_Field(empty, "item", None, item, where) for item in items or ()]
    return empty, fields + [_Field(empty, "entry", k, v, where) for k, v in entries or ()]


def _place(owner: object, key: str, outer: str) -> str:
    """Name a field for an error. The engine's own fields would mean nothing to the reader."""
    if isinstance(owner, Run):
        return f"the run of `{owner.node.name}`"
    is_engine = is_built_in(type(owner)) and not isinstance(owner, Blackboard | Sprite | World)
    return outer if is_engine else f"`{type(owner).__name__}.{key}`"


def _is_simple(field: _Field, memo: Memo) -> bool:
    value = field.value
    is_ready = type(value) in ATOMS or type(value) is tuple or id(value) in memo
    return field.kind == "attribute" and is_ready


def _fill(field: _Field, memo: Memo) -> None:
    owner, kind, key, value, where = field
    key, value = _copied_part(key, memo, where), _copied_part(value, memo, where)
    if kind == "item":
        owner.append(value)
    elif kind == "entry":
        owner[key] = value
    elif hasattr(getattr(type(owner), key, None), "__objclass__"):  # It is a slot.
        object.__setattr__(owner, key, value)
    else:
        vars(owner)[key] = value


def _copied_part(part: T, memo: Memo, where: str) -> T:
    try:
        return deepcopy(part, memo)
    except Exception as error:
        raise _cannot_copy(where, error) from error


def _cannot_copy(where: str, error: Exception) -> CannotCopy:
    if kind := re.search(r"cannot pickle '(?:.*\.)?(.+)'", str(error)):
        return CannotCopy(f"{where} holds a {kind[1]}")
    return CannotCopy(f"copying {where} raised {error!r}")
