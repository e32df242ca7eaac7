"""Holding an answer to the leaves that an exercise provides."""

from collections.abc import Sequence
from functools import partial

from btlab.tracing.model.outline import outline
from btlab.trees import Node, described, label
from btlab.trees.code import functions_of
from btlab.trees.labels import is_built_in
from btlab.trees.leaves import Always, Log, Wait
from btlab.trees.walking import distinct

HARMLESS = (Always, Log, Wait)


def why_not_allowed(tree: Node, leaves: Sequence[object]) -> str | None:
    """Return a sentence on the first part of a tree that is not built on `leaves`, if any is."""
    given = [node for leaf in leaves if isinstance(leaf, Node) for node in distinct(leaf)]
    functions = [*map(_unwrap, leaves), *(_unwrap(fn) for n in given for fn in functions_of(n))]
    for node in distinct(tree):
        if type(node) in leaves or any(node is known for known in given):
            continue
        called = [_unwrap(fn) for fn in functions_of(node)]
        own = [fn for fn in called if not any(fn is known for known in functions)]
        is_plain = outline(node).shape == "control" or isinstance(node, HARMLESS)
        if own or not is_built_in(type(node)) or not (is_plain or called):
            names = ", ".join(f"`{getattr(leaf, 'name', None) or label(leaf)}`" for leaf in leaves)
            # Students know a py_trees leaf by its name, and not by the method that it lists.
            by_name = not own or (described(node).functions and not described(node).machine)
            advice = f"Let the tree do the deciding, and build it from {names}."
            culprit = node.name if by_name else label(own[0])
            return f"`{culprit}` is not one of the given leaves. {advice}"
    return None


def _unwrap(fn: object) -> object:
    """Return a function without any `partial` round it."""
    return _unwrap(fn.func) if isinstance(fn, partial) else fn
