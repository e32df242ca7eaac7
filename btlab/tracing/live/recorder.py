"""What adds frames to a live recording, and replays it."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO

from btlab.tracing.live.simulation import Input, Simulation
from btlab.tracing.model.store import Store
from btlab.tracing.model.stored import StoredFrame
from btlab.trees import TreeError, watchdog

_DEPARTURE = (
    "The replay departs from the record on tick {}, so something outside the agent or world "
    "matters, such as a global, the clock or the random module. "
    "Keep state on the agent, and draw numbers from brain.random or world.random."
)


class Recorder:
    """Runs a simulation, and puts a frame in a store after each tick."""

    def __init__(self, simulation: Simulation, store: Store) -> None:
        self.simulation, self.store = simulation, store
        self.failure: Exception | None = None
        """What broke off the last tick, if anything did."""
        self.departure = ""
        """A warning, if this is a replay that did not repeat its original."""
        self._tried: tuple[int, int | None] = 0, None
        """How far a replay has been tried, and the tick on which it departed."""

    def advance(self, ticks: int) -> None:
        simulation = self.simulation
        try:
            with watchdog.watched_in_browser():
                for _ in range(ticks):
                    self.store.frames.append(simulation.step())
                simulation.prepare()
        except BaseException as error:
            self._break_off(error)
            raise

    def extend(self) -> None:
        """Run one tick for a view. A tick that broke off cannot be tried again, only replayed."""
        if self.failure is not None and not self.simulation.setup.why_no_replay:
            raise self.failure
        try:
            with watchdog.watched():
                self.advance(1)
        except Exception as error:
            self.failure = error
            raise
        self.failure = None

    def _break_off(self, error: BaseException) -> None:
        newest = self.simulation.tick = self.store.newest
        for follower in self.simulation.camera.followers.values():
            follower.reports.clear()  # The half of a tick that ran must not show in the next frame.
        if not isinstance(error, Exception):
            error = TreeError(
                f"Tick {newest + 1} was interrupted half way, so it cannot go on. "
                "Press Reset, or fork from this tick."
            )
        self.failure = error

    def repeat(self, original: Recorder, tick: int) -> None:
        """Run from tick 0 up to a tick, and check each frame against the original's."""
        self.departure = original.departure
        with quietly():
            for now in range(tick + 1):
                if now:
                    self.advance(1)
                if not self.departure and not original._has(self.store[-1]):
                    self.departure = _DEPARTURE.format(now)

    def branch_off(self, original: Recorder, changes: dict[Hashable, Input], end: int) -> None:
        """Make changes to a replay, and run on. What then differs must come from the changes."""
        if changes and not self.departure:
            self.departure = original._departure_until(end)
        with watchdog.watched_in_browser():
            for key, change in changes.items():
                self.simulation.apply(key, change)
            self.simulation.prepare()
        while self.store.newest < end:
            self.advance(1)
            if not (changes or self.departure or original._has(self.store[-1])):
                self.departure = _DEPARTURE.format(self.store.newest)

    def _has(self, frame: StoredFrame) -> bool:
        """Say whether a replay's frame is as it was recorded, as far as is still known."""
        is_kept = self.store.oldest <= frame.tick <= self.store.newest
        return not is_kept or frame == self.store[frame.tick]

    def _departure_until(self, tick: int) -> str:
        """Try a replay with no change, and return a warning if it departs by this tick."""
        tick, (tried, departs) = min(tick, self.store.newest), self._tried
        if departs is None and tried < tick:
            twin, now = self.simulation.twin(self.store.newest), 1
            # The recording had no error up to here.
            with suppress(Exception), watchdog.watched_in_browser(), quietly():
                while now <= self.store.newest and self._has(twin.step()):
                    now += 1
            departs = now if now <= self.store.newest else None
            self._tried = self.store.newest, departs
        return _DEPARTURE.format(departs) if departs is not None and departs <= tick else ""


@contextmanager
def quietly() -> Iterator[None]:
    """Hide what is printed and logged, while running ticks that the user has not asked to see."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
    finally:
        logging.disable(level)
