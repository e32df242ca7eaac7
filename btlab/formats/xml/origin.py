"""What a node remembers of the element that it was read from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

from btlab.formats.xml.document import Element
from btlab.trees.description import Description, origin_of
from btlab.trees.engine import Node

CATEGORIES = ("Action", "Condition", "Control", "Decorator")
POSTCONDITIONS = ("_onSuccess", "_onFailure", "_onHalted", "_post")
RULES, SCRIPT = "_btlab", "_btlab_script"
"""Attributes of our own, which BehaviorTree.CPP passes over: whose rules, and a stub's answers."""

N = TypeVar("N", bound=Node)


@dataclass
class Origin:
    """One element of format 4, whose children are nodes."""

    tag: str
    attributes: dict[str, str]
    children: tuple[Node, ...] = ()
    model: Element | None = None
    subtree: Node | None = None

    @property
    def kind(self) -> str:
        """The X of both <X/> and <Action ID="X"/>."""
        return self.attributes.get("ID", self.tag) if self.tag in CATEGORIES else self.tag

    @property
    def id(self) -> str:
        return self.attributes.get("ID", "") if self.kind == "SubTree" else self.kind

    @property
    def name(self) -> str:
        return self.attributes.get("name") or self.id

    @property
    def is_condition(self) -> bool:
        return "Condition" in (self.tag, self.model and self.model.tag)

    @property
    def ports(self) -> dict[str, str]:
        return {k: v for k, v in self.attributes.items() if k not in ("ID", "name") and k[0] != "_"}

    def mark(self, node: N) -> N:
        """Have `node` written back as this element, and inspected with its ports."""
        vars(node).update(_origin=self, _ports=self.ports)
        return node


class Ported(Node):
    """Makes a node show its ID, its ports and the scripts that follow it."""

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self._ports_text())

    def _ports_text(self) -> str:
        if (origin := origin_of(self)) is None:
            return ""
        shown = origin.ports | {k: v for k, v in origin.attributes.items() if k in POSTCONDITIONS}
        lines = [origin.id] * (origin.id != self.name)
        lines += [
            value if value == f"{{{key}}}" else f"{key} = {' '.join(value.split())}"
            for key, value in shown.items()
            if value and value != self.name
        ]
        return "\n".join(lines)
