"""The things that a debugger can be told to stop at. Each stays with the agent it was made for."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from btlab.motion import Vector
from btlab.tracing import Recording
from btlab.tracing.analysis.causes import mention
from btlab.tracing.frame import Frame, NodeKey, Place, elsewhere, find, place_of
from btlab.tracing.live.simulation import Simulation, agent_of
from btlab.tracing.model import ANSWERS, AgentState, Trace, flatten
from btlab.tracing.model.trace import Identity
from btlab.tracing.revisit import CannotRevisit, Revisit
from btlab.trees import Node, Path, TreeError, label, suggest, watchdog
from btlab.trees.blackboard import Blackboard
from btlab.trees.status import is_true
from btlab.views.debugger.expression import Expression

WHEN = {
    "starts": ANSWERS,
    "begins running": ("running",),
    "succeeds": ("success",),
    "fails": ("failure",),
    "is halted": ("halted",),
}
ONLY_AFRESH = "starts", "begins running"
"""These do not count a node that was RUNNING already."""
AS_STATES = {states[0]: when for when, states in WHEN.items() if len(states) == 1}


class OnNode:
    """Stops when a node does something. A name stands for every node that has it."""

    def __init__(self, frame: Frame, node: NodeKey | Place, when: str) -> None:
        self.when, self.agent = AS_STATES.get(when, when), frame.recording.focus
        if self.when not in WHEN:
            raise TreeError(f"A breakpoint cannot wait for {when!r}. {suggest(when, WHEN)}")
        self.subject: str | Node | Identity
        if isinstance(node, str | Node):
            plans = frame.trace.plans.values()
            may_spawn = any(each.spawns for plan in plans for _, each in plan.walk())
            if not (may_spawn or find(frame.trace, node)):
                elsewhere(frame, node)
            self.subject, who = node, f"`{node if isinstance(node, str) else node.name}`"
        else:
            trace, path = place_of(frame, node)
            self.subject, who = trace.identity(path), mention(trace, path)
        self.text = f"{who} {self.when}"

    def paths_in(self, trace: Trace) -> list[Path]:
        return find(trace, self.subject)

    def is_hit(self, revisit: Revisit, tick: int) -> bool:
        if (trace := revisit.recording.store[tick].agent(self.agent).trace) is None:
            return False
        paths = self.paths_in(trace)
        return any(
            call.what in WHEN[self.when]
            and (call.fresh or self.when not in ONLY_AFRESH)
            and not call.notes("skipped")
            for call in flatten(trace.calls)
            if call.path in paths
        )


class OnAgent:
    """Stops when a test of the agent becomes true."""

    when = "holds"

    def __init__(self, frame: Frame, test: Callable[[Any], object], revisit: Revisit) -> None:
        self.subject, self.agent = test, frame.recording.focus
        self.text = f"`{label(test)}` holds"
        self._last: tuple[Recording, int, bool] | None = None
        self._held_before = False
        self._adopted_by: WeakSet[Simulation] = WeakSet()
        if isinstance(test, Expression):
            who = f"`{self.agent}`" if frame.stored.terrain else "The agent"
            self._ask(revisit, frame.tick, lambda it: test.check(it, who, _fields_to_come(frame)))
            self.holds(revisit, frame.tick)

    def holds(self, revisit: Revisit, tick: int) -> bool:
        if self._last is None or self._last[0] is not revisit.recording or self._last[1] != tick:
            self._last = revisit.recording, tick, self._ask(revisit, tick, self.subject)
        return self._last[2]

    def leave(self, revisit: Revisit, tick: int) -> None:
        """Note how the test stands before the next tick changes the agent."""
        self._held_before = False
        with suppress(Exception):  # It may need a field that only the next tick will make.
            self._held_before = self.holds(revisit, tick)

    def is_hit(self, revisit: Revisit, tick: int) -> bool:
        return self.holds(revisit, tick) and not self._held_before

    def _ask(self, revisit: Revisit, tick: int, test: Callable[[Any], object]) -> bool:
        recorded = revisit.recording.store[tick].agents.get(self.agent)
        if recorded is None:
            return False
        try:
            simulation = revisit.after(tick)
        except CannotRevisit as why:
            try:
                return self._answer(test, _stand_in(recorded))
            except Exception as error:
                raise TreeError(
                    f"`{label(self.subject)}` cannot be asked of tick {tick}: {error} Only the "
                    f"recorded fields are known, and no methods, because {why}. "
                    "Use a breakpoint that tests a field."
                ) from None
        if simulation.replica and simulation not in self._adopted_by:
            self._adopted_by.add(simulation)
            simulation.replica.adopt(self.subject)
        try:
            with simulation.installed():
                return self._answer(test, agent_of(simulation.subject, self.agent))
        except Exception as error:
            error.add_note(f"(in the breakpoint `{label(self.subject)}` on tick {tick})")
            raise

    def _answer(self, test: Callable[[Any], object], agent: object) -> bool:
        with watchdog.watched():
            return is_true(test(agent), lambda: "The test")


Breakpoint = OnNode | OnAgent


def is_same(one: Breakpoint, other: Breakpoint) -> bool:
    typed = isinstance(one.subject, Expression) and one.text == other.text
    alike = typed or one.subject == other.subject
    return alike and (one.agent, one.when) == (other.agent, other.when)


def _fields_to_come(frame: Frame) -> set[str]:
    """Return the fields that the agent has on the newest tick, or that its trees will set."""
    trace = frame.agent_state.trace
    nodes = [node for plan in trace.plans.values() for _, node in plan.walk()] if trace else []
    keys = [node.settings.get(key) for node in nodes for key in ("key", "stored_in")]
    return {*frame.recording[-1].values, *(key for key in keys if isinstance(key, str))}


class _Items(list[object]):
    """A recording writes a tuple as a list, so this is equal to either."""

    def __eq__(self, other: object) -> bool:
        return list(self) == (list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def _stand_in(agent: AgentState) -> Blackboard:
    """Return the recorded fields, without those of which only a description such as <Mode> is."""
    values = {
        key: _Items(value) if isinstance(value, list) else value
        for key, value in agent.values.items()
        if not (isinstance(value, str) and value.startswith("<") and value.endswith(">"))
    }
    if agent.body:
        values |= {key: Vector(*values[key]) for key in ("position", "velocity", "heading")}
    return Blackboard(**values)
