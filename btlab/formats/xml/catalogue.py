"""The elements that the palette offers for a tree from XML."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

from btlab.formats.blueprint import KINDS
from btlab.formats.origin import CATEGORIES, SCRIPT, Origin
from btlab.formats.parts import GAP, Part
from btlab.formats.taking_apart import take_apart
from btlab.formats.xml.attributes import built_in_ports
from btlab.formats.xml.leaves import Leaves
from btlab.formats.xml.reading import Builder
from btlab.formats.xml.rereading import given_to, is_gate, read, read_again, tag_of
from btlab.formats.xml.tags import BUILT_IN, CHECKS, CHILDREN
from btlab.formats.xml.writing import library_of
from btlab.trees import Function, Node, TreeError
from btlab.trees.walking import distinct

SIZES = {"Action": 0, "Condition": 0, "Decorator": 1, "Control": 2}
"""How many children make an unknown node into one of each category."""
BUILT_IN_TAGS = [
    *(tag for tag in CHILDREN if tag not in CHECKS),
    *sorted(BUILT_IN - {*CHILDREN, "SubTree"}),
]


def needs_xml(part: Part) -> bool:
    """Say whether a part is an element that none of btlab's own nodes would be written as."""
    origin = tag_of(part)
    return bool(origin and (origin.is_robots_leaf or part.kind not in KINDS.values()))


class Catalogue:
    """Makes new elements for a tree, with its file's models and trees, its enums and its leaves."""

    def __init__(self, top: Part, leaves: Leaves) -> None:
        self.top, self.library = top, library_of(top)
        self.elements = [part for part in distinct(top) if tag_of(part) and not is_gate(part)]
        origins = [part.origin for part in self.elements if part.origin]
        self.enums = next((origin.enums for origin in origins if origin.enums), {})
        self.models = {o.id: o.model for o in origins if o.model is not None and o.kind == o.id}
        self.models |= self.library.models if self.library else {}
        self.leaves: dict[str, Function | Node] = {}
        for part in self.elements:
            with suppress(TreeError):  # It may be unfinished.
                self.leaves |= given_to(part)
        self.leaves |= leaves

    def entries(self) -> dict[str, Part]:
        """Return one of each kind that is built in, that the file has, or that the tree uses."""
        built_in = {tag: self._new(tag) for tag in BUILT_IN_TAGS}
        reserved = {"", "SubTree", *CATEGORIES}
        listed = (key for key, model in self.models.items() if model.tag in CATEGORIES)
        own, uses = dict(self._subtrees()), self._first_uses()
        for key in {*listed, *uses} - reserved:
            with suppress(TreeError):  # What does not load is not offered.
                own[key] = _like(uses[key]) if key in uses else self._new(key)
        found = built_in | {
            key: own[key] for key in sorted(own, key=str.lower) if key not in built_in
        }
        for category in ("Action", "Condition"):
            origin = Origin(category, {"ID": f"New{category}"}, enums=self.enums)
            found.setdefault(origin.id, read(origin, (), 0, {}))
        return found

    def _new(self, tag: str) -> Part:
        origin = Origin(tag, {}, model := self.models.get(tag), enums=self.enums)
        if tag in BUILT_IN_TAGS:
            ports = {key: port.first for key, port in built_in_ports(origin).items() if port.first}
            size = max(CHILDREN[tag][0], 1) if tag in CHILDREN else 0
            return read(replace(origin, attributes=ports), (), size, {})
        assert model is not None
        return read(origin, (), SIZES[model.tag], self.leaves)

    def _first_uses(self) -> dict[str, Part]:
        uses = ((part.origin, part) for part in reversed(self.elements) if part.origin)
        return {origin.id: part for origin, part in uses if origin.id not in BUILT_IN_TAGS}

    def _subtrees(self) -> Iterator[tuple[str, Part]]:
        """Yield a use of each of the file's trees that loads, and that does not hold this one."""
        if not (library := self.library) or not self.top.origin:
            return
        builder, main = Builder(library, self.leaves, self.enums), self.top.origin.tree_id
        for key in library.trees.keys() - {main}:
            with suppress(TreeError):
                inside = take_apart(builder.tree(key, 1).node)
                uses = (part.origin for part in distinct(inside) if part.origin)
                if not any(use.kind == "SubTree" and use.id == main for use in uses):
                    model = library.subtree_models.get(key)
                    origin = Origin("SubTree", {"ID": key, **_needed(model)}, model)
                    yield key, read(replace(origin, enums=self.enums), [inside], 1, {})


def _needed(model: Element | None) -> dict[str, str]:
    """Return a remapping for each port that a subtree cannot be loaded without."""
    ports = () if model is None else (p.get("name") for p in model if "default" not in p.attrib)
    return {name: f"{{{name}}}" for name in ports if name}


def _like(use: Part) -> Part:
    """Return a new element like one in the tree. With no model, only a use shows its ports."""
    origin = use.origin or Origin("", {})
    is_tree = origin.kind == "SubTree"
    kept = {"ID", SCRIPT, "_autoremap", *(origin.ports if is_tree or origin.model is None else ())}
    attributes = {key: text for key, text in origin.attributes.items() if key in kept}
    inside = use.children if is_tree and GAP not in use.children else ()
    bare = replace(use, modifiers={}, beside=None, earlier=())
    return read_again(bare, replace(origin, attributes=attributes, tree_id=""), inside)
