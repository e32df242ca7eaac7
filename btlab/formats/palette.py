"""What the editor offers to add to a tree."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import cast

from btlab.formats.blueprint import KINDS, Setting, blueprint, is_kind, kind_named
from btlab.formats.changes import Kind, changed, kind_of
from btlab.formats.machines import is_same_test, tests_of
from btlab.formats.parts import GAP, Part, Settings
from btlab.formats.taking_apart import given_as, take_apart
from btlab.formats.xml.attributes import ports_of
from btlab.formats.xml.catalogue import Catalogue, needs_xml
from btlab.formats.xml.rereading import places_of_tests, tag_of
from btlab.motion import Sprite
from btlab.trees import FAILURE, SUCCESS, Function, Node, TreeError, described, label, suggest
from btlab.trees.decorators import Cooldown, Force, Retry, Swap, Timeout
from btlab.trees.leaves import Action, Always, Condition, Effect, Stub, Wait, as_test
from btlab.trees.machine import StateMachine

Leaves = type | Mapping[str, Node | Function] | Iterable[Node | Function | type]
Addition = str | Node | type[Node] | Function | Part

COMPOSITES = ("Selector", "Sequence", "Parallel", "IfElse", "Utility", "StateMachine")
DECORATORS = ("Invert", "Force", "Repeat", "Retry", "Timeout", "Cooldown", "Once", "Guard")
LEAVES = ("Wait", "Set", "Stub")
SHELVES = ("Composites", "Decorators", "Leaves", "Subtrees")
QUESTIONS = ("is_", "has_", "can_", "sees_", "at_")
FIRST_SETTINGS: dict[type[Node], Settings] = {
    **{kind: {"status": SUCCESS} for kind in (Force, Always)},
    **{kind: {"seconds": 10} for kind in (Timeout, Cooldown, Wait)},
    Swap: {"old": FAILURE, "new": SUCCESS},
    Retry: {"attempts": 3},
    StateMachine: {"states": {"start": None}},
    Stub: {"name": "stub"},
}


class NodePalette:
    """The built-in nodes, the user's `leaves`, and the leaves and classes that `top` uses.

    For a tree from XML, the built-in nodes are the XML's own, and the file's models join them.
    """

    def __init__(self, leaves: Leaves | None, agent: object, top: Part) -> None:
        self._own = list(_methods(type(agent)) if leaves is None else _parts(leaves))
        self.given = list(self._own)
        """The user's leaves and classes, and then those of the trees that have been offered."""
        self._general = [*LEAVES, "Navigate"] if isinstance(agent, Sprite) else LEAVES
        self._paired: list[object] = []
        """The functions that have been paired with a child, such as scores."""
        self._tests: list[object] = []
        """The tests that transitions have had."""
        self.tags: dict[str, Part] = {}
        """A new element of each kind, if the tree is from XML."""
        self.offer(top, is_xml=any(tag_of(part) for _, part in top.walk()))

    def offer(self, top: Part, is_xml: bool = False) -> None:
        """Add the leaves and classes that a tree uses."""
        given, used = self.given, [part for _, part in top.walk()]
        self._paired += [part.beside for part in used if callable(part.beside)]
        self._tests += [test for part in used for test in tests_of(part)]
        offered = {part.title for part in given}
        for part in _reusable(top):
            if part.title not in {*offered, *LEAVES}:
                given.append(part)
                offered.add(part.title)
        parts = [*(fresh(KINDS[name]) for name in (*COMPOSITES, *DECORATORS)), *given]
        parts += [fresh(KINDS[name]) for name in self._general if name not in offered]
        self.nodes = parts
        """What it offers if the tree is not from XML."""
        self.kinds = KINDS | {p.kind.__name__: p.kind for p in parts if not (p.whole or p.origin)}
        if is_xml or self.tags or any(map(needs_xml, used)):
            self.tags |= Catalogue(top, dict(_as_leaves(self._own))).entries()
            parts = [*self.tags.values(), *(p for p in self._own if p.title not in self.tags)]
        self.groups: dict[str, list[Part]] = {shelf: [] for shelf in SHELVES}
        for part in parts:
            self.groups[shelf_of(part)].append(part)
        self.entries = [part for group in self.groups.values() for part in group]

    def part_for(self, what: Addition) -> Part:
        """Return the entry or the kind of that name, or the part for anything else."""
        if not isinstance(what, str):
            return as_part(what)
        known = {name: fresh(kind) for name, kind in KINDS.items()}
        known |= {part.title: part for part in self.given} | _by_name(self.tags)
        if what not in known:
            raise TreeError(f"The palette has no {what!r}. {suggest(what, known)}")
        return known[what]

    def blank(self, kind: Kind, part: Part) -> Part:
        """Return a node of the kind that `part` is to become, given a class, its name or a tag."""
        tags = self.tags | {o.id: form for form in (*part.earlier, part) if (o := tag_of(form))}
        if isinstance(kind, str) and kind in _by_name(tags) and kind not in self.kinds:
            return _by_name(tags)[kind]
        if isinstance(kind, str) and self.tags and kind.lower() not in map(str.lower, self.kinds):
            raise TreeError(f"There is no kind of node named {kind!r}. {suggest(kind, tags)}")
        return fresh(kind_named(kind, self.kinds))

    def kinds_like(self, part: Part) -> list[Kind]:
        """Return the leaves, the decorators or the composites, with all that `part` has been."""
        forms = (*part.earlier, part)
        if self.shows_as_xml(forms[0]):
            is_leaf = shelf_of(forms[0]) in SHELVES[2:]
            shelves = SHELVES[2:] if is_leaf else [shelf_of(forms[0])]
            kinds: list[Kind] = [tag for tag, new in self.tags.items() if shelf_of(new) in shelves]
            return list(dict.fromkeys([*kinds, *map(kind_of, forms)]))
        classes = [kind for kind in self.kinds.values() if not blueprint(kind).keyed]
        classes = [kind for kind in classes if min(Part(kind).room, 2) == min(part.room, 2)]
        return list(dict.fromkeys([*classes, *(form.kind for form in forms)]))

    def choices_for(self, setting: Setting, is_paired: bool = False) -> list[object]:
        """Return the values to pick from. None is no value."""
        if setting.type == "choice":
            return [*[None] * (setting.default is None), *setting.choices]
        usable = [p for p in self.given if setting.type != "test" or p.kind is Condition]
        functions = [part.settings["fn"] for part in usable if "fn" in part.settings]
        if is_paired:
            functions = list({id(fn): fn for fn in [*self._paired, *functions]}.values())
        return [None, *functions]

    def tests(self, machine: Part) -> list[object]:
        """Return what a machine's transitions can ask, each once."""
        asking = (p for p in self.given if p.kind is Condition and "fn" in p.settings)
        offered = [given_as(as_test(cast(Condition, part.node), "")) for part in asking]
        tests: list[object] = []
        for test in (*offered, *self._tests, *tests_of(machine)):
            tests += [test] * (not any(is_same_test(test, other) for other in tests))
        return tests

    def shows_as_xml(self, part: Part) -> bool:
        """Say whether a node is edited by its tag and attributes. A file may just hold btlab's."""
        return part.origin is not None and bool(self.tags or needs_xml(part))


