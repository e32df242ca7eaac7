"""Holding an answer to the leaves that an exercise provides."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from btlab.tracing.model.outline import outline
from btlab.trees.brain import walk
from btlab.trees.code import functions_of, is_built_in
from btlab.trees.engine import Node
from btlab.trees.labels import label
from btlab.trees.leaves import Always, Log, Wait

HARMLESS = (Always, Log, Wait)


def why_not_allowed(tree: Node, leaves: Sequence[object]) -> str | None:
    """Return a sentence on the first part of a tree that is not built on `leaves`, if any is."""
    given = [node for leaf in leaves if isinstance(leaf, Node) for node in walk(leaf)]
    functions = [_bare(leaf) for leaf in leaves] + [
        _bare(fn) for n in given for fn in functions_of(n)
    ]
    for node in walk(tree):
        if type(node) in leaves or any(node is known for known in given):
            continue
        called = [_bare(fn) for fn in functions_of(node)]
        own = [fn for fn in called if not any(fn is known for known in functions)]
        is_plain = outline(node).shape == "control" or isinstance(node, HARMLESS)
        if own or not is_built_in(type(node)) or not (is_plain or called):
            names = ", ".join(f"`{getattr(leaf, 'name', None) or label(leaf)}`" for leaf in leaves)
            return (
                f"`{label(own[0]) if own else node.name}` is not one of the given leaves. Let the "
                f"tree do the deciding, and build it from {names}."
            )
    return None


def _bare(fn: object) -> object:
    return _bare(fn.func) if isinstance(fn, partial) else fn
