"""What a debugger shows: a recording and its forks, the selected node, and where to stop."""

from collections.abc import Collection
from copy import copy
from typing import Any

from btlab.motion import Point, World, finite_vector
from btlab.tracing import Frame, NodeKey, Setup, elsewhere
from btlab.tracing.analysis.explain import Explanation, explain, explain_absence
from btlab.tracing.analysis.narrate import NodeStep
from btlab.tracing.live.inputs import Assign, Drag, ForcedAnswer, Handle, Send
from btlab.tracing.model import Outline, StoredFrame, Trace
from btlab.tracing.recording import Recording, begin, replay
from btlab.trees import Path, Status, TreeError, described, watchdog, whole
from btlab.views.debugger.breakpoints import Breakpoint
from btlab.views.debugger.preview import Preview
from btlab.views.debugger.sliders import Slider
from btlab.views.playback.playback import PlaybackState
from btlab.views.stage.shown import MOTION, USUAL, ShownFrame, shown_frame

MAX_FRAMES = 10_000
MAX_SPRITE_FRAMES = 100_000
MAX_FORKS = 7


class DebuggerState(PlaybackState):
    """A recording that is shown. Changing its past makes a fork, and keeps the original."""

    def __init__(self, source: Setup | Recording, keep: int | None) -> None:
        self.given = None
        """The recording that the user brought, if any, which is never changed."""
        if isinstance(source, Setup):
            crowd = len(source.start.sprites) if isinstance(source.start, World) else 1
            usual = min(MAX_FRAMES, max(100, MAX_SPRITE_FRAMES // max(crowd, 1)))
            source = begin(source, 1 + (usual if keep is None else whole("debug", "keep", keep, 1)))
        else:
            source = self.given = copy(source)
        self.recording = source
        self._begin_with(source)
        self._held: Drag | None = None
        self._error_on_release: Exception | None = None
        super().__init__(source.store.pace)
        self._changed_by_hand: StoredFrame | None = None
        self._preview = Preview()
        self.layers, self.opened = USUAL, frozenset({"states"})
        self.sliders: list[Slider] = []
        self.slid: dict[str, Assign] = {}
        """Where each slider has been moved to, which outlasts a reset."""
        self.breakpoints: list[Breakpoint] = []
        self.inside: int | None = None
        """Which of the tick's node steps is shown, or None for the whole tick."""
        self._selected: tuple[str, str | None, Path] | None = None
        self._checked: tuple[object, int, list[str]] = None, 0, []

    def _begin_with(self, first: Recording) -> None:
        self.kept, self._forks = {"the original": first}, 0
        """The first recording and its newest forks, by label."""

    @property
    def error(self) -> Exception | None:
        """It does not come or go while something is held, as its alert would move the stage."""
        return self._error

    @error.setter
    def error(self, error: Exception | None) -> None:
        if self._held:
            self._error_on_release = error or self._error_on_release
        else:
            self._error = error

    @property
    def span(self) -> tuple[int, int]:
        return self.recording.store.oldest, self.recording.ticks

    def charted(self) -> dict[str, Recording]:
        return {"": self.recording}

    @property
    def is_live(self) -> bool:
        """Whether the tick shown is the newest of a recording that is ours to extend."""
        return self.recording is not self.given and self.at == self.recording.ticks

    @property
    def stored(self) -> StoredFrame:
        """The frame that is shown, with whatever has been changed by hand since its tick."""
        return (self._changed_by_hand if self.is_live else None) or self.recording.store[self.at]

    @property
    def frame(self) -> Frame:
        return Frame(self.recording, self.stored)

    @property
    def forced(self) -> dict[Path, Status]:
        """The answers that are fixed for the tick after the one shown."""
        where = self.recording.focus, self.frame.tree
        inputs = self.recording.live.simulation.inputs if self.recording.is_live else {}
        changes = [each for tick in inputs if tick <= self.at for each in inputs[tick].values()]
        forces = [each for each in changes if isinstance(each, ForcedAnswer)]
        latest = {each.path: each.status for each in forces if (each.agent, each.tree) == where}
        return {path: status for path, status in latest.items() if status is not None}

    def _next_tick(self) -> bool:
        """Go one tick forwards, making that tick if it is new. Say whether that was possible."""
        if self.is_live:
            self.recording.live.extend()
            self._changed_by_hand = None
            self.at = self.recording.ticks - 1
        moved = super().advance()
        if self._held and self.is_live:
            self.apply(self._held)
        return moved

    def apply(self, change: Assign | Drag | ForcedAnswer | Send) -> None:
        """Make a change after the tick that is shown, in a fork if that is not the newest."""
        with self.action():
            live = self.recording.live
            if not self.is_live or (live.failure and not live.simulation.setup.why_no_replay):
                self.fork()
            simulation = self.recording.live.simulation
            simulation.apply(change.key, change)
            self._changed_by_hand = simulation.camera.retake()

    def hold(self, thing: Handle | None, at: Point = (0, 0)) -> None:
        """Keep something under the pointer, tick after tick, until None is held."""
        if thing is not None:
            self._held = Drag(thing, finite_vector("drag", "to", at))
            self.apply(self._held)
        elif self._held:
            self._held = None
            with self.action():
                self.error, self._error_on_release = self._error_on_release, None

    def fork(self) -> None:
        original = self.recording
        with watchdog.watched():
            fork = replay(original, self.at, inputs_until=self.at)
        self._forks += 1
        kept, new = list(self.kept.items()), (f"fork {self._forks}, from tick {self.at}", fork)
        if original.live.failure is None or self.at < original.ticks:
            self.kept = dict([kept[0], *[*kept[1:], new][-MAX_FORKS:]])
        else:  # The fork has all that the broken recording had.
            self.kept = dict(new if old[1] is original else old for old in kept)
        self.switch_to(fork)

    def restart(self) -> None:
        """Go back to the recording that was given, or else begin a new one."""
        if self.given is None:
            setup = self.recording.live.simulation.setup
            if setup.why_no_replay:
                raise TreeError(f"Reset is off: {setup.why_no_replay}")
            self._begin_with(first := begin(setup, self.recording.store.keep))
        self.switch_to(first if self.given is None else self.given)

    def switch_to(self, other: Recording) -> None:
        if any(self.recording.focus in stored.agents for stored in other.store):
            other.focus = self.recording.focus
        self.recording, self._changed_by_hand = other, None
        self.go_to(min(max(self.at, other.store.oldest), other.ticks))
        ours = other.is_live and other is not self.given
        if ours and other.live.simulation.inputs.get(other.ticks) and not other.live.failure:
            self._changed_by_hand = other.live.simulation.camera.retake()

    def advance(self) -> bool:
        if self.inside is not None:
            self.inside = None
            return True
        is_new = self.is_live
        if not self._next_tick():
            return False
        if hits := [each for each in self.breakpoints if each.is_hit(self.frame, is_new)]:
            self.notice = f"Stopped on tick {self.at}: {hits[0].text}."
        return not hits

    def go_to(self, tick: int) -> None:
        self.at, self.inside = tick, None

    def next_node(self) -> None:
        if self.inside is not None:
            self.inside = self.inside + 1 if self.inside + 1 < len(self.frame.steps) else None
        elif self._next_tick() and self.frame.steps:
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
        return self.stored.agent(self.recording.focus).trace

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
            return explain_absence(trace, self.at, None, Trace(trace.plans, tree), path)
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
        if self._looks_ahead and self._coming:
            return f"The arrows show what tick {self.at + 1} will do. Press Step to run it."
        if self._looks_ahead and self.at:
            return f"The arrows are still those of tick {self.at}. Press Step to see the change."
        if (trace := self.trace) is None or self.at == 0:
            return "Press Step to run one tick."
        return f"{explain(trace, ())} Click any node to ask why."

    @property
    def _node_steps(self) -> list[NodeStep]:
        """The tick's steps, as far as the one that is shown."""
        return self.frame.steps[: None if self.inside is None else self.inside + 1]

    @property
    def _looks_ahead(self) -> bool:
        """Whether a paused world has been changed by hand, which dates the recorded arrows."""
        paused = self.is_live and not self.playing and self.inside is None
        has_arrows = self.stored.terrain and self.layers & MOTION
        return bool(paused and has_arrows and self._changed_by_hand)

    @property
    def _coming(self) -> StoredFrame | None:
        if not self._looks_ahead:
            return None
        return self._preview.after(self.stored, self.recording.live, dragging=bool(self._held))

    @property
    def shown(self) -> ShownFrame:
        shown = shown_frame(self.recording, self.at, self.layers)
        shown = shown._replace(stored=self.stored, coming=self._coming)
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
