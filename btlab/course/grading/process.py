"""Running one child, and ending it when a step goes past a limit."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any

import psutil

from btlab.course.grading.job import Job

# With -P, a student's random.py or btlab.py cannot stand in for the real one.
COMMAND = [sys.executable, "-P", "-c", "from btlab.course.grading.child import main; main()"]
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "BTLAB_PROGRESS": "off",
}
# Limits are on CPU time, so that a busy machine gives the same marks. Waiting uses none, so a
# step is also stopped after this many times its limit on the clock.
WAITING_FACTOR = 3
START_UP = 60.0


@dataclass(frozen=True)
class Limits:
    """Seconds for one step, megabytes for one submission, and a switch that ends every child."""

    seconds: float
    megabytes: float
    cancelled: Event = field(default_factory=Event)


def run_child(
    job: Job, scratch: Path, limits: Limits, deadline: float, on_report: Callable[[Any], None]
) -> str | None:
    """Pass a child's reports to `on_report`, and return why it stopped, unless it finished."""
    job_file, log = scratch.with_name("job"), scratch.with_name("log")
    job_file.write_bytes(pickle.dumps((job, log, limits.megabytes)))
    with log.open("w+b") as reports, _start(job_file, scratch) as child:
        family: set[psutil.Process] = {child}
        polls = count()
        seconds, since, cpu_before, unread = START_UP, time.monotonic(), 0.0, b""
        try:
            while True:
                with suppress(psutil.TimeoutExpired):
                    child.wait(0.1)
                ended = child.poll() is not None
                if next(polls) % 10 == 1:  # This reads every process on the machine.
                    with suppress(psutil.Error):
                        family.update(child.children(recursive=True))
                cpu, megabytes = _usage(family)
                *lines, unread = (unread + reports.read()).split(b"\n")
                for event in map(json.loads, lines):
                    if "done" in event:
                        return None
                    if "step" in event:
                        seconds, since, cpu_before = limits.seconds, time.monotonic(), cpu
                    on_report(event)
                now = time.monotonic()
                if ended:
                    return "made Python exit or crash"
                # After a report, the reading may belong to the step before.
                if megabytes > limits.megabytes and not lines:
                    return f"took more than {limits.megabytes:g} MB of memory"
                if cpu - cpu_before > seconds or now - since > WAITING_FACTOR * seconds:
                    return f"took more than {seconds:g} s"
                if now > deadline or limits.cancelled.is_set():
                    return "was cut short"
        finally:
            _kill(child, family)


def _start(job_file: Path, scratch: Path) -> psutil.Popen:
    return psutil.Popen(
        [*COMMAND, job_file],
        cwd=scratch,
        env=os.environ | SETTINGS,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _usage(family: set[psutil.Process]) -> tuple[float, float]:
    """Return the CPU seconds and megabytes of the child and all that it has started."""
    cpu = memory = 0.0
    for process in family:
        with suppress(psutil.Error):
            cpu += sum(process.cpu_times()[:2])
            memory += process.memory_info().rss / 1e6
    return cpu, memory


def _kill(child: psutil.Popen, family: set[psutil.Process]) -> None:
    if sys.platform != "win32":  # This also reaches what the child started since the last poll.
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
