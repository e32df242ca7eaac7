"""The built-in kinds of node, by name."""

from __future__ import annotations

from collections.abc import Mapping

from btlab.motion import moves
from btlab.trees import composites, decorators, dynamic, leaves, machine
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError, suggest
from btlab.trees.labels import label

KINDS: dict[str, type[Node]] = {
    name: getattr(module, name)
    for module, names in [
        (composites, "Sequence Selector Parallel Root IfElse"),
        (decorators, "Invert Force Swap Repeat Retry RepeatWhen Timeout Cooldown Once Guard"),
        (decorators, "Skip MapEvent"),
        (leaves, "Condition Action Stub Effect Always Wait Set Log SetTree"),
        (dynamic, "Spawn LazySequence Planner"),
        (machine, "StateMachine"),
        (moves, "MoveTo Navigate Face"),
    ]
    for name in names.split()
}


def kind_named(kind: str | type[Node], kinds: Mapping[str, type[Node]] = KINDS) -> type[Node]:
    """Return a class of node, given it or its name in any case."""
    if isinstance(kind, type) and issubclass(kind, Node):
        return kind
    if not isinstance(kind, str):
        raise TreeError(f'{label(kind)} is not a kind of node. Use a class, or "Sequence".')
    for name, known in kinds.items():
        if name.lower().replace("_", "") == kind.lower().replace("_", ""):
            return known
    raise TreeError(f"There is no kind of node named {kind!r}. {suggest(kind.title(), kinds)}")
