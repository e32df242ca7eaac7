"""The things that a debugger can be told to stop at."""

from collections.abc import Callable
from typing import Any

from btlab.motion import Vector
from btlab.tracing import Recording
from btlab.tracing.frame import Frame, NodeKey, elsewhere, find
from btlab.tracing.live.simulation import brains_of
from btlab.trees import TreeError, label, suggest
from btlab.trees.blackboard import Blackboard, read

WHEN = {
    "starts": ("success", "failure", "running"),
    "succeeds": ("success",),
    "fails": ("failure",),
    "is halted": ("halted",),
}
AS_STATES = {"success": "succeeds", "failure": "fails", "halted": "is halted"}


class OnNode:
    """Stops when a node does something. A name stands for every node that has it."""

    def __init__(self, frame: Frame, node: NodeKey, when: str) -> None:
        self.when = AS_STATES.get(when, when)
        if self.when not in WHEN:
            raise TreeError(f"A breakpoint cannot wait for {when!r}. {suggest(when, WHEN)}")
        self.node, self.agent = node, frame.recording.focus
        paths = find(frame.trace, node)
        may_spawn = any(n.spawns for plan in frame.trace.plans.values() for _, n in plan.walk())
        if not paths and not may_spawn:
            elsewhere(frame, node)
        title = frame.trace.node(paths[0]).title if paths else getattr(node, "name", node)
        self.text = f"`{title}` {self.when}"

    def is_hit(self, frame: Frame, is_new: bool) -> bool:
        if (trace := frame.stored.agent(self.agent).trace) is None:
            return False
        paths = find(trace, self.node)
        entries = (each for each in trace.entries if each.fresh or self.when != "starts")
        return any(entry.path in paths and entry.what in WHEN[self.when] for entry in entries)


class OnAgent:
    """Stops when a test of the agent becomes true."""

    def __init__(self, test: Callable[[Any], object]) -> None:
        self.test, self.text = test, f"`{label(test)}` holds"
        self._held: dict[int, bool] = {}
        self._recording: Recording | None = None

    def is_hit(self, frame: Frame, is_new: bool) -> bool:
        """A tick that `is_new` has only just happened. Of any other we have only the frame."""
        if (recording := frame.recording) is not self._recording:
            self._recording, self._held = recording, {}
        if is_new:
            brain = brains_of(recording.live.simulation.subject).get(recording.focus)
            self._held[frame.tick] = bool(brain and self.test(brain.agent))
            self._held.pop(recording.store.oldest - 1, None)
        elif frame.tick not in self._held:
            self._held[frame.tick] = self._held_in(frame)
        return self._held[frame.tick] and not self._held.get(frame.tick - 1)

    def _held_in(self, frame: Frame) -> bool:
        values = frame.values
        if frame.agent_state.body:
            values |= {key: Vector(*values[key]) for key in ("position", "velocity", "heading")}
        try:
            return bool(self.test(Blackboard(**values)))
        except AttributeError as error:
            raise TreeError(
                f"{error} A recorded tick has the agent's fields and not its methods, so either "
                "test a field, or press Reset to run the ticks again."
            ) from None


class Expression:
    """A test typed into a view, such as `battery < 20`. Its names are the agent's attributes."""

    def __init__(self, text: str) -> None:
        try:
            self.code = compile(text.strip(), "<breakpoint>", "eval")
        except SyntaxError:
            raise TreeError(f"{text!r} is not a Python expression. Try: hunger > 50") from None
        self.__name__ = text.strip()

    def __call__(self, agent: object) -> object:
        names = {name: read(agent, name) for name in self.code.co_names if _has(agent, name)}
        return eval(self.code, {"agent": agent, **names})


def _has(agent: object, name: str) -> bool:
    return name in agent if isinstance(agent, dict) else hasattr(agent, name)


Breakpoint = OnNode | OnAgent
