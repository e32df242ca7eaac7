"""Elements as calls in Python. `to_python` writes these, so that a tree keeps its ports."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from btlab.formats.origin import CATEGORIES, Origin
from btlab.formats.parts import GAP, Part
from btlab.formats.taking_apart import take_apart
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.document import parse
from btlab.formats.xml.leaves import Leaves
from btlab.formats.xml.library import Library
from btlab.formats.xml.rereading import adopted, places_of_tests, read
from btlab.robots.values import Enums
from btlab.trees import Node, TreeError, check_child, label
from btlab.trees.description import origin_of

Attributes = Mapping[str, str]
NAME = re.compile(r"[^\W\d][\w.:-]*")


def xml_node(
    tag: str, attributes: Attributes | None = None, *children: Node, **options: Any
) -> Node:
    """Return the node that `load_xml` makes of one element.

    The options are `leaves` and `enums`, as `load_xml` takes them, and `model`, which is the
    text of the node's entry in <TreeNodesModel>. The child of a SubTree is the tree that it uses.

    >>> xml_node("Inverter", {}, xml_node("Spin", {"angle": "90"}))
    ¬ Inverter
    └─ [Spin angle = 90]
    """
    return _element(tag, attributes, *map(_as_part, children), **options).node


def xml_tree(tree_id: str, top: Node, file: str = "") -> Node:
    """Return a node as the top of the <BehaviorTree> with an ID.

    `file` is XML that has such a tree. It has no effect on a run: `to_xml` writes the tree into
    it, and so keeps its comments and its other trees.
    """
    return _tree(tree_id, _as_part(top), file).node


def with_origin(node: Node, tag: str, attributes: Attributes, **facts: Any) -> Node:
    """Return a node that remembers an element, though `xml_node` would make another of that."""
    return _remembering(_as_part(node), tag, attributes, **facts).node


def _element(
    tag: str,
    attributes: Attributes | None = None,
    *children: Part,
    leaves: Leaves | None = None,
    enums: Enums | None = None,
    model: str = "",
) -> Part:
    if not all(isinstance(child, Part) for child in children):
        raise TreeError(f"<{tag}> has a child that is not a node. Use xml_node(...), or `...`.")
    origin = _origin(tag, {} if attributes is None else attributes, enums=enums or {}, model=model)
    return read(origin, [*map(adopted, children)], len(children), leaves or {})


def _tree(tree_id: str, top: Part, file: str = "") -> Part:
    if not isinstance(top, Part) or not all(isinstance(t, str) for t in (tree_id, file)):
        raise TreeError('`xml_tree` takes an ID, a node and texts: xml_tree("Main", node).')
    if file:
        (library := Library(file.encode(), Caveats())).choose()
        tree_id = library.tree_id(tree_id)
    return top if top is GAP else adopted(top).as_top_of(tree_id)


def _remembering(part: Part, tag: str, attributes: Attributes, **facts: Any) -> Part:
    origin, children = _origin(tag, attributes, **facts), part.children
    if not origin.is_robots_leaf:
        tests = places_of_tests(replace(part, origin=origin))
        children = tuple(p if at in tests else adopted(p) for at, p in enumerate(children))
    return part if part is GAP else replace(part, origin=origin, children=children)


ON_PARTS: dict[Callable[..., Node], Callable[..., Part]] = {
    xml_node: _element,
    xml_tree: _tree,
    with_origin: _remembering,
}
"""The same calls for parts, which may be unfinished."""


def _origin(tag: str, attributes: Attributes, model: str = "", **facts: Any) -> Origin:
    if not isinstance(tag, str) or not isinstance(attributes, Mapping):
        raise TreeError('Give a tag, a dict and then any children: xml_node("Inverter", {}, node).')
    if tag and not NAME.fullmatch(tag):
        raise TreeError(f"{tag!r} cannot be written as XML. Give a tag of one word.")
    if tag in (*CATEGORIES, "SubTree") and not attributes.get("ID"):
        raise TreeError(f'<{tag}> does not say which one it is. Give it {{"ID": "..."}}.')
    for key, text in attributes.items():
        if not (isinstance(key, str) and NAME.fullmatch(key)):
            raise TreeError(f"<{tag}> has an attribute {label(key)}. Give it a name of one word.")
        if not isinstance(text, str):
            raise TreeError(f"`{key}` of <{tag}> is {label(text)}. Put it in quotes, as XML does.")
    entry = parse(model, f"The model of <{tag}>", {}) if model else None
    return Origin(tag, dict(attributes), entry, **facts)


def _as_part(node: Node) -> Part:
    check_child(None, node, Node, "An element was given")
    origin = origin_of(node)
    return Part(type(node), origin=origin, whole=node) if origin else take_apart(node)
