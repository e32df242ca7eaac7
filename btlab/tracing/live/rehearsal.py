"""Running a world's next tick on a stand-in, to see what it will do without doing it."""

import gc
import random
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from copy import copy, deepcopy
from io import StringIO
from time import monotonic
from types import BuiltinFunctionType, FunctionType, ModuleType
from weakref import ReferenceType

from btlab.tracing.live.camera import Camera
from btlab.tracing.live.simulation import Simulation
from btlab.tracing.model.stored import StoredFrame
from btlab.trees import Node, watchdog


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
        with watchdog.watched(), redirect_stdout(StringIO()):
            yield
    finally:
        random.setstate(numbers)


def _copied(simulation: Simulation) -> Simulation | None:
    """Return a copy as things stand, unless a tick of it might reach the original."""
    stand_in = copy(simulation)
    try:
        stand_in.subject, stand_in.sent_event = deepcopy(
            (simulation.subject, simulation.sent_event)
        )
    except TypeError:  # An action is part of the way through a generator.
        return None
    # A function or a node that was made during the run may hold the original's sprites.
    if not _shared(stand_in.subject) <= _shared(simulation.setup.start):
        return None
    stand_in.camera = Camera(stand_in.subject, following=False)
    return stand_in


def _replayed(simulation: Simulation, deadline: float) -> Simulation | None:
    """Return a replay as far as the newest tick, unless it is too slow or ends up elsewhere."""
    twin = simulation.twin(simulation.tick)
    twin.camera = Camera(twin.subject, following=False)
    while twin.tick < simulation.tick:
        if monotonic() > deadline:
            return None
        twin.step()
    twin.prepare()
    theirs, ours = (Camera(each.subject, following=False).last for each in (twin, simulation))
    return twin if theirs == ours else None


def _shared(root: object) -> set[int]:
    """Return the ids of what `root` holds that `deepcopy` does not copy, and that can hold more."""
    found, seen, waiting = set(), set(), [root]
    while waiting:
        each = waiting.pop()
        if id(each) in seen or isinstance(each, type | ModuleType):
            continue
        seen.add(id(each))
        is_closure = isinstance(each, FunctionType) and "<locals>" in each.__qualname__
        if is_closure or isinstance(each, Node | BuiltinFunctionType | ReferenceType):
            found.add(id(each))
        if not isinstance(each, FunctionType):  # Its globals would lead everywhere.
            waiting += gc.get_referents(each)
    return found
