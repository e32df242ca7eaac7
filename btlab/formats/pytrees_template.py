"""A py_trees tree as it stood when it was imported, from which each brain gets a copy.

Copying does not change code, and a lambda or a method may name a behaviour, the agent, or a list
that a behaviour also holds. So each copy has its own value for every such variable.
"""

from collections.abc import Callable, Iterable, Iterator
from types import FunctionType
from typing import Any
from warnings import warn

from py_trees import blackboard, decorators, timers
from py_trees.behaviour import Behaviour
from py_trees.common import Status as Theirs
from py_trees.trees import BehaviourTree

from btlab.copies.authorship import is_users_function
from btlab.copies.copying import Memo, is_fixed, originals
from btlab.copies.reach import bystanders, leading_to, reached
from btlab.copies.variables import Variable, attributes, entries, globals_of
from btlab.formats.pytrees_copy import Copy, Fields
from btlab.formats.pytrees_originals import CODE, Originals
from btlab.formats.pytrees_strangers import Stranger, held_by, strangers
from btlab.trees import Brain, TreeError
from btlab.trees.blackboard import Blackboard

COPIES_CHECKED = 10
"""The look for strangers may cross a large table, so a crowd does not pay for it each time."""


class Template:
    """The first copy of the behaviours, which is never ticked."""

    def __init__(self, root: Behaviour, agent: object) -> None:
        self.agent, self._checks = agent, 0
        self._strangers: list[Stranger] = []
        inside = _by_id(root.iterate())
        parts = _parts_of(agent, inside)
        board = blackboard.Blackboard
        data = reached([*held_by(inside.values()), board.storage], inside | parts, CODE)
        outside = (each for key, each in data.items() if key not in inside)
        self.shared = _by_id(x for x in outside if isinstance(x, Behaviour | BehaviourTree))
        """What every copy shares with the program, by id."""
        self.first = Copy(root, board, self.shared | parts)
        self.first.root.parent = None
        self.first.twins = [(each, self.first.memo[key]) for key, each in inside.items()]
        self._find_variables(root, parts)
        self.originals = Originals(root, self.first, parts)
        for each, now in _deadlines(self.first):
            each.finish_time -= now()  # This is the time left, until a brain adds its own clock.
        roots = [*self.first.behaviours, self.first.storage, *self.first.values.values()]
        used = [x for key, x in reached(roots, parts | self.shared, CODE).items() if key in parts]
        self.held = tuple(_by_id([agent, *used]).values()) if agent is not None else _plain(inside)
        """The agent and those of its parts that the behaviours hold, or what may be an agent."""

    def _find_variables(self, root: Behaviour, parts: Memo) -> None:
        first = self.first
        replaced = _by_id(originals(first.memo))
        ours = _by_id(first.memo[key] for key in replaced)
        roots = [*held_by(first.behaviours), first.storage]
        found = {k: x for k, x in reached(roots, replaced).items() if k not in ours}
        targets = replaced | parts
        variables, leading = leading_to(targets, found)
        variables += leading_to(replaced, found)[0]  # The agent may hold behaviours itself.
        if type(self.agent) is dict:
            variables += [x for x in entries(self.agent) if id(x.get()) in leading - parts.keys()]
        self.shared |= bystanders(targets, found, leading)
        trees = [x for x in found.values() if isinstance(x, BehaviourTree) and x.root is root]
        first.counters = [Variable(vars(tree), "count", "count") for tree in trees]
        first.memo |= self.shared
        first.values = first.of({each: each.get() for each in variables + first.counters})

    def caveats(self) -> Iterator[str]:
        """Yield a sentence for each way in which a copy may not do as the original would."""
        if self.first.shared:
            yield (
                f"Every brain shares {', '.join(sorted(self.first.shared))}, which cannot be "
                "copied. If a tick changes that or what it holds, a run may differ from "
                "py_trees' own, and from the next recording or fork."
            )
        yield from self.new_strangers(self.first, () if self.agent is None else self.held)

    def new_strangers(self, copy: Copy, known: Iterable[object]) -> Iterator[str]:
        """Yield a sentence if a copy can read a stranger that the first copy could not."""
        self._checks += 1
        is_whole = _by_id(copy.root.iterate()).keys() == _by_id(copy.behaviours).keys()
        if self._checks <= COPIES_CHECKED or not is_whole:
            met, warning = strangers(copy, [*known, *self._strangers])
            if copy is self.first:
                self._strangers = met
            if met:
                yield warning

    def copy_for(self, brain: Brain, top: Behaviour, held: tuple[Any, ...], guests: Memo) -> Copy:
        """Return a brain's copy of `top`. `held` is `self.held`, or a recording's copy of it."""
        stand_ins = self._stand_ins(top.name, brain.agent, held)
        copy = Copy(self.first.root, self.first, self.shared | stand_ins | guests)
        copy.values, copy.counters = copy.of(self.first.values), self.first.counters
        copy.twins = [(original, copy.memo[id(twin)]) for original, twin in self.first.twins]
        copy.root = copy.memo[id(top)]
        copy.root.parent = None
        if self.agent is not None and brain.agent is not self.agent:
            theirs = {x.key: x for x in _fields_of(brain.agent)}
            moved = {x: theirs[x.key] for x in _fields_of(self.agent) if x.key in theirs}
            copy.values = {moved.get(x, x): value for x, value in copy.values.items()}
        copy.follower = self.originals.follower(copy, stand_ins)
        copy.memo.clear()
        for each, _ in _deadlines(copy):
            each.finish_time += brain.time
        fields = Fields(brain.agent)
        for key, value in copy.storage.items():
            fields.setdefault(key, value)
        return copy

    def _stand_ins(self, name: str, agent: object, held: tuple[Any, ...]) -> Memo:
        """Return what puts a brain's agent in place of the one that the behaviours hold."""
        cls = type(agent)
        if self.agent is None:
            is_plain = cls is Blackboard or cls.__module__ == "builtins"
            alike = (type(each) is cls for each in self.first.memo.values())
            if id(agent) in _by_id(held) or (not is_plain and any(alike)):
                warn(
                    f"The behaviours of {name!r} hold a {cls.__name__} of their own, and will not "
                    "see the agent. If the two should be one, write from_py_trees(root, agent).",
                    stacklevel=2,
                )
            return {}
        if not isinstance(agent, type(self.agent)):
            raise TreeError(
                f"The behaviours of {name!r} work on a {type(self.agent).__name__}, but the "
                f"agent is a {cls.__name__}. Pass it here too, as in record(tree, agent)."
            )
        stand_ins = dict(zip(map(id, self.held), (agent, *held[1:]), strict=True))
        if agent is not held[0] and held[1:]:
            its_own = reached([agent], closed=CODE)
            for key, part in list(stand_ins.items()):
                if id(part) not in its_own:
                    del stand_ins[key]
                    warn(
                        f"The behaviours of {name!r} hold a {type(part).__name__} of the agent "
                        "that was imported with them, and will not see this agent's. Have them "
                        "reach it through the agent, as in self.robot.arm.",
                        stacklevel=2,
                    )
        return stand_ins


