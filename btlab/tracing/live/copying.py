"""`deepcopy`, made to work on the agents on which it fails or gives a wrong copy."""

import copyreg
import gc
import re
from collections import defaultdict, deque
from copy import deepcopy
from enum import Enum
from functools import partial
from types import BuiltinMethodType, CodeType, MethodType, MethodWrapperType, NoneType
from typing import Any, NamedTuple, TypeVar
from weakref import CallableProxyType, ProxyType, ReferenceType, proxy, ref

from btlab.motion import Sprite, Vector, World
from btlab.trees import Run
from btlab.trees.blackboard import Blackboard
from btlab.trees.labels import is_built_in

T = TypeVar("T")
Memo = dict[int, Any]
"""What stands for each object in a copy, by the object's id."""

ATOMS = frozenset({NoneType, bool, int, float, complex, str, bytes, range, CodeType, Vector})
"""The types of values that never change and hold nothing."""
PROXIES = ProxyType, CallableProxyType
LINKS = frozenset({BuiltinMethodType, MethodWrapperType, ReferenceType, *PROXIES})
"""`deepcopy` leaves these pointing at the original: `items.append`, or a weak reference."""
_WRAPPERS = tuple, set, frozenset, deque, defaultdict, MethodType, partial


class CannotCopy(Exception):
    """Its text says which field is in the way, and why."""


def copied(thing: T, memo: Memo) -> T:
    """Return a deep copy, however long its chains of objects are. A failure leaves `memo` alone."""
    known = len(memo)
    try:
        result = _copied_at_once(thing, memo)
    except Exception:
        _forget(memo, known)
        try:
            result = _copied_in_steps(thing, memo)
        except Exception as error:
            _forget(memo, known)
            raise error if isinstance(error, CannotCopy) else _cannot_copy("it", error) from None
    for each in originals(memo):
        # `self.__dict__ = self` makes a dict whose keys are attributes, and `deepcopy` parts them.
        if issubclass(cls := type(each), dict) and cls.__dictoffset__ and vars(each) is each:
            object.__setattr__(memo[id(each)], "__dict__", memo[id(each)])
    return result


def _copied_at_once(thing: T, memo: Memo) -> T:
    result = deepcopy(thing, memo)
    held = [thing, *gc.get_referents(*originals(memo))]
    if any(_is_copied(target_of(each), memo) for each in held if type(each) in LINKS):
        raise CannotCopy("a link still points at the original")
    return result


def is_fixed(value: object) -> bool:
    """Say whether a value can never change, and so is its own copy."""
    if type(value) is tuple:
        return all(map(is_fixed, value))
    return type(value) in ATOMS or issubclass(type(value), Enum)


def originals(memo: Memo) -> list[Any]:
    """Return the objects that have been copied with a memo."""
    kept: list[Any] = memo.get(id(memo), [])  # This is where `deepcopy` keeps them alive.
    return kept


def target_of(link: Any) -> object:
    """Return the object that one of the LINKS points at, or None."""
    if type(link) is ReferenceType:
        return link()
    try:
        # A proxy has no way to ask for its object, but a method got through it is bound to that.
        return (link.__repr__ if type(link) in PROXIES else link).__self__
    except (ReferenceError, AttributeError):
        return None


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
        elif issubclass(type(each), _WRAPPERS):
            waiting += [(part, where) for part in gc.get_referents(each)]
    for link in found.values():
        target = target_of(link) if type(link) in LINKS else None
        if id(target) in found or _is_copied(target, memo):
            memo[id(link)] = _relinked(link, deepcopy(target, memo))
    # An object must have the fields that it is hashed by before it goes into a set or a dict.
    for field in sorted(fields, key=lambda field: not _is_simple(field, memo)):
        _fill(field, memo)
    return _copied_part(thing, memo, "it")


def _emptied(thing: Any, where: str) -> tuple[object, list[_Field]] | None:
    """Return an empty copy and what belongs in it, or None if it has its own way to be copied."""
    cls: Any = type(thing)
    if cls in LINKS or hasattr(cls, "__deepcopy__") or hasattr(cls, "__setstate__"):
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
        for attributes in (state if isinstance(state, tuple) else [state])
        for key, value in (attributes or {}).items()
    ]
    fields += [_Field(empty, "item", None, item, where) for item in items or ()]
    return empty, fields + [_Field(empty, "entry", k, v, where) for k, v in entries or ()]


def _place(owner: object, key: str, outer: str) -> str:
    """Name a field for an error. The engine's own fields would mean nothing to the reader."""
    if isinstance(owner, Run):
        return f"the run of `{owner.node.name}`"
    is_engine = is_built_in(type(owner)) and not isinstance(owner, Blackboard | Sprite | World)
    return outer if is_engine else f"`{type(owner).__name__}.{key}`"


def _relinked(link: Any, target: Any) -> object:
    if type(link) in PROXIES:
        return proxy(target)
    return ref(target) if type(link) is ReferenceType else getattr(target, link.__name__)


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
