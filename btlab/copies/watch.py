"""Noticing what a program changes in objects that have been copied, and telling the copies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any
from warnings import warn
from weakref import WeakSet

from btlab.copies.copying import Memo
from btlab.copies.holders import Glance, Items, changes, glancer, is_same, look_alike, read, write
from btlab.copies.variables import UNSET

Place = tuple[int, Any]
"""The index of a holder, and a key in it."""
News = dict[Place, Any]
"""The values that the program has changed. It is replaced and never altered, so `is` compares."""


@dataclass
class Version:
    """How the originals stand: for the program, or for one run of a recording."""

    glance: Glance
    contents: list[dict[Any, Any]]
    news: News
    outside: News | None = None
    """The program's news, when this version last took account of them."""
    doubles: dict[int, Any] = field(default_factory=dict)
    """The holders that the recording has copied with its agent. Its script changes those."""
    in_doubles: dict[int, dict[Any, Any]] = field(default_factory=dict)

    def __deepcopy__(self, memo: Memo) -> Version:
        return replace(self, outside=None, doubles=deepcopy(self.doubles, memo))


class Watch:
    """Keeps the news of some holders.

    Args:
        holders: The originals to watch.
        names: For each, the variable by which the program reaches it.
        is_news: Says whether copies should hear that an old value has given way to a new one.
    """

    def __init__(
        self, holders: list[Any], names: list[str], is_news: Callable[[Any, Any], bool]
    ) -> None:
        self.holders, self.names, self._is_news = holders, names, is_news
        self._glance, self._start = glancer(holders), list(map(read, holders))
        self._now = self._programs = Version(self._glance(), self._start, {})
        self._is_deaf = False
        self._warned: set[str] = set()

    @property
    def version(self) -> Version:
        """How the originals stand. A recording sets its own while it runs, as for any variable."""
        self.look()
        return self._now

    @version.setter
    def version(self, new: Version) -> None:
        old, self._now = self.version, new
        if not look_alike(old.glance, new.glance):
            for (index, key), value in _changes(old.contents, new.contents).items():
                write(self.holders[index], key, value)
        if new.outside is None:
            new.outside = self._programs.news
            new.in_doubles = {index: read(each) for index, each in new.doubles.items()}

    def copied_with(self, memo: Memo) -> dict[int, Any]:
        """Return the copy of each holder that has one in `memo`, by the holder's index."""
        return {i: memo[id(x)] for i, x in enumerate(self.holders) if memo.get(id(x), x) is not x}

    def look(self) -> None:
        now, glance = self._now, self._glance()
        if look_alike(now.glance, glance):
            return
        old, now.contents, now.glance = now.contents, list(map(read, self.holders)), glance
        if not self._is_deaf:
            news = dict(now.news)
            for place, value in _changes(old, now.contents).items():
                if is_same(self.value(place, {}), value):
                    news.pop(place, None)
                elif self._is_news(self.value(place, {}), value):
                    news[place] = value
            now.news = news

    def news(self) -> News:
        """Return the news for a tick that is about to begin."""
        now, outside = self._now, self._programs.news
        if now is not self._programs and now.outside is not outside:
            for index, key in self.between(now.outside or {}, outside):
                write(self.holders[index], key, self.value((index, key), outside))
                self.warn_once(
                    f"`{self.names[index]}` was changed from outside a recording that is under "
                    "way, so its forks and replays will not have that change. Make it in a "
                    "function, and pass that to `script=` or `fork`."
                )
            now.outside = outside
        for index, double in now.doubles.items():
            old, now.in_doubles[index] = now.in_doubles[index], read(double)
            for key, value in changes(old, now.in_doubles[index]).items():
                write(self.holders[index], key, value)
        return self.version.news

    def value(self, place: Place, news: News) -> Any:
        return news.get(place, self._start[place[0]].get(place[1], UNSET))

    def between(self, old: News, new: News) -> list[Place]:
        """Return the places on which two lots of news differ."""
        return [x for x in old | new if not is_same(self.value(x, old), self.value(x, new))]

    @contextmanager
    def deaf(self) -> Iterator[None]:
        """Make no news of what changes during the block."""
        self.look()
        was_deaf, self._is_deaf = self._is_deaf, True
        try:
            yield
        finally:
            self.look()
            self._is_deaf = was_deaf

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            warn(text, stacklevel=2)


def _changes(old: list[dict[Any, Any]], new: list[dict[Any, Any]]) -> News:
    pairs = enumerate(zip(old, new, strict=True))
    return {(index, key): x for index, pair in pairs for key, x in changes(*pair).items()}


class Follower:
    """Repeats the program's changes in one copy.

    Args:
        watch: What has the news.
        holders: The copy of each of its holders, or None.
        memo: The copy of each object that they held. Any other object is shared with the program.
    """

    def __init__(self, watch: Watch, holders: list[Any], memo: Memo) -> None:
        self._watch, self._holders, self._memo = watch, holders, memo
        self._heard: News = {}

    def catch_up(self) -> None:
        watch, old = self._watch, self._heard
        new = self._heard = watch.news()
        held = {index: read(x) for index, _ in old | new if (x := self._holders[index]) is not None}
        for place in (place for place in old | new if place[0] in held):
            index, key = place[0], self._own(place[1])
            before, after = (self._own(watch.value(place, news)) for news in (old, new))
            ours = held[index].get(key, UNSET)
            if not is_same(before, after):
                write(self._holders[index], key, _merged(before, after, ours))
            if not is_same(before, ours):
                watch.warn_once(
                    f"Your program and the tree both change `{watch.names[index]}`, but the tree "
                    "works on a copy, so the run may differ from py_trees' own. Keep it in the "
                    "agent, and write from_py_trees(root, agent)."
                )

    def _own(self, value: Any) -> Any:
        if type(value) is Items:
            return Items(map(self._own, value))
        return self._memo.get(id(value), value)


def _merged(before: Any, after: Any, ours: Any) -> Any:
    """Return the program's new value. What it has only appended goes after the copy's own items."""
    if type(after) is Items and is_same(before, Items(after[: len(before)])):
        return Items(ours + after[len(before) :])
    return after


class Unheard:
    """Takes the place of a method whose changes are no news, since each copy makes them itself."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.method, self.watches = method, WeakSet[Watch]()

    def __call__(self, *args: object, **kwargs: object) -> Any:
        with self._deaf():
            result = self.method(*args, **kwargs)
        return self._steps(result) if isinstance(result, Iterator) else result

    def _steps(self, steps: Iterator[object]) -> Iterator[object]:
        with self._deaf():
            yield from steps

    @contextmanager
    def _deaf(self) -> Iterator[None]:
        with ExitStack() as stack:
            for watch in self.watches:
                stack.enter_context(watch.deaf())
            yield

    def __deepcopy__(self, memo: Memo) -> object:
        return deepcopy(self.method, memo)
