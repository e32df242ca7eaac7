"""What the editor offers to add to a tree."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from btlab.formats.parts import KINDS, Part, take_apart
from btlab.motion.moves import Face, MoveTo, Navigate
from btlab.motion.sprite import Sprite
from btlab.trees.callback import Function
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError
from btlab.trees.labels import label
from btlab.trees.leaves import Action, Condition, Effect
from btlab.trees.status import FAILURE, SUCCESS
from btlab.views.editor.draft import walk

Leaves = type | Mapping[str, Node | Function] | Iterable[Node | Function | type]

ALL_KINDS = KINDS | {kind.__name__: kind for kind in (MoveTo, Navigate, Face)}
COMPOSITES = ("Selector", "Sequence", "Parallel", "IfElse")
DECORATORS = ("Invert", "Force", "Repeat", "Retry", "Timeout", "Cooldown", "Once", "Guard")
LEAVES = ("Wait", "Set", "Stub")
QUESTIONS = ("is_", "has_", "can_", "sees_", "at_")
FIRST_SETTINGS: dict[str, dict[str, Any]] = {
    "Force": {"status": SUCCESS},
    "Always": {"status": SUCCESS},
    "Swap": {"old": FAILURE, "new": SUCCESS},
    "Retry": {"attempts": 3},
    "Timeout": {"seconds": 10},
    "Cooldown": {"seconds": 10},
    "Wait": {"seconds": 10},
    "Stub": {"name": "stub"},
}


def fresh(kind: type[Node]) -> Part:
    """Return a new node of a kind, with settings to start from."""
    return Part(kind, FIRST_SETTINGS.get(kind.__name__, {}))


def palette(leaves: Leaves | None, agent: object, top: Part | None) -> dict[str, list[Part]]:
    """Return what to offer, in named groups."""
    given = [] if leaves is None else list(_parts(leaves))
    if leaves is None and agent is not None:
        given = list(_methods(type(agent)))
    offered = {part.title for part in given}
    for _, part in walk(top) if top else ():
        if not part.room[1] and part.title not in {*offered, *LEAVES}:
            given.append(part)
            offered.add(part.title)
    general = [*LEAVES, "Navigate"] if isinstance(agent, Sprite) else LEAVES
    kinds = [fresh(ALL_KINDS[name]) for name in general if name not in offered]
    return {
        "Composites": [fresh(KINDS[name]) for name in COMPOSITES],
        "Decorators": [fresh(KINDS[name]) for name in DECORATORS],
        "Leaves": [*given, *kinds],
    }


def _parts(leaves: Leaves) -> Iterator[Part]:
    if isinstance(leaves, Mapping):
        for name, leaf in leaves.items():
            part = as_part(leaf)
            yield replace(part, settings={**part.settings, "name": name}, leaf=None)
        return
    many = isinstance(leaves, Iterable) and not isinstance(leaves, str)
    for leaf in leaves if many else [leaves]:  # type: ignore[union-attr]
        if isinstance(leaf, type) and not issubclass(leaf, Node):
            yield from _methods(leaf)
        else:
            yield as_part(leaf)


def as_part(leaf: object) -> Part:
    """Return the part for a node, a class of node or a function."""
    if isinstance(leaf, Node):
        return take_apart(leaf)
    if isinstance(leaf, type) and issubclass(leaf, Node):
        return fresh(leaf)
    if not callable(leaf):
        raise TreeError(
            f"The editor cannot make a node of {label(leaf)}. Give nodes, functions or the agent's "
            "class, as in leaves=[Condition(Duck.sees_fox), Duck.flee] or leaves=Duck."
        )
    returns = getattr(leaf, "__annotations__", {}).get("return", "")
    asks = returns in (bool, "bool") or (returns == "" and label(leaf).startswith(QUESTIONS))
    return take_apart(
        (Condition if asks else Effect if returns in (None, "None") else Action)(leaf)
    )


def _methods(cls: type) -> Iterator[Part]:
    """Yield a leaf for each public method that needs nothing but the agent."""
    seen = set(dir(Sprite)) if issubclass(cls, Sprite) else set()
    for base in cls.__mro__:
        for name, method in vars(base).items():
            if inspect.isfunction(method) and name[0] != "_" and name not in seen:
                with suppress(TreeError):
                    yield as_part(method)
            seen.add(name)
