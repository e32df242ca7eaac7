"""What a child, and all that it starts, takes of the machine."""

import os
import signal
import sys
import time
from contextlib import suppress
from itertools import count

import psutil

WAITING_FACTOR = 3
"""A second of waiting, as in `time.sleep`, counts as this part of a second of work."""
LONGEST_GAP = 0.5
"""A longer time between two readings is the machine's doing: it was busy, or suspended."""
QUEUEING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()
"""The states of a process that wants the processor or the disk. Only Linux tells them apart."""


class Usage:
    """Counts a process's own time, so that a busy machine gives the same marks as an idle one."""

    def __init__(self, pid: int) -> None:
        self.pid, self.family = pid, dict[psutil.Process, float]()
        self.readings, self.last_reading = count(1), time.monotonic()
        with suppress(psutil.Error):
            self.family[psutil.Process(pid)] = 0

    def read(self, may_wait: bool = False) -> tuple[float, float]:
        """Return the seconds used since the last reading, and the megabytes in use."""
        if next(self.readings) % 10 == 0:  # This reads every process on the machine.
            with suppress(psutil.Error):
                others = psutil.Process(self.pid).children(recursive=True)
                self.family = dict.fromkeys(others, 0.0) | self.family
        worked, megabytes, is_queueing = 0.0, 0.0, False
        for process, before in self.family.items():
            with suppress(psutil.Error), process.oneshot():
                self.family[process] = sum(process.cpu_times()[:2])
                worked += self.family[process] - before
                megabytes += process.memory_info().rss / 1e6
                is_queueing |= process.status() in QUEUEING
        earlier, self.last_reading = self.last_reading, time.monotonic()
        is_idling = not (worked or is_queueing or may_wait)
        waited = min(self.last_reading - earlier, LONGEST_GAP) if is_idling else 0
        return worked + waited / WAITING_FACTOR, megabytes

    def kill(self) -> None:
        if sys.platform != "win32":  # This also reaches what was started since the last reading.
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        for process in self.family:
            with suppress(psutil.Error):
                process.kill()
