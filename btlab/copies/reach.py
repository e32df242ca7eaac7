"""Finding all that a program can reach other than through the agent that it is given.

The walk goes through the user's own functions, classes, modules and objects. Of other libraries it
enters only what holds things for the user, such as a deque, a graph or a decorated function.
"""

import gc
from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator
from enum import Enum
from functools import lru_cache, partial
from itertools import chain
from queue import Queue
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from btlab.copies import variables
from btlab.copies.authorship import is_library, is_users, is_users_function
from btlab.copies.copying import ATOMS, Memo
from btlab.copies.links import LINKS, is_array, is_link, target_of
from btlab.copies.variables import Variable
from btlab.trees import Node, described, taps
from btlab.trees.labels import is_built_in

BATCH = 256
_TOOLS = "btlab.copies", "btlab.tracing", "btlab.views"
_CONTAINERS = list, tuple, dict, set, frozenset, deque, partial


class _Kind(Enum):
    CLOSED = "is not looked into"
    CONTAINER = "holds things under no names, so a copy has to stand in for the whole of it"
    OBJECT = "holds things in its attributes"
    SPECIAL = "is code, or holds things that the garbage collector does not list"


def reached(
    roots: Iterable[object], stop: Container[int] = (), closed: tuple[type, ...] = ()
) -> Memo:
    """Return what can be reached, by id.

    What is in `stop`, or of a `closed` class, is listed but not looked into.
    """
    found: Memo = {}
    level = list(roots)
    while level:
        fresh = {key: x for x in level if type(x) not in ATOMS and (key := id(x)) not in found}
        found |= fresh
        kinds = _by_kind((each for key, each in fresh.items() if key not in stop), closed)
        # One call serves a table of a million rows.
        level = gc.get_referents(*kinds[_Kind.CONTAINER], *kinds[_Kind.OBJECT])
        for each in kinds[_Kind.SPECIAL]:
            level += _code_of(each) + contents(each) + [place.get() for place in _variables(each)]
    return found


def leading_to(targets: Container[int], found: Memo) -> tuple[list[Variable], set[int]]:
    """Return the variables whose value is a target or holds one, and the ids of all such values."""
    leading = {key for key in found if key in targets}
    if not leading:
        return [], leading
    # What holds a thing is mostly found before it, so going backwards needs few rounds.
    kinds = _by_kind(each for key, each in reversed(found.items()) if key not in leading)
    known = 0
    while known < len(leading):
        known = len(leading)
        for each in chain(kinds[_Kind.SPECIAL], _suspects(kinds[_Kind.CONTAINER], leading)):
            if not leading.isdisjoint(map(id, contents(each))):
                leading.add(id(each))
    owners = chain(kinds[_Kind.SPECIAL], _suspects(kinds[_Kind.OBJECT], leading))
    places = [place for each in owners for place in _variables(each)]
    return [place for place in places if id(place.get()) in leading], leading


def bystanders(targets: Container[int], found: Memo, leading: set[int]) -> Memo:
    """Return what the leading containers hold besides, which their copies should share."""
    holders = [found[key] for key in leading if key not in targets]
    held = {id(x): x for each in holders for x in contents(each) if id(x) not in leading}
    return {key: each for key, each in held.items() if key in found}


def contents(thing: Any) -> list[object]:
    """Return what a container holds. For anything else the list is empty."""
    cls: Any = type(thing)
    if _kind(cls) is _Kind.SPECIAL:
        items = list(thing.flat) if is_array(cls) and thing.dtype == object else []
        return [*items, target_of(thing)] if is_link(thing) else items
    return gc.get_referents(thing) if _kind(cls) is _Kind.CONTAINER else []


def _by_kind(things: Iterable[Any], closed: tuple[type, ...] = ()) -> dict[_Kind, list[object]]:
    by_type: dict[Any, list[Any]] = defaultdict(list)
    for each in things:
        by_type[type(each)].append(each)
    by_type[dict] = [each for each in by_type[dict] if "__builtins__" not in each]  # Not globals.
    kinds: dict[_Kind, list[object]] = defaultdict(list)
    for cls, alike in by_type.items():
        kinds[_Kind.CLOSED if issubclass(cls, closed) else _kind(cls)] += alike
    return kinds


def _suspects(things: list[object], held: set[int]) -> Iterator[object]:
    """Yield some of the things, among them all that hold one of these ids."""
    for start in range(0, len(things), BATCH):
        batch = things[start : start + BATCH]
        if not held.isdisjoint(map(id, gc.get_referents(*batch))):
            yield from batch


def _code_of(thing: Any) -> list[object]:
    """Return the code that a function, a class or a node leads to, besides by its variables."""
    cls: type = type(thing)
    if cls is FunctionType:
        return variables.imported_by(thing) if is_users_function(thing) else []
    if issubclass(cls, type):
        return list(thing.__bases__) if is_users(thing) else []
    if issubclass(cls, Node):
        held = taps.attributes_of(thing).values()
        return [cls, *described(thing).functions, *map(type, held), *filter(callable, held)]
    return []


def _variables(thing: Any) -> list[Variable]:
    cls: Any = type(thing)
    if cls is FunctionType:
        if str(thing.__globals__.get("__name__")).startswith(_TOOLS):
            return []
        held = variables.closure_of(thing)
        if is_users_function(thing):
            held += variables.defaults_of(thing) + variables.globals_of(thing)
            held += variables.unnamed_globals_of(thing)
        return held + variables.attributes(thing)
    if issubclass(cls, type):
        return variables.class_variables(thing) if is_users(thing) else []
    if issubclass(cls, ModuleType):
        return [] if is_library(thing.__name__) else variables.entries(vars(thing))
    if issubclass(cls, Node):
        # A node that ships with btlab sees to its own private state.
        names = [key for key in taps.attributes_of(thing) if key[0] != "_" or not is_built_in(cls)]
        return [Variable(vars(thing), key, f"{key} of {thing.name}") for key in names]
    return variables.attributes(thing) if _kind(cls) is _Kind.OBJECT else []


@lru_cache(maxsize=1024)
def _kind(cls: Any) -> _Kind:
    if cls in LINKS or issubclass(cls, FunctionType | type | ModuleType | Node) or is_array(cls):
        return _Kind.SPECIAL
    if issubclass(cls, _CONTAINERS):
        return _Kind.CONTAINER
    if str(cls.__module__).startswith(_TOOLS):
        return _Kind.CLOSED
    is_py_trees = any(str(base.__module__).startswith("py_trees.") for base in cls.__mro__)
    is_holder = is_py_trees or issubclass(cls, SimpleNamespace | Queue)
    if not is_users(cls) and not is_built_in(cls) and not is_holder:
        inherited = {name for base in cls.__mro__ for name in vars(base)}
        if inherited.isdisjoint(("__iter__", "__call__", "__get__")):
            return _Kind.CLOSED
    return _Kind.OBJECT if cls.__dictoffset__ or variables.slots_of(cls) else _Kind.CONTAINER
