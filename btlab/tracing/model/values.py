"""Turning an agent's fields into plain data that later ticks cannot change."""

import re
from collections import deque
from collections.abc import Mapping
from enum import Enum
from functools import lru_cache
from itertools import islice
from numbers import Integral, Real
from types import MemberDescriptorType
from typing import Any

from btlab.trees.blackboard import Blackboard

Values = dict[str, Any]

MAX_NESTING = 20
MAX_REPR = 200
LARGEST = 1e308
_AS_THEY_ARE = frozenset({str, bool, type(None)})
_NUMBERS = frozenset({int, float})
_CONTAINERS = list, tuple, Mapping, set, frozenset, deque, Blackboard


def fields_of(agent: object) -> Values:
    """Return the public fields of any object as JSON data.

    Properties are left out, since reading one runs the user's code and might change what happens.
    """
    cls: type = type(agent)
    is_data, slots = _layout(cls)
    if is_data:
        data = plain(agent._asdict() if hasattr(agent, "_asdict") else agent)
        return data if isinstance(data, dict) else {"value": data}
    fields = getattr(agent, "__dict__", {})
    if slots:
        fields = {key: getattr(agent, key) for key in slots if hasattr(agent, key)} | fields
    return {
        # A crowd has thousands of fields, nearly all of them plain already.
        key: value
        if type(value) in _AS_THEY_ARE or (type(value) in _NUMBERS and abs(value) < LARGEST)
        else plain(value)
        for key, value in fields.items()
        if type(key) is str and key[:1] != "_"
    }


@lru_cache(maxsize=256)
def _layout(cls: type) -> tuple[bool, list[str]]:
    """Say whether a class is a container or a number, and list its public slots."""
    members = [item for base in cls.__mro__ for item in vars(base).items() if item[0][0] != "_"]
    slots = [key for key, member in members if type(member) is MemberDescriptorType]
    return issubclass(cls, Mapping | list | tuple | set | str | Real), slots


def plain(value: Any, parents: tuple[int, ...] = ()) -> Any:
    """Return a copy of `value` as JSON data, with a repr for whatever JSON cannot hold.

    >>> plain({"at": (1, 2.5), "odd": [float("nan"), range(3)]})
    {'at': [1, 2.5], 'odd': ['nan', 'range(0, 3)']}
    """
    if type(value) in _AS_THEY_ARE or (type(value) in _NUMBERS and abs(value) < LARGEST):
        return value
    if isinstance(value, _CONTAINERS):
        if id(value) in parents or len(parents) > MAX_NESTING:
            return "..."
        parents = (*parents, id(value))
        if isinstance(value, (Mapping, Blackboard)):
            return {str(key): plain(value[key], parents) for key in value}
        items = [plain(item, parents) for item in value]
        return sorted(items, key=repr) if isinstance(value, (set, frozenset)) else items
    if isinstance(value, Real) and not isinstance(value, Enum):
        number = int(value) if isinstance(value, Integral) else float(value)
        if abs(number) < LARGEST:
            return number
        return repr(number) if isinstance(number, float) else f"<{number.bit_length()}-bit int>"
    try:
        # Without its address, an object looks the same in a replay.
        text = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= MAX_REPR else text[:MAX_REPR] + "..."


def show(value: object, limit: int = 120) -> str:
    """Write plain data as a person would read it.

    >>> show([1 / 3, 200.0, "a", {"far": 123456.789}])
    "[0.3333, 200, 'a', {'far': 123456.79}]"
    """
    if isinstance(value, float):
        text = f"{value:.4g}" if abs(value) < 100 else f"{value:.2f}".rstrip("0").rstrip(".")
    elif isinstance(value, list):
        text = f"[{', '.join(show(item) for item in value[:limit])}]"
    elif isinstance(value, dict):
        items = islice(value.items(), limit)
        text = f"{{{', '.join(f'{key!r}: {show(item)}' for key, item in items)}}}"
    else:
        text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"
