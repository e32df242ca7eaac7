"""What `edit` returns: a tree that can be changed by hand, and run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from btlab.formats.parts import Part, check_settings, kind_named, parameters, take_apart
from btlab.formats.python_source import source_of
from btlab.motion.world import World
from btlab.tracing.live.simulation import Setup
from btlab.tracing.model.trace import Trace
from btlab.trees.callback import Function
from btlab.trees.engine import Node
from btlab.trees.errors import MAX_DEPTH, TreeError, suggest, whole
from btlab.trees.labels import label
from btlab.trees.mistakes import check_child
from btlab.trees.trace import Path
from btlab.views.debugger.debugger import Debugger
from btlab.views.editor.draft import STAND_IN, has_room, part_at, spliced, survey, walk
from btlab.views.editor.fields import MODIFIERS
from btlab.views.editor.palette import ALL_KINDS, Leaves, as_part, fresh, palette
from btlab.views.tree.diagram import MAX_DRAWN, Diagram, boxes_of
from btlab.views.view import View, ViewState

NodeKey = str | Path
Addition = str | Node | type[Node] | Function | Part
EMPTY = "The tree is empty. Pick its top node from the palette."


class Version(NamedTuple):
    top: Part | None
    selected: Path = ()


class Editor(View[ViewState]):
    """A tree to change by hand. Every control in it is also a method.

    A node is given by its name or its path, and is by default the selected one.
    """

    def __init__(
        self,
        tree: Node | None,
        leaves: Leaves | None,
        world: Callable[[Node], World] | None,
        agent: object,
    ) -> None:
        """Use `edit` to make one."""
        super().__init__(ViewState())
        if tree is not None:
            check_child(None, tree, Node, "edit was given")
            _check_size(tree._size, tree._depth)
        if world is not None and agent is not None:
            raise TreeError("A world has its own agent. Give edit either world= or agent=.")
        top = None if tree is None else take_apart(tree)
        self._world, self._agent = world, agent
        self._palette = palette(leaves, agent if world is None else _driven_in(world), top)
        self._debugger: Debugger | None = None
        self._past: list[Version] = []
        self._future: list[Version] = []
        self._show(Version(top))

    @property
    def tree(self) -> Node:
        """The tree as it stands. A half-built one raises a TreeError that says what it lacks."""
        if self._survey is None or self._survey.tree is None:
            raise TreeError(f"The tree is not ready yet. {self.message}")
        return self._survey.tree

    @property
    def source(self) -> str:
        """The Python that builds the tree, with `...` for whatever is missing."""
        return self._source(100)

    @property
    def message(self) -> str:
        """What the tree still lacks, or "" if it can run."""
        if self._survey is None:
            return EMPTY
        problems = self._survey.problems
        return problems.get(self._selected) or next(iter(problems.values()), "")

    def select(self, node: NodeKey) -> None:
        """Choose the node that the inspector shows, and that other controls act on."""
        with self.state.action():
            self._selected = self._find(node)

    def add(self, what: Addition, parent: NodeKey | None = None, index: int | None = None) -> None:
        """Add a node, or the palette's entry of that name, and select it.

        With no `parent` it goes inside the selected node if that has room, and else after it.
        """
        with self.state.action():
            part = self._addition(what)
            if self._top is None:
                self._commit(part, ())
            elif parent is not None:
                place = self._place(self._find(parent), index)
                self._commit(spliced(self._top, place, 0, part), place)
            elif (nearest := self._next_place()) is not None:
                self._commit(spliced(self._top, nearest, 0, part), nearest)
            elif has_room(part):
                self.wrap(part, ())
            else:
                raise TreeError(
                    f"There is no room for `{part.title}`. Add a Sequence or a Selector first."
                )

    def wrap(self, what: Addition, node: NodeKey | None = None) -> None:
        """Put a new parent round a node."""
        with self.state.action():
            part, path = self._addition(what), self._find(node)
            if not has_room(part):
                raise TreeError(f"`{part.title}` has no room for a child, so it cannot wrap one.")
            self._replace(path, replace(part, children=(*part.children, self._part(path))))

    def unwrap(self, node: NodeKey | None = None) -> None:
        """Remove a node, and leave its children in its place."""
        with self.state.action():
            path = self._find(node)
            part = self._part(path)
            above = self._part(path[:-1])
            if len(part.children) > (above.room[1] - len(above.children) + 1 if path else 1):
                raise TreeError(f"There is no room above `{part.title}` for all of its children.")
            self._replace(path, *part.children)

    def delete(self, node: NodeKey | None = None) -> None:
        """Remove a node and all that is below it."""
        with self.state.action():
            self._replace(self._find(node))

    def move(self, node: NodeKey, parent: NodeKey, index: int | None = None) -> None:
        """Put a node under `parent`, before the child that is now at `index`, or else last."""
        with self.state.action():
            old, above = self._find(node), self._find(parent)
            part = self._part(old)
            if above[: len(old)] == old:
                raise TreeError(f"`{part.title}` cannot go inside itself.")
            new = list(self._place(above, index, is_there=old[:-1] == above))
            level = len(old) - 1
            if tuple(new[:level]) == old[:-1] and len(new) > level and new[level] > old[level]:
                new[level] -= 1  # Taking the node out moves its later siblings up.
            if (place := tuple(new)) != old:
                self._commit(spliced(spliced(self._part(()), old, 1), place, 0, part), place)

    def set(self, node: NodeKey | None = None, /, **settings: Any) -> None:
        """Change a node's settings, or its `kind`. None takes a setting away."""
        with self.state.action():
            part = self._part(path := self._find(node))
            if part.whole is not None:
                raise TreeError(f"`{part.title}` does not show its settings. Change it in code.")
            if "kind" in settings:
                blank = fresh(_kind(settings.pop("kind")))
                known = parameters(blank.kind)
                kept = {key: value for key, value in part.settings.items() if key in known}
                part = replace(part, kind=blank.kind, settings={**blank.settings, **kept})
            known = parameters(part.kind)
            check_settings(f"`{part.title}`", settings, known)
            merged = {**part.settings, **settings}.items()
            kept = {
                k: v
                for k, v in merged
                if v is not known[k].default and settings.get(k, 0) is not None
            }
            self._replace(path, replace(part, settings=kept, leaf=None))

    def modify(self, node: NodeKey | None = None, /, **modifiers: Any) -> None:
        """Change a node's modifiers, which are those of `modify`. None takes one away."""
        with self.state.action():
            part = self._part(path := self._find(node))
            check_settings("modify", modifiers, MODIFIERS)
            merged = {**part.modifiers, **modifiers}
            kept = {key: merged[key] for key in MODIFIERS if merged.get(key) is not None}
            self._replace(path, replace(part, modifiers=kept))

    def undo(self) -> None:
        """Take back the last change, if there is one."""
        self._travel(self._past, self._future)

    def redo(self) -> None:
        """Make the last undone change again, if there is one."""
        self._travel(self._future, self._past)

    def run(self) -> Debugger:
        """Return a debugger for the tree, which also takes the editor's place until a change."""
        with self.state.action():
            subject = self.tree if self._world is None else self._world(self.tree)
            self._debugger = Debugger(Setup(subject, self._agent))
            return self._debugger

    def _stop(self) -> None:
        with self.state.action():
            self._debugger = None

    def _travel(self, source: list[Version], other: list[Version]) -> None:
        with self.state.action():
            if source:
                other.append(Version(self._top, self._selected))
                self._show(source.pop())

    def _commit(self, top: Part | None, selected: Path) -> None:
        paths = [path for path, _ in walk(top)] if top else [()]
        _check_size(len(paths), 1 + max(map(len, paths)))
        self._past.append(Version(self._top, self._selected))
        self._future.clear()
        self._show(Version(top, selected))

    def _show(self, version: Version) -> None:
        self._top, self._selected = version
        self._survey = survey(self._top) if self._top else None
        self._debugger = None

    def _replace(self, path: Path, *parts: Part) -> None:
        if not path:
            self._commit(parts[0] if parts else None, ())
            return
        top = spliced(self._part(()), path, 1, *parts)
        last = len(part_at(top, path[:-1]).children) - 1
        self._commit(top, (*path[:-1], min(path[-1], last)) if last >= 0 else path[:-1])

    def _place(self, parent: Path, index: int | None, is_there: bool = False) -> Path:
        part = self._part(parent)
        if not is_there and not has_room(part):
            problem = "has no room for another child" if part.children else "is a leaf"
            raise TreeError(f"`{part.title}` {problem}. A Sequence or a Selector holds any number.")
        count = len(part.children)
        return *parent, count if index is None else whole("The editor", "index", index, 0, count)

    def _next_place(self) -> Path | None:
        """Return the first free place inside the selected node, after it, or after an ancestor."""
        path = (*self._selected, len(self._part(self._selected).children) - 1)
        while path and not has_room(self._part(path[:-1])):
            path = path[:-1]
        return (*path[:-1], path[-1] + 1) if path else None

    def _part(self, path: Path) -> Part:
        if self._top is None:
            raise TreeError(EMPTY)
        return part_at(self._top, path)

    def _find(self, node: NodeKey | None) -> Path:
        titles = {path: part.title for path, part in walk(self._part(()))}
        if node is None:
            return self._selected
        found = [path for path, title in titles.items() if node in (path, title)]
        if len(found) > 1:
            raise TreeError(f"Several nodes are named {node!r}. Use one of the paths {found}.")
        if not found:
            raise TreeError(f"There is no node {node!r}. {suggest(node, titles.values())}")
        return found[0]

    @property
    def _entries(self) -> list[Part]:
        return [part for group in self._palette.values() for part in group]

    def _addition(self, what: Addition) -> Part:
        if not isinstance(what, str):
            return what if isinstance(what, Part) else as_part(what)
        known = {name: fresh(kind) for name, kind in ALL_KINDS.items()}
        known |= {part.title: part for part in self._entries}
        if what not in known:
            raise TreeError(f"The palette has no {what!r}. {suggest(what, known)}")
        return known[what]

    def _source(self, width: int) -> str:
        return "tree = ..." if self._top is None else source_of(self._top, width)

    @property
    def _diagram(self) -> Diagram | None:
        return self._survey and Diagram(
            boxes_of(Trace({None: self._survey.outline}, None, None, []))
        )

    def __repr__(self) -> str:
        size = self._survey.outline.size if self._survey else 0
        return f"<Editor with {size} node{'' if size == 1 else 's'}>"


def _kind(kind: str | type[Node]) -> type[Node]:
    return kind_named(ALL_KINDS.get(kind, kind) if isinstance(kind, str) else kind)


def _check_size(size: int, depth: int) -> None:
    if size > MAX_DRAWN or depth > MAX_DEPTH:
        raise TreeError(
            f"The editor's limits are {MAX_DRAWN:,} nodes and {MAX_DEPTH} levels. "
            "Edit one subtree at a time."
        )


def _driven_in(world: Callable[[Node], World]) -> object:
    """Return the sprite that a world gives its tree to, if there is one."""
    made = world(STAND_IN) if callable(world) else world
    if not callable(world) or not isinstance(made, World):
        raise TreeError(
            f"edit has world={label(world)}. Pass what makes a world from a tree, without calling "
            "it: world=Pond, or world=lambda tree: Pond(tree, seed=1)."
        )
    driven = (s for s in made.sprites if s.brain and STAND_IN in s.brain._trees.values())
    return next(driven, None)
