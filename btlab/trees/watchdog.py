"""Stopping a leaf that never returns.

A watcher thread raises an exception in the stuck one. That cannot interrupt a sleep, a long call
into C or a loop with a bare `except:`. A browser has no threads, so there an alarm
signal raises it.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from traceback import walk_stack
from types import FrameType

from btlab.trees.browser import IN_BROWSER, wasm
from btlab.trees.errors import TreeError

LIMIT = 5.0
INTERVAL = 0.2
STOPPED = "Stopped after"
"""How the message of the watchdog's error begins."""
PAUSED = "interaction", "do_wait_suspend"
"""The functions in which pdb and Jupyter's debugger wait for a person."""


@dataclass
class _Watch:
    left: float
    """How many more seconds the tick may take."""
    has_fired: bool = False
    has_ticked: bool = False


_watches: dict[int, _Watch] = {}
_lock = threading.Lock()


class _Stuck(BaseException):
    """Not an Exception, so that the leaf's own `except Exception` lets it through."""


@contextmanager
def watched() -> Iterator[None]:
    """Raise TreeError inside the block if it goes for too long without a call to `feed`."""
    thread = threading.get_ident()
    if thread in _watches:
        yield
        return
    watch = _Watch(LIMIT)
    if IN_BROWSER:
        _start_alarm(watch)
    else:
        _start_watcher()
    try:
        try:
            _watches[thread] = watch
            yield
            feed()
        finally:
            if IN_BROWSER:
                wasm().stop_alarm()
            with _lock:
                del _watches[thread]
    except _Stuck as stuck:
        _watches.pop(thread, None)  # It may have been raised just as the block was ending.
        where = "".join(f" {note}" for note in getattr(stuck, "__notes__", [])[:1])
        advice = (
            f", the limit for one tick{where}. If a `while` loop is waiting for something to "
            "change, return RUNNING instead: the next tick calls again."
            if where or watch.has_ticked
            else ". Look for a loop that never ends, or for a way to do less work."
        )
        error = TreeError(f"{STOPPED} {LIMIT:g} s{advice}")
        vars(error).update({key: value for key, value in vars(stuck).items() if key != "__notes__"})
        raise error.with_traceback(stuck.__traceback__) from None


def watched_in_browser() -> AbstractContextManager[None]:
    """Watch a block only where Interrupt cannot stop it. Elsewhere its ticks may be slow."""
    return watched() if IN_BROWSER else nullcontext()


def feed() -> None:
    """Tell the watchdog, if it is watching, that a tick has begun or ended."""
    if _watches and (watch := _watches.get(threading.get_ident())):
        if watch.has_fired:  # A bare `except:` caught it, so the tick did not do its real work.
            raise _Stuck
        watch.left, watch.has_ticked = LIMIT, True


def _start_alarm(watch: _Watch) -> None:
    """Have Pyodide look at a watch after each interval."""
    last = time.monotonic()

    def look(_: int, top: FrameType | None) -> None:
        nonlocal last
        before, last = last, time.monotonic()
        # An import may wait for the network, and would be left half done if it were stopped.
        if any(frame.f_code.co_name == "_find_and_load" for frame, _ in walk_stack(top)):
            return
        # One long gap may be a computer that slept, which is not the tick's fault.
        seconds = min(last - before, LIMIT / 2)
        watch.left -= seconds
        if watch.left <= -seconds and watch in _watches.values():
            watch.left, watch.has_fired = 1, True
            raise _Stuck

    signal.signal(signal.SIGALRM, look)
    wasm().start_alarm(int(signal.SIGALRM), INTERVAL)


@cache
def _start_watcher() -> None:
    with suppress(RuntimeError):
        threading.Thread(target=_watch, name="btlab watchdog", daemon=True).start()


def _watch() -> None:
    import ctypes

    while True:
        before = time.process_time()
        time.sleep(INTERVAL)
        seconds = _counted(time.process_time() - before)
        with _lock:
            for thread, watch in list(_watches.items()):
                watch.left -= seconds
                if watch.left > -seconds:  # The tick may have begun only just now.
                    continue
                if _is_being_debugged(thread):
                    watch.left = LIMIT
                else:
                    watch.left, watch.has_fired = 1, True  # A halt hook may be stuck too.
                    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Stuck))


def _counted(used: float) -> float:
    """Return how much of an interval to count against a tick, from the processor time it used.

    Time that a busy machine gave to other programs, or spent suspended, is not the tick's fault.
    A loop that mostly sleeps uses hardly any processor time, and so is timed by the clock.
    """
    return min(used, INTERVAL) if used > INTERVAL / 10 else INTERVAL


def _is_being_debugged(thread: int) -> bool:
    top = sys._current_frames().get(thread)
    return top is not None and any(frame.f_code.co_name in PAUSED for frame, _ in walk_stack(top))


def _start_afresh() -> None:
    """A forked process has no watcher, and its lock may be held for ever."""
    global _lock
    _lock = threading.Lock()
    _start_watcher.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
