"""`to_xml`: from nodes to parts, and so to BehaviorTree.CPP's format 4."""

import re
from collections.abc import Container
from copy import deepcopy
from dataclasses import replace
from itertools import chain, count
from xml.etree import ElementTree as XML

from btlab.formats.origin import CATEGORIES, GATES, RULES, Origin
from btlab.formats.parts import Part
from btlab.formats.taking_apart import take_apart
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.controls import UnknownControl
from btlab.formats.xml.decorators import UnknownDecorator
from btlab.formats.xml.equivalents import equivalent
from btlab.formats.xml.format3 import TAGS
from btlab.formats.xml.tags import BUILT_IN, CHECKS, CHILDREN, check_children
from btlab.trees import Node, TreeError, check_child
from btlab.trees.composites import Parallel

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
TAG = re.compile(r"[A-Za-z]\w*", re.ASCII)
EMPTY = {"Sequence": "AlwaysSuccess", "Fallback": "AlwaysFailure"}
DIFFERENCES = {
    "Parallel": "decides after each child, and so may leave later children unticked",
    "Repeat": "restarts a child that had been RUNNING in the same tick",
    "RetryUntilSuccessful": "restarts a child that had been RUNNING in the same tick",
    "WhileDoElse": "halts the old branch before it ticks the new one",
    "SequenceWithMemory": "keeps its place after a halt, which SequenceStar does not",
}


def to_xml(tree: Node) -> str:
    """Return a tree in BehaviorTree.CPP's format 4, with each leaf's name as its ID.

    One warning lists the nodes whose nearest tags run a little differently there.

    Args:
        tree: The tree to write. Whatever came from a file keeps its tags, ports and scripts.
    """
    check_child(None, tree, Node, "to_xml was given")
    writer = XmlWriter()
    root = writer.document(take_apart(tree))
    writer.caveats.warn("The XML is written, but BehaviorTree.CPP will not run all of it alike.")
    return xml_text(root)


def xml_text(root: XML.Element) -> str:
    XML.indent(root)
    return XML.tostring(root, encoding="unicode") + "\n"


