"""A file with changed trees, in which all that has not changed keeps its text."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element, tostring

from btlab.formats.origin import RULES, Origin
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.comparing import head, matched, spelled
from btlab.formats.xml.format3 import PORTS
from btlab.formats.xml.layout import Layout, Piece, comments, strict
from btlab.formats.xml.library import DRAFT, Library
from btlab.trees import TreeError

OLD_TAGS = {"SequenceWithMemory": "SequenceStar", "SubTree": "SubTreePlus"}
OLD_PORTS = {
    ("Parallel", "success_count"): "success_threshold",
    ("Parallel", "failure_count"): "failure_threshold",
    ("SubTree", "_autoremap"): "__shared_blackboard",
    ("SubTreePlus", "_autoremap"): "__autoremap",
}


class Rewriter:
    """Writes one new text for a file.

    If it `exports`, that is strict XML which needs no other file, and format 3 becomes 4. A file
    whose format is only a guess stays as it is, since it then means to each reader what it did.
    """

    def __init__(self, library: Library, exports: bool = False, upgrades: bool = False) -> None:
        self.library, self.exports = library, exports
        must_choose = upgrades or library.is_surely_old or bool(library.includes)
        self.converts = exports and must_choose and bool(library.in_format_3)
        """Whether format 3 becomes 4."""
        self.included = set() if exports else library.trees.keys() - {*library.own}
        """The IDs of the trees that stay in other files."""
        elements = (element for tree in library.trees.values() for element in tree.iter())
        self.kinds = {Origin(element.tag, element.attrib).kind for element in elements}
        """The kinds of node that the file's trees use."""
        self.layout = layout = Layout(library.text, library.root)
        self.root, self._attributes = layout.root, dict(library.root.attrib)
        if library.root.tag == "BehaviorTree":
            self.root = Piece("", "<root>", [layout.root], layout.newline, "</root>")
            self._attributes = {}
        self._remove(library.root.findall(DRAFT) + library.includes * exports)
        self._read: dict[str, Element] = {}
        self._sources: dict[Element, Element] = {}
        """The file's own element, for each that `as_read` has made."""
        self._new_tags: set[str] = set()

    def as_read(self, key: str) -> Element:
        """Return a <BehaviorTree>, with the elements that would be written if nothing changed."""

        def read(source: Element) -> Element:
            origin = self.library.origin(source, key)
            element = spelled(origin, len(source) > 0)
            element.extend([read(child) for child in source if origin.kind != "SubTree"])
            self._sources[element] = source
            return element

        if key not in self._read:
            self._read[key] = read(self.library.trees[key])
        return self._read[key]

    def text(
        self, tops: Mapping[str, Element], models: Collection[Element], main: str | None
    ) -> str:
        """Return the text with these top elements for trees. By default the main tree stays."""
        library, trees = self.library, dict[str, Element]()
        if self.exports:
            trees = {key: self.as_read(key) for key in library.trees}
            for include in reversed(library.lost_includes):
                if include not in self.layout.pieces:
                    self.layout.add(self.root, include, 0)
        for key in (key for key in tops if key not in self.included):
            trees[key] = Element("BehaviorTree", ID=key)
            trees[key].append(tops[key])
        for key, tree in trees.items():
            if key in library.own:
                self._change_tree(key, tree)
            else:
                self._add_tree(tree)
        self._declare(models)
        is_silent = "BTCPP_format" not in self._attributes and not library.in_format_3
        if self.converts or (self.exports and is_silent):
            self._set(BTCPP_format="4")
        self._keep_meaning(main or library.choose())
        text = strict(self._joined()) if self.exports else self._joined()
        if self.exports and library.in_format_3 and self._attributes.get("BTCPP_format") == "3":
            # The change has removed the grounds for the guess, so the file must now declare one.
            return Rewriter(library, exports=True, upgrades=True).text(tops, models, main)
        _check(Rewriter(Library(text, Caveats(), library.path)), trees)
        return text

    def with_draft(self, draft: Element) -> str:
        """Return the text with the editor's draft as its last element."""
        self.layout.add(self.root, draft)
        return self._joined()

    def _joined(self) -> str:
        layout, root = self.layout, self.root
        if root is layout.root or (root.opening == "<root>" and len(root.children) == 1):
            return layout.whole.text()
        # A lone <BehaviorTree> has come to need a <root>.
        top, inner = layout.root, "".join(child.text() for child in root.children)
        inner = f"{layout.newline}{inner.removeprefix(top.before)}{root.inside}"
        return f"{top.before}{root.opening}{inner}{root.closing}{layout.whole.inside}"

    def _set(self, **attributes: str) -> None:
        tag = self.library.root.tag if self.root is self.layout.root else "root"
        was, self._attributes = self._attributes, self._attributes | attributes
        self.root.respell(Element(tag, was), Element(tag, self._attributes))

    def _keep_meaning(self, main: str) -> None:
        """Name the main tree and the format, where a reader would now guess them wrongly."""
        was, now = self.library, Library(self._joined(), Caveats(), self.library.path)
        if now.choose() != main or len(was.trees) == 1 < len(now.trees):
            if now.root.get("main_tree_to_execute") != main:
                self._set(main_tree_to_execute=main)
            if main in was.own and not (tree := was.trees[main]).get("ID"):
                self.layout.pieces[tree].respell(tree, Element(tree.tag, tree.attrib, ID=main))
        if not self.converts and bool(was.in_format_3) != bool(now.in_format_3):
            self._set(BTCPP_format="3" if was.in_format_3 else "4")

    def _remove(self, elements: list[Element]) -> None:
        """Take out some children of the root, and leave their comments."""
        gone, left = [self.layout.pieces.get(element) for element in elements], ""
        for piece in self.root.children:
            if piece in gone:
                left += comments(piece.before + piece.after, piece.margin)
            else:
                piece.before, left = left + piece.before, ""
        self.root.inside = left + self.root.inside
        self.root.children = [piece for piece in self.root.children if piece not in gone]

    def _add_tree(self, tree: Element) -> None:
        trees = {self.layout.pieces[self.library.trees[key]] for key in self.library.own}
        children = self.root.children
        sections = [self.layout.pieces[s] for s in self.library.root.iterfind("TreeNodesModel")]
        is_last = bool(sections) and children[-1] is sections[-1] and bool(trees)
        piece = self.layout.add(self.root, Element(tree.tag, tree.attrib), len(children) - is_last)
        self._fill(piece, tree, {}, next(iter(self.library.own), ""))

    def _change_tree(self, key: str, new: Element) -> None:
        old = self.as_read(key)
        found, piece = matched(old, new), self._piece(old)
        self._rescue_comments(old, {*found.values()}, [])
        self._fill(piece, new, found, key)

    def _piece(self, old: Element) -> Piece:
        return self.layout.pieces[self._sources[old]]

    def _rescue_comments(self, old: Element, kept: set[Element], loose: list[str]) -> None:
        """Hand the comments of each element that has gone to the next that stays."""
        piece = self._piece(old)
        if old in kept:
            piece.before = comments("".join(loose), piece.margin) + piece.before
            loose.clear()
        else:
            loose.append(piece.before)
        for child in old:
            self._rescue_comments(child, kept, loose)
        if old in kept:
            piece.inside = comments("".join(loose), self.layout.margin_inside(piece)) + piece.inside
            loose.clear()
        else:
            loose += piece.inside, piece.after

    def _fill(self, piece: Piece, new: Element, found: dict[Element, Element], key: str) -> None:
        """Give a piece the children of `new`, each in its old text as far as that is still true."""
        margin, own, children = self.layout.margin_inside(piece), {*piece.children}, []
        for now in new:
            was = found.get(now)
            source = None if was is None else self._sources[was]
            is_same = was is not None and head(was) == head(now) and not self.converts
            if source is None or was is None:
                child = self.layout.new(self._spelling(now, key), margin)
            else:
                if (child := self._piece(was)) not in own:
                    child.move(margin)
                if not is_same:
                    child.respell(source, self._spelling(now, key, was))
            # What is inside a SubTree is format 3's <remap>, which is part of its spelling.
            if not (is_same and now.tag == "SubTree"):
                self._fill(child, now, found, key)
            children.append(child)
        self.layout.fill(piece, children)

    def _spelling(self, now: Element, key: str, was: Element | None = None) -> Element:
        """Return the first way to write an element that the file's format reads as that element."""
        for way in () if self.converts else self._ways(now, was, key in self.library.in_format_3):
            trial = Element(way.tag, way.attrib)
            trial.extend(now)
            if head(spelled(self.library.origin(trial, key), len(now) > 0)) == head(now):
                break
        else:
            way = Element(now.tag, now.attrib)
        self._new_tags.add(way.get("ID", "") if way.tag.startswith("SubTree") else way.tag)
        return way

    def _ways(self, now: Element, was: Element | None, is_format_3: bool) -> Iterator[Element]:
        def written(tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
            return _in_format_3(tag, attributes) if is_format_3 else dict(attributes)

        if was is not None and was.tag == now.tag:
            source, gone = self._sources[was], was.attrib.keys() - now.attrib.keys()
            kept = {k: v for k, v in source.items() if PORTS.get((now.tag, k), k) not in gone}
            changed = {k: v for k, v in now.items() if v != was.get(k)}
            kind = "SubTreePlus" if source.tag == "SubTreePlus" else now.tag
            yield Element(source.tag, kept | written(kind, changed))
        if is_format_3:
            implied = {k: v for k, v in now.items() if k not in (RULES, "wrap_around")}
            for tag in (now.tag, OLD_TAGS.get(now.tag, now.tag)):
                yield Element(tag, written(tag, implied))
        yield Element(now.tag, written(now.tag, now.attrib))
        yield Element("Action", now.attrib, ID=now.tag)  # There, a tree's ID as a tag is that tree.

    def _declare(self, models: Iterable[Element]) -> None:
        """Add to <TreeNodesModel> what is new. A file that has none gets one only if it must."""
        library, layout = self.library, self.layout
        sections = library.root.findall("TreeNodesModel")
        section = layout.pieces[sections[-1]] if sections else None
        declared = [*library.models.values(), *library.subtree_models.values()]
        taken_in = [model for model in declared if self.exports and model not in layout.pieces]
        known = {_name(model) for model in declared if model not in taken_in}
        for model in (*taken_in, *models):
            is_tree, key = _name(model)
            matters = is_tree or model.tag == "Condition" or model.find("*[@default]") is not None
            is_wanted = key in self._new_tags and (matters or (sections and key not in self.kinds))
            if _name(model) not in known and (self.converts or is_wanted or model in taken_in):
                known.add(_name(model))
                section = section or layout.add(self.root, Element("TreeNodesModel"))
                layout.add(section, model)


def standing_alone(library: Library) -> str:
    """Return a file with no change to its trees, as strict XML that needs no other file."""
    return Rewriter(library, exports=True).text({}, [], None)


def _check(written: Rewriter, trees: Mapping[str, Element]) -> None:
    """Refuse a new text in which any element would be read as another."""
    for key, tree in trees.items():
        read = written.as_read(key).iterfind(".//*")
        for meant, found in zip(tree.iterfind(".//*"), read, strict=True):
            if head(meant) != head(found):
                raise TreeError(
                    f"Cannot write {_tag_text(meant)}: in this file it would mean "
                    f"{_tag_text(found)}. Use another node, or other values."
                )


def _tag_text(element: Element) -> str:
    return tostring(Element(element.tag, element.attrib), "unicode")


def _name(model: Element) -> tuple[bool, str]:
    return model.tag == "SubTree", model.get("ID", model.tag)


def _in_format_3(tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
    """Undo `upgraded`, for some of an element's attributes."""
    if tag == "SubTree":
        keys = Origin(tag, dict(attributes)).ports
        attributes = {k: v.strip("{}") if k in keys else v for k, v in attributes.items()}
    return {OLD_PORTS.get((tag, key), key): value for key, value in attributes.items()}
