"""A tree as plain data: enough to draw and explain it without the user's classes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from textwrap import dedent
from typing import Any

from btlab.tracing.model.values import Values, plain
from btlab.trees import Callback, Node, Path, Run, Status, taps, walking
from btlab.trees.code import calls_spawn, functions_of
from btlab.trees.description import described, origin_of
from btlab.trees.labels import is_built_in, lambda_source

STORED = (
    *("name", "type", "symbol", "detail", "shape", "settings", "roles"),
    *("rule", "memory", "spawns", "gate", "is_subtree", "machine", "labels", "caveat"),
)
"""The fields of an outline that a file holds as they are."""


@dataclass(frozen=True)
class Outline:
    """What can be said of a node without running it: its Description, as plain data."""

    name: str
    type: str
    symbol: str
    detail: str
    shape: str
    settings: Values
    roles: tuple[str, ...]
    children: tuple[Outline, ...]
    size: int
    rule: str = ""
    memory: bool = False
    spawns: bool = False
    gate: str = ""
    is_subtree: bool = False
    machine: Values | None = None
    labels: bool = False
    caveat: str = ""
    """How it runs differently from the robot's node, in words that follow its name."""
    node: Node | None = field(default=None, compare=False, repr=False)

    @property
    def named(self) -> bool:
        return self.name != self.type

    @property
    def title(self) -> str:
        """The name, followed by the settings if the name alone says little."""
        detail = self.detail.replace("\n", ", ")
        return self.name if self.named or not detail else f"{self.name} {detail}"

    @cached_property
    def source(self) -> str:
        """The code of the node's functions, or of its class if that is the user's own."""
        if self.node is None:
            return ""
        tick = type(self.node).tick
        parts = functions_of(self.node) + ([] if is_built_in(tick) else [tick])
        return "\n".join(filter(None, map(_source, parts)))

    @cached_property
    def stubs(self) -> dict[Path, Callable[[Run | None], Status | None]]:
        """The nodes whose answers can be switched, each with what tells its next answer."""
        nodes = ((path, it.node) for path, it in self.walk() if it.node)
        return {path: ask for path, node in nodes if (ask := described(node).next_answer)}

    @property
    def can_be_forced(self) -> bool:
        return self.shape != "control" or () in self.stubs

    @cached_property
    def is_from_a_file(self) -> bool:
        """Whether any of it is from a robot's file, and so may have blackboards."""
        return any(it.node and origin_of(it.node) for _, it in self.walk())

    def __getstate__(self) -> dict[str, object]:
        # The node's functions may not pickle.
        return {**vars(self), "source": self.source, "node": None, "stubs": {}}

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, Outline]]:
        """Yield every node with its path, parents first."""
        return walking.walk(self, path)


def outline(node: Node) -> Outline:
    """Describe a tree. One that a brain has frozen is described only once."""
    return taps.outline_once(node, _outline)


def _outline(node: Node) -> Outline:
    about = described(node)
    cls: type = type(node)
    spawns = bool(about.spawns) or calls_spawn(cls)
    machine = plain(about.machine._asdict()) if about.machine else None
    caveat = origin.caveat if (origin := origin_of(node)) else ""
    return Outline(
        name=node.name,
        type=str(about.type_name or cls.__name__),
        symbol=f"≈ {node.symbol}".strip() if caveat else str(node.symbol),
        detail=about.detail,
        shape=about.shape or ("control" if node.children or spawns else "action"),
        settings=machine or _settings(node),
        roles=tuple(map(str, about.roles[: len(node.children)])),
        children=tuple(map(outline, node.children)),
        size=taps.size_and_depth(node)[0],
        rule=about.rule or "",
        memory=bool(about.memory),
        spawns=spawns,
        gate=about.gate or "",
        is_subtree=bool(about.is_subtree),
        machine=machine,
        labels=bool(about.labels),
        caveat=caveat,
        node=node,
    )


def _settings(node: Node) -> Values:
    ports = origin.ports if (origin := origin_of(node)) else {}
    return {
        key: value.name if isinstance(value, Callback) else plain(_by_name(value))
        for key, value in vars(node).items()
        if key[0] != "_" and key not in ("name", "children", "symbol", "call") and value is not None
    } | {f"port {key}": text for key, text in ports.items()}


def _by_name(value: object) -> object:
    """Return pairs such as `(function, child)` with a name for each. Leave anything else alone."""
    match value:
        case tuple([(_, Node()), *_]) if all(type(pair) is tuple for pair in value):
            named = Callback | Node
            return [[it.name if isinstance(it, named) else it for it in pair] for pair in value]
    return value


def _source(fn: Any) -> str:
    while isinstance(fn, partial):
        fn = fn.func
    if getattr(fn, "__name__", "") == "<lambda>":
        return lambda_source(fn.__code__)[0]
    try:
        return dedent(inspect.getsource(fn))
    except (OSError, TypeError):
        return ""
