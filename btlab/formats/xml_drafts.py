"""An editor's tree as XML: BehaviorTree.CPP's elements, and a draft of what those cannot say.

XML has no empty slots, wrong settings, functions or modifiers. So the draft lists each part as
Python. It counts only while the elements are as they were written, since other tools change those.
"""

import ast
from dataclasses import replace
from xml.etree import ElementTree as XML
from zlib import crc32

from btlab.formats.origin import Origin
from btlab.formats.parts import GAP, Part
from btlab.formats.python_reading import PythonReader
from btlab.formats.taking_apart import take_apart
from btlab.formats.vocabulary import Vocabulary, tidied
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.library import DRAFT, Library
from btlab.formats.xml.reading import Builder
from btlab.formats.xml.writing import XmlWriter, tag_for, xml_text
from btlab.trees import TreeError


def write_xml(top: Part, words: Vocabulary) -> tuple[str, str]:
    """Return the text of the file, and why it has no <BehaviorTree> if the tree is finished."""
    root, lack = XML.Element("root", BTCPP_format="4"), ""
    draft = _element(top, words)
    if _is_finished(top):
        try:
            root = XmlWriter().document(take_apart(top.node))
            plain = _from_trees(Library(text := xml_text(root), Caveats()), words)
            is_same = _outline(_element(plain, words)) == _outline(draft)
            if is_same and xml_text(XmlWriter().document(plain)) == text:
                return text, ""
        except TreeError as error:
            lack = str(error)
    XML.SubElement(root, DRAFT, checksum=_checksum(root)).append(draft)
    return xml_text(root), lack


def read_xml(library: Library, words: Vocabulary) -> Part:
    draft = library.root.find(DRAFT)
    if draft is None or len(draft) != 1 or draft.get("checksum") != _checksum(library.root):
        return _from_trees(library, words)
    return _part(draft[0], library, words, {})


def _outline(draft: XML.Element) -> list[tuple[str | None, int]]:
    return [(element.get("python"), len(element)) for element in draft.iter()]


def _is_finished(top: Part) -> bool:
    try:
        return bool(top.node)
    except Exception:  # Someone's own class may raise anything.
        return False


def _checksum(root: XML.Element) -> str:
    elements = [element for tree in root.iterfind("BehaviorTree") for element in tree.iter()]
    facts = [(element.tag, sorted(element.items()), len(element)) for element in elements]
    return f"{crc32(ascii(facts).encode()):08x}"


def _from_trees(library: Library, words: Vocabulary) -> Part:
    """Read the file as `load_xml` does, with the palette's leaves for those of the same name."""
    leaves = {name: part.node for name, part in words.leaves.items() if _is_finished(part)}
    main = library.main(None)
    return _unbound(take_apart(Builder(library, leaves).tree(main, 1).as_top_of(main).node), {})


def _unbound(part: Part, done: dict[Part, Part]) -> Part:
    """Let each leaf that has a function of the palette take its tag from that function again."""
    if part not in done and part is not GAP:
        origin = part.origin
        if origin and "fn" in part.settings and _says_only_its_name(origin):
            origin = Origin("", {}, tree_id=origin.tree_id)
        children = tuple([_unbound(child, done) for child in part.children])
        done[part] = replace(part, origin=origin, children=children)
    return done.get(part, GAP)


def _says_only_its_name(origin: Origin) -> bool:
    is_bare = origin.attributes.keys() <= {"ID", "name"}
    return is_bare and origin.id == tag_for(origin.name)


def _element(part: Part, words: Vocabulary) -> XML.Element:
    alone = part if part is GAP else replace(part, children=())
    element = XML.Element("part", python=tidied(words.speller(alone).spell(alone)))
    if part.beside is not None:
        element.set("beside", tidied(words.speller(alone).spell(part.beside)))
    if part.origin:
        facts = {key: value for key, value in vars(part.origin).items() if value and key != "model"}
        element.set("origin", repr(facts))
        if part.origin.model is not None:
            model = XML.canonicalize(XML.tostring(part.origin.model), strip_text=True)
            element.set("model", model)
    element.extend([_element(child, words) for child in part.children])
    return element


def _part(element: XML.Element, library: Library, words: Vocabulary, done: dict[str, Part]) -> Part:
    """Read one part of a draft. A subtree that is used twice gives the same part twice."""
    children = tuple([_part(child, library, words, done) for child in element])
    reader = PythonReader(words.meanings, lambda _: library.places[element])
    try:
        part = reader.part(ast.parse(element.attrib["python"], mode="eval").body)
        if part is GAP:
            return GAP
        if beside := element.get("beside"):
            part = part.paired_with(reader.value(ast.parse(beside, mode="eval").body))
        origin = None
        if facts := element.get("origin"):
            model = XML.fromstring(text) if (text := element.get("model")) else None
            origin = replace(Origin("", {}, model), **ast.literal_eval(facts))
    except TreeError:
        raise
    except (KeyError, SyntaxError, TypeError, ValueError):
        advice = f"Undo what was changed there, or delete all of <{DRAFT}>."
        raise library.error(element, f"this part of the draft is broken. {advice}") from None
    part = replace(part, children=children, origin=origin, leaf=None if children else part.leaf)
    return done.setdefault(f"{element.attrib}{[*map(id, children)]}", part) if origin else part
