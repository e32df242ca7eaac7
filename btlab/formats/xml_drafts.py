"""An editor's tree as XML: BehaviorTree.CPP's elements, and a draft of what those cannot say.

XML has no empty slots, wrong settings, functions or modifiers. So the draft lists each part as
Python. It counts only while the elements are as they were written, since other tools change those.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree as XML

from btlab.formats.origin import CATEGORIES, Origin
from btlab.formats.parts import GAP, Part
from btlab.formats.python_reading import PythonReader
from btlab.formats.taking_apart import take_apart
from btlab.formats.vocabulary import Vocabulary, tidied
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.dating import NEW_TAGS
from btlab.formats.xml.library import DRAFT, Library
from btlab.formats.xml.reading import Builder
from btlab.formats.xml.recipes import divided
from btlab.formats.xml.rereading import tag_of
from btlab.formats.xml.rewriting import Rewriter, standing_alone
from btlab.formats.xml.tags import BUILT_IN, CHILDREN
from btlab.formats.xml.writing import XmlWriter, library_of, tag_for, xml_text
from btlab.trees import TreeError
from btlab.trees.walking import distinct

EARLIER = "a robot that reads the file gets the last tree that was whole."


class XmlKeeper:
    """Reads a file's tree, and writes any later state of that tree back into the same text."""

    def __init__(self, words: Vocabulary, path: Path) -> None:
        self.words, self.path = words, path
        self.opened: Library | None = None
        """The file as it was opened. It is None if there is nothing but the tree to keep."""
        self.key = ""
        """The ID of the tree that is being edited."""
        self.has_stale_draft = False
        """Whether another tool has changed the elements since the editor left a draft."""
        self._finished = ""
        """The latest text that held the whole tree. A robot can run it during the next change."""

    def read(self, content: bytes, wanted: str = "") -> Part:
        """Return the file's draft, or else the tree `wanted`, or else the main tree."""
        library = Library(content, Caveats(), self.path)
        if (draft := library.draft) is not None:
            top = _part(draft[0], library, self.words, {})
            key = draft.get("instead_of") or (top.origin and top.origin.tree_id) or ""
        else:
            key = library.choose(wanted if wanted in library.trees else None)
            top = self._from_trees(library, key)
            stale = library.root.find(f"{DRAFT}/part")
            self.has_stale_draft = stale is not None
            if stale is not None and not stale.get("origin"):
                top = _unbound(top, {})  # Another tool has changed a tree that was made here.
        has_code = draft is not None or any("fn" in part.settings for part in distinct(top))
        ours = top if draft is not None else _unbound(top, {})
        is_ours = has_code and self._anew(ours)[0].split() == library.text.split()
        if library.trees and not is_ours:
            self._open(library, key)
            return top.as_top_of(library.tree_id(self.key)) if top is not GAP else top
        return ours

    def _open(self, library: Library, key: str) -> None:
        self.opened, self._finished = library, library.text
        self.key = library.choose(key if key in library.trees else None)

    def write(self, top: Part) -> tuple[bytes, str]:
        """Return the content of the file, and what there is to say about it."""
        if self.opened is None and (library := library_of(top)) and top.origin:
            folder = library.path.parent if library.path else Path.cwd()
            if library.includes and folder != self.path.parent:  # They would not be found.
                library = Library(standing_alone(library), Caveats(), self.path)
            self._open(library, top.origin.tree_id)
        if self.opened is None:
            text, note = self._anew(top)
            return text.encode(), note
        text, note = self._in_place(top, self.opened)
        return text.encode(self.opened.encoding, "xmlcharrefreplace"), note

    def _anew(self, top: Part) -> tuple[str, str]:
        root, lack = XML.Element("root", BTCPP_format="4"), ""
        draft = _element(top, self.words)
        if _is_finished(top):
            try:
                root = XmlWriter().document(take_apart(top.node))
                library = Library(text := xml_text(root), Caveats())
                plain = _unbound(self._from_trees(library, None), {})
                is_same = _outline(_element(plain, self.words)) == _outline(draft)
                if is_same and xml_text(XmlWriter().document(plain)) == text:
                    return text, ""
            except TreeError as error:
                lack = f"Only the editor can open it. {error}"
        checksum = Library(xml_text(root), Caveats()).checksum
        XML.SubElement(root, DRAFT, checksum=checksum).append(draft)
        return xml_text(root), lack

    def _in_place(self, top: Part, opened: Library) -> tuple[str, str]:
        note = f"Until this tree is finished, {EARLIER}"
        draft = XML.Element(DRAFT, instead_of=self.key)
        if _is_finished(top):
            try:
                _refuse_new_empties(top, opened)
                writer, is_main = XmlWriter(Rewriter(opened)), self.key == opened.choose()
                text = writer.rewrite(take_apart(top.node), self.key, is_main)
                library = Library(text, Caveats(), self.path)
                plain = self._from_trees(library, None if is_main else self.key)
                self._finished, note = text, _surprises(opened, library)
                if self._code(top) <= self._code(plain):
                    return text, note
                del draft.attrib["instead_of"]
            except TreeError as error:
                note = f"{error} Until then, {EARLIER}"
        library = Library(self._finished, Caveats(), self.path)
        draft.set("checksum", library.checksum)
        draft.append(_element(top, self.words))
        return Rewriter(library).with_draft(draft), note

    def _code(self, top: Part) -> set[str]:
        """Return, as Python, what XML has no words for: the modifiers and the functions."""
        return {*map(str, map(self.words.speller(GAP).spell, _code_in(top)))}

    def _from_trees(self, library: Library, key: str | None) -> Part:
        """Read a tree as `load_xml` does, with the palette's leaves for those of the same name."""
        offered = self.words.leaves.items()
        leaves = {name: part.node for name, part in offered if _is_finished(part)}
        main = library.main(key)
        top = (
            Builder(library, leaves | self.words.given, self.words.enums)
            .tree(main, 1)
            .as_top_of(str(main))
        )
        return take_apart(top.node)


