"""Turning an agent's fields into plain data that later ticks cannot change."""

from collections import deque
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any

from btlab.copies.links import is_array
from btlab.motion import Sprite
from btlab.tracing.model.objects import class_data, public_fields
from btlab.tracing.model.transcript import AS_THEY_ARE, CUT, LARGEST, NUMBERS, Transcript, rest_of

Values = dict[str, Any]


def fields_of(agent: object) -> Values:
    """Return the public fields of any object as JSON data."""
    return {key: plain(value, agent) for key, value in live_fields(agent).items()}


def live_fields(agent: Any) -> dict[str, Any]:
    """Return the public fields of any object by name, without copying them."""
    if isinstance(agent, Sprite):  # It took its class's data as fields when it was made.
        return public_fields(agent)
    if not _is_data(agent.__class__):
        return class_data(agent) | public_fields(agent)
    agent = agent._asdict() if hasattr(type(agent), "_asdict") else agent
    if isinstance(agent, Mapping):
        fields = dict(zip(Transcript().keys(list(agent)), agent.values(), strict=False))
        return fields | dict.fromkeys(rest_of(agent, fields), CUT)
    return {"value": agent}


@lru_cache(maxsize=256)
def _is_data(cls: type) -> bool:
    return issubclass(cls, Mapping | list | tuple | set | deque | str | Real) or is_array(cls)


def plain(value: Any, owner: object = None) -> Any:
    """Return a copy of `value` as JSON data, with text for whatever JSON cannot hold.

    Whatever is left out is marked with "...", as is a link back to the value's `owner`.

    >>> plain({"at": (1, 2.5), "odd": [float("nan"), range(3)]})
    {'at': [1, 2.5], 'odd': ['nan', 'range(0, 3)']}
    """
    if type(value) in AS_THEY_ARE or (type(value) in NUMBERS and abs(value) < LARGEST):
        return value
    return Transcript.of(value, owner)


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
