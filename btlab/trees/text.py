"""A tree as indented text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from btlab.trees.description import described

if TYPE_CHECKING:
    from btlab.trees.engine import Node

MAX_LINES = 1_000
BRACKETS = {"condition": "({})", "action": "[{}]"}


def indented(tree: Node) -> str:
    """Return one line per node, with (conditions) in round brackets and [actions] in square."""
    if not hasattr(tree, "_size"):
        return f"<{type(tree).__name__}, not yet initialised>"
    lines = list(islice(_lines(tree, "", ""), MAX_LINES))
    if tree._size > MAX_LINES:
        lines.append(f"... and {tree._size - MAX_LINES:,} more nodes")
    return "\n".join(lines)


def _lines(node: Node, first: str, rest: str) -> Iterator[str]:
    description = described(node)
    detail, roles = description.detail.replace("\n", ", "), description.roles
    words = " ".join(filter(None, [node.symbol, node.name, detail])).replace("\n", r"\n")
    yield first + BRACKETS.get(description.shape, "{}").format(words)
    for index, child in enumerate(node.children):
        branch, below = ("└─ ", "   ") if index == len(node.children) - 1 else ("├─ ", "│  ")
        role = f"{roles[index]}: " if index < len(roles) else ""
        yield from _lines(child, rest + branch + role, rest + below)
