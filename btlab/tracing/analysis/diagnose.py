"""Patterns in a recording that are legal, but seldom meant."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Self

from btlab.tracing.analysis.causes import name
from btlab.tracing.analysis.rules import rule_of
from btlab.tracing.model import ANSWERS, AgentState, Call, Outline, Trace, flatten
from btlab.trees import Path
from btlab.trees.description import BY_TEST, WHILE_FAILURE, WHILE_SUCCESS

History = Sequence[tuple[int, AgentState]]
Place = tuple[str | None, Path]

CHATTER = 4, 36
"""One branch is interrupted by the same other this many times, within this many ticks."""
RESTARTS = 5, 50
"""An action is halted this many times, within this many ticks, and never finishes."""
STARVED, STARVED_BY_A_TEST = 30, 150
"""A selector is ticked this often and never gets past a child that has no test, or that has one."""
ORBIT = 720
"""A sprite turns this many degrees, all one way, during one action."""


class Finding(str):
    """A sentence on a problem, and one on its cure. It has a `kind`, and the `tick` to look at."""

    kind: str
    tick: int

    def __new__(cls, text: str, kind: str = "", tick: int = 0) -> Self:
        self = super().__new__(cls, text)
        self.kind, self.tick = kind, tick
        return self


class Tally:
    """What happened at each place in the trees, over a whole recording."""

    def __init__(self, history: History) -> None:
        self.nodes: dict[Place, Outline] = {}
        self.visits: Counter[Place] = Counter()
        self.finished: set[Place] = set()
        self.halts: dict[Place, list[int]] = defaultdict(list)
        self.displaced: dict[tuple[Place, Place], list[int]] = defaultdict(list)
        """The ticks on which one child was halted as its parent turned to another."""
        self.redone: dict[tuple[Place, Place], list[int]] = defaultdict(list)
        """Those of them on which the other had only just succeeded, and began again."""
        self.irregular: set[Place] = set()
        """The nodes that have departed from their rule, or given reasons of their own."""
        self.seen: set[int] = set()
        self.noted: set[tuple[Place, str]] = set()
        succeeded: set[Place] = set()
        for tick, (trace, _, _) in history:
            if trace is not None:
                succeeded = self._count(tick, trace, succeeded)

    def _count(self, tick: int, trace: Trace, succeeded_before: set[Place]) -> set[Place]:
        succeeded, first_time = set(), id(trace) not in self.seen
        self.seen.add(id(trace))
        for call in flatten(trace.calls):
            place = trace.tree, call.path
            if place not in self.nodes:
                self.nodes[place] = trace.node(call.path)
            if call.what in ANSWERS:
                self.visits[place] += 1
                node = self.nodes[place]
                if first_time and node.rule and (call.because or not rule_of(node, call)):
                    self.irregular.add(place)
                if call.what != "running":
                    self.finished.add(place)
                if call.what == "success":
                    succeeded.add(place)
            elif call.what == "halted":
                self.halts[place].append(tick)
                if rival := _rival(call):
                    pair = place, (trace.tree, rival.path)
                    self.displaced[pair].append(tick)
                    if rival.what == "running" and pair[1] in succeeded_before:
                        self.redone[pair].append(tick)
            else:
                self.noted.add((place, call.what))
        return succeeded

    def rule(self, place: Place) -> str:
        return "" if place in self.irregular else self.nodes[place].rule


def _rival(halt: Call) -> Call | None:
    ticked = halt.outer.ticked if halt.outer else []
    return ticked[-1] if ticked and all(call.path != halt.path for call in ticked) else None


def diagnose(history: History) -> list[Finding]:
    """Return what looks wrong with one agent's ticks."""
    tally, explained = Tally(history), list[Place]()
    found = [*_forgetful(tally, explained), *_chatter(tally, explained)]
    found += [*_restarts(tally, explained), *_starved(tally, history[-1][0]), *_orbits(history)]
    return list(dict.fromkeys(found))