def _code_in(top: Part) -> Iterator[object]:
    """Yield a tree's modifiers and functions, but not those that stand in for a robot's code."""
    waiting, seen = [top], {GAP}
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            own, children = divided(part)
            waiting += children
            yield from (dict(layer.modifiers) for layer in own if layer.modifiers)
            if not (part.origin and part.origin.tag):
                yield from filter(callable, part.settings.values())
                yield from [part.whole.name] if part.whole else ()


def _refuse_new_empties(top: Part, opened: Library) -> None:
    """`to_xml` writes an empty Sequence as a leaf. In a robot's file it is only unfinished."""
    empties = [part for part in distinct(top) if part.room and not part.filled and tag_of(part)]
    elements = (element for tree in opened.trees.values() for element in tree.iter())
    if len(empties) > sum(element.tag in CHILDREN and not len(element) for element in elements):
        raise TreeError(f"`{empties[-1].title}` needs a child.")


def _surprises(was: Library, now: Library) -> str:
    """Return a sentence on each thing in a new text that whoever edited it may not expect."""
    notes = [
        f"It now has the tree `{key}`, so that other uses and included files stay as they were."
        for key in now.own
        if key not in was.trees and key.rpartition("_")[0] in was.trees
    ]
    if was.in_format_3 and (words := sorted(_new_words(now) - _new_words(was))):
        notes.append(f"The file is in format 3, whose robots do not know `{'`, `'.join(words)}`.")
    return " ".join(notes)


def _new_words(library: Library) -> set[str]:
    elements = [element for tree in library.trees.values() for element in tree.iter()]
    keys = {key for element in elements for key in element.attrib if key[0] == "_" != key[1:2]}
    return keys | ({element.tag for element in elements} & NEW_TAGS)


def _outline(draft: XML.Element) -> list[tuple[str | None, int]]:
    return [(element.get("python"), len(element)) for element in draft.iter()]


def _is_finished(top: Part) -> bool:
    try:
        return bool(top.node)
    except Exception:  # Someone's own class may raise anything.
        return False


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
    """Say whether a leaf would be written just so, if it had not come from a file."""
    said = {"ID"} if origin.tag in CATEGORIES else set()
    said |= {"name"} if origin.name != origin.id else set()
    is_free = origin.kind not in BUILT_IN and origin.kind not in CHILDREN
    return is_free and origin.attributes.keys() == said and origin.id == tag_for(origin.name)


def _element(part: Part, words: Vocabulary) -> XML.Element:
    alone = part if part is GAP else replace(part, children=(), origin=None)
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
