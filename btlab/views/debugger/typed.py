"""Reading what a person has typed as a value."""

import ast
import math
from collections import deque
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np

from btlab.motion import Vector, finite_vector
from btlab.trees import TreeError, suggest

WORDS = {"true": True, "false": False, "none": None}
COLLECTIONS = list, tuple, set, frozenset, deque


def typed(text: str) -> Any:
    """Read a Python literal, or else plain text.

    >>> typed("3"), typed("false"), typed("knock"), typed('"3"')
    (3, False, 'knock', '3')
    """
    text = text.strip()
    if not text:
        raise TreeError('Type a value first, such as 3, True, (10, 20) or "knock".')
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        if text[0] in "([{'\"":
            raise TreeError(
                f"{text!r} is not a Python literal. Check its brackets and quotes."
            ) from None
        return WORDS.get(text.lower(), text)


def typed_like(text: str, field: str, old: Any) -> object:
    """Read a new value for a field, which must be of the same kind as the old one.

    >>> typed_like("3", "name", "Ada"), typed_like("3, 4", "goal", Vector(0, 0))
    ('3', Vector(3, 4))
    """
    value = typed(text)

    def unless(fits: object, kind: str, advice: str) -> None:
        if not fits:
            raise TreeError(f"`{field}` holds {kind}, so it cannot be {text.strip()}. {advice}")

    if isinstance(old, bool | np.bool_):
        unless(value in (0, 1), "True or False", "Type one of those.")
        return bool(value)
    if isinstance(old, Enum):
        members, name = type(old).__members__, str(value).rpartition(".")[2]
        unless(name in members, f"a {type(old).__name__}", suggest(name, members))
        return members[name]
    if isinstance(old, Real):
        fits = type(value) is int or (type(value) is float and math.isfinite(value))
        unless(fits, "a number", "Type one such as 80 or 0.5.")
        return value
    if old is None or value is None:
        return value
    if isinstance(old, str):
        return value if isinstance(value, str) else text.strip()
    if isinstance(old, Vector):
        unless(_shape(value) == (2,), "a vector", "Type two numbers, such as 10, 20.")
        return finite_vector("What if", field, value)
    if isinstance(old, np.ndarray):
        unless(_shape(value) == old.shape, f"an array of shape {old.shape}", "Type its numbers.")
        return np.array(value, np.result_type(old, np.array(value)))
    if type(old) is dict:
        unless(isinstance(value, dict), "a dict", 'Type one such as {"key": 3}.')
        return value
    kind = type(old)
    unless(kind in COLLECTIONS, f"a {kind.__name__}", "Give it another in code, with view.set.")
    unless(isinstance(value, COLLECTIONS), f"a {kind.__name__}", "Type items, such as [1, 2].")
    return deque(value, old.maxlen) if kind is deque else kind(value)


def _shape(value: Any) -> tuple[int, ...] | None:
    """Return the shape of some numbers, or None if that is not what they are."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    return array.shape if array.dtype.kind in "biuf" else None
