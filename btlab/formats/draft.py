"""Changes to a tree of parts. Each returns a new draft.

None gives another child a new role, except deleting a gap.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from btlab.formats.blueprint import Setting
from btlab.formats.parts import GAP, Part, Settings, check_settings
from btlab.formats.xml.equivalents import revised
from btlab.trees import FAILURE, SUCCESS, Node, Path, TreeError, suggest, whole

EMPTY = "The tree is empty. Pick its top node from the palette."
KEEP_SETTINGS = "Change it in code, or have __init__ keep each in an attribute of the same name."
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
        for depth in reversed(range(len(path))):
            above, index = self.at(path[:depth]), path[depth]
            children = (*above.children[:index], part, *above.children[index + 1 :])
            part = replace(above, children=children)
        if self.top.origin and self.top.origin.tree_id and part is not GAP:
            part = part.as_top_of(self.top.origin.tree_id)
        return Draft(part, path)

    def insert(self, part: Part, parent: Path, index: int | None = None) -> Draft:
        """Put a part in the gap or before the child at `index`, or else where it fits."""
        if (above := self.at(parent)) is GAP:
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
        children.insert(index, part)
        return self._with_children(parent, children, index)

    def add(self, part: Part) -> Draft:
        """Put a part at the first free place inside the selected one, after it, or further up."""
        if self.at(self.selected).has_room():
            return self.insert(part, self.selected)
        for depth in reversed(range(len(self.selected))):
            parent, after = self.selected[:depth], self.selected[depth] + 1
            above = self.at(parent)
            if above.opens_at(after) or GAP in above.children[after : after + 1]:
                return self.insert(part, parent, after)
            if GAP in above.children:
                return self.insert(part, parent)
        if part.has_room():
            return self.wrap(part, ())
        raise TreeError(f"There is no room for `{part.title}`. Add a Sequence or a Selector first.")

    def wrap(self, part: Part, path: Path) -> Draft:
        if (inner := self.at(path)) is GAP:
            return self.put(path, part)
        if not part.has_room():
            raise TreeError(f"`{part.title}` has no room for a child, so it cannot wrap one.")
        return self.put(path, Draft(part).insert(inner, ()).top.paired_with(inner.beside))

    def unwrap(self, path: Path) -> Draft:
        part = self.part(path)
        keeps_pairs = part.blueprint.paired and len(part.filled) > 1
        freed = [child if keeps_pairs else child.paired_with(part.beside) for child in part.filled]
        if len(freed) <= 1:
            return self.put(path, *freed) if freed else self.delete(path)
        if path and (above := self.at(path[:-1])).blueprint.rest:
            index, children = path[-1], list(above.children)
            children[index : index + 1] = freed
            if not above.roles()[index] and above.keeps_roles(index, 1, len(part.filled)):
                return self._with_children(path[:-1], children, index)
        raise TreeError(f"There is no room above `{part.title}` for all of its children.")

    def delete(self, path: Path) -> Draft:
        """Remove a part. If it had a role it leaves a gap, and else its siblings close up.

        They also close up over a gap that is deleted, unless it is a named slot.
        """
        if not path:
            return Draft()
        above, index = self.at(path[:-1]), path[-1]
        children = list(above.children)
        holds_a_place = above.roles()[index] or not above.keeps_roles(index, 1, 0)
        if index < len(above.slots) or (holds_a_place and children[index] is not GAP):
            self.part(path)
            children[index] = GAP
        else:
            del children[index]
        return self._with_children(path[:-1], children, min(index, len(children) - 1))

    def move(self, path: Path, parent: Path, index: int | None = None) -> Draft:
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
        """Make a part of the same kind as `blank`, with those of its settings which that has."""
        part = self._open(path)
        kept = {k: v for k, v in part.settings.items() if k in blank.blueprint.settings}
        return self.put(path, changed(part, blank.kind, {**blank.settings, **kept}))

    def set(self, path: Path, settings: Settings) -> Draft:
        """Change a part's settings, or what it is paired with. None takes one away."""
        if (paired := self.paired(path)) and paired.name in settings:
            draft = self.put(path, self.part(path).paired_with(settings[paired.name]))
            others = {key: value for key, value in settings.items() if key != paired.name}
            return draft.set(path, others) if others else draft
        part = self._open(path)
        known = part.blueprint.settings
        check_settings(
            f"`{part.title}`", settings, known | ({paired.name: paired} if paired else {})
        )
        merged = {**part.settings, **settings}.items()
        gone = [key for key, value in settings.items() if value is None]
        kept = {k: v for k, v in merged if v is not known[k].default and k not in gone}
        return self.put(path, changed(part, part.kind, kept))

    def modify(self, path: Path, modifiers: Settings) -> Draft:
        """Change a part's modifiers. None takes one away."""
        check_settings("modify", modifiers, MODIFIERS)
        merged = {**self.part(path).modifiers, **modifiers}
        kept = {key: merged[key] for key in MODIFIERS if merged.get(key) is not None}
        return self.put(path, replace(self.part(path), modifiers=kept))

    def _open(self, path: Path) -> Part:
        if (part := self.part(path)).whole is not None:
            raise TreeError(f"`{part.title}` does not show its settings. {KEEP_SETTINGS}")
        return part

    def _with_children(self, parent: Path, children: list[Part], selected: int) -> Draft:
        above = replace(self.at(parent), children=tuple(children))
        return Draft(self.put(parent, above).top, (*parent, selected) if above.filled else parent)


def changed(part: Part, kind: type[Node], settings: Settings) -> Part:
    """Return a part with another kind or other settings, and its children and origin to match."""
    new = replace(part, kind=kind, settings=settings, children=(), leaf=None)
    new = replace(new, children=_refitted(part, new))
    return replace(new, origin=revised(part, new))


def _refitted(old: Part, new: Part) -> tuple[Part, ...]:
    """Return the children of `old` in the slots of `new`, which has another kind or other states.

    A child with a role keeps it or is left over, after the slots. Those without fill the slots in
    order. A gap among them stays, so that changing the kind and changing it back changes nothing.
    """
    was, now = ([slot.name for slot in part.slots] for part in (old, new))
    is_renamed = old.kind is new.kind and len(was) == len(now)
    is_renamed = is_renamed and all(name == was[i] or name not in was for i, name in enumerate(now))
    children = list(old.children)
    if len(was) > 1 and now and not is_renamed:
        held, children = dict(zip(was, children, strict=False)), children[len(was) :]
        if any(child is not GAP for child in held.values()):
            children = [*(held.pop(name, GAP) for name in now), *held.values(), *children]
    while children and children[-1] is GAP and old.kind is not new.kind:
        children.pop()
    return tuple(children)
