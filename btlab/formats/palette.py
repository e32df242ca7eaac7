"""What the editor offers to add to a tree."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from btlab.formats.blueprint import KINDS, Setting, blueprint, is_kind
from btlab.formats.draft import changed
from btlab.formats.parts import GAP, Part, Settings
from btlab.formats.taking_apart import take_apart
from btlab.motion import Sprite
from btlab.trees import FAILURE, SUCCESS, Function, Node, TreeError, label, suggest
from btlab.trees.decorators import Cooldown, Force, Retry, Swap, Timeout
from btlab.trees.leaves import Action, Always, Condition, Effect, Stub, Wait

Leaves = type | Mapping[str, Node | Function] | Iterable[Node | Function | type]
Addition = str | Node | type[Node] | Function | Part

COMPOSITES = ("Selector", "Sequence", "Parallel", "IfElse", "Utility")
DECORATORS = ("Invert", "Force", "Repeat", "Retry", "Timeout", "Cooldown", "Once", "Guard")
LEAVES = ("Wait", "Set", "Stub")
QUESTIONS = ("is_", "has_", "can_", "sees_", "at_")
FIRST_SETTINGS: dict[type[Node], Settings] = {
    **{kind: {"status": SUCCESS} for kind in (Force, Always)},
    **{kind: {"seconds": 10} for kind in (Timeout, Cooldown, Wait)},
    Swap: {"old": FAILURE, "new": SUCCESS},
    Retry: {"attempts": 3},
    Stub: {"name": "stub"},
}


class NodePalette:
    """The built-in nodes, the user's `leaves`, and the leaves and classes that `top` uses."""

    def __init__(self, leaves: Leaves | None, agent: object, top: Part) -> None:
        self._given = list(_methods(type(agent)) if leaves is None else _parts(leaves))
        self._general = [*LEAVES, "Navigate"] if isinstance(agent, Sprite) else LEAVES
        self._paired: list[object] = []
        """The functions that have been paired with a child, such as scores."""
        self.offer(top)

    def offer(self, top: Part) -> None:
        """Add the leaves and classes that a tree uses."""
        given, general = self._given, self._general
        self._paired += [part.beside for _, part in top.walk() if callable(part.beside)]
        offered = {part.title for part in given}
        for part in _reusable(top):
            if part.title not in {*offered, *LEAVES}:
                given.append(part)
                offered.add(part.title)
        parts = [*(fresh(KINDS[name]) for name in (*COMPOSITES, *DECORATORS)), *given]
        parts += [fresh(KINDS[name]) for name in general if name not in offered]
        self.groups: dict[str, list[Part]] = {"Composites": [], "Decorators": [], "Leaves": []}
        for part in parts:
            inner = "Composites" if part.room > 1 else "Decorators"
            self.groups[inner if part.room and not part.filled else "Leaves"].append(part)
        self.entries = [part for group in self.groups.values() for part in group]
        self.kinds = KINDS | {p.kind.__name__: p.kind for p in parts if not (p.whole or p.origin)}

    def part_for(self, what: Addition) -> Part:
        """Return the entry or the kind of that name, or the part for anything else."""
        if not isinstance(what, str):
            return as_part(what)
        known = {name: fresh(kind) for name, kind in KINDS.items()}
        known |= {part.title: part for part in self.entries}
        if what not in known:
            raise TreeError(f"The palette has no {what!r}. {suggest(what, known)}")
        return known[what]

    def kinds_like(self, part: Part) -> list[type[Node]]:
        """Return the other leaves, decorators or composites."""
        kinds = [kind for kind in self.kinds.values() if not blueprint(kind).keyed]
        return [kind for kind in kinds if min(Part(kind).room, 2) == min(part.room, 2)]

    def choices_for(self, setting: Setting, is_paired: bool = False) -> list[object]:
        """Return the values to pick from. None is no value."""
        if setting.type == "choice":
            return [*[None] * (setting.default is None), *setting.choices]
        usable = [p for p in self.entries if setting.type != "test" or p.kind is Condition]
        functions = [part.settings["fn"] for part in usable if "fn" in part.settings]
        if is_paired:
            functions = list({id(fn): fn for fn in [*self._paired, *functions]}.values())
        return [None, *functions]


def fresh(kind: type[Node]) -> Part:
    """Return a new node of a kind, with settings to start from."""
    return Part(kind, FIRST_SETTINGS.get(kind, {}))


def chip(part: Part) -> dict[str, str]:
    """Return how an entry looks."""
    shape = "control" if part.room else "condition" if part.kind is Condition else "action"
    about = (part.kind.__doc__ or "").partition("\n")[0].replace("`", "")
    name = "Stub" if part.title == "stub" else part.title
    return {"name": name, "symbol": part.kind.symbol, "shape": shape, "about": about}


def _reusable(top: Part) -> Iterator[Part]:
    """Yield a tree's leaves, and a new node for each class of the user's own that it has."""
    for _, part in top.walk():
        if not part.room and part is not GAP:
            yield part
        elif fresh(part.kind).room and part.kind not in KINDS.values() and not part.origin:
            yield fresh(part.kind)


def _parts(leaves: Leaves) -> Iterator[Part]:
    if isinstance(leaves, Mapping):
        for name, leaf in leaves.items():
            part = as_part(leaf)
            yield changed(part, part.kind, {**part.settings, "name": name})
        return
    many = isinstance(leaves, Iterable) and not isinstance(leaves, str)
    for leaf in leaves if many else [leaves]:  # type: ignore[union-attr]
        if isinstance(leaf, type) and not issubclass(leaf, Node):
            yield from _methods(leaf)
        else:
            yield as_part(leaf)


def as_part(leaf: object) -> Part:
    """Return the part for a node, a class of node or a function."""
    if isinstance(leaf, Part):
        return leaf
    if isinstance(leaf, Node):
        return take_apart(leaf)
    if is_kind(leaf):
        return fresh(leaf)
    if not callable(leaf):
        raise TreeError(
            f"The editor cannot make a node of {label(leaf)}. Give nodes, functions or the agent's "
            "class, as in leaves=[Condition(Duck.sees_fox), Duck.flee] or leaves=Duck."
        )
    returns = getattr(leaf, "__annotations__", {}).get("return", "")
    asks = returns in (bool, "bool") or (returns == "" and label(leaf).startswith(QUESTIONS))
    kind = Condition if asks else Effect if returns in (None, "None") else Action
    return take_apart(kind(leaf))


def _methods(cls: type) -> Iterator[Part]:
    """Yield a leaf for each public method that needs nothing but the agent."""
    # Sprite's own methods of these two names need arguments, so any that does not is a leaf.
    seen = set(dir(Sprite)) - {"can_see", "on_draw"} if issubclass(cls, Sprite) else set()
    for base in cls.__mro__:
        for name, method in vars(base).items():
            if inspect.isfunction(method) and name[0] != "_" and name not in seen:
                with suppress(TreeError):
                    yield as_part(method)
            seen.add(name)
