"""What each child is to its parent, such as "then" or "else", and where there is room for more."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from btlab.formats.parts import GAP, Part
from btlab.trees.description import described
from btlab.trees.engine import Node
from btlab.trees.leaves import Stub


def stand_in() -> Node:
    """Return a node to put where a real one cannot be built yet."""
    return Stub("child")


def sketch(part: Part, children: list[Node]) -> Node | None:
    """Return a part's own node over other children, or None if even that cannot be built."""
    with suppress(Exception):  # Someone's own class may raise anything.
        return replace(part, modifiers={}).assemble(children)
    return None


def roles_of(part: Part, count: int | None = None) -> list[str]:
    """Return each child's role, or "": what the node calls it, or else the name of its slot."""
    children = [stand_in() for _ in range(len(part.children) if count is None else count)]
    node = sketch(part, children)
    said = dict(zip(map(id, node.children), described(node).roles, strict=False)) if node else {}
    names = dict(enumerate(slot.name for slot in part.slots))
    return [said.get(id(child)) or names.get(index, "") for index, child in enumerate(children)]


def keeps_roles(part: Part, index: int, removing: int, adding: int) -> bool:
    """Say whether the other children keep their roles when some at `index` are replaced."""
    was, now = roles_of(part), roles_of(part, len(part.children) - removing + adding)
    del was[index : index + removing], now[index : index + adding]
    return all(old in ("", new) for old, new in zip(was, now, strict=True))


def opens_at(part: Part, index: int) -> bool:
    """Say whether one more child can go in at `index`."""
    return len(part.children) < part.room and keeps_roles(part, index, 0, 1)


def has_room(part: Part) -> bool:
    return part is GAP or GAP in part.children or opens_at(part, len(part.children))


def refitted(old: Part, new: Part) -> tuple[Part, ...]:
    """Return the children of `old` in the slots of `new`, which has another kind or other states.

    A child with a role keeps it or is left over, after the slots. Those without fill the slots in
    order. A gap among them stays, so that changing the kind and changing it back changes nothing.
    """
    was, now = ([slot.name for slot in part.slots] for part in (old, new))
    is_renamed = old.kind is new.kind and len(was) == len(now)
    is_renamed &= all(
        one == other or other not in was for one, other in zip(was, now, strict=False)
    )
    children = list(old.children)
    if len(was) > 1 and now and not is_renamed:
        held = dict(zip(was, children, strict=False))
        loose = children[len(was) :]
        if any(child is not GAP for child in held.values()):
            children = [*(held.pop(name, GAP) for name in now), *held.values(), *loose]
        else:
            children = loose
    while children and children[-1] is GAP and old.kind is not new.kind:
        children.pop()
    return tuple(children)
