"""What a node remembers of the element that it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar
from xml.etree.ElementTree import Element

from btlab.robots.runs import POSTCONDITIONS, ElementRun, XmlNode
from btlab.trees import FAILURE, SUCCESS
from btlab.trees.description import Description, origin_of

CATEGORIES = ("Action", "Condition", "Control", "Decorator")
RULES, SCRIPT = "_btlab", "_btlab_script"
"""Attributes of our own, which BehaviorTree.CPP passes over: whose rules, and a stub's answers."""

GATES = {
    "_while": (SUCCESS, None),
    "_skipIf": (FAILURE, None),
    "_successIf": (FAILURE, SUCCESS),
    "_failureIf": (FAILURE, FAILURE),
}
"""From the innermost: what each test must answer for its node to run, and the answer if not."""


@dataclass(frozen=True)
class Origin:
    """One element of format 4. It has no tag if an edit has made the node into another."""

    tag: str
    attributes: dict[str, str]
    model: Element | None = None
    """Its entry in the file's <TreeNodesModel>."""
    tree_id: str = ""
    """The ID of the tree whose top this is."""
    tests: tuple[str, ...] = ()
    """The texts of the conditions in the attributes, each of which is a child of the node."""
    gate: str = ""
    """One of GATES, if the node stands only for that attribute of its last child's element."""
    is_robots_leaf: bool = False
    """Whether the node only stands in for code that the file does not hold."""
    enums: Mapping[str, float] = field(default_factory=dict)
    """The constants that its scripts may name."""
    caveat: str = ""
    """How the node runs differently from the robot's, in words that follow its name."""
    run_class: ClassVar[type[ElementRun]] = ElementRun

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
        return "Condition" in (self.tag, getattr(self.model, "tag", ""))

    @property
    def ports(self) -> dict[str, str]:
        return {k: v for k, v in self.attributes.items() if k not in ("ID", "name") and k[0] != "_"}

    @property
    def autoremap(self) -> bool:
        return self.attributes.get("_autoremap", "").strip().lower() in ("true", "1")

    @property
    def wiring(self) -> dict[str, str]:
        """Its ports, with the model's default for each that it leaves out."""
        listed = () if self.model is None or self.autoremap else self.model
        given = (port.attrib for port in listed if {"name", "default"} <= port.attrib.keys())
        return {port["name"]: port["default"] for port in given} | self.ports


class Ported(XmlNode):
    """Makes a node show its ID, its ports and the scripts that follow it."""

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self._ports_text())

    def _ports_text(self) -> str:
        if (origin := origin_of(self)) is None:
            return ""
        shown = origin.ports | {k: v for k, v in origin.attributes.items() if k in POSTCONDITIONS}
        lines = [origin.id] * (origin.id not in ("", self.name))
        lines += [
            value if value == f"{{{key}}}" else f"{key} = {' '.join(value.split())}"
            for key, value in shown.items()
            if value and value != self.name
        ]
        return "\n".join(lines)
