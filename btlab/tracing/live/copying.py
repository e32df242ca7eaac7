"""A recording works on a copy of the agent or world, so a cell can be run again."""

import dis
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any

from btlab.trees import TreeError, label, taps
from btlab.trees.brain import Brain, walk
from btlab.trees.code import functions_of
from btlab.trees.labels import is_built_in

Memo = dict[int, Any]


def check_trees(brains: Iterable[Brain], memo: Memo) -> None:
    """Refuse trees whose functions would go on using something that has just been copied."""
    trees = {id(tree): tree for brain in brains for tree in taps.trees_of(brain).values()}
    for tree in trees.values():
        for node in walk(tree):
            cls = type(node)
            for fn in (cls.start, cls.tick, cls.halt, *functions_of(node)):
                check_function(fn, repr(node.name), memo)


def check_function(fn: object, owner: str, memo: Memo) -> None:
    """Refuse a function that holds an original whose copy is in `memo`."""
    for name, value in _held_by(fn, set()):
        if memo.get(id(value), value) is not value:
            raise TreeError(
                f"{owner} uses `{name}` from outside, but btlab works on a copy of it, so it "
                "would see stale values. Reach it through the function's own parameter: "
                'agent.hunger, or agent.world["fox"].'
            )


def _held_by(fn: object, seen: set[int]) -> Iterator[tuple[str, object]]:
    """Yield what a function can reach other than through its parameters, helpers included."""
    if id(fn) in seen:
        return
    seen.add(id(fn))
    held: dict[str, object] = {}
    if isinstance(fn, partial):
        held = {label(value): value for value in (fn.func, *fn.args)} | fn.keywords
    elif isinstance(fn, FunctionType):
        if not is_built_in(fn):
            held = _variables(fn)
    elif callable(fn) and hasattr(fn, "__self__"):
        held = {label(fn): fn.__self__}
        if isinstance(fn, MethodType):
            yield from _held_by(fn.__func__, seen)
    for name, value in held.items():
        yield name, value
        if _same_module(fn, value):
            yield from _held_by(value, seen)


def _same_module(fn: object, helper: object) -> bool:
    both_plain = isinstance(fn, FunctionType) and isinstance(helper, FunctionType)
    return not both_plain or fn.__module__ == helper.__module__


def _variables(fn: FunctionType) -> dict[str, object]:
    code = fn.__code__
    found = {name: fn.__globals__[name] for name in _globals(code) if name in fn.__globals__}
    for name, cell in zip(code.co_freevars, fn.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            found[name] = cell.cell_contents
    parameters = reversed(code.co_varnames[: code.co_argcount])
    found.update(zip(parameters, reversed(fn.__defaults__ or ()), strict=False))
    return found | (fn.__kwdefaults__ or {})


@lru_cache(maxsize=1024)
def _globals(code: CodeType) -> frozenset[str]:
    # co_names will not do: it lists attributes too, and would take `duck.world` for `world`.
    names = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    inner = [_globals(value) for value in code.co_consts if isinstance(value, CodeType)]
    return frozenset(names.union(*inner))
