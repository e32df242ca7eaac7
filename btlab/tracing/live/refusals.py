"""Refusing a function that names the agent, the world or a sprite, instead of being given it."""

from collections.abc import Iterator
from functools import partial
from types import FunctionType, MethodType

from btlab.copies.copying import is_fixed
from btlab.copies.variables import closure_of, globals_of
from btlab.trees import TreeError, label, taps
from btlab.trees.brain import Brain
from btlab.trees.code import functions_of
from btlab.trees.labels import is_built_in
from btlab.trees.walking import distinct

Actors = list[object]
"""The original world, sprites and brains."""


def check_trees(actors: Actors) -> None:
    """Refuse the brains' trees if any of their functions names an actor or a brain's agent."""
    brains, ids = [each for each in actors if isinstance(each, Brain)], _ids(actors)
    trees = {id(tree): tree for brain in brains for tree in taps.trees_of(brain).values()}
    for tree in trees.values():
        for node in distinct(tree):
            cls = type(node)
            # A node may itself point its functions at each brain's own agent.
            redirected = getattr(node, "redirected_objects", ())
            refused = ids - set(map(id, redirected)) if redirected else ids
            for fn in (cls.start, cls.tick, cls.halt, *functions_of(node)):
                _check(fn, repr(node.name), refused)


def check_function(fn: object, owner: str, actors: Actors) -> None:
    _check(fn, owner, _ids(actors))


def _ids(actors: Actors) -> set[int]:
    agents = [each.agent for each in actors if isinstance(each, Brain)]
    return {id(each) for each in (*actors, *agents) if not is_fixed(each)}


def _check(fn: object, owner: str, actors: set[int]) -> None:
    for name, value in _held_by(fn, set()):
        if id(value) in actors:
            raise TreeError(
                f"{owner} uses `{name}` from outside, but btlab works on a copy of it. Reach it "
                'through the function\'s own parameter, as in agent.hunger or agent.world["fox"].'
                " A script for a world is given that world."
            )


def _held_by(fn: object, seen: set[int]) -> Iterator[tuple[str, object]]:
    """Yield what a function names other than its parameters, helpers included."""
    if id(fn) in seen:
        return
    seen.add(id(fn))
    held: dict[str, object] = {}
    if isinstance(fn, partial):
        held = {label(value): value for value in (fn.func, *fn.args)} | fn.keywords
    elif isinstance(fn, FunctionType):
        if not is_built_in(fn):
            held = _named_by(fn)
    elif callable(fn) and hasattr(type(fn), "__self__"):
        held = {label(fn): fn.__self__}  # type: ignore[attr-defined]
        if isinstance(fn, MethodType):
            yield from _held_by(fn.__func__, seen)
    for name, value in held.items():
        yield name, value
        if _same_module(fn, value):
            yield from _held_by(value, seen)


def _same_module(fn: object, helper: object) -> bool:
    both_plain = isinstance(fn, FunctionType) and isinstance(helper, FunctionType)
    return not both_plain or fn.__module__ == helper.__module__


def _named_by(fn: FunctionType) -> dict[str, object]:
    found = {each.name: each.get() for each in (*globals_of(fn), *closure_of(fn))}
    parameters = reversed(fn.__code__.co_varnames[: fn.__code__.co_argcount])
    found.update(zip(parameters, reversed(fn.__defaults__ or ()), strict=False))
    return found | (fn.__kwdefaults__ or {})
