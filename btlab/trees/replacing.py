"""A new tree that differs from an old one at one path."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any

from btlab.trees import mistakes
from btlab.trees.errors import TreeError
from btlab.trees.rebuilding import Rebuild

if TYPE_CHECKING:
    from btlab.trees.engine import Node


def replace(tree: Node, path: Sequence[int], other: Node | None, base: type[Node]) -> Node:
    """Rebuild the nodes above `path`, from the lowest up, and return the new top."""
    *above, old = _along(tree, path)
    if other is not None:
        mistakes.check_child(None, other, base, "replace was given")
    elif not above:
        raise TreeError(
            f"Cannot remove {tree.name!r}: it is the top, so no tree would be left. "
            "Give a node to put in its place."
        )
    if other is old:
        return tree
    swaps: dict[int, Any] = {id(old): other}
    for parent, index in zip(reversed(above), reversed(path), strict=True):
        try:
            swaps[id(parent)] = Rebuild(parent, index, swaps, base).result()
        except TreeError as error:
            verb = "remove" if other is None else "replace"
            raise TreeError(f"Cannot {verb} {old.name!r} at {tuple(path)}: {error}") from None
    top: Node = swaps[id(tree)]
    return top


def _along(tree: Node, path: Sequence[int]) -> list[Node]:
    """Return the nodes from the top of a tree down to the one at `path`."""
    if not isinstance(path, tuple | list) or not all(map(_is_index, path)):
        raise TreeError(
            f"replace takes a path first, and was given {brief(path)}. Use a tuple of child "
            "indices from tree.walk(), such as (1, 0), or (1,) for the top's second child."
        )
    nodes = [tree]
    for index in path:
        node, count = nodes[-1], len(nodes[-1].children)
        if not 0 <= index < count:
            has = {0: "no children", 1: "only child 0"}.get(count, f"children 0 to {count - 1}")
            raise TreeError(
                f"There is no node at {tuple(path)}: {node.name!r} has {has}. "
                "tree.walk() gives every path."
            )
        nodes.append(node.children[index])
    return nodes


def _is_index(step: object) -> bool:
    return isinstance(step, Integral) and not isinstance(step, bool)
