"""The process that starts children. It loads what they all need once, and forks one for each task.

Tasks come pickled on standard input. Reports leave on standard output, as lines of JSON, so that
neither needs room on a disk. Where forking is not safe, the nursery does one task itself.
"""

import gc
import json
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NoReturn

import psutil


class Reporter:
    """A child's line to the parent."""

    def __init__(self, descriptor: int) -> None:
        self._file = os.fdopen(descriptor, "w", encoding="ascii")
        self.megabytes = float("inf")

    def __call__(self, **event: object) -> None:
        # The first line break ends whatever a child was writing when it was killed.
        self._file.write(f"\n{json.dumps(event)}\n")
        self._file.flush()

    def begin(self, step: str, **more: object) -> None:
        """Announce a step, which has the whole time limit to itself."""
        self.mind_memory()
        self(step=step, **more)

    def mind_memory(self) -> None:
        """Go no further with too much memory."""
        while _megabytes() > self.megabytes:
            time.sleep(0.1)  # The parent is about to notice, and must blame the step that did it.


Task = Callable[[Reporter], object]


class Nursery:
    def __init__(self) -> None:
        self.inbox, self.report = os.fdopen(os.dup(0), "rb"), Reporter(os.dup(1))
        for descriptor in 0, 1:  # What students print is dropped, and `input()` reads nothing.
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self.messages, self.child = SimpleQueue[Any](), 0
        threading.Thread(target=self._listen, daemon=True).start()

    def serve(self) -> NoReturn:
        warm_up, forks = self.messages.get()
        cold = _megabytes()
        if forks:
            warm_up()
            gc.freeze()  # Or each child's collector would copy every page that it looks at.
        self.report(done=True)
        while True:
            task, folder, megabytes = self.messages.get()
            if not forks or not (child := os.fork()):
                # What the warm-up took does not count against a child.
                self._do(task, folder, megabytes + _megabytes() - cold, in_own_group=forks)
            self.child = child
            _, status = os.waitpid(child, 0)
            self.child = 0
            self.report(exit=os.waitstatus_to_exitcode(status))

    def _do(self, task: Task, folder: Path, megabytes: float, in_own_group: bool) -> NoReturn:
        try:
            if in_own_group:
                os.setsid()
            os.chdir(folder)
            self.report.megabytes = megabytes
            self.report(pid=os.getpid(), megabytes=megabytes)
            task(self.report)
            self.report(done=True)
        except Exception as error:
            self.report(trouble=f"{type(error).__name__}: {error}")
        finally:
            os._exit(0)  # A thread that a notebook started must not keep the process alive.

    def _listen(self) -> None:
        """Pass messages on, and end everything when the parent has gone."""
        try:
            while True:
                self.messages.put(pickle.load(self.inbox))
        finally:
            if child := self.child:
                for kill in os.killpg, os.kill:
                    with suppress(OSError):
                        kill(child, signal.SIGKILL)
            os._exit(0)


def _megabytes() -> float:
    return psutil.Process().memory_info().rss / 1e6


def main() -> None:
    sys.dont_write_bytecode = True
    nursery = Nursery()
    try:
        nursery.serve()
    except Exception as error:
        nursery.report(trouble=f"{type(error).__name__}: {error}")
        os._exit(1)
