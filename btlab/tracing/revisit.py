"""Running recorded ticks again, to learn what a frame does not hold.

A frame has an agent's fields after a tick. It has neither the agent itself, nor how things stood
between one node and the next.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from btlab.tracing.live.camera import Camera
from btlab.tracing.live.rehearsal import unnoticed
from btlab.tracing.live.simulation import Simulation, brains_of
from btlab.tracing.model import StoredFrame
from btlab.tracing.recording import Recording
from btlab.trees import Run, TreeError, taps

PATIENCE = 10.0
"""The most seconds to spend on catching up with a tick."""


class CannotRevisit(TreeError):
    """Its text is a clause that says why."""


class Revisit:
    """A replay that stays where it was last asked to go, so that the next tick is cheap."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._twin: Simulation | None = None
        self._departs_on = math.inf

    def after(self, tick: int) -> Simulation:
        """Return a simulation that stands as a tick's frame shows it. Do not change it."""
        if not self.recording.is_live:
            raise CannotRevisit("this recording cannot be run again")
        live = self.recording.live.simulation
        changed_since = tick in live.inputs or tick in live.setup.script
        if tick == live.tick and not (changed_since or self.recording.live.failure):
            return live
        return self._twin_after(tick)

    def inside(self, tick: int, agent: str) -> list[tuple[StoredFrame, StoredFrame]]:
        """Return how things stood before and after each entry of an agent's trace for a tick."""
        twin = self._twin_after(tick - 1)
        brain = brains_of(twin.subject).get(agent)
        if brain is None:
            raise CannotRevisit("this tree was added during the tick")
        with twin.installed():
            camera, seen = Camera(twin.subject, twin.setup.images, following=False), []

        def look(run: Run | None) -> None:
            before, after = camera.last, camera.take(tick)
            if run is not None:
                seen.append((run, before, after))

        with taps.spied_on(brain, look):
            trace = self._step(twin).agent(agent).trace
        pairs = [(before, after) for run, before, after in seen if trace and trace.is_ours(run)]
        if trace is None or len(pairs) != len(trace.entries):
            raise CannotRevisit("this tree was replaced during the tick")
        return pairs

    def _twin_after(self, tick: int) -> Simulation:
        if not self.recording.is_live or self.recording.live.simulation.setup.why_no_replay:
            raise CannotRevisit("this recording cannot be run again")
        self._check(tick)
        live, twin = self.recording.live.simulation, self._twin
        if twin is None or twin.tick > tick:
            twin = self._twin = live.twin(-1)
            twin.inputs = live.inputs  # So it also gets the changes that are still to be made.
        deadline = monotonic() + PATIENCE
        while twin.tick < tick:
            if monotonic() > deadline:
                raise CannotRevisit("running it again as far as this tick takes too long")
            self._step(twin)
        return twin

    def _step(self, twin: Simulation) -> StoredFrame:
        store = self.recording.store
        with self._departing_on(twin.tick + 1), unnoticed():
            stored = twin.step()
            if stored.tick >= store.oldest and stored != store[stored.tick]:
                raise CannotRevisit
        return stored

    @contextmanager
    def _departing_on(self, tick: int) -> Iterator[None]:
        """The recorded tick raised no error, so one that does now has gone another way."""
        twin, self._twin = self._twin, None
        try:
            yield
        except Exception:
            self._departs_on = min(tick, self._departs_on)
            self._check(tick)
        self._twin = twin

    def _check(self, tick: int) -> None:
        if tick >= self._departs_on:
            raise CannotRevisit(f"tick {self._departs_on} goes another way when it is run again")
