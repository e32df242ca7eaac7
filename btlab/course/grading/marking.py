"""Marking one notebook, with as many children as it takes."""

import errno
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from btlab.course.grading.child import run_notebook
from btlab.course.grading.job import ExerciseInfo, Job, Mark, Outcome
from btlab.course.grading.nursery import Task
from btlab.course.grading.process import Ending, Limits, Report, Trouble, Workers
from btlab.course.grading.scratch import copy_folder

SHORTAGES = "ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EIO", "EACCES", "EMFILE", "ENFILE", "ENOMEM"
MACHINES_ERROR = re.compile("|".join(rf"\[Errno {getattr(errno, it)}\]" for it in SHORTAGES))
MAY_WORK_AT_HOME = re.compile("ModuleNotFoundError|FileNotFoundError|MemoryError")


def raise_any_shortage(errors: Iterable[str]) -> None:
    """Raise Trouble for the first error that is the machine's, such as a full disk."""
    if shortage := next(filter(MACHINES_ERROR.search, errors), None):
        raise Trouble(shortage)


class Attempt(NamedTuple):
    """The marks for one value of a variable, in all the exercises that judge it."""

    marks: dict[ExerciseInfo, Mark]
    was_run: bool

    @property
    def rank(self) -> tuple[float, int, bool, bool]:
        """What ranks a student's attempts: the score, and then how much there is to say."""
        statuses = [mark.status for mark in self.marks.values()]
        score, failed = sum(mark.score for mark in self.marks.values()), "failed" in statuses
        return score, statuses.count("passed"), failed and self.was_run, failed


class Marking:
    """Collects the reports on one notebook, and the exercises found in it if it is a lesson.

    Args:
        job: The notebook and the exercises.
        limits: The time and memory that it may take.
        workers: What runs it.
        folders: The files to put beside it.
    """

    def __init__(self, job: Job, limits: Limits, workers: Workers, folders: Sequence[Path]) -> None:
        self.job, self.limits, self.workers, self.folders = job, limits, workers, folders
        self.outcome, self.found = Outcome(), list[ExerciseInfo]()
        self.best: dict[str, Attempt] = {}
        self.latest = Attempt({}, was_run=False)
        self.replays: dict[ExerciseInfo, str] = {}
        """The pages that replay the best attempts' failures."""
        self.step: Report = {}
        self.hitches: list[str] = []
        """What may have cost marks, without being a wrong answer."""

    def run(self) -> Outcome:
        """Run the notebook, and run it again without each step that has to be stopped."""
        job, left = self.job, self.limits.in_all
        while (ending := self.attempt(job, left)).reason:
            if not self.step:
                raise Trouble(f"starting up {ending.reason}")
            step, sentence = self.step["step"], f"{self.step['place']} {ending.reason}"
            if self.step["kind"] == "statement":
                self.outcome.problems[step] = f"{sentence}, and was passed over."
            if self.step["kind"] != "explaining":
                self.hitches.append(f"{self.step['what']} {ending.reason}.")
            # A child that crashes at once must use up some time too, or there would be no end.
            if (left := left - max(ending.seconds, 1)) < 0:
                allowed = self.limits.in_all
                self.outcome.status = f"unfinished: the notebook took more than {allowed:g} s"
                break
            unpassed = {it.variable for it, mark in self.marks.items() if mark.status != "passed"}
            if job.exercises and not unpassed:
                break
            exercises = [each for each in job.exercises if each.variable in unpassed]
            job = replace(job, exercises=exercises, stopped={**job.stopped, step: sentence})
        self.outcome.marks = self.marks
        if any(mark.status != "passed" for mark in self.marks.values()):
            self.find_doubts()
        return self.outcome

    @property
    def marks(self) -> dict[ExerciseInfo, Mark]:
        best = {info: it for attempt in self.best.values() for info, it in attempt.marks.items()}
        return {info: best.get(info, Mark()) for info in self.job.exercises}

    def attempt(self, job: Job, allowed: float) -> Ending:
        """Run one child in a fresh folder."""
        self.step = {}
        with TemporaryDirectory(prefix="btlab-", ignore_cleanup_errors=True) as name:
            for folder in self.folders:
                too_large = copy_folder(folder, Path(name))
                self.hitches += [f"{file} is too large, and was left out." for file in too_large]
            on_report = partial(self.on_report, job.exercises)
            return self.workers.run(self.task(job), Path(name), self.limits, on_report, allowed)

    def task(self, job: Job) -> Task:
        """Return what a child is to do."""
        return partial(run_notebook, job)

    def on_report(self, exercises: list[ExerciseInfo], report: Report) -> None:
        """Take in one of a `NotebookRunner`'s reports, which names exercises by their place."""
        match report:
            case {"step": step}:
                self.step = report
                self.outcome.problems.pop(step, None)  # It may go better this time.
            case {"problem": problem}:
                self.outcome.problems[self.step["step"]] = problem
            case {"hitch": hitch}:
                self.hitches.append(hitch)
            case {"found": [module, name, variable, title, points, hints, *more]}:
                self.found.append(
                    ExerciseInfo(module, name, variable, title, points, tuple(hints), *more)
                )
            case {"attempt": variable, "marks": marks, "was_run": was_run}:
                self.latest = Attempt({exercises[i]: Mark(*mark) for i, mark in marks}, was_run)
                if self.latest.rank >= self.best.get(variable, self.latest).rank:
                    self.best[variable] = self.latest
                    self.replays |= dict.fromkeys(self.latest.marks, "")
            case {"explains": index, "mark": mark, "replay": replay}:
                self.latest.marks[info := exercises[index]] = Mark(*mark)
                if self.best[info.variable] is self.latest:
                    self.replays[info] = replay

    def find_doubts(self) -> None:
        """Marks were lost. Note whatever but the student's answer may be the cause."""
        errors = [*self.outcome.problems.values(), *(it.message for it in self.marks.values())]
        raise_any_shortage(errors)
        lacking = [error for error in errors if MAY_WORK_AT_HOME.search(error)]
        unrun = (attempt.marks.values() for attempt in self.best.values() if not attempt.was_run)
        broken = [mark.message for marks in unrun for mark in marks]
        self.outcome.doubts += dict.fromkeys([*self.hitches, *lacking, *broken])