class XmlWriter:
    def __init__(self) -> None:
        self.caveats = Caveats()
        self.trees: dict[str, XML.Element] = {}
        self.models: dict[str, XML.Element] = {}
        self._ids: dict[tuple[str, Part], str] = {}
        self._code: dict[str, object] = {}
        self._leaf_ids: dict[str, str] = {}
        self._taken = {*BUILT_IN, *CHILDREN, *CATEGORIES, *TAGS}

    def document(self, top: Part) -> XML.Element:
        main = self.tree((top.origin and top.origin.tree_id) or "MainTree", top)
        root = XML.Element("root", BTCPP_format="4", main_tree_to_execute=main)
        root.extend(self.trees.values())
        if self.models:
            XML.SubElement(root, "TreeNodesModel").extend(self.models.values())
        return root

    def tree(self, wanted: str, top: Part) -> str:
        """Write a tree once, and return its ID, which is `wanted` unless another tree has that."""
        if (wanted, top) not in self._ids:
            self._ids[wanted, top] = key = _unused(wanted, self.trees)
            self.trees[key] = XML.Element("BehaviorTree", ID=key)
            self.trees[key].append(self._element(top, {}))
        return self._ids[wanted, top]

    def _element(self, part: Part, conditions: dict[str, str]) -> XML.Element:
        """Write a part, with the `conditions` of the gates that stand directly over it."""
        origin, children = self._as_written(part)
        if origin.gate:
            if any([*GATES].index(outer) <= [*GATES].index(origin.gate) for outer in conditions):
                raise TreeError(f"Cannot write {part.title!r} there. Wrap it in a Sequence.")
            text = origin.attributes[origin.gate]
            return self._element(children[0], conditions | {origin.gate: text})
        # A condition whose gate has been deleted goes too.
        gone = {key for key in GATES if origin.attributes.get(key, "").strip()} - {*conditions}
        attributes = {k: v for k, v in origin.attributes.items() if k not in gone} | conditions
        if NOT_IN_XML.search("".join(attributes.values())):
            raise TreeError(
                f"Cannot write {part.title!r}: XML has no control characters. Rename it."
            )
        kind, element = origin.kind, XML.Element(origin.tag, attributes)
        # Release 4.8 refuses <Action ID="X"/> under a ReactiveSequence, but takes <X/> anywhere.
        is_plain = TAG.fullmatch(kind) and kind not in CATEGORIES
        if origin.tag in CATEGORIES and is_plain and (children or kind not in CHILDREN):
            element.tag = element.attrib.pop("ID")
        if not children:
            element.tag = EMPTY.get(element.tag.removeprefix("Reactive"), element.tag)
        if kind == "SubTree" and children:
            element.set("ID", self.tree(origin.id, children.pop()))
        elif kind == "SubTree":
            self.caveats.add("Subtrees that must be registered from another file", origin.id)
        if RULES in origin.attributes and kind in DIFFERENCES:
            self.caveats.add(f"There, {kind} {DIFFERENCES[kind]}", repr(part.title))
        if kind in CHECKS:
            self.caveats.add("Nodes of format 3 that must be registered by hand", kind)
        self._describe(origin, len(children))
        element.extend([self._element(child, {}) for child in children])
        return element

    def _as_written(self, part: Part) -> tuple[Origin, list[Part]]:
        """Return a part's element, and those of its children that are elements too."""
        origin, children = part.origin, part.filled
        if origin and origin.is_robots_leaf:
            return origin, []
        # A Parallel's count of failures depends on how many children it has now.
        if not origin or not origin.tag or part.whole or part.kind is Parallel:
            origin, children = equivalent(part)
            if origin.tag in CATEGORIES:
                origin = self._with_id(part.node, origin)
        tests = slice(0, 2 * len(origin.tests), 2)
        if tuple(test.title for test in children[tests]) != origin.tests:
            raise TreeError(
                f"Cannot write {part.title!r}: its tests come from its attributes, and must stay "
                f"{', '.join(map(repr, origin.tests))}. Undo the change, or use an IfElse."
            )
        del children[tests]
        is_unknown = origin.gate or part.kind in (UnknownControl, UnknownDecorator)
        if origin.kind in CHILDREN and not is_unknown:
            check_children(origin.kind, len(children))
        return origin, children

    def _with_id(self, leaf: Node, origin: Origin) -> Origin:
        """Make a leaf's name its ID, changed if need be into a tag that nothing else has."""
        fn = call.fn if (call := getattr(leaf, "call", None)) else None
        fn = getattr(fn, "func", fn)
        code = getattr(fn, "__code__", fn)
        if code and self._code.setdefault(leaf.name, code) != code:
            raise TreeError(
                f"Two different leaves are called {leaf.name!r}, and XML knows a leaf only by "
                "that. Give one of them another name."
            )
        if leaf.name not in self._leaf_ids:
            self._leaf_ids[leaf.name] = key = _unused(tag_for(leaf.name), self._taken)
            self._taken.add(key)
        attributes = origin.attributes | {"ID": self._leaf_ids[leaf.name]}
        if attributes["ID"] == leaf.name:
            del attributes["name"]
        return replace(origin, attributes=attributes)

    def _describe(self, origin: Origin, size: int) -> None:
        """Add a node to the palette, which Groot needs in order to open the file."""
        if origin.model is not None and (origin.kind == "SubTree" or origin.kind not in BUILT_IN):
            self.models[origin.id] = deepcopy(origin.model)
        elif origin.kind not in BUILT_IN:
            by_size = ("Action", "Decorator", "Control")[min(size, 2)]
            category = origin.tag if origin.tag in CATEGORIES else by_size
            model = self.models.setdefault(origin.id, XML.Element(category, ID=origin.id))
            known = {port.get("name") for port in model}
            for port in (port for port in origin.ports if port not in known):
                XML.SubElement(model, "input_port", name=port)


def tag_for(name: str) -> str:
    tag = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
    return tag if TAG.fullmatch(tag) else f"Leaf{tag}"


def _unused(wanted: str, taken: Container[str]) -> str:
    keys = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    return next(key for key in keys if key not in taken)
