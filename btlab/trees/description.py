"""What a node says of itself, so that any tool can draw it and explain it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any, NamedTuple

from btlab.trees.errors import TreeError, suggest
from btlab.trees.status import Status

if TYPE_CHECKING:
    from btlab.trees.engine import Node, Run

PASSES_ON, CONVERTS, ALL_AT_ONCE, BY_TEST = "passes on", "converts", "all at once", "by test"
WHILE_SUCCESS, WHILE_FAILURE = "in turn while success", "in turn while failure"
BEST_FIRST = "best first"
CHOICES = {
    "shape": ("condition", "action", "control"),
    "rule": (PASSES_ON, CONVERTS, ALL_AT_ONCE, BY_TEST, WHILE_SUCCESS, WHILE_FAILURE, BEST_FIRST),
    "gate": ("test", "pace"),
}


class Machine(NamedTuple):
    """What a state diagram shows."""

    states: dict[str, str | None]
    """Each state's name, with its answer if it is final."""
    transitions: list[tuple[str, str, str, bool]]
    """The source, the target, the cause, and whether that is a test and not an answer."""
    stored_in: str | None


@dataclass(frozen=True, kw_only=True)
class Description:
    """What `Node.describe_node` returns. Most nodes set only `detail`, `roles` or `rule`.

    Args:
        detail: The settings that a drawing shows beside the name, such as "2 of 3".
        shape: "condition", "action" or "control". If it is empty, a node that has children or
            spawns them is a control node, and any other is an action.
        roles: A label for the edge to each child, such as ("try", "recover"). In the editor, a
            child that has one leaves an empty slot when it is deleted.
        rule: How the answer follows from the children's: "passes on", "converts", "all at once",
            "by test", "in turn while success", "in turn while failure" or "best first". It explains
            the ticks that fit it.
        labels: Whether it calls `run.label`. The diagram then keeps room on each child's edge.
        memory: Whether a RUNNING node resumes at its RUNNING child.
        functions: Functions that the node calls, besides those in its own attributes. The
            inspector shows their source.
        spawns: Whether it may call `run.spawn`. This is assumed if its class's code has that call.
        gate: "test" if it may refuse to tick its child, or "pace" if it does so to limit how often
            the child runs. With either, btlab does not warn that the branch starves others. With
            "pace", nor does it warn that the branch chatters.
        is_subtree: Whether to draw it as a folder, which starts closed in a large tree.
        type_name: What to call its type, if that is not the name of its class.
        machine: The states and transitions that a StateMachine shows in its diagram. Only a
            StateMachine sets it.
        next_answer: Set this to give a node a switch in the debugger, as a Stub has. It is a
            function that returns the status that the node will give next. It is given the node's
            run, or None before the node has one. It returns None if that cannot be known yet.
    """

    detail: str = ""
    shape: str = ""
    roles: tuple[str, ...] = ()
    rule: str = ""
    labels: bool = False
    memory: bool = False
    functions: tuple[Callable[..., Any], ...] = ()
    spawns: bool = False
    gate: str = ""
    is_subtree: bool = False
    type_name: str = ""
    machine: Machine | None = None
    next_answer: Callable[[Run | None], Status | None] | None = None

    def __post_init__(self) -> None:
        for key, choices in CHOICES.items():
            if (value := getattr(self, key)) and value not in choices:
                raise TreeError(f"A node cannot have {key}={value!r}. {suggest(value, choices)}")
        if not isinstance(self.detail, str):
            raise TreeError(f"A node cannot have detail={brief(self.detail)}. Use a string.")
        for key in "roles", "functions":
            if not isinstance(value := getattr(self, key), tuple | list):
                raise TreeError(f"A node cannot have {key}={brief(value)}. Use a tuple of {key}.")

    def but(self, **changes: Any) -> Description:
        """Return this description with some fields changed.

        Args:
            changes: The new values, such as `detail="2 of 3"`.
        """
        for key in changes.keys() - vars(self).keys():
            raise TreeError(f"A description has no field {key!r}. {suggest(key, vars(self))}")
        return replace(self, **changes)


def described(node: Node) -> Description:
    """Ask a node for its description, and check that it gave one."""
    description = node.describe_node()
    if not isinstance(description, Description):
        raise TreeError(
            f"{type(node).__name__}.describe_node returned {brief(description)}. "
            "End it with `return super().describe_node().but(...)`."
        )
    return description


def origin_of(node: Node) -> Any:
    """Return what a file said of a node, or None. It has `ports`, a `caveat` and a `run_class`."""
    return node._origin


def set_origin(node: Node, origin: object) -> None:
    vars(node)["_origin"] = origin
