"""Marking one notebook, with as many children as it takes."""

import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from btlab.course.grading.job import ExerciseInfo, Job, Mark, Outcome
from btlab.course.grading.process import START_UP, Limits, run_child
from btlab.course.grading.submissions import is_clutter
from btlab.course.notebooks import MAX_BYTES

STEPS_IN_ALL = 30
"""A whole notebook may take this many times the limit for one step."""


class Marking:
    """Collects the reports on one notebook, and the exercises found in it if it is a lesson."""

    def __init__(self, job: Job, limits: Limits, folder: Path | None = None) -> None:
        self.job, self.limits, self.folder = job, limits, folder
        self.outcome = Outcome(marks=dict.fromkeys(job.exercises, Mark()))
        self.found: list[ExerciseInfo] = []
        self.step, self.place = "", ""
        self.exercise: ExerciseInfo | None = None

    def run(self) -> Outcome:
        """Run the notebook, and run it again without each step that has to be stopped."""
        job, marks = self.job, self.outcome.marks
        allowed = max(STEPS_IN_ALL * self.limits.seconds, START_UP)
        deadline = time.monotonic() + allowed
        while reason := self.attempt(job, deadline):
            if not self.step:
                self.outcome.status = f"unfinished: starting up {reason}"
                break
            sentence = f"{self.place} {reason}"
            if self.exercise:
                self.keep(self.exercise, Mark("failed", 0, f"{sentence}."))
            else:
                self.outcome.problems[self.step] = f"{sentence}, and was passed over."
            if time.monotonic() > deadline or self.limits.cancelled.is_set():
                self.outcome.status = f"unfinished: the notebook took more than {allowed:g} s"
                break
            left = [exercise for exercise in marks if marks[exercise].status != "passed"]
            if marks and not left:
                break
            job = replace(job, exercises=left, skip=[*job.skip, self.step])
        return self.outcome

    def attempt(self, job: Job, deadline: float) -> str | None:
        """Run one child in a fresh folder, and return why it stopped, unless it finished."""
        self.step = ""
        with TemporaryDirectory(prefix="btlab-", ignore_cleanup_errors=True) as temporary:
            scratch = Path(temporary, "scratch")
            scratch.mkdir()
            _copy(Path(job.lesson_folder), "*", scratch)
            if self.folder:
                _copy(self.folder, "**/*", scratch)
            return run_child(job, scratch, self.limits, deadline, self.on_report)

    def on_report(self, event: dict[str, Any]) -> None:
        """Take in one of the reports that `NotebookRunner.report` writes."""
        if "step" in event:
            self.step, self.place = event["step"], event["place"]
            self.exercise = event["info"] and _info(event["info"])
            self.outcome.problems.pop(self.step, None)  # It may go better this time.
        elif "problem" in event:
            self.outcome.problems[self.step] = event["problem"]
        elif "found" in event:
            self.found.append(_info(event["found"]))
        elif self.exercise:
            self.keep(self.exercise, Mark(*event["mark"]))

    def keep(self, exercise: ExerciseInfo, mark: Mark) -> None:
        """Keep a mark, unless an earlier attempt did better."""
        if mark.rank >= self.outcome.marks[exercise].rank:
            self.outcome.marks[exercise] = mark


def _info(fields: list[Any]) -> ExerciseInfo:
    info = ExerciseInfo(*fields)
    return info._replace(hints=tuple(info.hints))


def _copy(folder: Path, pattern: str, scratch: Path) -> None:
    """Copy the modules and data that a notebook may need, smallest first, up to a limit."""
    sizes = {}
    for path in folder.glob(pattern):
        hidden = any(map(is_clutter, path.relative_to(folder).parts))
        with suppress(OSError):
            if not hidden and path.suffix != ".ipynb" and path.is_file() and not path.is_symlink():
                sizes[path] = path.stat().st_size
    room = MAX_BYTES
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        if (room := room - sizes[path]) < 0:
            return
        copy = scratch / path.relative_to(folder)
        with suppress(OSError):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
