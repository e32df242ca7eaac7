"""Keeping a match on one core.

Its three processes take turns, thousands of times a second. Waking one on another core costs more
than its turn does, above all in a virtual machine.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

_matches_on, _lock = Counter[int](), Lock()


@contextmanager
def on_one_core() -> Iterator[int | None]:
    """Keep this thread on the core that has the fewest matches. Only Linux lets us choose."""
    if sys.platform != "linux":
        yield None
        return
    allowed = os.sched_getaffinity(0)
    with _lock:
        core = min(sorted(allowed), key=_matches_on.__getitem__)
        _matches_on[core] += 1
    try:
        _keep_to({core})
        yield core
    finally:
        _keep_to(allowed)
        with _lock:
            _matches_on[core] -= 1


def join(core: int | None) -> None:
    """Move a tree's process to its match's core, where it waits until the referee has finished."""
    if sys.platform == "linux" and core is not None:
        _keep_to({core})
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _keep_to(cores: set[int]) -> None:
    if sys.platform == "linux":
        with suppress(OSError):  # A container may forbid it, which only costs time.
            os.sched_setaffinity(0, cores)
