"""The options of the commands that run students' code."""

import os
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from btlab.trees import positive, whole

if TYPE_CHECKING:
    from btlab.course.grading.process import Limits


def add_limits(parser: ArgumentParser, jobs: str, step: str, child: str) -> None:
    """Add --jobs, --timeout and --memory, given the words for what each of them limits."""
    add, usual = parser.add_argument, "(default: %(default)s)"
    add("--jobs", metavar="N", type=int, help=f"{jobs} at a time (default: one per core)")
    add("--timeout", metavar="SECONDS", type=float, default=20, help=f"for {step} {usual}")
    add("--memory", metavar="MB", type=float, default=1000, help=f"for {child} {usual}")


def read_limits(who: str, jobs: int | None, timeout: float, memory: float) -> tuple[int, "Limits"]:
    """Return the number of jobs and the limits, or refuse an option of the command `who`."""
    from btlab.course.grading.process import Limits  # Here, since it loads psutil.

    jobs = (os.cpu_count() or 1) if jobs is None else whole(who, "--jobs", jobs, 1)
    return jobs, Limits(positive(who, "--timeout", timeout), positive(who, "--memory", memory))
