"""The controls of a view that shows one tick at a time. Widgets only call these methods."""

from abc import ABC, abstractmethod
from typing import TypeVar

from btlab.tracing import Recording
from btlab.tracing.model import StoredFrame
from btlab.trees import TreeError, finite, whole
from btlab.views.view import View, ViewState


class PlaybackState(ViewState, ABC):
    """Which tick is shown, and how that moves."""

    def __init__(self, speed: float) -> None:
        super().__init__()
        self.at, self.speed, self.playing = self.span[0], speed, False
        self.plot: list[str] = []
        """The fields that the timeline charts."""
        self.opened: frozenset[str] = frozenset()
        """The drawers that are open at first. So is the timeline, if it has fields to chart."""
        self.simple = False
        """Whether to offer only those drawers."""

    @property
    @abstractmethod
    def span(self) -> tuple[int, int]:
        """The first and last recorded ticks."""

    @property
    def is_moving(self) -> bool:
        return self.playing

    @property
    def is_at_the_end(self) -> bool:
        return self.at == self.span[1]

    @property
    def midway(self) -> StoredFrame | None:
        """How things stand, if only a part of the tick is shown."""
        return None

    @abstractmethod
    def charted(self) -> dict[str, Recording]:
        """Return the recordings on the timeline, by label."""

    def advance(self) -> bool:
        """Go one tick forwards if that is possible, and say whether to carry on."""
        if self.is_at_the_end:
            return False
        self.go_to(self.at + 1)
        return True

    def go_to(self, tick: int) -> None:
        self.at = tick

    def fail(self, error: Exception) -> None:
        self.error, self.playing = error, False

    def step_and_pause(self) -> None:
        with self.action():
            self.playing = False
            self.advance()

    def play_or_pause(self) -> None:
        with self.action():
            if self.playing:
                self.playing = False
            else:
                self.play()

    def play(self) -> None:
        if self.is_at_the_end:
            self.go_to(self.span[0])
        self.playing = True

    def scrub(self, tick: int) -> None:
        """Pause, and show the recorded tick that is nearest to this one."""
        with self.action():
            self.playing = False
            self.go_to(min(max(tick, self.span[0]), self.span[1]))

    def scrub_to_typed(self, text: str) -> None:
        if not text.strip().removeprefix("-").isdecimal():
            first, last = self.span
            raise TreeError(f"`{text}` is not a tick. Type a whole number from {first} to {last}.")
        self.scrub(int(text))


StateT = TypeVar("StateT", bound=PlaybackState)


class Playback(View[StateT]):
    """A view that steps, plays and rewinds."""

    @property
    def at(self) -> int:
        """The tick that is shown."""
        return self.state.at

    @property
    def playing(self) -> bool:
        """Whether the view is stepping by itself."""
        return self.state.playing

    @property
    def speed(self) -> float:
        """How many ticks a second it plays, from 0.1 to 120. Assign to it to change that."""
        return self.state.speed

    @speed.setter
    def speed(self, ticks_per_second: float) -> None:
        with self.state.action():
            self.state.speed = finite("The view", "speed", ticks_per_second, 0.1, 120)

    def step(self, ticks: int = 1) -> None:
        """Go forwards through the recording. A debugger of a tree or a world then adds new ticks.

        Args:
            ticks: How many ticks to go. It stops sooner at a breakpoint or at the end.
        """
        with self.state.action():
            for _ in range(whole("step", "ticks", ticks)):
                if not self.state.advance():
                    self.state.playing = False
                    break

    def back(self, ticks: int = 1) -> None:
        """Pause, and go backwards through the recording.

        Args:
            ticks: How many ticks to go. It stops at the first recorded one.
        """
        self.state.scrub(self.at - whole("back", "ticks", ticks))

    def seek(self, tick: int) -> None:
        """Pause, and show a recorded tick.

        Args:
            tick: The tick's number. Tick 0 shows how things stood before the first.
        """
        with self.state.action():
            self.state.scrub(whole("seek", "tick", tick, *self.state.span))

    def reset(self) -> None:
        """Go back to before the first tick."""
        self.seek(self.state.span[0])

    def play(self) -> None:
        """Step by itself for as long as the view is on a page. At the end, it starts again."""
        with self.state.action():
            self.state.play()

    def pause(self) -> None:
        """Stop playing."""
        with self.state.action():
            self.state.playing = False
