"""What a debugger shows: a session, the node that is selected, and where to stop."""

from collections.abc import Collection
from typing import Any

from btlab.tracing.analysis.explain import Explanation, explain, explain_absence
from btlab.tracing.analysis.narrate import NodeStep
from btlab.tracing.frame import NodeKey, elsewhere
from btlab.tracing.live.inputs import Assign, ForcedAnswer
from btlab.tracing.live.simulation import Setup
from btlab.tracing.model.outline import Outline
from btlab.tracing.model.trace import Trace
from btlab.tracing.recording import Recording
from btlab.trees.description import described
from btlab.trees.errors import TreeError
from btlab.trees.status import Status
from btlab.trees.trace import Path
from btlab.views.debugger.breakpoints import Breakpoint
from btlab.views.debugger.session import Session
from btlab.views.debugger.sliders import Slider
from btlab.views.stage.shown import USUAL, ShownFrame, shown_frame


class DebuggerState(Session):
    def __init__(self, source: Setup | Recording, keep: int | None) -> None:
        super().__init__(source, keep)
        self.layers, self.opened = USUAL, frozenset({"states"})
        self.sliders: list[Slider] = []
        self.slid: dict[str, Assign] = {}
        """Where each slider has been moved to, which outlasts a reset."""
        self.breakpoints: list[Breakpoint] = []
        self.inside: int | None = None
        """Which of the tick's node steps is shown, or None for the whole tick."""
        self._selected: tuple[str, str | None, Path] | None = None
        self._checked: tuple[object, int, list[str]] = None, 0, []

    def advance(self) -> bool:
        if self.inside is not None:
            self.inside = None
            return True
        is_new = self.is_live
        if not super().advance():
            return False
        if hits := [each for each in self.breakpoints if each.is_hit(self.frame, is_new)]:
            self.notice = f"Stopped on tick {self.at}: {hits[0].text}."
        return not hits

    def go_to(self, tick: int) -> None:
        self.at, self.inside = tick, None

    def next_node(self) -> None:
        if self.inside is not None:
            self.inside = self.inside + 1 if self.inside + 1 < len(self.frame.steps) else None
        elif super().advance() and self.frame.steps:
            self.inside = 0

    def select(self, node: NodeKey | None) -> None:
        self._selected, self.inside = None, None
        if node is not None:
            trace, path = self.frame.trace, self.frame.path_of(node)
            if path is None:
                _, trace, path = elsewhere(self.frame, node)
            self._selected = self.recording.focus, trace.tree, path

    def click(self, path: Path) -> None:
        """Select a node. A stub on the newest tick also moves on to its next answer."""
        with self.action():
            leaf = self.frame.trace.node(path)
            next_answer = described(leaf.node).next_answer if leaf.node and self.is_live else None
            self.select(None if path == self.selected_path and not next_answer else path)
            if next_answer:
                run = ForcedAnswer.on(self.frame, path, None).run_in(self.recording.live.simulation)
                order = list(Status)[: 2 if leaf.shape == "condition" else 3]
                coming = list(Status).index(self.forced.get(path, next_answer(run)))
                self.apply(ForcedAnswer.on(self.frame, path, order[(coming + 1) % len(order)]))

    @property
    def trace(self) -> Trace | None:
        return self.shown.trace

    @property
    def selected_path(self) -> Path | None:
        """The selected node's path, if it is in the tree that is shown."""
        frame, where = self.frame, self._selected
        if where is None or where[:2] != (self.recording.focus, frame.tree):
            return None
        return frame.path_of(where[2]) if self.trace else None

    @property
    def selected(self) -> Outline | None:
        path = self.selected_path
        return None if path is None else self.frame.trace.node(path)

    @property
    def why(self) -> Explanation | None:
        trace, selected = self.trace, self._selected
        if selected is None or selected[0] != self.recording.focus or trace is None:
            return None
        _, tree, path = selected
        try:
            if tree == trace.tree:
                return self.recording.why(path, self.at)
            return explain_absence(trace, self.at, None, Trace(trace.plans, tree, None, []), path)
        except (TreeError, IndexError):  # It was spawned in another fork, or in frames now dropped.
            return None

    @property
    def caption(self) -> str:
        if self.notice:
            return self.notice
        if self.inside is not None:
            return self._node_steps[-1].text
        if why := self.why:
            return why
        if (trace := self.trace) is None or self.at == 0:
            return "Press Step to run one tick."
        return f"{explain(trace, ())} Click any node to ask why."

    @property
    def _node_steps(self) -> list[NodeStep]:
        """The tick's steps, as far as the one that is shown."""
        return self.frame.steps[: None if self.inside is None else self.inside + 1]

    @property
    def shown(self) -> ShownFrame:
        shown = shown_frame(self.recording, self.at, self.layers)._replace(stored=self.stored)
        if self.inside is None or not shown.past:
            return shown
        # Inside a tick the world is as the tree saw it, before anything has moved.
        *past, before = shown.past
        agents = {
            name: before.agents.get(name, agent)._replace(trace=agent.trace)
            for name, agent in shown.stored.agents.items()
        }
        layers = self.layers - {"actions"}
        return ShownFrame(before._replace(agents=agents), past, shown.chosen, layers)

    def paint(self, drawers: Collection[str]) -> dict[str, Any]:
        """Return what to show on the tree, besides the trace, while these drawers are open."""
        owner = self.stored.terrain and self.recording.focus
        title = filter(None, [owner, self.frame.tree, "at run time" * ("plan" in drawers)])
        steps = self._node_steps if "nodes" in drawers or self.inside is not None else []
        paint: dict[str, Any] = {
            "tick": None if self.playing else self.at,
            "title": " · ".join(title),
            "tags": {path: f"next: {status}" for path, status in self.forced.items()},
            "numbers": {step.path: step.number for step in steps if step.number},
        }
        if self.inside is not None:
            answered = {step.path: step.state for step in steps}
            paint["states"] = {path: s for path, s in answered.items() if s != "visiting"}
            paint |= {"rings": {steps[-1].path: "blamed"}, "follow": steps[-1].path}
        elif (path := self.selected_path) is not None:
            paint["rings"] = rings(path, self.why)
        return paint

    @property
    def warnings(self) -> list[str]:
        """Finding them reads every frame, so those of a long recording may lag a little."""
        recording, (whose, when, found) = self.recording, self._checked
        lag = 20 + len(recording) // 4 if self.playing else len(recording) // 100
        if whose != (id(recording), recording.focus) or not 0 <= recording.ticks - when <= lag:
            found = list(recording.warnings)
            self._checked = (id(recording), recording.focus), recording.ticks, found
        return found


def rings(chosen: Path, why: Explanation | None) -> dict[Path, str]:
    """Mark the node that was asked about, and the one that decided."""
    blamed = {why.blames: "blamed"} if why and why.blames is not None else {}
    return blamed | {chosen: "chosen"}