def _forgetful(tally: Tally, explained: list[Place]) -> Iterator[Finding]:
    for (loser, rival), ticks in tally.redone.items():
        parent = _parent(loser)
        if len(ticks) > 1 and loser not in tally.finished and tally.rule(parent) == WHILE_SUCCESS:
            explained.append(loser)
            yield Finding(
                f"{name(tally.nodes[loser])} is restarted and never finishes, because "
                f"{name(tally.nodes[parent])} goes back and starts {name(tally.nodes[rival])} "
                f"again. Give the {tally.nodes[parent].type} memory=True, so that it resumes "
                "where it was.",
                "restart",
                ticks[0],
            )


def _chatter(tally: Tally, explained: list[Place]) -> Iterator[Finding]:
    for (loser, rival), ticks in tally.displaced.items():
        parent, start = _parent(loser), _burst(ticks, *CHATTER)
        chooses = tally.rule(parent) in (WHILE_FAILURE, BY_TEST) or tally.nodes[parent].machine
        paced = any(node.gate == "pace" for _, node in tally.nodes[rival].walk())
        if chooses and start is not None and not paced and not _under(loser, explained):
            explained += [loser, rival]
            first, second = (_branch(tally.nodes[place]) for place in sorted([loser, rival]))
            yield Finding(
                f"{first} and {second} chatter: from tick {start} they keep taking over from each "
                "other, so the work is restarted again and again. Use two thresholds, one to start "
                "and a further one to stop.",
                "chatter",
                start,
            )


def _restarts(tally: Tally, explained: list[Place]) -> Iterator[Finding]:
    for place, ticks in tally.halts.items():
        node, start = tally.nodes[place], _burst(ticks, *RESTARTS)
        done = place in tally.finished or (place, "switched") in tally.noted
        futile = node.shape == "action" and not done
        if futile and start is not None and not _under(place, explained):
            yield Finding(
                f"{name(node)} is restarted {len(ticks)} times and never finishes. Let it run to "
                "its end with memory=True or a longer limit, or keep its progress on the agent.",
                "restart",
                start,
            )


def _starved(tally: Tally, last_tick: int) -> Iterator[Finding]:
    for (tree, path), node in tally.nodes.items():
        reached = [i for i in range(len(node.children)) if tally.visits[tree, (*path, i)]]
        shuffled = ((tree, path), "order") in tally.noted
        if tally.rule((tree, path)) != WHILE_FAILURE or shuffled or not reached:
            continue
        hog, *starved = node.children[reached[-1] :]
        tested = any(n.shape == "condition" or n.gate for _, n in hog.walk())
        visits = tally.visits[tree, (*path, reached[-1])]
        if starved and visits >= (STARVED_BY_A_TEST if tested else STARVED):
            yield Finding(
                f"{_branch(starved[0])} is starved: {_branch(hog)} comes first and never fails. "
                "Move it ahead, or give the branch before it a condition that can fail.",
                "starved",
                last_tick,
            )


def _orbits(history: History) -> Iterator[Finding]:
    turned, began = 0.0, 0
    for (_, before), (tick, now) in pairwise(history):
        if not (before.body and now.body and before.trace and now.trace):
            continue
        doing, turn = now.trace.running_leaves, before.body.velocity.angle_to(now.body.velocity)
        same_job = doing and doing == before.trace.running_leaves
        if not (same_job and 0.3 < abs(turn) < 150 and turn * turned >= 0):
            turned, began = 0.0, tick
        elif abs(turned := turned + turn) >= ORBIT:
            yield Finding(
                f"`{now.fields.get('name')}` is orbiting: from tick {began} it circles "
                f"during {name(now.trace.node(doing[0]))}, and never arrives. Slow down near the "
                "target, turn faster, or widen what counts as arriving.",
                "orbit",
                began,
            )
            return


def _burst(ticks: list[int], count: int, within: int) -> int | None:
    """Return the first tick that begins `count` of them in a short time."""
    distinct = sorted(set(ticks))
    pairs = zip(distinct, distinct[count - 1 :], strict=False)
    return next((first for first, last in pairs if last - first <= within), None)


def _parent(place: Place) -> Place:
    return place[0], place[1][:-1]


def _under(place: Place, tops: list[Place]) -> bool:
    return any(place[0] == tree and place[1][: len(top)] == top for tree, top in tops)


def _branch(node: Outline) -> str:
    """Name a branch. One with no name of its own goes by its last leaf."""
    while not node.named and node.children:
        node = node.children[-1]
    return name(node)
