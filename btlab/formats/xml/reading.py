"""`load_xml`: from BehaviorTree.CPP's elements to parts, and so to nodes."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, EnumMeta
from os import PathLike
from reprlib import repr as brief
from xml.etree.ElementTree import Element

from btlab.formats.origin import CATEGORIES, RULES, Origin
from btlab.formats.parts import Part
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.document import TOO_DEEP
from btlab.formats.xml.elements import ElementReader
from btlab.formats.xml.leaves import Leaves
from btlab.formats.xml.library import Library
from btlab.robots.values import Enums, scripts_view
from btlab.trees import MAX_DEPTH, Node, TreeError, suggest


def load_xml(
    path_or_text: str | bytes | PathLike[str],
    leaves: Leaves | None = None,
    tree: str | None = None,
    *,
    enums: Enums | type[Enum] | None = None,
) -> Node:
    """Return a tree from a BehaviorTree.CPP file.

    One warning lists whatever makes it run differently from the robot.

    Args:
        path_or_text: The path of an XML file, or the XML itself.
        leaves: A dict from a leaf's name or ID to the function or node that does its work. Any
            other leaf becomes a stub. A function that has a parameter `ports` is given the
            leaf's ports, to read and write as in a dict.
        tree: The ID of the tree to return, if that is not the file's main tree.
        enums: The constants that the robot's program gives its scripts: a dict from names to
            numbers, or an Enum.

    >>> load_xml('<BehaviorTree><Inverter><Spin angle="90"/></Inverter></BehaviorTree>')
    ¬ Inverter
    └─ [Spin angle = 90]
    """
    if not isinstance(leaves, Mapping | None):
        raise TreeError('leaves must be a dict from names to functions or nodes: {"Spin": spin}.')
    caveats = Caveats()
    library = Library(path_or_text, caveats)
    builder, main = Builder(library, leaves or {}, _constants(enums)), library.main(tree)
    top = builder.tree(main, 1).as_top_of(main).node
    for key in builder.leaves:
        if key not in (asked := builder.elements.supplies.asked):
            advice = suggest(key, asked)
            caveats.add("Keys of leaves= that match no leaf", f"{key!r}. {advice}")
    caveats.warn(f"{library.title} is loaded, but not all of it runs as it would on a robot.")
    return top


def _constants(enums: object) -> Enums:
    given = enums.__members__ if isinstance(enums, EnumMeta) else {} if enums is None else enums
    if isinstance(given, Mapping):
        numbers = {name: scripts_view(value) for name, value in given.items()}
        if all(isinstance(k, str) and isinstance(v, int | float) for k, v in numbers.items()):
            return numbers
    raise TreeError(f'enums is {brief(enums)}. Give a dict from names to numbers: {{"RED": 1}}.')


class Builder:
    """Builds each tree of a library once, however often it is used."""

    def __init__(self, library: Library, leaves: Leaves, enums: Enums | None = None) -> None:
        self.enums = enums or {}
        self.library, self.caveats, self.leaves = library, library.caveats, leaves
        self.elements = ElementReader(leaves, library.caveats)
        self._built: dict[str, Part] = {}
        self._open: list[str] = []

    def tree(self, key: str, depth: int) -> Part:
        if key not in self._built:
            element, error = self.library.trees[key], self.library.error
            if key in self._open:
                circle = " → ".join([*self._open[self._open.index(key) :], key])
                raise error(element, f"a tree contains itself, {circle}. Use Repeat to loop.")
            if len(element) != 1:
                advice = "Give it exactly one; a <Sequence> can group several."
                raise error(element, f"the tree {key!r} has {len(element)} top nodes. {advice}")
            self._open.append(key)
            self._built[key] = self._part(element[0], depth)
            self._open.pop()
        return self._built[key]

    def _part(self, element: Element, depth: int) -> Part:
        if depth > MAX_DEPTH:
            raise self.library.error(element, TOO_DEEP)
        origin = self._origin(element)
        children: tuple[Part, ...] = ()
        if origin.kind != "SubTree":
            children = tuple([self._part(child, depth + 1) for child in element])
        elif origin.id in self.library.trees:
            children = (self.tree(origin.id, depth + 1),)
        try:
            return self.elements.part(origin, children)
        except TreeError as error:
            raise self.library.error(element, str(error)) from None

    def _origin(self, element: Element) -> Origin:
        if element.tag in (*CATEGORIES, "SubTree") and not element.get("ID"):
            problem = f'<{element.tag}> does not say which one it is. Add ID="...".'
            raise self.library.error(element, problem)
        if rules := element.get(RULES):
            kept = f"{element.tag} as {rules}"
            self.caveats.add("Nodes that keep the rules they had in btlab", kept)
        return replace(self.library.origin(element, self._open[-1], self.leaves), enums=self.enums)
