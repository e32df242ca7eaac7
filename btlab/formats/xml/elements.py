"""From one element to its part, once its children have theirs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from btlab.formats.origin import GATES, POSTCONDITIONS, SCRIPT, Origin
from btlab.formats.parts import Part
from btlab.formats.xml import tags
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.controls import UnknownControl
from btlab.formats.xml.decorators import Gate, Relay, RunOnce, SubTree, UnknownDecorator
from btlab.formats.xml.leaves import stand_in, stub
from btlab.formats.xml.tags import CHILDREN, LEAF_TAGS, Ports, inner_part
from btlab.trees import SUCCESS, Function, Node, Status
from btlab.trees.leaves import Set

Leaves = Mapping[str, Function | Node]

SWITCHES = "Conditions that are not evaluated, and are switches set so that their nodes run"
SCRIPTS = "Scripts and blackboard nodes that are not run"


class ElementReader:
    def __init__(self, leaves: Leaves, caveats: Caveats) -> None:
        self.leaves, self.caveats = leaves, caveats
        self.keys: dict[str, None] = {}
        """Everything that `leaves` could have named."""

    def part(self, origin: Origin, children: tuple[Part, ...]) -> Part:
        """Return an element's part, under a gate for each of its preconditions."""
        part = self._bare(origin, children)
        part = part if part.origin else replace(part, origin=origin)
        self._check_skips(part.node)
        return self._scripted(part, origin)

    def _bare(self, origin: Origin, children: tuple[Part, ...]) -> Part:
        """Return an element's part, without the scripts that any element may carry."""
        kind, named = origin.kind, {"name": origin.name}
        if kind == "SubTree" and children:
            return Part(SubTree, named, children)
        # A robot may have a node of its own under a name that Nav2 or format 4 uses too.
        fewest, most = CHILDREN.get(kind, (0, -1))
        theirs = kind in tags.NAV2 or origin.tag in ("Action", "Condition") or kind in self.leaves
        if fewest <= len(children) <= most or (kind in CHILDREN and not theirs):
            ports = Ports(origin, self.caveats, len(children))
            part = inner_part(kind, children, ports, partial(self._switch, origin, SUCCESS))
            for key in ports.unread:
                self.caveats.add("Ports that are ignored", f"{key} of {kind}")
            tests = part.filled[: 2 * (len(part.filled) - len(children)) : 2]
            return replace(part, origin=replace(origin, tests=tuple(test.title for test in tests)))
        if len(children) > 1:
            self.caveats.add("Unknown control nodes, which run as a Sequence", kind)
            return Part(UnknownControl, {"memory": True, **named}, children)
        if children:
            self.caveats.add("Unknown decorators, which pass their child's answer on", kind)
            return Part(UnknownDecorator, named, children)
        return self._leaf(origin)

    def _leaf(self, origin: Origin) -> Part:
        kind, name, ports = origin.kind, origin.name, origin.ports
        code = _one_line(ports.get("code", "")) if kind in ("Script", "ScriptCondition") else ""
        name = code if code and name == kind else name
        is_condition = origin.is_condition or kind == "ScriptCondition"
        robots = replace(origin, is_robots_leaf=True)
        if (key := self._key(name, code, origin.id)) is not None:
            return replace(stand_in(self.leaves[key], name, origin, is_condition), origin=robots)
        key, value = ports.get("output_key", ""), ports.get("value", "{}")
        match kind:
            case _ if kind in LEAF_TAGS and (kind != "Sleep" or "msec" in ports):
                return LEAF_TAGS[kind].part(name, (), Ports(origin, self.caveats))
            case "SetBlackboard" if key.isidentifier() and key[0] != "_" and "{" not in value:
                return Part(Set, {"key": key, "value": value, "name": name})
            case "SubTree":
                self.caveats.add("Subtrees that were not found, and are stubs", origin.id)
            case "ScriptCondition":
                self.caveats.add(SWITCHES, code)
            case _ if code or kind in tags.BLACKBOARD_TAGS:
                self.caveats.add(SCRIPTS, code or kind)
        return replace(stub(name, origin.attributes.get(SCRIPT, "S"), is_condition), origin=robots)

    def _scripted(self, part: Part, origin: Origin) -> Part:
        for key, (opens_on, otherwise) in GATES.items():
            if text := origin.attributes.get(key, "").strip():
                test, reactive = self._switch(origin, opens_on, text), key == "_while"
                settings = {"opens_on": opens_on, "otherwise": otherwise, "reactive": reactive}
                gate = replace(origin, gate=key, tests=(test.title,))
                part = Part(Gate, {**settings, "name": key}, (test, part), origin=gate)
        for key in POSTCONDITIONS:
            if text := origin.attributes.get(key, "").strip():
                self.caveats.add(SCRIPTS, text)
        part.node  # noqa: B018 (Built here, so that an error names this element's line.)
        return part

    def _switch(self, origin: Origin, answer: Status, text: str) -> Part:
        text = _one_line(text)
        if self._key(text) is not None:
            return stand_in(self.leaves[text], text, origin, is_condition=True)
        self.caveats.add(SWITCHES, text)
        return stub(text, answer.name[0], is_condition=True)

    def _key(self, *keys: str) -> str | None:
        """Return the first of `keys` that `leaves` has."""
        self.keys |= dict.fromkeys(filter(None, keys))
        return next((key for key in keys if key and key in self.leaves), None)

    def _check_skips(self, node: Node) -> None:
        """Notice where BehaviorTree.CPP would treat SKIPPED in a way that three answers cannot."""
        skips = [_may_skip(child) for child in node.children]
        carries_on = node.skipped_child_answers is not None and not all(skips)
        if any(skips) and not carries_on and not isinstance(node, Relay):
            self.caveats.add("Nodes that cannot pass a child's SKIPPED on", node.name)


def _may_skip(node: Node) -> bool:
    while isinstance(node, Relay):
        if isinstance(node, RunOnce) or (isinstance(node, Gate) and node.otherwise is None):
            return True
        node = node.children[-1]
    return False


def _one_line(script: str) -> str:
    return " ".join(script.split())
