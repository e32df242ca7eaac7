"""What adds frames to a live recording, and replays it."""

from __future__ import annotations

from btlab.tracing.live.simulation import Simulation
from btlab.tracing.model.store import Store
from btlab.trees import watchdog


class Recorder:
    """Runs a simulation, and puts a frame in a store after each tick."""

    def __init__(self, simulation: Simulation, store: Store) -> None:
        self.simulation, self.store = simulation, store
        self.failure: Exception | None = None
        """What broke off the last tick, if anything did."""
        self.departure = ""
        """A warning, if this is a replay that did not repeat its original."""

    def advance(self, ticks: int) -> None:
        for _ in range(ticks):
            self.store.frames.append(self.simulation.step())
        self.simulation.prepare()

    def extend(self) -> None:
        """Run one tick for a view. A tick that broke off cannot be tried again, only replayed."""
        if self.failure is not None and not self.simulation.setup.why_no_replay:
            raise self.failure
        try:
            with watchdog.watched():
                self.advance(1)
        except Exception as error:
            self.failure, self.simulation.tick = error, self.store.newest
            raise
        self.failure = None

    def repeat(self, original: Recorder, tick: int) -> None:
        """Run from tick 0 up to a tick, and check each frame against the original's."""
        self.departure = original.departure
        for now in range(1, tick + 1):
            self.advance(1)
            same = now < original.store.oldest or self.store[-1] == original.store[now]
            if not same and not self.departure:
                self.departure = (
                    f"The replay departs from the record on tick {now}, so something outside the "
                    "agent or world matters, such as a global, the clock or the random module. "
                    "Keep state on the agent, and draw numbers from brain.random or world.random."
                )
