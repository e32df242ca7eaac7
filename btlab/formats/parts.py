"""The editable tree: nodes taken apart into class, settings, children and origin.

XML, node tables, Python source and the editor all go through `Part`. Parts need not make a tree
yet: a setting may be missing or wrong, and a slot may hold a gap.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import Parameter
from typing import Any

from btlab.formats.blueprint import REQUIRED, Blueprint, Slot, blueprint
from btlab.formats.origin import Origin
from btlab.trees import Node, Path, TreeError, label, suggest, walking
from btlab.trees.decorators import modify
from btlab.trees.description import described, origin_of, set_origin
from btlab.trees.leaves import Action, Condition, Effect, Stub
from btlab.trees.machine import state_name
from btlab.trees.taps import renamed

Settings = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Part:
    """How to build one node. A state machine's `states` hold None where a child goes."""

    kind: type[Node]
    settings: Settings = field(default_factory=dict)
    children: tuple[Part, ...] = ()
    """A part or GAP for each of the slots, and then any further children."""
    modifiers: Settings = field(default_factory=dict)
    """What to pass to `modify`."""
    origin: Origin | None = None
    """What a file said of the node."""
    whole: Node | None = None
    """The node itself, if its class does not show how it was made."""
    leaf: Node | None = None
    """The leaf that these settings were read from, which is used again until they change."""
    beside: Any = None
    """What it is paired with, such as a score, under a parent that takes pairs. It moves along."""
    earlier: tuple[Part, ...] = field(default=(), repr=False)
    """What it was before its kind was changed, so that changing back loses nothing."""
    blueprint: Blueprint = field(init=False)
    slots: tuple[Slot, ...] = field(init=False)
    """The named places for children."""
    room: float = field(init=False)
    """The most children that it takes."""
    original: Part = field(init=False, repr=False)
    """Itself, or the part that it differs from only in `beside`. The two build one shared node."""

    def __post_init__(self) -> None:
        plan = blueprint(self.kind if self.whole is None else Gap)
        slots = plan.slots
        if plan.keyed and isinstance(held := self.settings.get(plan.keyed), Mapping):
            slots += tuple(Slot(state_name(key)) for key in held if held[key] is None)
        room = math.inf if plan.rest else len(slots)
        children = self.children + tuple(GAP for _ in slots[len(self.children) :])
        vars(self).update(blueprint=plan, slots=slots, room=room, children=children, original=self)

    @property
    def filled(self) -> list[Part]:
        """The children that are not gaps."""
        return [child for child in self.children if child is not GAP]

    @property
    def besides(self) -> list[Any]:
        """What each child is paired with."""
        return [child.beside for child in self.children]

    def paired_with(self, value: object) -> Part:
        """Return this part with another value beside it."""
        if self is GAP or self.beside is value:
            return self
        vars(paired := replace(self, beside=value))["original"] = self.original
        return paired

    @property
    def title(self) -> str:
        """What a message calls it."""
        built = self.whole or self.leaf
        return (built.name if built else self.value("name")) or self.own_name

    @property
    def own_name(self) -> str:
        """The name that the node gives itself."""
        by_function = issubclass(self.kind, Action | Condition | Effect) and "fn" in self.settings
        return label(self.settings["fn"]) if by_function else self.kind.__name__

    def value(self, key: str) -> Any:
        """Return a setting, or its default, or None if it has neither."""
        setting = self.blueprint.settings.get(key)
        value = self.settings.get(key, setting and setting.default)
        return None if value is REQUIRED else value

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, Part]]:
        """Yield every part and gap with its path, parents first."""
        return walking.walk(self, path)

    def sketch(self, more: int = 0) -> Node | None:
        """Return this one node over numbered stubs, or None if even that cannot be built."""
        stubs = [stand_in(str(index)) for index in range(len(self.children) + more)]
        with suppress(Exception):  # Someone's own class may raise anything.
            return replace(self, modifiers={}).assemble(stubs)
        return None

    def roles(self, more: int = 0) -> list[str]:
        """Return each child's role, or "", as it would be with `more` children than there are.

        A role is what the node calls the child, or else the name of its slot. A child that
        comes in a pair has none, since it takes the rest of the pair wherever it goes.
        """
        roles = {str(index): slot.name for index, slot in enumerate(self.slots)}
        if not self.blueprint.paired and (node := self.sketch(more)):
            said = zip(node.children, described(node).roles, strict=False)
            roles |= {stub.name: role for stub, role in said if role}
        return [roles.get(str(index), "") for index in range(len(self.children) + more)]

    def keeps_roles(self, index: int, removing: int, adding: int) -> bool:
        """Say whether the other children keep their roles when some at `index` are replaced."""
        was, now = self.roles(), self.roles(adding - removing)
        del was[index : index + removing], now[index : index + adding]
        return all(old in ("", new) for old, new in zip(was, now, strict=True))

    def opens_at(self, index: int) -> bool:
        """Say whether one more child can go in at `index`."""
        return len(self.children) < self.room and self.keeps_roles(index, 0, 1)

    def has_room(self) -> bool:
        return self is GAP or GAP in self.children or self.opens_at(len(self.children))

    def as_top_of(self, tree_id: str) -> Part:
        """Return this part as the top of the file's tree with that ID."""
        return replace(self, origin=replace(self.origin or Origin("", {}), tree_id=tree_id))

    @cached_property
    def node(self) -> Node:
        """The tree, built once so that a shared part is a shared node. Gaps raise a TreeError."""
        below = [None if child is GAP else child.original.node for child in self.children]
        return self.assemble(below)

    def assemble(self, children: Iterable[Node | None], besides: Sequence[Any] = ()) -> Node:
        """Return this one node, over children that have been built. None is a gap.

        `besides` has what each is paired with, if they are not this part's own children.
        """
        node = self.whole or self.leaf or self._construct(list(children), besides or self.besides)
        if self.origin and origin_of(node) is not self.origin:
            node = renamed(node, node.name) if self.whole or self.leaf else node
            set_origin(node, self.origin)
        if self.modifiers:
            node = modify(node, **self.modifiers)
            if self.origin and self.origin.tree_id:
                set_origin(node, Origin("", {}, tree_id=self.origin.tree_id))
        return node

    def _construct(self, children: list[Node | None], besides: Sequence[Any]) -> Node:
        slots = self.slots
        children += [None] * (len(slots) - len(children))
        if len(children) > self.room:
            raise TreeError(
                f"`{self.title}` has no slot for its last {len(children) - len(slots)} of "
                f"{len(children)} children. Move or delete them."
            )
        for slot, child in zip(slots, children, strict=False):
            if child is None and not slot.optional:
                which = f" for `{slot.name}`" * (self.room > 1)
                raise TreeError(f"`{self.title}` needs a child{which}.")
        if any(child is None for child in children[len(slots) :]):
            raise TreeError(f"`{self.title}` has an empty slot. Fill it, or delete it.")
        for key, setting in self.blueprint.settings.items():
            if setting.default is REQUIRED and key not in self.settings:
                raise TreeError(f"`{self.title}` needs a value for `{key}`.")
        if paired := self.blueprint.paired:
            for index in range(len(slots), len(children)):
                if besides[index] is None:
                    own = self.children[index : index + 1]
                    whose = own[0].title if own else getattr(children[index], "name", "")
                    raise TreeError(f"`{self.title}` needs a `{paired.name}` for `{whose}`.")
        positional, keywords = self.arguments(children, besides)
        return self.kind(*positional, **keywords)

    def arguments(
        self, children: Iterable[object], besides: Sequence[Any]
    ) -> tuple[list[Any], dict[str, Any]]:
        """Return the constructor's arguments as a person would write them, with `...` for gaps."""
        plan, waiting = self.blueprint, iter(children)
        is_overfull = len(self.children) > self.room
        given = dict(self.settings)
        for slot in plan.slots:
            if (child := next(waiting)) is not None or not slot.optional or is_overfull:
                given[slot.name] = child or ...
        if isinstance(held := given.get(plan.keyed), Mapping):
            filled = {key: next(waiting) or ... for key in held if held[key] is None}
            given[plan.keyed] = {**held, **filled}
        # Children that have no slot are listed last, so that source never leaves one out.
        rest = [child or ... for child in waiting]
        if plan.paired:
            values = (... if value is None else value for value in besides[len(self.slots) :])
            rest = list(zip(values, rest, strict=True))
        if plan.rest:
            given[plan.rest], rest = rest, []
        positional: list[Any] = []
        keywords: dict[str, Any] = {}
        starred = any(p.kind is Parameter.VAR_POSITIONAL for p in plan.parameters.values())
        # Whatever comes before `*children` cannot be passed by name.
        least_named = Parameter.KEYWORD_ONLY if starred else Parameter.POSITIONAL_OR_KEYWORD
        for place, (key, parameter) in enumerate(plan.parameters.items()):
            default, how = parameter.default, parameter.kind
            value = given.get(key, ... if default is REQUIRED else default)
            in_step = key in given and len(positional) == place and how < Parameter.KEYWORD_ONLY
            if how is Parameter.VAR_POSITIONAL:
                positional += given.get(key, ())
            elif how < least_named or (in_step and self._is_obvious(key, place)):
                positional.append(value)
            elif key in given or default is REQUIRED:
                keywords[key] = value
        return [*positional, *rest], keywords

    def _is_obvious(self, key: str, place: int) -> bool:
        """Say whether an argument reads well without its name, as a child does."""
        if (setting := self.blueprint.settings.get(key)) is None:
            return True
        stands_out = setting.default is REQUIRED or place == 0
        return stands_out and self.room <= 1 and setting.type != "test"


class Gap(Node):
    """An empty slot."""

    def __init__(self) -> None:
        raise TreeError("A gap is not a node. Put a node in its place.")


GAP = Part(Gap)


def stand_in(name: str = "stand-in") -> Node:
    """Return a node to put where a real one cannot be built yet."""
    return Stub(name)


def check_settings(owner: str, keys: Iterable[str], known: Mapping[str, object]) -> None:
    for key in keys:
        if key not in known:
            raise TreeError(f"{owner} has no setting {key!r}. {suggest(key, known)}")
