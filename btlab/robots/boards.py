"""Blackboards: the agent at the root, and one for each subtree, joined by remappings.

An entry that holds None has no value.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, NamedTuple

from btlab.robots.syntax import WORDS
from btlab.robots.values import as_number, fitted
from btlab.trees import TreeError
from btlab.trees.blackboard import is_declared_float, read, write

POINTER = re.compile(r"\s*\$?\{(.+)\}\s*")
BY_HAND = "hand"


def key_in(port: str, text: str) -> str | None:
    """Return the key that a port's text points at, or None if the text is a literal.

    >>> key_in("goal", "{door}"), key_in("goal", "{=}"), key_in("goal", "door")
    ('door', 'goal', None)
    """
    found = POINTER.fullmatch(text)
    return found and (port if found[1] == "=" else found[1])


class NoValue(KeyError):
    """Its text is a clause that says which entry has no value."""

    def __str__(self) -> str:
        return str(self.args[0])


class Writing(NamedTuple):
    """Who last gave an entry its value."""

    who: str
    value: object


@dataclass
class History:
    """What is known of an entry besides its value."""

    is_declared: bool = True
    """Whether a program or a port fixed its type, and not a script."""
    updates: int = 0
    last: Writing | None = None


class Board(MutableMapping[str, Any]):
    """One blackboard. Its items are read and written through its remappings."""

    def __init__(self, holder: object, name: str = "", parent: Board | None = None) -> None:
        self.holder, self.name, self.parent = holder, name, parent
        self.remaps: dict[str, str] = {}
        self.autoremap = False
        self.inner: list[Board] = []
        self._histories: dict[str, History] = {}

    def below(self, name: str, ports: Mapping[str, str], autoremap: bool) -> Board:
        """Return the blackboard for a subtree with these ports."""
        self.inner.append(board := Board({}, name, self))
        for port, text in ports.items():
            if key := key_in(port, text):
                board.remaps[port] = key
            else:
                value = text if (number := as_number(text)) is None else number
                board.put(port, value, "its port", is_declared=False)
        board.autoremap = autoremap
        return board

    def home(self, key: str) -> tuple[Board, str]:
        """Return the blackboard that holds an entry, and its key there."""
        board = self
        while board.parent is not None:
            is_shared = board.autoremap and not key.startswith("_") and key not in board.own()
            if not (key.startswith("@") or key in board.remaps or is_shared):
                break
            board, key = board.parent, board.remaps.get(key, key)
        return board, key.removeprefix("@")

    def own(self) -> Mapping[str, Any]:
        """Return the entries that are stored here."""
        holder = self.holder
        return holder if isinstance(holder, Mapping) else getattr(holder, "__dict__", {})

    def history(self, key: str) -> History:
        board, key = self.home(key)
        return board._histories.setdefault(key, History())

    def writer(self, key: str) -> str:
        """Say who gave an entry the value that it has, or return "" if that is not known."""
        last = self.history(key).last
        return last.who if last and is_same(last.value, self.get(key)) else ""

    def put(self, key: str, value: object, who: str, is_declared: bool = True) -> None:
        (board, own_key), history = self.home(key), self.history(key)
        if self.get(key) is None:
            history.is_declared = is_declared
        try:
            if own_key.startswith("__"):
                raise AttributeError
            write(board.holder, own_key, value)
        except AttributeError:
            raise TreeError(
                f"`{own_key}` cannot be set on the agent, a {type(board.holder).__name__}. Use "
                "another key, or let the agent have a field of that name."
            ) from None
        history.updates, history.last = history.updates + 1, Writing(who, value)

    def source(self, key: str) -> str:
        """Say where a key leads, or return "" if it is an entry of this blackboard."""
        board, own_key = self.home(key)
        return "" if board is self else board.full_name(own_key)

    def full_name(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def written(self) -> list[str]:
        """Return the keys of the entries that nodes have stored here."""
        return [key for key, history in self._histories.items() if history.last]

    def __getitem__(self, key: str) -> Any:
        board, own_key = self.home(key)
        value = None if own_key.startswith("__") else read(board.holder, own_key)
        if value is None or inspect.ismethod(value):
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: object) -> None:
        self.put(key, value, BY_HAND)

    def __delitem__(self, key: str) -> None:
        """Remove an entry if it is stored here. A remapping is not followed."""
        if isinstance(own := self.own(), MutableMapping) and key in own:
            del own[key]
            self._histories.pop(key, None)

    def __iter__(self) -> Iterator[str]:
        return iter({**self.own(), **self.remaps})

    def __len__(self) -> int:
        return len({*self})

    __eq__, __hash__ = object.__eq__, object.__hash__


class Visit:
    """What one node reads and writes on one tick, kept so that "why" can quote it."""

    def __init__(self, board: Board, who: str, tick: int, assume: Callable[[str], None]) -> None:
        self.board, self.who, self.tick, self.assume = board, who, tick, assume
        self._seen: dict[str, tuple[str, object]] = {}
        self._lacks: dict[str, None] = {}

    def read(self, key: str, called: str = "") -> Any:
        """Return an entry's value. `called` is the name of the port that points at it."""
        if (value := self.board.get(key)) is None:
            self._lacks[lack := self.lack(key, called)] = None
            raise NoValue(lack)
        self._seen.setdefault(called or key, (key, value))
        return value

    def write(self, key: str, value: object, declares: bool = True) -> object:
        """Set an entry, and return what it now holds. A wrong type raises a ValueError."""
        (home, own_key), old = self.board.home(key), self.board.get(key)
        if type(old) is int and is_declared_float(home.holder, own_key):
            old = float(old)  # People write 100 for 100.0.
        value = fitted(value, old, key, self.board.history(key).is_declared)
        self.board.put(key, value, self.signature, declares)
        return value

    @property
    def signature(self) -> str:
        return f"{self.who}, tick {self.tick}"

    def quoted(self) -> str:
        """Return ", with battery = 64" for what has been read, or "" if nothing has."""
        facts = []
        for called, (key, value) in self._seen.items():
            source = self.board.source(key) or key
            there = f" (from `{source}`)" * (source != called.removeprefix("@"))
            shown = f"{value:.10g}" if isinstance(value, float) else brief(value)
            facts.append(f"{called} = {shown}{there}")
        return f", with {' and '.join(facts)}" if facts else ""

    def missed(self) -> str:
        """Return ", and `goal` has no value" for what could not be read, or "" if all could."""
        return "".join(f", and {lack}" for lack in self._lacks)

    def lack(self, key: str, called: str = "") -> str:
        """Return a clause that says which entry has no value, with the likeliest cure."""
        board, own_key = self.board.home(key)
        source = self.board.source(key) or key
        if source != (called or key):
            lack = f"`{called or key}` leads to `{source}`, which has no value"
        elif board.parent is not None:
            lack = f"`{key}` has no value in the subtree `{board.name}`"
        else:
            lack = f"`{key}` has no value"
        return f"{lack} ({cure})" if (cure := _cure(board, own_key)) else lack


def _cure(board: Board, key: str) -> str:
    remapping = f'{key}="{{{key}}}"'
    if board.parent is not None and board.parent.get(key) is not None:
        return f"outside it has one: add {remapping} to the SubTree"
    for inner in board.inner:
        if inner.own().get(key) is not None:
            return f"inside `{inner.name}` it has one: add {remapping} to that SubTree"
    if key.lower() in WORDS:
        return f"write `{key.lower()}`"
    known = [name for name in board if isinstance(name, str) and board.get(name) is not None]
    for near in get_close_matches(key, known, n=1, cutoff=0.7):
        is_port = near in board.remaps
        return f"the SubTree has a port {near!r}" if is_port else f"did you mean {near!r}?"
    return ""


def is_same(one: object, other: object) -> bool:
    # `is True`, since comparing two arrays gives a third.
    return one is other or (type(one) is type(other) and (one == other) is True)
