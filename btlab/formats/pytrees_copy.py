"""A private copy of a py_trees tree, with a blackboard, a clock and random numbers of its own."""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from copy import deepcopy
from types import SimpleNamespace
from typing import Any

import py_trees
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard

from btlab.trees import Brain
from btlab.trees.blackboard import read, write


class Copy:
    """Behaviours and blackboard values, copied together so that what they share stays shared."""

    def __init__(self, root: Behaviour, board: Any, replacing: dict[int, Any]) -> None:
        """`board` is py_trees' Blackboard or another copy. `replacing` maps ids to stand-ins."""
        self.memo: dict[int, Any] = {id(root.parent): None, **replacing}
        self.shared: set[str] = set()
        """The names of what could not be copied."""
        behaviours = [each for each in root.iterate() if id(each) not in replacing]
        for old in behaviours:
            self.memo[id(old)] = object.__new__(type(old))
            self.memo[id(old.iterator)] = None  # A generator, which cannot be copied.
        for old in behaviours:
            new = self.memo[id(old)]
            vars(new).update(self._each(vars(old), f"{old.name}."))
            new.iterator = new.tick()
        self.root: Behaviour = self.memo[id(root)]
        self.storage = self._each(board.storage, "")
        self.metadata, self.clients = deepcopy(board.metadata), dict(board.clients)

    def _each(self, values: dict[str, Any], owner: str) -> dict[str, Any]:
        copies = {}
        for key, value in values.items():
            known = len(self.memo)
            try:
                copies[key] = deepcopy(value, self.memo)
            except Exception:
                while len(self.memo) > known:  # Forget the half-made copies.
                    self.memo.popitem()
                copies[key] = value
                self.shared.add(owner + key)
        return copies

    @contextmanager
    def installed(self, brain: Brain) -> Iterator[None]:
        """Put this copy's surroundings in place of py_trees' globals, for one tick or halt."""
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
            yield
        finally:
            for owner, key, value in theirs:
                setattr(owner, key, value)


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
