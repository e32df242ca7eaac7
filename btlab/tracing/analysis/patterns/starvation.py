"""A branch that gets no turn, because one before it does not fail.

That is also how a fallback looks while all goes well. So it is reported only where the order itself
looks wrong: behind a branch that has no test, and that either never ends or keeps a test from
being asked.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from btlab.tracing.analysis.causes import mention
from btlab.tracing.analysis.patterns.finding import Finding, has_test, key_of
from btlab.tracing.analysis.rules import rule_of
from btlab.tracing.model import ANSWERS, AgentState, Call, Trace, flatten
from btlab.trees import Path
from btlab.trees.description import WHILE_FAILURE

PATIENCE, PATIENCE_IN_A_WORLD = 40, 200
"""On how many ticks the branch must be passed over. In a world, one journey takes many."""


@dataclass
class Reach:
    """The furthest child that a node has asked, and what has happened there."""

    path: Path
    since: int
    index: int = -1
    ticks: int = 0
    finished: bool = False
    finding: Finding | None = None

    def note(self, trace: Trace, call: Call, last: Call, patience: int) -> None:
        self.path = call.path  # A node that is spawned again has another.
        if last.path[-1] > self.index:
            self.index, self.ticks, self.finished, self.finding = last.path[-1], 0, False, None
        if last.path[-1] == self.index:
            self.ticks += 1
            ends_now = last.what != "running" and not self.finished
            self.finished |= ends_now
            if self.ticks == patience or (self.ticks > patience and ends_now):
                self.finding = self._judge(trace, call.path)

    def _judge(self, trace: Trace, path: Path) -> Finding | None:
        tested = [has_test(child) for child in trace.node(path).children]
        later = range(self.index + 1, len(tested))
        # Where an earlier action was tried and has failed, the children are a list of fallbacks.
        if not later or tested[self.index] or not all(tested[: self.index]):
            return None
        guarded = next((index for index in later if tested[index]), None)
        if guarded is None and self.finished:
            return None
        hog, starved = (_name(trace, (*path, i)) for i in (self.index, guarded or later[0]))
        advice = f"If it should be able to interrupt, move it ahead of {hog}."
        if guarded is None:
            advice = f"If it is more than a fallback, give {hog} a condition that can fail."
        return Finding(
            f"{starved[0].upper()}{starved[1:]} is starved: from tick {self.since} it has had no "
            f"turn, because {hog} comes first and has not failed. {advice}",
            "starved",
            self.since,
        )


class Starvation:
    """Watches every node that asks its children in turn until one does not fail."""

    def __init__(self) -> None:
        self.trace: Trace | None = None
        self.reaches: dict[Hashable, Reach] = {}
        self.irregular: set[Hashable] = set()
        """The nodes that have kept an order or given reasons of their own."""
        self.asked: list[tuple[Reach, Call, Call]] = []
        """What the trace shows of each node: its call, and that of the last child that it asked."""

    def see(self, tick: int, agent: AgentState) -> list[Finding]:
        if (trace := agent.trace) is None:
            return []
        if trace is not self.trace:  # Ticks that went the same way share a trace.
            self.trace, self.asked = trace, list(self._read(tick, trace))
        for reach, call, last in self.asked:
            reach.note(trace, call, last, PATIENCE_IN_A_WORLD if agent.body else PATIENCE)
        return [
            reach.finding
            for key, reach in self.reaches.items()
            if reach.finding and trace.has(reach.path) and key_of(trace, reach.path) == key
        ]

    def _read(self, tick: int, trace: Trace) -> Iterator[tuple[Reach, Call, Call]]:
        for call in flatten(trace.calls):
            if call.what not in ANSWERS or (node := trace.node(call.path)).rule != WHILE_FAILURE:
                continue
            key = key_of(trace, call.path)
            if call.because or call.notes("order") or not rule_of(node, call):
                self.irregular.add(key)
                self.reaches.pop(key, None)
            elif key not in self.irregular and (ticked := call.ticked):
                yield self.reaches.setdefault(key, Reach(call.path, tick)), call, ticked[-1]


def _name(trace: Trace, path: Path) -> str:
    """Name a branch. One with no name of its own goes by its first leaf."""
    node, first = trace.node(path), path
    while not trace.node(first).named and trace.node(first).children:
        first = *first, 0
    return (
        mention(trace, path) if first == path else f"the {node.type} with {mention(trace, first)}"
    )