def fresh(kind: type[Node]) -> Part:
    """Return a new node of a kind, with settings to start from."""
    return Part(kind, FIRST_SETTINGS.get(kind, {}))


def _by_name(tags: Mapping[str, Part]) -> dict[str, Part]:
    """Return each element under "<Tag>", and under "Tag" too unless btlab has such a node."""
    bare = {tag: part for tag, part in tags.items() if tag not in KINDS}
    return bare | {f"<{tag}>": part for tag, part in tags.items()}


def shelf_of(part: Part) -> str:
    origin = tag_of(part)
    if origin and origin.kind == "SubTree":
        return "Subtrees"
    if not part.room or (origin.is_robots_leaf if origin else part.filled):
        return "Leaves"
    room = part.room - len(places_of_tests(part))
    return "Composites" if room > 1 or part.blueprint.keyed else "Decorators"


def chip(part: Part) -> dict[str, str]:
    """Return how an entry looks."""
    origin = tag_of(part)
    sketch = part.sketch() if origin else None
    asks = part.kind is Condition or (sketch and described(sketch).shape == "condition")
    shape = "control" if part.room else "condition" if asks else "action"
    about = (part.kind.__doc__ or "").partition("\n")[0].replace("`", "")
    if origin and (ports := ", ".join(ports_of(origin))):
        about = f"Ports: {ports}" if origin.is_robots_leaf else f"{about} Ports: {ports}"
    name = origin.id if origin else "Stub" if part.title == "stub" else part.title
    return {"name": name, "symbol": part.kind.symbol, "shape": shape, "about": about}


def _reusable(top: Part) -> Iterator[Part]:
    """Yield a tree's leaves, and a new node for each class of the user's own that it has."""
    for _, part in top.walk():
        if not part.room and part is not GAP:
            yield part
        elif fresh(part.kind).room and part.kind not in KINDS.values() and not part.origin:
            yield fresh(part.kind)


def _as_leaves(parts: Iterable[Part]) -> Iterator[tuple[str, Function | Node]]:
    """Yield the name and the function or node of each part that `load_xml` could take as a leaf."""
    for part in parts:
        with suppress(Exception):  # A class may lack a setting, and someone's own may raise.
            if shelf_of(part) == "Leaves":
                yield part.title, part.value("fn") or part.node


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
