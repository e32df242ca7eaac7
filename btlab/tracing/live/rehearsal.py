"""Running a world's next tick on a stand-in, to see what it will do without doing it."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from btlab.copies.copying import CannotCopy
from btlab.tracing.live.camera import Camera
from btlab.tracing.live.recorder import quietly
from btlab.tracing.live.simulation import Simulation
from btlab.tracing.model.stored import StoredFrame
from btlab.trees import TreeError, watchdog


def rehearse(simulation: Simulation, seconds: float) -> StoredFrame | None:
    """Return the frame that the next tick will give, with no traces, or None if that is unknown.

    It is unknown if the world can be neither copied nor replayed within `seconds`, or if the tick
    raises an error, which the real tick will then report.
    """
    if simulation.setup.why_no_replay:
        return None
    with suppress(Exception):
        with unnoticed():
            stand_in = _copied(simulation) or _replayed(simulation, monotonic() + seconds)
        with unnoticed():
            return stand_in.step() if stand_in else None
    return None


@contextmanager
def unnoticed() -> Iterator[None]:
    """Run ticks that nobody asked for: they print nothing, and use up no random numbers."""
    numbers = random.getstate()
    try:
        with watchdog.watched(), quietly():
            yield
    finally:
        random.setstate(numbers)


def _copied(simulation: Simulation) -> Simulation | None:
    try:
        return simulation.stand_in()
    except (CannotCopy, TreeError):  # An action may be part of the way through a generator.
        return None


def _replayed(simulation: Simulation, deadline: float) -> Simulation | None:
    """Return a replay as far as the newest tick, unless it is too slow or ends up elsewhere."""
    twin = simulation.twin(simulation.tick)
    twin.camera = Camera(twin.subject, twin.setup.images, following=False)
    while twin.tick < simulation.tick:
        if monotonic() > deadline:
            return None
        twin.step()
    twin.prepare()
    return twin if _as_it_stands(twin) == _as_it_stands(simulation) else None


def _as_it_stands(simulation: Simulation) -> StoredFrame:
    with simulation.installed():
        return Camera(simulation.subject, simulation.setup.images, following=False).last
