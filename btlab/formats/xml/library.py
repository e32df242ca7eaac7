"""The trees and node models of a file, together with those of the files that it includes."""

from __future__ import annotations

import os
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element
from zlib import crc32

from btlab.formats.origin import Origin
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.dating import shows_format_3, suggests_format_3
from btlab.formats.xml.document import MAX_BYTES, decoded, parse, read
from btlab.formats.xml.format3 import upgraded
from btlab.formats.xml.tags import BUILT_IN, CHILDREN
from btlab.trees import MAX_DEPTH, TreeError, suggest

DRAFT = "btlab_draft"
"""The element in which the editor keeps what BehaviorTree.CPP's own cannot say."""
UNFINISHED = (
    "it is the editor's draft, which is unfinished or has nodes that XML has not. "
    "Open it with edit(file=...)."
)
SPELLINGS = {tag.lower(): tag for tag in CHILDREN}


class TreeId(str):
    """The ID of a tree. The top node keeps it, and so can be written among the rest of its file."""

    library: Library


class Library:
    def __init__(self, source: object, caveats: Caveats, path: Path | None = None) -> None:
        """`source` is a path, or XML. XML that came from a file comes with that file's `path`."""
        self.caveats = caveats
        self.trees: dict[str, Element] = {}
        self.models: dict[str, Element] = {}
        """The entries of <TreeNodesModel> for nodes, by ID."""
        self.subtree_models: dict[str, Element] = {}
        """Those for trees, which may have the same IDs as nodes."""
        self._formats: dict[str, str] = {}
        self.places: dict[Element, str] = {}
        self.includes: list[Element] = []
        """The <include> elements whose files were found."""
        self.lost_includes: list[Element] = []
        self._seen: set[Path] = set()
        self._bytes = 0
        if isinstance(source, bytes) or (isinstance(source, str) and (path or "<" in source)):
            self.title, content = path.name if path else "The text", source
        elif isinstance(source, str | os.PathLike):
            path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on "~nobody".)
            self.title, content = path.name, read(path)
        else:
            raise TreeError(f"load_xml was given a {type(source).__name__}. Pass a path, or XML.")
        self.root = parse(content, self.title, self.places)
        self.text, self.encoding = (
            (content, "utf-8") if isinstance(content, str) else decoded(content)
        )
        self.path = path and path.resolve()
        self.own = self._add(self.root, (self.path,) if self.path else ())
        self.in_format_3, self.is_surely_old = self._old_trees()

    def origin(self, element: Element, tree: str, leaves: Container[str] = ()) -> Origin:
        """Return an element of the tree with the ID `tree`, as format 4 writes it."""
        tag, is_format_3 = element.tag, tree in self.in_format_3
        if is_format_3 and tag != tree and tag not in leaves and self._is_only_a_tree(tag):
            if len(element) == 0:  # Format 3 lets a tree's ID stand as a tag.
                element = Element("SubTree", element.attrib, ID=tag)
        elif len(element) and (right := SPELLINGS.get(tag.lower(), tag)) != tag:
            self.caveats.add("Tags whose capitals were corrected", f"<{tag}> runs as <{right}>")
            element = Element(right, element.attrib)
        origin = upgraded(element, is_format_3)
        models = self.subtree_models if origin.kind == "SubTree" else self.models
        return replace(origin, model=models.get(origin.id))

    def _is_only_a_tree(self, tag: str) -> bool:
        return tag in self.trees and tag not in BUILT_IN and tag not in self.models

    def _old_trees(self) -> tuple[set[str], bool]:
        """Return the trees in format 3, and whether that is more than a guess.

        Files that declare no format are judged together.
        """
        silent = [self.trees[key] for key, declared in self._formats.items() if not declared]
        subtrees = {*filter(self._is_only_a_tree, self.trees)}
        is_sure = "3" in self._formats.values() or any(shows_format_3(t, subtrees) for t in silent)
        old = ("3", "") if is_sure or suggests_format_3(silent) else ()
        return {key for key, declared in self._formats.items() if declared in old}, is_sure

    def error(self, element: Element, problem: str) -> TreeError:
        return TreeError(f"{self.places[element]}: {problem}")

    def _add(self, root: Element, chain: tuple[Path, ...]) -> list[str]:
        """Take in one file, the last of a `chain` of includes, and return its own trees' IDs."""
        parts = [root] if root.tag == "BehaviorTree" else list(root)
        for part in parts:
            if part.tag == "include":
                self._include(part, chain)
            elif part.tag == "TreeNodesModel":
                for model in part:
                    models = self.subtree_models if model.tag == "SubTree" else self.models
                    models[model.get("ID", model.tag)] = model
        own = []
        for tree in (part for part in parts if part.tag == "BehaviorTree"):
            key = tree.get("ID") or f"BehaviorTree_{len(self.trees)}"
            if key in self.trees:
                self.caveats.add("Trees defined twice, of which the last is used", key)
            self.trees[key] = tree
            own.append(key)
            self._formats[key] = root.get("BTCPP_format", "").strip()
        return own

    def _include(self, include: Element, chain: tuple[Path, ...]) -> None:
        written = include.get("path", "")
        path = (chain[-1].parent if chain else Path()) / written.replace("\\", "/")
        if not os.path.isfile(path):  # noqa: PTH113 (Path's raises on a very long name.)
            package = include.get("ros_pkg")
            where = f" in the ROS package {package}" if package else ""
            self.caveats.add("Included files that were not found", f"{written!r}{where}")
            self.lost_includes.append(include)
            return
        self.includes.append(include)
        if (path := path.resolve()) in chain:
            circle = " → ".join(file.name for file in (*chain[chain.index(path) :], path))
            raise self.error(include, f"the includes form a cycle, {circle}. Remove one of them.")
        if path not in self._seen:
            self._seen.add(path)
            content = read(path)
            self._bytes += len(content)
            if self._bytes > MAX_BYTES or len(chain) > MAX_DEPTH:
                limit = f"{MAX_BYTES // 10**6} MB in all, or of {MAX_DEPTH} levels"
                advice = "Include only the files that the tree needs."
                raise self.error(include, f"the includes pass the limit of {limit}. {advice}")
            self._add(parse(content, path.name, self.places), (*chain, path))

    @property
    def checksum(self) -> str:
        """A digest of the file's own trees."""
        trees = self.root.iter("BehaviorTree")
        facts = [(e.tag, sorted(e.items()), len(e)) for tree in trees for e in tree.iter()]
        return f"{crc32(ascii(facts).encode()):08x}"

    @property
    def draft(self) -> Element | None:
        """The editor's draft, unless another tool has changed the trees since it was written."""
        draft = self.root.find(DRAFT)
        is_fresh = draft is not None and len(draft) == 1 and draft.get("checksum") == self.checksum
        return draft if is_fresh else None

    def main(self, wanted: str | None) -> TreeId:
        """Return the ID of the tree to run."""
        key = self.tree_id(self.choose(wanted))
        if (draft := self.draft) is not None and draft.get("instead_of") == key:
            raise TreeError(f"{self.title} has only an earlier state of {key!r}: {UNFINISHED}")
        return key

    def tree_id(self, key: str) -> TreeId:
        tree_id = TreeId(key)
        tree_id.library = self
        return tree_id

    def choose(self, wanted: str | None = None) -> str:
        """Return the ID that is wanted, or that the file names, or else the likeliest."""
        if not self.trees:
            raise TreeError(f"{self.title} holds no tree: {self._what_it_is()}")
        if wanted is not None:
            if isinstance(wanted, str) and wanted in self.trees:
                return wanted
            raise TreeError(f"{self.title} has no tree {wanted!r}. {suggest(wanted, self.trees)}")
        declared = self.root.get("main_tree_to_execute")
        if declared in self.trees:
            return declared
        below = ((part, key) for key, tree in self.trees.items() for part in tree.iterfind(".//*"))
        ends = (self.origin(e, key) for e, key in below if not len(e) or e.tag == "SubTree")
        used = {origin.id for origin in ends if origin.kind == "SubTree"}
        candidates = self.own or self.trees
        guess = min(candidates, key=lambda key: (key in used, "main" not in key.lower()))
        if declared or len({*candidates} - used) > 1:
            missing = f"The main tree {declared!r} is missing"
            problem = missing if declared else "No main tree is named"
            project = "" if self.own else " in this project, which only includes other files"
            for key in (guess, *self.trees):
                self.caveats.add(f"{problem}{project}, so {guess!r} runs. tree= chooses from", key)
        return guess

    def _what_it_is(self) -> str:
        if missing := self.root.findall("include"):
            paths = ", ".join(repr(part.get("path", "")) for part in missing[:5])
            return f"it is a project, and no tree was found in {paths}. Check those paths."
        if self.root.find(DRAFT) is not None:
            return UNFINISHED
        if size := len(self.models) + len(self.subtree_models):
            return (
                f"it is a palette, which describes {size} kinds of node for an editor. "
                "Load a file that has a <BehaviorTree>."
            )
        return (
            f"its <{self.root.tag}> has no <BehaviorTree>. BehaviorTree.CPP's files look like "
            '<root BTCPP_format="4"><BehaviorTree ID="Main">...</BehaviorTree></root>.'
        )
