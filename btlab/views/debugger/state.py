"""What a debugger shows: a recording and its forks, the selected node, and where to stop."""

from copy import copy

from btlab.motion import Point, World, finite_vector
from btlab.tracing import Frame, NodeKey, Setup
from btlab.tracing.analysis.explain import Explanation, explain
from btlab.tracing.live.forcing import ForcedAnswer
from btlab.tracing.live.inputs import Assign, Drag, Handle, Send
from btlab.tracing.live.walls import Wall
from btlab.tracing.model import Outline, StoredFrame, Trace
from btlab.tracing.recording import Recording, begin, replay, warnings_on
from btlab.tracing.revisit import Revisit
from btlab.tracing.selection import Selection
from btlab.trees import Path, TreeError, watchdog, whole
from btlab.views.debugger.breakpoints import Breakpoint, OnAgent, is_same
from btlab.views.debugger.node_walk import NodeWalk
from btlab.views.debugger.preview import Preview
from btlab.views.debugger.runs import Kept, Runs
from btlab.views.debugger.sliders import Slider
from btlab.views.debugger.wall_tool import HINT, WallTool
from btlab.views.playback.playback import PlaybackState
from btlab.views.stage.shown import MOTION, USUAL, ShownFrame, shown_frame

MAX_FRAMES = 10_000
MAX_SPRITE_FRAMES = 100_000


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
        self.runs = Runs(source, source.store.keep or MAX_FRAMES)
        self.revisit = Revisit(source)
        self._held: Drag | None = None
        self._error_on_release: Exception | None = None
        super().__init__(source.store.pace)
        self._changed_by_hand: StoredFrame | None = None
        self._preview = Preview()
        self.layers, self.opened = USUAL, frozenset({"states"})
        self.wall_tool = WallTool()
        self.sliders: list[Slider] = []
        self.slid: dict[str, Assign] = {}
        """Where each slider has been moved to, which outlasts a reset."""
        self.breakpoints: list[Breakpoint] = []
        self.walk: NodeWalk | None = None
        """Where we are inside the tick, or None if the whole tick is shown."""
        self._walked = False
        """Whether the tick that is shown has just been gone through, node by node."""
        self.selection: Selection | None = None
        self._summary: tuple[Trace | None, str] = None, ""

    @property
    def recording(self) -> Recording:
        return self.runs.shown.recording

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
    def is_at_the_end(self) -> bool:
        return super().is_at_the_end and not (self.is_live or self.walk)

    @property
    def midway(self) -> StoredFrame | None:
        return self.walk.stored if self.walk else None

    @property
    def stored(self) -> StoredFrame:
        """The frame that is shown: part of the way through its tick, or with changes since."""
        changed = self._changed_by_hand if self.is_live else None
        return self.midway or changed or self.recording.store[self.at]

    @property
    def frame(self) -> Frame:
        return Frame(self.recording, self.stored)

    @property
    def trace(self) -> Trace | None:
        return self.stored.agent(self.recording.focus).trace

    def advance(self) -> bool:
        if self.walk:
            self.walk, self._walked = None, True
            return True
        if self.is_at_the_end:
            self.notice = "This is the last tick of the recording."
            return False
        for each in self.breakpoints:
            if isinstance(each, OnAgent):
                each.leave(self.revisit, self.at)
        self._next_tick()
        hits = [each for each in self.breakpoints if each.is_hit(self.revisit, self.at)]
        if hits:
            self.notice = f"Stopped on tick {self.at}: {', and '.join(map(self.told, hits))}."
        if self._held and self.is_live:
            self.apply(self._held)
        return not hits

    def add_breakpoint(self, new: Breakpoint) -> None:
        with self.action():
            if not any(is_same(new, old) for old in self.breakpoints):
                self.breakpoints.append(new)

    def told(self, breakpoint: Breakpoint) -> str:
        """Describe a breakpoint, with its sprite's name if another sprite is shown."""
        is_ours = breakpoint.agent == self.recording.focus
        return breakpoint.text if is_ours else f"{breakpoint.text} for `{breakpoint.agent}`"

    def _next_tick(self) -> None:
        """Go one tick forwards, making that tick if it is new."""
        if self.is_live:
            self.recording.live.extend()
            self._changed_by_hand = None
        self.go_to(self.at + 1)

    def go_to(self, tick: int) -> None:
        self.at, self.walk, self._walked = tick, None, False

    def next_node(self) -> None:
        if self.walk and self.walk.place + 1 < len(self.walk.steps):
            self.walk.place += 1
        elif self.walk:
            self.advance()
        else:
            # After a change by hand, what is shown is the start of a tick that has yet to be run.
            is_over = self._walked or (self.is_live and self._changed_by_hand)
            if (is_over or not self.frame.steps) and not self.is_at_the_end:
                self._next_tick()
            self._enter(0)

    def previous_node(self) -> None:
        if self.walk and self.walk.place:
            self.walk.place -= 1
        elif self.walk or not self._enter(-1):
            self.scrub(self.at - 1)
            self._walked = self.at > self.span[0]

    def _enter(self, place: int) -> bool:
        if (frame := self.recording[self.at]).steps:
            self.walk = NodeWalk(frame, self.revisit, place)
        return self.walk is not None

    def apply(self, change: Assign | Drag | ForcedAnswer | Send | Wall) -> None:
        """Make a change after the tick that is shown, in a fork if that is not the newest."""
        with self.action():
            live, self.walk = self.recording.live, None
            if not self.is_live or (live.failure and not live.simulation.setup.why_no_replay):
                self.fork()
            simulation = self.recording.live.simulation
            simulation.apply(change.key, change)
            self._changed_by_hand = simulation.retake()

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
        # A fork from the tick before an error has all that the broken recording had.
        mends = original is not self.given and original.live.failure and self.at == original.ticks
        self._keep(fork, instead=bool(mends), is_fork=True)

    def restart(self) -> None:
        """Go back to the recording that was given, or else begin a new one."""
        if self.given is not None:
            self.switch_to(self.runs.kept[0])
            return
        setup, store = self.recording.live.simulation.setup, self.recording.store
        if setup.why_no_replay:
            raise TreeError(f"Reset is off: {setup.why_no_replay}")
        is_empty = store.newest == 0 and not self.runs.shown.is_fork
        self._keep(begin(setup, store.keep), instead=is_empty, is_fork=False)

    def _keep(self, new: Recording, *, instead: bool, is_fork: bool) -> None:
        if new.store.has_agent(self.recording.focus):
            new.focus = self.recording.focus
        if instead:
            self.runs.shown.recording = new
        else:
            self.notice = self.runs.add(new, self.at, is_fork=is_fork)
        self.switch_to(self.runs.shown)

    def switch_to(self, kept: Kept, tick: int | None = None) -> None:
        other = kept.recording
        if other.store.has_agent(self.recording.focus):
            other.focus = self.recording.focus
        self.runs.shown, self.revisit, self._changed_by_hand = kept, Revisit(other), None
        self.go_to(min(max(self.at if tick is None else tick, other.store.oldest), other.ticks))
        ours = other.is_live and other is not self.given
        if ours and other.live.simulation.inputs.get(other.ticks) and not other.live.failure:
            self._changed_by_hand = other.live.simulation.retake()

    def go_back(self) -> None:
        """Show again what was shown when this recording was made."""
        with self.action():
            self.playing = False
            if origin := self.runs.way_back:
                self.switch_to(origin, self.runs.shown.left_at)

    def select(self, node: NodeKey | None) -> None:
        self.selection = None if node is None else Selection.of(self.frame, node)
        self.walk = None

    def click(self, path: Path) -> None:
        with self.action():
            self.select(None if path == self.selected_path and not self.walk else path)

    @property
    def selected_path(self) -> Path | None:
        """The selected node's path, if it is in the tree that is shown."""
        return self.selection.path_in(self.frame) if self.selection else None

    @property
    def selected(self) -> Outline | None:
        """The selected node, even on a tick whose tree does not have it."""
        selection, path = self.selection, self.selected_path
        if path is not None:
            return self.frame.trace.node(path)
        return selection.node if selection and selection.agent == self.recording.focus else None

    @property
    def why(self) -> Explanation | None:
        return self.selection.why(self.frame) if self.selection else None

    @property
    def caption(self) -> str:
        if self.notice:
            return self.notice
        if self.walk:
            return self.walk.so_far[-1].text
        if why := self.why:
            return why
        if self.is_live and self.recording.live.failure:
            return f"Tick {self.at + 1} raised an error. Press Reset, or mend it in What if."
        if self.wall_tool.is_on:
            return HINT
        if self._looks_ahead and self._coming:
            return f"The arrows show what tick {self.at + 1} will do. Press Step to run it."
        if self._looks_ahead and self.at:
            return f"The arrows are still those of tick {self.at}. Press Step to see the change."
        if (trace := self.trace) is None or self.at == 0:
            return "Press Step to run one tick."
        if self._summary[0] is not trace:  # Ticks that went the same way share a trace.
            self._summary = trace, f"{explain(trace, ())} Click any node to ask why."
        return self._summary[1]

    @property
    def _looks_ahead(self) -> bool:
        """Whether a paused world has been changed by hand, which dates the recorded arrows."""
        paused = self.is_live and not self.playing and not self.walk
        has_arrows = self.stored.terrain and self.layers & MOTION
        return bool(paused and has_arrows and self._changed_by_hand)

    @property
    def _coming(self) -> StoredFrame | None:
        if not self._looks_ahead:
            return None
        dragging = bool(self._held) or self.wall_tool.stroke is not None
        return self._preview.after(self.stored, self.recording.live, dragging=dragging)

    @property
    def shown(self) -> ShownFrame:
        # Inside a tick nothing has moved yet, so the arrows and labels would be the last tick's.
        layers = self.layers - MOTION - {"actions"} if self.walk else self.layers
        shown = shown_frame(self.recording, self.at, layers)
        cursor = self.wall_tool.cursor if self.wall_tool.is_on else None
        return shown._replace(stored=self.stored, coming=self._coming, cursor=cursor)

    @property
    def warnings(self) -> list[str]:
        """The warnings that hold on the tick that is shown, or before it until it has ended."""
        before = max(self.at - 1, self.recording.store.oldest)
        return list(warnings_on(self.recording, before if self.walk else self.at))
