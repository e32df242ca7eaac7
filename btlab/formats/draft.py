"""Changes to a tree of parts. Each returns a new draft.

None gives another child a new role, except deleting a gap. None parts an element of an XML file
from the gates and tests that stand for its conditions.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from btlab.formats.blueprint import Setting
from btlab.formats.changes import with_kind, with_settings
from btlab.formats.origin import Origin
from btlab.formats.parts import GAP, Part, Settings, check_settings
from btlab.formats.xml.attributes import CONDITIONS
from btlab.formats.xml.rereading import adopted, attributes_of, is_gate, layers, places_of_tests
from btlab.trees import FAILURE, SUCCESS, Path, TreeError, suggest, whole

EMPTY = "The tree is empty. Pick its top node from the palette."
MODIFIERS = {
    "precondition": Setting("precondition", "test", None),
    "times": Setting("times", "number", None),
    "until": Setting("until", "test", None),
    "result": Setting("result", "choice", None, (SUCCESS, FAILURE, "invert")),
}


class Draft(NamedTuple):
    """A tree that is being edited, and the place in it that is selected."""

    top: Part = GAP
    selected: Path = ()
    emptied: Origin | None = None
    """The origin of a top that has been deleted. The next top is of the same tree and file."""

    def at(self, path: Path) -> Part:
        """Return the part or the gap at a path."""
        part = self.top
        for index in path:
            part = part.children[index]
        return part

    def part(self, path: Path) -> Part:
        """Return the part at a path, which must not be a gap."""
        if (part := self.at(path)) is GAP:
            raise TreeError("That slot is empty. Add a node to it first." if path else EMPTY)
        return part

    def is_test(self, path: Path) -> bool:
        """Say whether a part only stands for a script in its parent's attributes."""
        is_there = bool(path) and self.at(path) is not GAP
        return is_there and path[-1] in places_of_tests(self.at(path[:-1]))

    def outer(self, path: Path) -> Path:
        """Return the path of the whole element that a part belongs to, with all of its gates."""
        path = path[:-1] if self.is_test(path) else path
        while path and self.at(path) is not GAP and is_gate(self.at(path[:-1])):
            path = path[:-1]
        return path

    def core(self, path: Path) -> Path:
        """Return the path of the node itself, given that or one of its gates or tests."""
        path = self.outer(path)
        return (*path, *(1 for _ in layers(self.at(path))[1:]))

    def condition(self, path: Path) -> str:
        """Return the attribute that a gate or its test stands for, or ""."""
        origin = self.at(path[:-1] if self.is_test(path) else path).origin
        return origin.gate if origin else ""

    def paired(self, path: Path) -> Setting | None:
        """Return the setting that a part has because its parent takes pairs, if there is one."""
        above = self.at(path[:-1])
        return above.blueprint.paired if path and path[-1] >= len(above.slots) else None

    def find(self, node: str | Path | None) -> Path:
        """Return the path of a node, given that or its name. None is the selected one."""
        parts = dict(self.part(()).walk())
        if node is None or (isinstance(node, tuple) and node in parts):
            return self.selected if node is None else node
        titles = {path: part.title for path, part in parts.items() if part is not GAP}
        found = [path for path, title in titles.items() if title == node]
        if len(found) > 1:
            raise TreeError(f"Several nodes are named {node!r}. Use one of the paths {found}.")
        if not found:
            raise TreeError(f"There is no node {node!r}. {suggest(node, titles.values())}")
        return found[0]

    def put(self, path: Path, part: Part) -> Draft:
        """Put a part in place of whatever is at `path`, and select it."""
        part, home = self._adopted(part), self._home
        for depth in reversed(range(len(path))):
            above, index = self.at(path[:depth]), path[depth]
            children = (*above.children[:index], part, *above.children[index + 1 :])
            part = replace(above, children=children)
        return Draft(part.as_top_of(home.tree_id) if home else part, path)

    def insert(self, part: Part, parent: Path, index: int | None = None) -> Draft:
        """Put a part in the gap or before the child at `index`, or else where it fits."""
        if (above := self.at(parent := self.core(parent))) is GAP:
            return self.put(parent, part)
        children = list(above.children)
        if index is None:
            index = [*children, GAP].index(GAP)
        index = whole("The editor", "index", index, 0, len(children))
        if GAP in children[index : index + 1]:
            return self.put((*parent, index), part)
        if not above.opens_at(index):
            problem = "has no room for another child there" if children else "is a leaf"
            advice = "Use an empty slot. " * (GAP in children)
            raise TreeError(
                f"`{above.title}` {problem}. {advice}A Sequence or a Selector holds any number."
            )
        children.insert(index, self._adopted(part))
        return self._with_children(parent, children, index)

    def add(self, part: Part) -> Draft:
        """Put a part at the first free place inside the selected one, after it, or further up."""
        if self.at(selected := self.core(self.selected)).has_room():
            return self.insert(part, selected)
        for depth in reversed(range(len(selected))):
            parent, after = selected[:depth], selected[depth] + 1
            above = self.at(parent)
            if above.opens_at(after) or GAP in above.children[after : after + 1]:
                return self.insert(part, parent, after)
            if GAP in above.children:
                return self.insert(part, parent)
        if layers(part)[-1].has_room():
            return self.wrap(part, ())
        raise TreeError(f"There is no room for `{part.title}`. Add a Sequence or a Selector first.")

    def wrap(self, part: Part, path: Path) -> Draft:
        if not self.condition(path):
            self._check_not_a_test(path)
        if (inner := self.at(path := self.outer(path))) is GAP:
            return self.put(path, part)
        if not layers(part)[-1].has_room():
            raise TreeError(f"`{part.title}` has no room for a child, so it cannot wrap one.")
        return self.put(path, Draft(part).insert(inner, ()).top.paired_with(inner.beside))

    def unwrap(self, path: Path) -> Draft:
        """Remove a part, and leave its children. For a gate, that removes its condition."""
        part = self.part(path)
        if key := self.condition(path):
            return self.set(path, {key: None})
        inner = [
            p
            for at, p in enumerate(part.children)
            if p is not GAP and not self.is_test((*path, at))
        ]
        attributes = attributes_of(self.at(self.outer(path)))
        if inner and (held := [key for key in CONDITIONS if attributes.get(key)]):
            raise TreeError(f"`{held[0]}` would be lost with `{part.title}`. Clear it first.")
        keeps_pairs = part.blueprint.paired and len(inner) > 1
        freed = [child if keeps_pairs else child.paired_with(part.beside) for child in inner]
        if len(freed) <= 1:
            return self.put(path, *freed) if freed else self.delete(path)
        if path and (above := self.at(path[:-1])).blueprint.rest:
            index, children = path[-1], list(above.children)
            children[index : index + 1] = freed
            if not above.roles()[index] and above.keeps_roles(index, 1, len(freed)):
                return self._with_children(path[:-1], children, index)
        raise TreeError(f"There is no room above `{part.title}` for all of its children.")

    def delete(self, path: Path) -> Draft:
        """Remove a part. If it had a role it leaves a gap, and else its siblings close up.

        They also close up over a gap that is deleted, unless it is a named slot.
        For the test of a gate, only that condition is removed.
        """
        if self.is_test(path) and self.condition(path):
            return self.unwrap(path)
        self._check_not_a_test(path)
        if not (path := self.outer(path)):
            return Draft(emptied=self._home)
        above, index = self.at(path[:-1]), path[-1]
        children = list(above.children)
        holds_a_place = above.roles()[index] or not above.keeps_roles(index, 1, 0)
        is_fixed = index < len(above.slots) or places_of_tests(above)
        if is_fixed or (holds_a_place and children[index] is not GAP):
            self.part(path)
            children[index] = GAP
        else:
            del children[index]
        return self._with_children(path[:-1], children, min(index, len(children) - 1))

    def move(self, path: Path, parent: Path, index: int | None = None) -> Draft:
        if not self.condition(path):
            self._check_not_a_test(path)
        path, parent = self.outer(path), self.core(parent)
        part, siblings = self.part(path), self.at(path[:-1]).children
        if parent[: len(path)] == path:
            raise TreeError(f"`{part.title}` cannot go inside itself.")
        rest, level = self.delete(path), len(path) - 1
        if index is not None and self.at(parent) is not GAP:
            index = whole("The editor", "index", index, 0, len(self.at(parent).children))
        if len(rest.at(path[:-1]).children) < len(siblings):  # The later siblings have closed up.
            if parent == path[:-1] and index is not None and index > path[-1]:
                index -= 1
            elif parent[:level] == path[:-1] and parent > path:
                parent = (*path[:-1], parent[level] - 1, *parent[level + 1 :])
        moved = rest.insert(part, parent, index)
        is_unmoved = moved.selected == path and moved.at(path[:-1]).children == siblings
        return self if is_unmoved else moved

    def change_kind(self, path: Path, blank: Part) -> Draft:
        """Make a part of the same kind as `blank`."""
        self.part(self.core(path))
        self._check_not_a_test(path)
        return self._put_element(path, with_kind(self.at(self.outer(path)), blank))

    def set(self, path: Path, settings: Settings) -> Draft:
        """Change a part's settings or attributes, or what it is paired with. None removes one."""
        self.part(self.core(path))
        if "name" in settings:
            self._check_not_a_test(path)
        element, paired = self.at(path := self.outer(path)), self.paired(path)
        if paired and not element.origin:
            known = element.blueprint.settings | {paired.name: paired}
            check_settings(f"`{element.title}`", () if element.whole else settings, known)
        if paired and paired.name in settings:
            element = element.paired_with(settings[paired.name])
            settings = {key: value for key, value in settings.items() if key != paired.name}
        return self._put_element(path, with_settings(element, settings) if settings else element)

    def modify(self, path: Path, modifiers: Settings) -> Draft:
        """Change a part's modifiers. None takes one away."""
        check_settings("modify", modifiers, MODIFIERS)
        part = self.part(path := self.outer(path))
        merged = {**part.modifiers, **modifiers}
        kept = {key: merged[key] for key in MODIFIERS if merged.get(key) is not None}
        return self._put_element(path, replace(part, modifiers=kept))

    def _put_element(self, path: Path, element: Part) -> Draft:
        draft = self.put(self.outer(path), element)
        return draft._replace(selected=draft.core(draft.selected))

    def _check_not_a_test(self, path: Path) -> None:
        if self.is_test(path):
            source = f"`{key}`" if (key := self.condition(path)) else "the ports"
            test, owner = self.at(path).title, self.at(self.core(path)).title
            raise TreeError(f"`{test}` comes from {source} of `{owner}`. Change it there.")

    def _with_children(self, parent: Path, children: list[Part], selected: int) -> Draft:
        above = replace(self.at(parent), children=tuple(children))
        return Draft(self.put(parent, above).top, (*parent, selected) if above.filled else parent)

    @property
    def _home(self) -> Origin | None:
        """The origin that says which tree of a file this is, if it is one."""
        origin = self.top.origin or self.emptied
        return origin if origin and origin.tree_id else None

    def _adopted(self, part: Part) -> Part:
        return adopted(part, home.enums) if (home := self._home) else part
