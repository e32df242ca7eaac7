"""The half of a debugger's state that ticks: a live recording, changes to it, and its forks."""

from copy import copy

from btlab.motion.vector import Point, finite_vector
from btlab.motion.world import World
from btlab.tracing.frame import Frame
from btlab.tracing.live.inputs import Assign, Drag, ForcedAnswer, Handle, Send
from btlab.tracing.live.simulation import Setup
from btlab.tracing.model.stored import StoredFrame
from btlab.tracing.recording import Recording, begin, replay
from btlab.trees import watchdog
from btlab.trees.errors import TreeError, whole
from btlab.trees.status import Status
from btlab.trees.trace import Path
from btlab.views.playback.playback import PlaybackState

MAX_FRAMES = 10_000
MAX_SPRITE_FRAMES = 100_000
MAX_FORKS = 7


class Session(PlaybackState):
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
        super().__init__(source.store.pace)
        self._changed_by_hand: StoredFrame | None = None
        self._held: Drag | None = None

    def _begin_with(self, first: Recording) -> None:
        self.kept, self._forks = {"the original": first}, 0
        """The first recording and its newest forks, by label."""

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

    def advance(self) -> bool:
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
        self._held = None
        if thing is not None:
            self.apply(drag := Drag(thing, finite_vector("drag", "to", at)))
            self._held = drag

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
