"""Where two pieces of recorded data differ, in words that show it."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from math import isclose
from typing import Any

from btlab.tracing.analysis.contrasts.contrast import Contrast
from btlab.tracing.model import show

MISSING: Any = object()
SHORT = 40
"""A value that can be written in this many characters is shown whole."""
NOISE = 1e-9
"""The same sum, added up in another order, may come out this much apart."""


def field_contrasts(
    ours: Mapping[str, Any], theirs: Mapping[str, Any], owner: str = "", *, exact: bool = True
) -> Iterator[tuple[str, Contrast]]:
    """Yield the name of each field that differs, and how."""
    for key in {**ours, **theirs}:
        pair = ours.get(key, MISSING), theirs.get(key, MISSING)
        if found := contrast(f"{owner}.{key}" if owner else key, *pair, exact=exact):
            yield key, found


def contrast(name: str, ours: Any, theirs: Any, *, exact: bool = True) -> Contrast | None:
    """Say how two values differ, if they do. Unless `exact`, rounding errors do not count.

    >>> contrast("grid", [[0] * 20, [0] * 20], [[0] * 20, [0, 1] + [0] * 18]).told("a", "b")
    '`grid[1][1]` is 0 in “a” but 1 in “b”.'
    >>> contrast("x", 2.0, 2.000001).told("a", "b")
    '`x` is 2 in “a” but 2.000001 in “b”.'
    """
    # To `==`, True is 1. The reprs tell them apart, and are far quicker than a search.
    if ours == theirs and repr(ours) == repr(theirs):
        return None
    if (parts := _parts(ours, theirs)) is None:
        return _whole(name, ours, theirs, exact)
    inside = (contrast(f"{name}[{key!r}]", *pair, exact=exact) for key, pair in parts)
    found, shown = next(filter(None, inside), None), (show(ours), show(theirs))
    if found and shown[0] != shown[1] and max(map(len, shown)) <= SHORT:
        return Contrast(f"`{name}` is {shown[0]}", shown[1])
    return found


def _parts(ours: Any, theirs: Any) -> Iterator[tuple[object, tuple[Any, Any]]] | None:
    """Pair up the items of two lists or two dicts."""
    if isinstance(ours, list | tuple) and isinstance(theirs, list | tuple):
        return enumerate(zip_longest(ours, theirs, fillvalue=MISSING))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ((k, (ours.get(k, MISSING), theirs.get(k, MISSING))) for k in ours | theirs)
    return None


def _whole(name: str, ours: Any, theirs: Any, exact: bool) -> Contrast | None:
    shown = ["missing" if value is MISSING else show(value) for value in (ours, theirs)]
    if {type(ours), type(theirs)} <= {int, float}:
        noise = float in (type(ours), type(theirs)) and not exact
        if ours == theirs or (noise and isclose(ours, theirs, rel_tol=NOISE, abs_tol=NOISE)):
            return None
        closer = ([f"{ours:.{digits}g}", f"{theirs:.{digits}g}"] for digits in range(6, 16))
        ways = [shown, *closer, [repr(ours), repr(theirs)]]
        shown = next(way for way in ways if way[0] != way[1])
    elif isinstance(ours, str) and isinstance(theirs, str) and shown[0] == shown[1]:
        start = next(i for i, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
        name, shown = f"{name}[{start}:]", [show(text[start:], SHORT) for text in (ours, theirs)]
    return Contrast(f"`{name}` is {shown[0]}", shown[1])
