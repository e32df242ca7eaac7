"""Where recordings first part ways.

Trees of different shapes ask different questions without behaving differently, and the setting that
is being compared differs from the start. So all the ticks are searched for a difference in
behaviour first. Only if there is none do lesser differences count, down to all else that happened.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from btlab.tracing.analysis.contrasts import traces
from btlab.tracing.analysis.contrasts.contrast import Contrast
from btlab.tracing.analysis.contrasts.tiles import cell_contrasts, differing_cells, map_contrasts
from btlab.tracing.analysis.contrasts.values import field_contrasts
from btlab.tracing.model import AgentState, StoredFrame, Trace
from btlab.tracing.recording import Recording

NONE_YET, BEHAVED_ALIKE = "No difference so far.", "They have behaved alike so far."

Data = Mapping[str, Any]
Fields = tuple[str, Data, Data]
"""Whose fields they are, and their values in two recordings."""
Search = Callable[["Pair", int], Iterator[Contrast]]


class Difference(NamedTuple):
    tick: int | None
    """None if the same things happen on all the ticks that the recordings share."""
    text: str
    until_then: str = NONE_YET
    """What is true of the ticks before it."""


class Twins(NamedTuple):
    """One agent in two recordings. It has no `name` if it is the one whose tree is shown."""

    name: str
    ours: AgentState
    theirs: AgentState

    @property
    def same_trees(self) -> bool:
        one, other = self.ours.trace, self.theirs.trace
        return one is None or other is None or traces.same_trees(one, other)

    @property
    def alike(self) -> bool:
        """A quick test, which spares most of a crowd the search. Equal traces go by paths alone."""
        return self.ours == self.theirs and self.same_trees

    def in_trees(self, *tests: Callable[[Trace, Trace], Contrast | None]) -> Iterator[Contrast]:
        if self.ours.trace and self.theirs.trace:
            whose = f"for `{self.name}`, " if self.name else ""
            for found in filter(None, (test(self.ours.trace, self.theirs.trace) for test in tests)):
                yield found._replace(here=whose + found.here)


class Pair:
    """Two recordings. Each search yields how they differ on a tick."""

    def __init__(self, ours: Recording, theirs: Recording, first: int) -> None:
        self.ours, self.theirs = ours, theirs
        self.settings = {
            (owner, key)
            for owner, one, other in self._fields(first)
            for key, _ in field_contrasts(one, other, exact=False)
        }
        """The fields that differ from the start, and so are what is being compared."""
        self.unlike_cells = set(differing_cells(ours.store[first].tiles, theirs.store[first].tiles))
        self.unmatched = ours.store[first].agents.keys() ^ theirs.store[first].agents.keys()

    def behaviour(self, tick: int) -> Iterator[Contrast]:
        """What the agents do, and what becomes of whatever began alike."""
        # In a world, two leaves may go by different names and yet do just the same.
        actions = partial(traces.leaves, shape="action", shared=bool(self.ours.store[tick].terrain))
        for twins in self._twins(tick):
            if not twins.alike:
                # If another sprite was given another tree, that is a setting: its effects count.
                if not twins.name or twins.same_trees:
                    yield from twins.in_trees(actions, traces.answers)
                yield from self._changed(twins.name, twins.ours.values, twins.theirs.values)
        yield from self._absent(tick, besides=self.unmatched)
        one, other = self._frames(tick)
        yield from cell_contrasts(one.tiles, other.tiles, besides=self.unlike_cells)
        for owner, ours, theirs in self._shared_fields(tick):
            yield from self._changed(owner, ours, theirs)

    def leaves_and_fields(self, tick: int) -> Iterator[Contrast]:
        tests = [partial(traces.leaves, shape=shape) for shape in ("action", "condition")]
        for twins in self._twins(tick):
            if bool(twins.ours.trace) != bool(twins.theirs.trace):
                has = ["a tree" if each.trace else "no tree" for each in (twins.ours, twins.theirs)]
                yield Contrast(f"`{twins.name or self.ours.focus}` has {has[0]}", has[1])
            if not twins.alike:
                yield from twins.in_trees(*tests, traces.answers)
        yield from self._absent(tick, besides=set())
        yield from map_contrasts(*(stored.tiles for stored in self._frames(tick)))
        for owner, ours, theirs in self._fields(tick):
            yield from (found for _, found in field_contrasts(ours, theirs, owner))

    def anything(self, tick: int) -> Iterator[Contrast]:
        one, other = self._frames(tick)
        facts: list[Fields] = [("", _setting(one), _setting(other))]
        for twins in self._twins(tick):
            yield from twins.in_trees(traces.steps)
            facts.append((twins.name, _motion(twins.ours), _motion(twins.theirs)))
        for owner, ours, theirs in facts:
            yield from (found for _, found in field_contrasts(ours, theirs, owner))

    def build(self, tick: int) -> Iterator[Contrast]:
        for twins in self._twins(tick):
            yield from twins.in_trees(traces.plans)

    def _frames(self, tick: int) -> tuple[StoredFrame, StoredFrame]:
        return self.ours.store[tick], self.theirs.store[tick]

    def _twins(self, tick: int) -> Iterator[Twins]:
        """Yield the two agents that are shown, whatever their names, and then the rest by name."""
        (one, other), shown = self._frames(tick), (self.ours.focus, self.theirs.focus)
        if shown[0] in one.agents and shown[1] in other.agents:
            yield Twins("", one.agents[shown[0]], other.agents[shown[1]])
        for name, agent in one.agents.items():
            if name in other.agents and (name, name) != shown:
                yield Twins(name, agent, other.agents[name])

    def _shared_fields(self, tick: int) -> Iterator[Fields]:
        one, other = self._frames(tick)
        yield "blackboard", one.blackboard, other.blackboard
        yield "world", one.world, other.world

    def _fields(self, tick: int) -> Iterator[Fields]:
        yield from ((it.name, it.ours.values, it.theirs.values) for it in self._twins(tick))
        yield from self._shared_fields(tick)

    def _changed(self, owner: str, ours: Data, theirs: Data) -> Iterator[Contrast]:
        # A field that only one has is that tree's own way of keeping notes.
        keys = [key for key in ours if key in theirs and (owner, key) not in self.settings]
        one, other = ({key: each[key] for key in keys} for each in (ours, theirs))
        return (found for _, found in field_contrasts(one, other, owner, exact=False))

    def _absent(self, tick: int, besides: set[str]) -> Iterator[Contrast]:
        one, other = self._frames(tick)
        for name in sorted((one.agents.keys() ^ other.agents.keys()) - besides):
            if name in one.agents:
                yield Contrast(f"`{name}` exists", "not")
            else:
                yield Contrast(f"`{name}` does not exist", "does")


def first_difference(recordings: Mapping[str, Recording]) -> Difference:
    """Return the tick on which any two recordings differ, and a sentence on how."""
    first = max(each.store.oldest for each in recordings.values())
    last = min(each.ticks for each in recordings.values())
    pairs = {
        (one, other): Pair(recordings[one], recordings[other], first)
        for one, other in combinations(recordings, 2)
    }

    def search(test: Search, until: int) -> tuple[int, str] | None:
        for tick in range(first, until + 1):
            for labels, pair in pairs.items():
                for found in test(pair, tick):
                    return tick, found.told(*labels)
        return None

    searches: list[Search] = [Pair.behaviour, Pair.leaves_and_fields, Pair.anything]
    for place, test in enumerate(searches, 1):
        if found := search(test, last):
            tick, text = found
            lesser = any(search(each, tick - 1) for each in searches[place:])
            return Difference(
                tick, f"On tick {tick}, {text}", BEHAVED_ALIKE if lesser else NONE_YET
            )
    if uneven := _of_spans(recordings, first, last):
        return uneven
    if found := search(Pair.build, last):
        text = f"The same things happen up to tick {last}, though the trees are built differently"
        return Difference(None, f"{text}: {found[1]}")
    return Difference(None, f"The recordings are the same up to tick {last}.")


def _of_spans(recordings: Mapping[str, Recording], first: int, last: int) -> Difference | None:
    """Say if recordings that agree on every tick that they share do not share them all."""
    ends = sorted(recordings, key=lambda label: recordings[label].ticks)
    starts = sorted(recordings, key=lambda label: recordings[label].store.oldest)
    newest, oldest = recordings[ends[-1]].ticks, recordings[starts[0]].store.oldest
    if oldest < first:
        text = f"“{starts[0]}” begins on tick {oldest}, but “{starts[-1]}” on tick {first}."
        return Difference(None, f"{text} From there to tick {last} the same things happen.")
    if newest > last:
        text = f"There “{ends[0]}” ends, but “{ends[-1]}” goes on to tick {newest}."
        return Difference(None, f"The same things happen up to tick {last}. {text}")
    return None


def _setting(stored: StoredFrame) -> Data:
    """Return what a frame holds besides agents and fields."""
    return {"event": stored.event} | (stored.terrain._asdict() if stored.terrain else {})


def _motion(agent: AgentState) -> Data:
    """Return what the stage draws of a sprite, besides its fields."""
    if (body := agent.body) is None:
        return {}
    return {
        "requests": [[kind, label, list(vector)] for kind, label, vector in body.requests],
        "route": [list(corner) for corner in body.route],
        "sensing_range": body.sensing_range,
        "field_of_view": body.field_of_view,
        "velocity_before": list(body.velocity_before),
    }
