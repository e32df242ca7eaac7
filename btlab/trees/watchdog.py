"""Stopping a leaf that never returns.

A watcher thread raises an exception in the stuck one. That cannot interrupt a sleep, a long call
into C or a loop with a bare `except:`. Where there are no threads, there is no watchdog.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from btlab.trees.errors import TreeError

LIMIT = 5.0

_deadlines: dict[int, float] = {}
_lock = threading.Lock()


class _Stuck(BaseException):
    """Not an Exception, so that the leaf's own `except Exception` lets it through."""


@contextmanager
def watched() -> Iterator[None]:
    """Raise TreeError inside the block if it goes for too long without a call to `feed`."""
    thread = threading.get_ident()
    if thread in _deadlines:
        yield
        return
    _start_watcher()
    try:
        try:
            _deadlines[thread] = time.monotonic() + LIMIT
            yield
        finally:
            with _lock:
                del _deadlines[thread]
    except _Stuck as stuck:
        where = "".join(f" {note}" for note in getattr(stuck, "__notes__", [])[:1])
        error = TreeError(
            f"Stopped after {LIMIT:g} s, the limit for one tick{where}. If a `while` loop is "
            "waiting for something to change, return RUNNING instead: the next tick calls again."
        )
        vars(error).update({key: value for key, value in vars(stuck).items() if key != "__notes__"})
        raise error.with_traceback(stuck.__traceback__) from None


def feed() -> None:
    """Tell the watchdog, if it is watching, that a new tick has begun."""
    if _deadlines and (thread := threading.get_ident()) in _deadlines:
        _deadlines[thread] = time.monotonic() + LIMIT


@cache
def _start_watcher() -> None:
    with suppress(RuntimeError):
        threading.Thread(target=_watch, name="btlab watchdog", daemon=True).start()


def _watch() -> None:
    import ctypes

    while True:
        time.sleep(0.2)
        with _lock:
            for thread, deadline in list(_deadlines.items()):
                if time.monotonic() > deadline:
                    # Halt hooks run next, and one of them may be stuck too.
                    _deadlines[thread] = time.monotonic() + 1
                    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Stuck))
