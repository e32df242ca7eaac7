"""What a recording can learn of any object: its fields, and whether its repr is safe to call."""

import gc
import re
from collections.abc import Callable
from dataclasses import fields as declared_fields
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from queue import Queue
from random import Random
from types import FunctionType, GeneratorType, MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

from btlab.copies.authorship import is_users
from btlab.copies.links import is_array
from btlab.motion import Look, Sprite, World
from btlab.motion.fields import is_code
from btlab.trees import Brain, Node, Run
from btlab.trees.blackboard import Blackboard

_CODE = type, ModuleType, FunctionType, GeneratorType
REFERENCES = Sprite, World, Look, Brain, Node, Run, Random, Enum, *_CODE
"""Things that a field only points at. Their repr names them, and their insides are left out."""
MAX_PATHS = 2000
Links = dict[int, tuple[object, list[object]]]
"""Objects by their ids, each with what it points at."""
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def public_fields(thing: object) -> dict[str, Any]:
    """Return the fields whose names do not begin with an underscore, slots included.

    Properties are left out, since reading one runs the user's code and might change what happens.
    """
    cls: type = type(thing)
    fields = vars(thing) if cls.__dictoffset__ else {}
    if slots := public_slots(cls):
        fields = {key: getattr(thing, key) for key in slots if hasattr(thing, key)} | fields
    return {key: value for key, value in fields.items() if type(key) is str and key[:1] != "_"}


def class_data(thing: object) -> dict[str, Any]:
    """Return the public data that an object gets from the user's classes, such as `score = 0`."""
    cls: type = type(thing)
    members: dict[str, Any] = {}
    for base in _users_bases(cls):
        members |= vars(base).copy()
    return {
        key: value
        for key, value in members.items()
        # This runs on every tick, and most members are methods.
        if type(value) is not FunctionType and key[0] != "_" and not is_code(value)
    }


@lru_cache(maxsize=256)
def _users_bases(cls: type) -> list[type]:
    return list(filter(is_users, reversed(cls.__mro__)))


@lru_cache(maxsize=256)
def public_slots(cls: type) -> list[str]:
    members = [item for base in cls.__mro__ for item in vars(base).items() if item[0][0] != "_"]
    return [key for key, member in members if type(member) is MemberDescriptorType]


def has_own(cls: type, method: str) -> bool:
    """Say whether a class has a method other than the one that every object has."""
    return getattr(cls, method) is not getattr(object, method)


def _repr_owner(cls: type) -> type:
    """Return the class that a class gets its repr from."""
    return next(base for base in cls.__mro__ if "__repr__" in vars(base))


def written(thing: object, write: Callable[[object], str] = repr) -> str:
    """Return what an object says of itself. Without its address, it looks the same in a replay."""
    try:
        return _ADDRESS.sub("", write(thing))
    except Exception:
        return f"<{type(thing).__name__}>"


def count_paths(thing: object, known: Links) -> int:
    """Count the paths that an object's repr might follow, up to `MAX_PATHS`.

    Even a small map has billions, and a repr that follows them all never ends.
    """
    waiting: list[tuple[object, tuple[int, ...]]] = [(thing, ())]
    count = 1
    while waiting:
        each, path = waiting.pop()
        cls: type = type(each)
        if id(each) in path or _ends_a_repr(cls):
            continue
        if id(each) not in known:
            known[id(each)] = each, list(filter(gc.is_tracked, gc.get_referents(each)))
        path, parts = (*path, id(each)), known[id(each)][1]
        if (count := count + len(parts)) >= MAX_PATHS:
            return MAX_PATHS
        waiting += [(part, path) for part in parts]
    return count


@lru_cache(maxsize=256)
def _ends_a_repr(cls: type) -> bool:
    owner = _repr_owner(cls)
    if issubclass(cls, Sprite | World):
        return owner in (Sprite, World)
    return issubclass(cls, REFERENCES) or (owner is object and not is_users(cls))


def is_single(value: Any) -> bool:
    """Say whether a value is one number, truth value or string, Python's or NumPy's."""
    return isinstance(value, (int, float, str)) or (is_array(type(value)) and not value.ndim)


def lists_its_fields(thing: object) -> bool:
    """Say whether a repr is the usual `Name(field=value)`, which we can write more safely."""
    owner = _repr_owner(type(thing))
    made_by_dataclass = is_dataclass(owner) and hasattr(owner.__repr__, "__wrapped__")
    return made_by_dataclass or owner in (Blackboard, SimpleNamespace) or "_asdict" in vars(owner)


@lru_cache(maxsize=256)
def is_opened(cls: type) -> bool:
    """Say whether to record a class's fields. Those of a library's object are its own business."""
    return is_users(cls) or is_dataclass(cls) or issubclass(cls, Queue)


def shown_fields(thing: Any) -> dict[str, Any]:
    """Return the public fields, and any others that a dataclass or a named tuple shows."""
    if isinstance(thing, tuple):
        return dict(thing._asdict())  # type: ignore[attr-defined]
    declared = (
        [each.name for each in declared_fields(thing) if each.repr] if is_dataclass(thing) else []
    )
    found = {key: getattr(thing, key) for key in declared if hasattr(thing, key)}
    return found | public_fields(thing)


def missing_from(text: str, shown: dict[str, str]) -> dict[str, str]:
    """Return the fields whose values a repr does not show. Each needs a place of its own there."""
    missing = {}
    for key, value in shown.items():
        bare = value[1:-1] if value[0] in "'\"" and len(value) > 2 else value
        if (start := _place(bare, text)) is None:
            missing[key] = value
        else:
            text = f"{text[:start]} {text[start + len(bare) :]}"
    return missing


def _place(word: str, text: str) -> int | None:
    """Find a word in a text, where it is not a part of a longer word or number."""
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not re.search(r"[\w.-]", text[max(start - 1, 0) : start] + text[end : end + 1]):
            return start
        start = text.find(word, start + 1)
    return None