def _by_id(things: Iterable[Any]) -> Memo:
    return {id(each): each for each in things}


def _deadlines(copy: Copy) -> Iterator[tuple[Any, Callable[[], float]]]:
    """Yield each behaviour that waits for py_trees' clock, and that clock."""
    for each in copy.behaviours:
        if each.status is Theirs.RUNNING and not _reads_own_clock(each):
            if isinstance(each, timers.Timer):
                yield each, vars(timers)["time"].time
            elif isinstance(each, decorators.Timeout):
                yield each, vars(decorators)["time"].monotonic


def _reads_own_clock(behaviour: Behaviour) -> bool:
    update = type(behaviour).update
    if not isinstance(update, FunctionType) or not is_users_function(update):
        return False
    return any(variable.name in ("time", "monotonic") for variable in globals_of(update))


def _fields_of(agent: object) -> list[Variable]:
    return entries(agent) if type(agent) is dict else attributes(agent)


def _plain(behaviours: Memo) -> tuple[object, ...]:
    held = _by_id(held_by(behaviours.values())).values()
    return tuple(each for each in held if type(each) in (dict, Blackboard))


def _parts_of(agent: object, behaviours: Memo) -> Memo:
    """Return the agent and what can change in it, but for behaviours and containers of them."""
    if agent is None or is_fixed(agent):
        return {}
    found = reached([agent], closed=(*CODE, Behaviour))
    _, leading = leading_to(behaviours, found)
    parts = (
        each
        for key, each in found.items()
        if not (key in leading or isinstance(each, (*CODE, Behaviour)) or _is_value(each))
    )
    return _by_id([agent, *parts])


def _is_value(thing: object) -> bool:
    """Say whether a thing is hashed by what it holds, as tuples and frozen dataclasses are."""
    hashing: object = type(thing).__hash__
    return hashing not in (None, object.__hash__)
