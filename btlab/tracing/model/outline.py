"""A tree as plain data: enough to draw and explain it without the user's classes."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from textwrap import dedent
from typing import Any

from btlab.tracing.model.values import Values, plain
from btlab.trees.callback import Callback
from btlab.trees.composites import InTurn
from btlab.trees.dynamic import Growing
from btlab.trees.engine import Node
from btlab.trees.labels import lambda_source
from btlab.trees.leaves import Condition
from btlab.trees.machine import StateMachine, state_name
from btlab.trees.status import Status
from btlab.trees.trace import Path


@dataclass(frozen=True)
class Outline:
    """What can be said of a node without running it."""

    name: str
    type: str
    """The name of the node's class."""
    kind: str
    """The built-in class whose rules the node follows, or "Node" if it has rules of its own."""
    symbol: str
    detail: str
    shape: str
    """One of "condition", "action" and "control"."""
    settings: Values
    roles: tuple[str, ...]
    children: tuple[Outline, ...]
    size: int
    node: Node | None = field(default=None, compare=False, repr=False)

    @property
    def named(self) -> bool:
        return self.name != self.type

    @property
    def title(self) -> str:
        """The name, followed by the settings if the name alone says little."""
        return self.name if self.named or not self.detail else f"{self.name} {self.detail}"

    @cached_property
    def source(self) -> str:
        """The code of the node's functions, or of its class if that is the user's own."""
        if self.node is None:
            return ""
        parts = [value.fn for value in vars(self.node).values() if isinstance(value, Callback)]
        parts += [getattr(self.node, "_code", type(self.node).tick)] if self.kind == "Node" else []
        return "\n".join(filter(None, map(_source, parts)))

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, Outline]]:
        """Yield every node with its path, parents first."""
        waiting = [(path, self)]
        while waiting:
            path, node = waiting.pop()
            yield path, node
            waiting += reversed([((*path, i), child) for i, child in enumerate(node.children)])


def outline(node: Node) -> Outline:
    """Describe a tree. One that a brain has frozen is described only once."""
    known: Outline | None = getattr(node, "_outline", None)
    if known is not None:
        return known

    control = node.children or isinstance(node, InTurn | Growing)
    asks = getattr(node, "_brackets", "") == Condition._brackets
    described = Outline(
        name=node.name,
        # A node that stands for another library's says itself what it is, and what it is like.
        type=getattr(node, "_type", type(node).__name__),
        kind=getattr(node, "_kind", None) or _kind(type(node)),
        symbol=str(node.symbol),
        detail=node._detail(),
        shape="condition" if asks else "control" if control else "action",
        settings=_settings(node),
        roles=tuple(getattr(node, "_roles", ()))[: len(node.children)],
        children=tuple(map(outline, node.children)),
        size=node._size,
        node=node,
    )
    if node._frozen:
        object.__setattr__(node, "_outline", described)
    return described


def _kind(cls: type[Node]) -> str:
    ours = (base for base in cls.__mro__ if base.__module__.startswith("btlab."))
    built_in = next(base for base in ours if not base.__module__.startswith("btlab.formats."))
    same_rules = all(getattr(cls, hook) is getattr(built_in, hook) for hook in ("start", "tick"))
    return built_in.__name__ if same_rules else "Node"


def _settings(node: Node) -> Values:
    if isinstance(node, StateMachine):
        states = {state_name(key): state for key, state in node.states.items()}
        return {
            "states": {
                name: str(s) if isinstance(s, Status) else None for name, s in states.items()
            },
            "transitions": [
                [state_name(move.source), state_name(move.target), move._cause(), bool(move.when)]
                for move in node.transitions
            ],
            "stored_in": node.stored_in,
        }
    return {
        key: value.name if isinstance(value, Callback) else plain(value)
        for key, value in vars(node).items()
        if key[0] != "_" and key not in ("name", "children", "symbol", "call") and value is not None
    } | {f"port {key}": text for key, text in getattr(node, "_ports", {}).items()}


def _source(fn: Any) -> str:
    while isinstance(fn, partial):
        fn = fn.func
    if getattr(fn, "__name__", "") == "<lambda>":
        return lambda_source(fn.__code__)[0]
    try:
        return dedent(inspect.getsource(fn))
    except (OSError, TypeError):
        return ""
