"""A private copy of a py_trees tree, with a blackboard, a clock and random numbers of its own."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from types import SimpleNamespace
from typing import Any

import py_trees
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard

from btlab.copies.copying import CannotCopy, Memo, copied
from btlab.copies.variables import UNSET, Variable, attributes
from btlab.copies.watch import Follower
from btlab.trees import Brain
from btlab.trees.blackboard import read, write


class Copy:
    """Behaviours and blackboard values, copied together so that what they share stays shared.

    Args:
        root: The top of the behaviours to copy.
        board: py_trees' Blackboard, or another copy.
        replacing: Stand-ins, by the ids of what they stand for.
    """

    def __init__(self, root: Behaviour, board: Any, replacing: Memo) -> None:
        self.memo = dict(replacing)
        self.shared: set[str] = set()
        """The names of what could not be copied."""
        self.values: dict[Variable, Any] = {}
        """What each variable that leads to the original holds while this copy is installed."""
        self.counters: list[Variable] = []
        """Those of the variables that count the ticks of a BehaviourTree."""
        self.twins: list[tuple[Behaviour, Behaviour]] = []
        """Each of the program's own behaviours, with what stands for it here."""
        self.follower: Follower | None = None
        """What brings in the changes that the program makes to the originals."""
        old = [each for each in root.iterate() if id(each) not in replacing]
        self.behaviours: list[Behaviour] = [object.__new__(type(each)) for each in old]
        self.memo[id(self.memo)] = list(old)
        self.storage: dict[str, Any] = {}
        places = {Variable(self.storage, key, key): x for key, x in board.storage.items()}
        for each, new in zip(old, self.behaviours, strict=True):
            self.memo[id(each)] = new
            places |= _fields(each, new)
        for place, value in self.of(places).items():
            place.swap(value)
        for new in self.behaviours:
            new.iterator = new.tick()
        self.root: Behaviour = self.memo[id(root)]
        self.metadata, self.clients = deepcopy(board.metadata), dict(board.clients)

    def of(self, values: dict[Variable, Any]) -> dict[Variable, Any]:
        """Return this copy's version of each value. One that cannot be copied stays itself."""
        with suppress(CannotCopy):
            return dict(zip(values, copied(list(values.values()), self.memo), strict=True))
        copies = dict(values)
        for place, value in values.items():
            try:
                copies[place] = copied(value, self.memo)
            except CannotCopy:
                self.shared.add(place.name)
        return copies

    def count_tick(self) -> None:
        for counter in self.counters:
            self.values[counter] += 1

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Have the program's variables lead to this copy during the block."""
        theirs = {variable: variable.swap(value) for variable, value in self.values.items()}
        states = [vars(original) for original, _ in self.twins]
        try:
            # A cache, a generator or a library may hold an original where no variable can be
            # changed. So the original shares its twin's attributes, too.
            for original, twin in self.twins:
                object.__setattr__(original, "__dict__", vars(twin))
            yield
        finally:
            for (original, _), state in zip(self.twins, states, strict=True):
                object.__setattr__(original, "__dict__", state)
            self.values |= {variable: variable.swap(value) for variable, value in theirs.items()}

    @contextmanager
    def installed(self, brain: Brain) -> Iterator[None]:
        """Put this copy's surroundings in place of py_trees' globals, for one tick or halt."""
        if self.follower:
            self.follower.catch_up()
        clock = SimpleNamespace(time=lambda: brain.time, monotonic=lambda: brain.time)
        ours = [
            (Blackboard, "storage", Fields(brain.agent)),
            (Blackboard, "metadata", self.metadata),
            (Blackboard, "clients", self.clients),
            (py_trees.timers, "time", clock),
            (py_trees.decorators, "time", clock),
            (py_trees.behaviours, "random", brain.random),
        ]
        theirs = [(owner, key, getattr(owner, key)) for owner, key, _ in ours]
        try:
            for owner, key, value in ours:
                setattr(owner, key, value)
            with self.lent():
                yield
        finally:
            for owner, key, value in theirs:
                setattr(owner, key, value)


def _fields(old: Behaviour, new: Behaviour) -> dict[Variable, Any]:
    """Return each value that a behaviour holds, under its place in the behaviour's empty copy."""
    fields = {}
    for field in attributes(old):
        if field.key != "iterator" and field.get() is not UNSET:  # A generator cannot be copied.
            owner = new if field.owner is old else vars(new)
            fields[Variable(owner, field.key, f"{old.name}.{field.key}")] = field.get()
    return fields


class Fields(MutableMapping[str, Any]):
    """An agent's fields as py_trees' storage, in which "/battery" is `agent.battery`."""

    def __init__(self, agent: Any) -> None:
        self.agent = agent

    @property
    def _own(self) -> MutableMapping[str, Any]:
        return self.agent if isinstance(self.agent, MutableMapping) else vars(self.agent)

    def __getitem__(self, key: str) -> Any:
        agent, field = self.agent, key.removeprefix("/")
        if not (field in agent if isinstance(agent, MutableMapping) else hasattr(agent, field)):
            raise KeyError(key)
        return read(agent, field)

    def __setitem__(self, key: str, value: object) -> None:
        write(self.agent, key.removeprefix("/"), value)

    def __delitem__(self, key: str) -> None:
        del self._own[key.removeprefix("/")]

    def __iter__(self) -> Iterator[str]:
        return (f"/{field}" for field in self._own)

    def __len__(self) -> int:
        return len(self._own)
