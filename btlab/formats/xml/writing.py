"""`to_xml`: from nodes to parts, and so to BehaviorTree.CPP's format 4."""

import re
from collections.abc import Container, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import chain, count
from xml.etree import ElementTree as XML

from btlab.formats.origin import CATEGORIES, GATES, RULES, Origin
from btlab.formats.parts import Part
from btlab.formats.taking_apart import take_apart
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.comparing import TAG, fingerprint, spelled
from btlab.formats.xml.controls import UnknownControl
from btlab.formats.xml.decorators import UnknownDecorator
from btlab.formats.xml.document import NOT_IN_XML
from btlab.formats.xml.equivalents import equivalent
from btlab.formats.xml.format3 import TAGS
from btlab.formats.xml.library import Library, TreeId
from btlab.formats.xml.rewriting import Rewriter, standing_alone
from btlab.formats.xml.skipping import would_be_skipped
from btlab.formats.xml.tags import BUILT_IN, CHECKS, CHILDREN, check_children
from btlab.trees import Node, TreeError, check_child
from btlab.trees.composites import Parallel
from btlab.trees.walking import distinct

USUAL_ID = "MainTree"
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
        tree: The tree to write. Whatever came from a file keeps its tags, ports and scripts. A tree
            that `load_xml` gave is written with the rest of its file: the comments, the other trees
            and the trees of included files.
    """
    check_child(None, tree, Node, "to_xml was given")
    top = take_apart(tree)
    if library := library_of(top):
        writer = XmlWriter(Rewriter(library, exports=True))
        text = writer.rewrite(top, _id_of(top), is_main=True)
    else:
        writer = XmlWriter()
        text = xml_text(writer.document(top))
    writer.caveats.warn("The XML is written, but BehaviorTree.CPP will not run all of it alike.")
    return text


def library_of(top: Part) -> Library | None:
    """Return the file that a tree was loaded from, if it was."""
    return key.library if isinstance(key := _id_of(top), TreeId) else None


def file_of(top: Part, library: Library) -> str:
    """Return a file with a tree in it, or else as it was, if XML cannot say that tree."""
    try:
        writer = XmlWriter(Rewriter(library, exports=True))
        return writer.rewrite(take_apart(top.node), _id_of(top), is_main=True)
    except Exception:  # It may be unfinished, and someone's own class may raise anything.
        return standing_alone(library)


def _id_of(top: Part) -> str:
    return (top.origin and top.origin.tree_id) or USUAL_ID


def xml_text(root: XML.Element) -> str:
    XML.indent(root)
    return XML.tostring(root, encoding="unicode") + "\n"


class XmlWriter:
    """Turns parts into elements: for a new file, or for the one that a `Rewriter` holds."""

    def __init__(self, file: Rewriter | None = None) -> None:
        self.file, self.caveats = file, Caveats()
        self.trees: dict[str, XML.Element] = {}
        """The top element of each tree, by ID."""
        self.models: dict[tuple[bool, str], XML.Element] = {}
        """The palette's entries, by whether each is a tree's, and by ID."""
        self._ids: dict[tuple[str, Part, object], str] = {}
        self._contents: dict[str, object] = {}
        self._reserved: set[str] = set()
        self._code: dict[str, object] = {}
        self._leaf_ids: dict[str, str] = {}
        self._taken = {*BUILT_IN, *CHILDREN, *CATEGORIES, *TAGS}

    def document(self, top: Part) -> XML.Element:
        main = _unused(_id_of(top), _missing_trees(top))
        self._taken |= {main, *(origin.id for origin in _subtrees(top))}
        self._reserved = {main, *_missing_trees(top)}
        self.trees[main] = self._element(top, {})
        root = XML.Element("root", BTCPP_format="4", main_tree_to_execute=main)
        for key in dict.fromkeys(self._used_from(main)):
            XML.SubElement(root, "BehaviorTree", ID=key).append(self.trees[key])
        if self.models:
            XML.SubElement(root, "TreeNodesModel").extend(self.models.values())
        return root

    def _used_from(self, main: str) -> Iterator[str]:
        waiting, seen = [main], set()
        while waiting:
            if (key := waiting.pop()) in self.trees and key not in seen:
                seen.add(key)
                yield key
                waiting += reversed([use.get("ID", "") for use in self.trees[key].iter("SubTree")])

    def rewrite(self, top: Part, key: str, is_main: bool) -> str:
        """Return the file's text, with `top` in the place of its tree `key`.

        A changed subtree keeps its ID, unless another use of it is unchanged or another file
        defines it. A trial, in which no changed tree keeps its ID, finds the unchanged uses.
        """
        assert self.file
        # BehaviorTree.CPP refuses a node with the ID of a tree. One that the file has may stay.
        tree_ids = {*self.file.library.trees, *(origin.id for origin in _subtrees(top))}
        self._taken |= tree_ids - self.file.kinds
        trial = XmlWriter(self.file)
        trial._taken = {*self._taken}
        trial._reserved = {*self.file.library.trees, *_missing_trees(top)}
        trial._element(top, {})
        self._reserved = {key, *trial.trees, *self.file.included, *_missing_trees(top)}
        self._reserved -= trial.trees.keys() - self.file.library.trees.keys()
        element = self._element(top, {})
        self._reserved -= {key} - self.file.included
        model = self.file.library.subtree_models.get(key)
        main = self._place(key, element, model)
        return self.file.text(self.trees, self.models.values(), main if is_main else None)

    def _subtree(self, origin: Origin, top: Part) -> str:
        """Write the tree that a SubTree uses, once, and return its ID."""
        if (use := (origin.id, top, _defaults(origin.model))) not in self._ids:
            self._ids[use] = self._place(origin.id, self._element(top, {}), origin.model)
        return self._ids[use]

    def _place(self, wanted: str, element: XML.Element, model: XML.Element | None) -> str:
        """Return an ID for a tree, which is `wanted` unless a different tree has that."""
        content = fingerprint(element), _defaults(model)
        for key in _numbered(wanted):
            if key in self._contents:
                is_free = self._contents[key] == content
            elif self.file and key in self.file.library.trees:
                theirs = self.file.library.subtree_models.get(key)
                was = [*map(fingerprint, self.file.as_read(key))], _defaults(theirs)
                is_same = was == ([content[0]], content[1])
                is_free = is_same or (
                    key == wanted and key not in self._reserved and was[1] == content[1]
                )
            else:
                is_free = key not in self._reserved
            if is_free:
                break
        self._contents[key], self.trees[key] = content, element
        return key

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
        kind, element = origin.kind, spelled(replace(origin, attributes=attributes), bool(children))
        if kind == "SubTree" and children:
            element.set("ID", self._subtree(origin, children.pop()))
        elif kind == "SubTree":
            self.caveats.add("Subtrees that must be registered from another file", origin.id)
        if RULES in origin.attributes and kind in DIFFERENCES:
            self.caveats.add(f"There, {kind} {DIFFERENCES[kind]}", repr(part.title))
        if part.origin is None and would_be_skipped(part.node):
            self.caveats.add("There, these pass a child's SKIPPED on", repr(part.title))
        if kind in CHECKS:
            self.caveats.add("Nodes of format 3 that must be registered by hand", kind)
        self._describe(origin, element, len(children))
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

    def _describe(self, origin: Origin, element: XML.Element, size: int) -> None:
        """Add a node to the palette, which Groot needs in order to open the file."""
        is_tree = origin.kind == "SubTree"
        key = element.get("ID", "") if is_tree else origin.kind
        if origin.model is not None and (is_tree or key not in BUILT_IN):
            self.models[is_tree, key] = model = deepcopy(origin.model)
            model.set("ID", key)
        elif origin.kind not in BUILT_IN:
            by_size = ("Action", "Decorator", "Control")[min(size, 2)]
            category = origin.tag if origin.tag in CATEGORIES else by_size
            model = self.models.setdefault((False, key), XML.Element(category, ID=key))
            known = {port.get("name") for port in model}
            for port in (port for port in origin.ports if port not in known):
                XML.SubElement(model, "input_port", name=port)


def _defaults(model: XML.Element | None) -> tuple[object, ...]:
    """Return what a subtree's model adds to its meaning."""
    return () if model is None else tuple((p.get("name"), p.get("default")) for p in model)


def _missing_trees(top: Part) -> set[str]:
    """Return the IDs of the subtrees that were not found, which no other tree may take."""
    return {origin.id for origin in _subtrees(top) if origin.is_robots_leaf}


def _subtrees(top: Part) -> list[Origin]:
    return [part.origin for part in distinct(top) if part.origin and part.origin.kind == "SubTree"]


def tag_for(name: str) -> str:
    tag = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
    return tag if TAG.fullmatch(tag) else f"Leaf{tag}"


def _numbered(wanted: str) -> Iterator[str]:
    return chain([wanted], (f"{wanted}_{number}" for number in count(2)))


def _unused(wanted: str, taken: Container[str]) -> str:
    return next(key for key in _numbered(wanted) if key not in taken)
