"""What each leaf and each state machine did, over a stretch of ticks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from btlab.tracing.model import AgentState, Outline
from btlab.tracing.model.trace import Identity, Trace
from btlab.trees import Path


class Span(NamedTuple):
    """Ticks in a row with one state. A leaf that starts afresh begins a new RUNNING span."""

    first: int
    last: int
    state: str


class Lane(NamedTuple):
    name: str
    tree: str | None
    path: Path
    """Spawned leaves of one name share a lane, which has the path of the first."""
    is_machine: bool
    """If so, the states in its spans are the machine's own."""
    spans: list[Span]


Lanes = dict[Identity, list[Lane]]
"""A node has more than one lane only if it was in more than one place on some tick."""


def lanes(agents: Iterable[tuple[int, AgentState]]) -> list[Lane]:
    """Return the lanes from left to right. Idle ticks have no span."""
    found: Lanes = {}
    trees: list[str | None] = []
    last, placed = None, dict[Path, Lane]()
    for tick, (trace, *_) in agents:
        if trace is None:
            continue
        if trace.tree not in trees:
            trees.append(trace.tree)
            for path, node in trace.plan.walk():
                if node.shape != "control" or node.machine:
                    found[Identity(trace.tree, path)] = [_lane(trace, path, node)]
        if trace is not last:  # Ticks that went the same way share a trace.
            placed = _place(trace, found, placed)
            last, happenings = trace, list(_happenings(trace, placed))
        for spans, state, fresh in happenings:
            if spans and spans[-1][1:] == (tick - 1, state) and not fresh:
                spans[-1] = spans[-1]._replace(last=tick)
            else:
                spans.append(Span(tick, tick, state))
    every = (lane for namesakes in found.values() for lane in namesakes)
    return sorted(every, key=lambda lane: (trees.index(lane.tree), lane.path))


def _lane(trace: Trace, path: Path, node: Outline) -> Lane:
    return Lane(node.title, trace.tree, path, bool(node.machine), [])


def _place(trace: Trace, found: Lanes, before: dict[Path, Lane]) -> dict[Path, Lane]:
    """Give a lane to each leaf and machine that took part: the one that it had, or a free one."""
    machines = {entry.path for entry in trace.entries if entry.what == "in"}
    paths = [p for p in trace.states if p in machines or trace.node(p).shape != "control"]
    placed: dict[Path, Lane] = {}
    taken: set[int] = set()
    for path in sorted(paths, key=lambda path: path not in before):
        namesakes = found.setdefault(trace.identity(path), [])
        free = [lane for lane in namesakes if id(lane) not in taken]
        if not free:
            free.append(_lane(trace, path, trace.node(path)))
            namesakes += free
        placed[path] = next((lane for lane in free if lane is before.get(path)), free[0])
        taken.add(id(placed[path]))
    return placed


def _happenings(trace: Trace, placed: dict[Path, Lane]) -> Iterator[tuple[list[Span], str, bool]]:
    """Yield each lane's spans and its state, and whether a new span must begin."""
    started = {entry.path for entry in trace.entries if entry.what == "running" and entry.fresh}
    modes = {entry.path: entry.detail for entry in trace.entries if entry.what == "in"}
    for path, lane in placed.items():
        yield lane.spans, modes.get(path, trace.states[path]), path in started and path not in modes
