"""Marking notebooks against a solved lesson."""

from dataclasses import replace
from pathlib import Path
from typing import Self

from btlab.course.grading.cells import read_cells
from btlab.course.grading.demos import Demos
from btlab.course.grading.job import Cell, Job, Outcome
from btlab.course.grading.marking import Marking
from btlab.course.grading.process import Limits
from btlab.trees import TreeError


class Grader:
    """Use it in a `with` block. Several threads may call `mark` at once."""

    def __init__(self, lesson: Path, seed: int, limits: Limits) -> None:
        self.lesson, self.seed, self.limits = lesson, seed, limits

    def __enter__(self) -> Self:
        self.job = _make_job(self.lesson, self.seed, self.limits)
        self.demos = _find_demos(self.job, self.limits)
        return self

    def __exit__(self, *_: object) -> None:
        self.limits.cancelled.set()

    def mark(self, notebook: Path, folder: Path | None = None) -> Outcome:
        """Return how a notebook does. `folder` has the student's other files."""
        try:
            cells = read_cells(notebook)
        except TreeError as error:
            return Outcome(f"unreadable: {error}")
        return Marking(_job_for(cells, self.job, self.demos), self.limits, folder).run()


def _make_job(lesson: Path, seed: int, limits: Limits) -> Job:
    """Return the job of the solved lesson, once it has shown that full marks can be had."""
    job = Job(read_cells(lesson), [], str(lesson.parent), seed)
    search = Marking(job, limits)
    outcome = search.run()
    job = replace(job, exercises=list(dict.fromkeys(search.found)))
    # A check that is never reached would drop its exercise from the gradebook without a word.
    checking = {f"Cell {cell.number}" for cell in job.cells if "check(" in cell.source}
    if outcome.status != "graded" or checking & {step.split(",")[0] for step in outcome.problems}:
        raise TreeError(
            f"{lesson.name} does not get through its checks. Mend it, or raise --timeout or "
            "--memory." + _problems(outcome, outcome.status.partition(": ")[2])
        )
    if not job.exercises:
        raise TreeError(
            f"{lesson.name} checks no exercise. Name a solved lesson that calls check."
            + _problems(outcome)
        )
    for exercise in job.exercises:
        if exercise.module == "__main__":
            raise TreeError(
                f"The exercise {exercise.name} is defined in {lesson.name}, where students could "
                "change it. Move it to a .py file beside the lesson."
            )
    # A student's right answer may be slower than the teacher's.
    outcome = Marking(job, replace(limits, seconds=limits.seconds / 2)).run()
    for exercise, mark in outcome.marks.items():
        if mark.status != "passed":
            raise TreeError(
                f"{lesson.name} does not earn full marks on seed {seed}: {exercise.name} is "
                f"marked {mark.status}. Name the solved lesson, and mend its answer or choose "
                "another --seed. It has half of --timeout for each step."
                + _problems(outcome, mark.message)
            )
    return job


def _find_demos(job: Job, limits: Limits) -> Demos:
    """Return the lesson's demonstrations, or none if its own answers turn out to need them."""
    demos = Demos(job.cells)
    outcome = Marking(_job_for(job.cells, job, demos), limits).run()
    return demos if all(each.status == "passed" for each in outcome.marks.values()) else Demos()


def _job_for(cells: list[Cell], job: Job, demos: Demos) -> Job:
    skip = demos.unused(cells, (exercise.variable for exercise in job.exercises))
    return replace(job, cells=cells, skip=skip)


def _problems(outcome: Outcome, message: str = "") -> str:
    return "".join(f"\n  {text}" for text in [message, *outcome.problems.values()][:6] if text)
