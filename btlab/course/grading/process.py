"""Running a task in a child process, and ending the child when a step goes past a limit."""

import json
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import IO, Any, NamedTuple

from btlab.course.grading.nursery import Task
from btlab.course.grading.usage import Usage

# With -P, a student's random.py or btlab.py cannot stand in for the real one.
COMMAND = [sys.executable, "-P", "-c", "from btlab.course.grading.nursery import main; main()"]
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "LOKY_MAX_CPU_COUNT": "1",  # A sweep's workers would count against the notebook's memory.
    "OMP_NUM_THREADS": "1",
    "BTLAB_PROGRESS": "off",
}
FORKS = sys.platform == "linux"
"""Windows cannot fork, and on macOS a forked child may crash in the system's libraries."""
START_UP, POLL = 60.0, 0.1
STEPS_IN_ALL = 30
KILLED = -9

Report = dict[str, Any]


class Trouble(Exception):
    """Something went wrong that is not the student's doing."""


@dataclass(frozen=True)
class Limits:
    """Seconds for one step, megabytes for one child, and a switch that ends every child."""

    seconds: float
    megabytes: float
    cancelled: Event = field(default_factory=Event)
    kept_waiting: Event = field(default_factory=Event)
    """While this is set, the child waits for the parent, and only its work counts."""

    @property
    def in_all(self) -> float:
        """The seconds for a whole notebook."""
        return max(STEPS_IN_ALL * self.seconds, START_UP)


class Ending(NamedTuple):
    reason: str | None
    """Why the task was stopped, unless it finished."""
    seconds: float


class Workers:
    """Runs tasks, each in a new child. Several threads may call `run` at once.

    Args:
        folder: Where the nurseries run.
        warm_up: What to do once, so that no child has to. It must pickle, as tasks must.
    """

    def __init__(self, folder: Path, warm_up: Callable[[], object]) -> None:
        self.folder, self.warm_up = folder, warm_up
        self.idle, self.is_closed = SimpleQueue[_Worker](), False

    def run(
        self,
        task: Task,
        folder: Path,
        limits: Limits,
        on_report: Callable[[Report], object],
        allowed: float = float("inf"),
    ) -> Ending:
        """Run a task in `folder` for at most `allowed` seconds, and pass on what it reports."""
        with self._ready(limits) as worker:
            return worker.run(task, folder, limits, on_report, allowed)

    def prepare(self, limits: Limits) -> None:
        """Do the warm-up now, unless it is done."""
        if FORKS:  # Elsewhere there is none.
            with self._ready(limits):
                pass

    @contextmanager
    def _ready(self, limits: Limits) -> Iterator["_Worker"]:
        try:
            worker = self.idle.get_nowait()
        except Empty:
            worker = _Worker(self.folder)
        is_fit = False
        try:
            worker.get_ready(self.warm_up, limits)
            yield worker
            is_fit = FORKS and worker.process.poll() is None
        finally:
            self.idle.put(worker) if is_fit and not self.is_closed else worker.close()

    def close(self) -> None:
        self.is_closed = True
        with suppress(Empty):
            while True:
                self.idle.get_nowait().close()


class _Worker:
    """The parent's end of one nursery."""

    def __init__(self, folder: Path) -> None:
        self.process = subprocess.Popen(
            COMMAND,
            cwd=folder,
            env=os.environ | SETTINGS,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self.outbox, self.reports = self.process.stdin, SimpleQueue[Report]()
        self.is_ready = False
        Thread(target=self._listen, args=[self.process.stdout], daemon=True).start()

    def get_ready(self, warm_up: Callable[[], object], limits: Limits) -> None:
        if self.is_ready:
            return
        self._send(warm_up, FORKS)
        usage, seconds = Usage(self.process.pid), 0.0
        while seconds < limits.in_all:
            for report in self._reports_for_a_while(limits):
                if "exit" in report:
                    raise Trouble("Python ended as it was starting")
                self.is_ready = True
                return
            seconds += usage.read()[0]
        raise Trouble(f"loading the exercises took more than {limits.in_all:g} s")

    def run(
        self,
        task: Task,
        folder: Path,
        limits: Limits,
        on_report: Callable[[Report], object],
        allowed: float,
    ) -> Ending:
        self._send(task, folder, limits.megabytes)
        usage, most, reason, is_over = None, limits.megabytes, None, False
        limit, in_step, in_all = START_UP, 0.0, 0.0
        try:
            while True:
                has_moved_on = False
                for report in self._reports_for_a_while(limits):
                    if "exit" in report:
                        if not is_over and report["exit"] == KILLED:
                            raise Trouble("the system killed its process, perhaps for memory")
                        return Ending(reason if is_over else "made Python exit or crash", in_all)
                    if "pid" in report:
                        usage, most = Usage(report["pid"]), report["megabytes"]
                    elif "done" in report:
                        is_over = True
                    elif not is_over:
                        if "step" in report:
                            limit, in_step, has_moved_on = limits.seconds, 0.0, True
                        on_report(report)
                if usage is None or is_over:
                    continue
                seconds, megabytes = usage.read(may_wait=limits.kept_waiting.is_set())
                in_all += seconds
                if has_moved_on:  # Then the reading may belong to the step before.
                    seconds = megabytes = 0
                if megabytes > most:
                    reason = f"took more than {limits.megabytes:g} MB of memory"
                elif (in_step := in_step + seconds) > limit:
                    reason = f"took more than {limit:g} s"
                elif in_all > allowed:
                    reason = "was cut short"
                if is_over := reason is not None:
                    usage.kill()
        finally:
            if usage:
                usage.kill()

    def close(self) -> None:
        with suppress(OSError):
            self.outbox.close()  # The nursery then ends its child, and itself.
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _send(self, *message: object) -> None:
        self.outbox.write(pickle.dumps(message))
        self.outbox.flush()

    def _reports_for_a_while(self, limits: Limits) -> Iterator[Report]:
        if limits.cancelled.is_set():
            raise Trouble("the run was stopped")
        end = time.monotonic() + POLL
        with suppress(Empty):
            while True:
                report = self.reports.get(timeout=max(0, end - time.monotonic()))
                if "trouble" in report:
                    raise Trouble(report["trouble"])
                yield report

    def _listen(self, lines: IO[bytes]) -> None:
        with lines:
            for line in lines:
                with suppress(ValueError):
                    self.reports.put(json.loads(line))
        self.reports.put({"exit": self.process.wait()})
