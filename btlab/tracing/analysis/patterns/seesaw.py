"""A node that swings back and forth between two children: chatter, and restarts."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from btlab.tracing.analysis.causes import mention
from btlab.tracing.analysis.patterns.finding import Finding, has_test, key_of
from btlab.tracing.analysis.rules import rule_of
from btlab.tracing.model import AgentState, Call, Outline, Trace, flatten
from btlab.trees.description import BEST_FIRST, BY_TEST, WHILE_FAILURE, WHILE_SUCCESS

BRIEF = 3
"""A step that is halted after this many ticks, or fewer, has hardly begun."""
ROUND, ROUND_OF_STATES = 14, 6
"""The most ticks that two turns take in chatter. Machines are often meant to go round quickly."""
ROUNDS, ROUNDS_WITHOUT_A_TEST = 4, 2
"""How often it must happen in a row. Steps that have no test can only go the same way again."""


@dataclass(frozen=True)
class Turn:
    """A child's unbroken stretch of RUNNING."""

    trace: Trace
    call: Call
    began: int

    @property
    def index(self) -> int:
        return self.call.path[-1]

    @property
    def node(self) -> Outline:
        return self.trace.node(self.call.path)

    @property
    def name(self) -> str:
        """A branch with no name of its own goes by what is running in it."""
        call = self.call
        while not self.trace.node(call.path).named and (below := _running_child(call)):
            call = below
        return mention(self.trace, call.path)


class Seesaw(ABC):
    """The latest turns of a RUNNING node's children."""

    def __init__(self, first: Turn) -> None:
        self.now = self.before = first
        self.swings = 0
        """How many changes between the same two children, in a row, have fitted the pattern."""
        self.began = 0
        self.finding: Finding | None = None

    def swing(self, new: Turn, halted: bool) -> None:
        """Note that another child runs, and whether anything in the last one was halted."""
        fits = self.fits(new, halted) and self.lasts(new.began - 1)
        if not (fits and self.swings and new.index == self.before.index):
            self.swings, self.began = 0, new.began
        self.before, self.now, self.swings = self.now, new, self.swings + fits
        self.finding = self.judge(*sorted([self.before, new], key=lambda turn: turn.index))

    @abstractmethod
    def fits(self, new: Turn, halted: bool) -> bool:
        """Say whether the present turn ends as it would in the pattern."""

    @abstractmethod
    def lasts(self, tick: int) -> bool:
        """Say whether the pattern outlasts the present turn's running on through a tick."""

    @abstractmethod
    def judge(self, first: Turn, second: Turn) -> Finding | None:
        """Return a warning on the two children, from left to right, if it is time for one."""


class Chatter(Seesaw):
    """A node chooses between two children, and each soon halts the other."""

    def fits(self, new: Turn, halted: bool) -> bool:
        return halted

    def lasts(self, tick: int) -> bool:
        machine = self.now.trace.node(self.now.call.path[:-1]).machine
        since = max(self.before.began, self.began) if self.swings else tick
        return tick - since < (ROUND_OF_STATES if machine else ROUND)

    def judge(self, first: Turn, second: Turn) -> Finding | None:
        nodes = (node for turn in (first, second) for _, node in turn.node.walk())
        if self.swings < 2 * ROUNDS - 1 or any(node.gate == "pace" for node in nodes):
            return None
        advice = (
            "Does one threshold decide between them? "
            "Use two thresholds, one to start and a further one to stop."
        )
        # If the better one was asked and has failed, a test made the change, and not the ranking.
        parents = [turn.call.outer for turn in (first, second) if turn.call.outer]
        is_ranked = first.trace.node(first.call.path[:-1]).rule == BEST_FIRST
        asked = [{child.path[-1] for child in parent.ticked} for parent in parents]
        if is_ranked and not any({first.index, second.index} <= each for each in asked):
            advice = (
                "Are their scores nearly equal? "
                "Give the one that is running a bigger lead, as stickiness does."
            )
        return Finding(
            f"{first.name} and {second.name} chatter: from tick {self.began} they have kept "
            f"taking over from each other. {advice}",
            "chatter",
            self.began,
        )


class Restarts(Seesaw):
    """A node takes its children as steps, and goes back from one as soon as it has begun."""

    def fits(self, new: Turn, halted: bool) -> bool:
        return new.index > self.now.index or (halted and new.began - self.now.began <= BRIEF)

    def lasts(self, tick: int) -> bool:
        at_the_later_step = self.swings and self.now.index > self.before.index
        return not at_the_later_step or tick - self.now.began < BRIEF

    def judge(self, first: Turn, second: Turn) -> Finding | None:
        halts = (self.swings + (first is self.now)) // 2
        if halts < (ROUNDS if has_test(first.node) else ROUNDS_WITHOUT_A_TEST):
            return None
        trace, path = second.trace, second.call.path[:-1]
        parent, once = trace.node(path), f"If {first.name} should be done only once,"
        if has_test(first.node):
            advice = f"Does {second.name} undo what {first.name} has just done?"
        elif any(map(has_test, parent.children[: second.index])):
            # Memory on the whole Sequence would stop it from asking its tests.
            advice = f"{once} put the steps in a {parent.type} of their own, with memory=True."
        else:
            advice = f"{once} give the {parent.type} memory=True."
        return Finding(
            f"{second.name} keeps being halted: from tick {self.began}, {mention(trace, path)} "
            f"has gone back to {first.name} soon after each start. {advice}",
            "restart",
            self.began,
        )


class Seesaws:
    """Watches every node that is RUNNING through one child, for as long as it stays so."""

    def __init__(self) -> None:
        self.trace: Trace | None = None
        self.seesaws: dict[Hashable, Seesaw] = {}

    def see(self, tick: int, agent: AgentState) -> list[Finding]:
        if (trace := agent.trace) is not self.trace:  # Ticks that went the same way share a trace.
            self.trace, self.seesaws = trace, dict(self._update(tick, trace)) if trace else {}
        return [it.finding for it in self.seesaws.values() if it.finding and it.lasts(tick)]

    def _update(self, tick: int, trace: Trace) -> Iterator[tuple[Hashable, Seesaw]]:
        for call in flatten(trace.calls):
            if call.what != "running" or not (child := _running_child(call)):
                continue
            rule = rule_of(node := trace.node(call.path), call)
            in_steps = rule == WHILE_SUCCESS and not (node.memory or call.notes("order"))
            if not (in_steps or rule in (WHILE_FAILURE, BY_TEST, BEST_FIRST) or node.machine):
                continue
            key, turn = key_of(trace, call.path), Turn(trace, child, tick)
            seesaw = self.seesaws.get(key)
            if seesaw is None or call.fresh:
                seesaw = Restarts(turn) if in_steps else Chatter(turn)
            elif turn.index != seesaw.now.index:
                left = *call.path, seesaw.now.index
                halts = (each.path for each in flatten(call.inside) if each.what == "halted")
                seesaw.swing(turn, any(path[: len(left)] == left for path in halts))
            yield key, seesaw


def _running_child(call: Call) -> Call | None:
    last = call.ticked[-1:]
    return last[0] if last and last[0].what == "running" else None
