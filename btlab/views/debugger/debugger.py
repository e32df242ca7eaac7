"""What `debug` returns: a session, and the questions that can be asked of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from btlab.tracing.analysis.explain import Explanation, explain, explain_absence
from btlab.tracing.analysis.narrate import NodeStep
from btlab.tracing.frame import NodeKey, elsewhere
from btlab.tracing.live.inputs import ForcedAnswer
from btlab.tracing.live.simulation import Setup
from btlab.tracing.model.trace import Trace
from btlab.tracing.recording import Recording
from btlab.trees.description import described
from btlab.trees.errors import TreeError, suggest
from btlab.trees.status import Status
from btlab.trees.trace import Path
from btlab.views.debugger.breakpoints import Breakpoint, OnAgent, OnNode
from btlab.views.debugger.session import Session
from btlab.views.markup import error_text
from btlab.views.stage.shot import Shot
from btlab.views.timeline.charts import checked_plot

if TYPE_CHECKING:
    from PIL.Image import Image

    from btlab.views.widgets.panel import Panel

PANELS = ("nodes", "timeline", "inspector", "what if", "breakpoints", "states", "plan", "layers")


class Debugger(Session):
    """A view of one run. Every control in it is also a method."""

    def __init__(self, source: Setup | Recording, **options: Any) -> None:
        """Use `debug` to make one."""
        super().__init__(source, **options)
        self._selected: tuple[str, str | None, Path] | None = None
        self._inside: int | None = None
        """Which of the tick's node steps is shown, or None for the whole tick."""
        self._breakpoints: list[Breakpoint] = []
        self._plot: list[str] = []
        self._panels = ["states"]
        self._checked: tuple[object, int, list[str]] = None, 0, []

    def _open(self, panels: Iterable[str] | None, plot: str | Iterable[str] | None) -> None:
        self._plot = checked_plot(plot, [self._recording])
        if panels is not None:
            self._panels = [panels] if isinstance(panels, str) else list(panels)
        for panel in self._panels:
            if panel not in PANELS:
                raise TreeError(f"There is no panel {panel!r}. {suggest(panel, PANELS)}")
        self._panels += ["timeline"] * bool(self._plot)

    @property
    def caption(self) -> str:
        """The sentence under the tree: the node step, or else why for the selected node."""
        if self._notice:
            return self._notice
        if self._inside is not None:
            return self._node_steps[-1].text
        if why := self._why:
            return why
        trace = self._shot.trace
        if trace is None or self._at == 0:
            return "Press Step to run one tick."
        return f"{explain(trace, ())} Click any node to ask why."

    def select(self, node: NodeKey | None) -> None:
        """Explain a node on every tick that is shown, and inspect it. None selects nothing."""
        with self._action():
            self._selected, self._inside = None, None
            if node is not None:
                frame = self._frame
                trace, path = frame.trace, frame.path_of(node)
                if path is None:
                    _, trace, path = elsewhere(frame, node)
                self._selected = self._recording.focus, trace.tree, path

    def next_node(self) -> None:
        """Go forwards by one node, while the world stands still."""
        with self._action():
            self.pause()
            if self._inside is not None:
                self._inside = (
                    self._inside + 1 if self._inside + 1 < len(self._frame.steps) else None
                )
            elif Session._advance(self) and self._frame.steps:
                self._inside = 0

    def previous_node(self) -> None:
        """Go backwards by one node."""
        with self._action():
            self.pause()
            place = len(self._frame.steps) if self._inside is None else self._inside
            if place:
                self._inside = place - 1
            else:
                self.back()

    def break_on(self, what: NodeKey | Callable[[Any], object], when: str = "starts") -> None:
        """Stop playing or stepping when a node "starts", "succeeds", "fails" or "is halted".

        Given a function of the agent instead, stop when that becomes true.
        """
        with self._action():
            self._breakpoints.append(
                OnAgent(what) if callable(what) else OnNode(self._frame, what, when)
            )

    def clear_breakpoints(self) -> None:
        """Remove every breakpoint."""
        with self._action():
            self._breakpoints.clear()

    def _advance(self) -> bool:
        if self._inside is not None:
            self._inside = None
            return True
        was_live = self._is_live
        if not super()._advance():
            return False
        hits = [
            b
            for b in self._breakpoints
            if b.is_hit(self._frame, self._recording if was_live else None)
        ]
        if hits:
            self._notice = f"Stopped on tick {self._at}: {hits[0].text}."
        return not hits

    def _go_to(self, tick: int) -> None:
        self._at, self._inside = tick, None

    def _click(self, path: Path) -> None:
        """Select a node. A stub on the newest tick also moves on to its next answer."""
        with self._action():
            leaf = self._frame.trace.node(path)
            next_answer = described(leaf.node).next_answer if leaf.node and self._is_live else None
            self.select(None if path == self._selected_path and not next_answer else path)
            if next_answer:
                simulation = self._recording.live.simulation
                run = ForcedAnswer.on(self._frame, path, None).run_in(simulation)
                order = list(Status)[: 2 if leaf.shape == "condition" else 3]
                coming = list(Status).index(self._forced.get(path, next_answer(run)))
                self.force(path, order[(coming + 1) % len(order)])

    @property
    def _selected_path(self) -> Path | None:
        """The selected node's path, if it is in the tree that is shown."""
        if self._selected is None or self._selected[:2] != (
            self._recording.focus,
            self._frame.tree,
        ):
            return None
        return self._frame.path_of(self._selected[2]) if self._shot.trace else None

    @property
    def _why(self) -> Explanation | None:
        if self._selected is None or self._selected[0] != self._recording.focus:
            return None
        trace, (_, tree, path) = self._shot.trace, self._selected
        if trace is None:
            return None
        try:
            if tree == trace.tree:
                return self._recording.why(path, self._at)
            return explain_absence(trace, self._at, None, Trace(trace.plans, tree, None, []), path)
        except (TreeError, IndexError):  # It was spawned in another run, or in frames now dropped.
            return None

    @property
    def _node_steps(self) -> list[NodeStep]:
        """The tick's steps, as far as the one that is shown."""
        return self._frame.steps[: None if self._inside is None else self._inside + 1]

    @property
    def _shot(self) -> Shot:
        shot = super()._shot
        if self._inside is None or not shot.past:
            return shot
        # Inside a tick the world is as the tree saw it, before anything has moved.
        agents = {
            name: shot.past[-1].agents.get(name, agent)._replace(trace=agent.trace)
            for name, agent in shot.stored.agents.items()
        }
        stored = shot.past[-1]._replace(agents=agents)
        return Shot(stored, shot.past[:-1], shot.chosen, self._layers - {"actions"})

    def _paint(self, numbered: bool) -> dict[str, Any]:
        """Return what to show on the tree, besides the pass itself."""
        owner = self._recording.focus if self._shown.terrain else None
        paint: dict[str, Any] = {
            "tick": None if self._playing else self._at,
            "title": " · ".join(filter(None, [owner, self._frame.tree])),
            "tags": {path: f"next: {status}" for path, status in self._forced.items()},
        }
        steps = self._node_steps if numbered or self._inside is not None else []
        paint["numbers"] = {step.path: step.number for step in steps if step.number}
        if self._inside is not None:
            answered = {step.path: step.state for step in steps}
            paint["states"] = {path: s for path, s in answered.items() if s != "visiting"}
            paint |= {"rings": {steps[-1].path: "blamed"}, "follow": steps[-1].path}
        elif (path := self._selected_path) is not None:
            paint["rings"] = rings(path, self._why)
        return paint

    @property
    def _warnings(self) -> list[str]:
        """The run's warnings. Finding them reads every frame, so a long run's may lag a little."""
        run, (whose, when, found) = self._recording, self._checked
        lag = 20 + len(run) // 4 if self._playing else len(run) // 100
        if whose != (id(run), run.focus) or not 0 <= run.ticks - when <= lag:
            found = list(run.warnings)
            self._checked = (id(run), run.focus), run.ticks, found
        return found

    def _make_panel(self) -> Panel:
        from btlab.views.debugger.panel import DebugPanel

        return DebugPanel(self)

    def _picture(self, scale: float) -> Image:
        from btlab.views.stills import picture

        return picture(self._shot, scale)

    def __repr__(self) -> str:
        stopped = f", stopped by: {error_text(self._error)[0]}" if self._error else ""
        return f"<Debugger at tick {self._at}{stopped}>"


def rings(chosen: Path, why: Explanation | None) -> dict[Path, str]:
    """Mark the node that was asked about, and the one that decided."""
    blamed = {why.blames: "blamed"} if why and why.blames is not None else {}
    return blamed | {chosen: "chosen"}
