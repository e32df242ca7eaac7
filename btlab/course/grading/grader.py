"""Marking notebooks against a solved lesson."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
from uuid import uuid4

from btlab.course.grading.cells import read_cells
from btlab.course.grading.demos import Demos
from btlab.course.grading.job import Cell, ExerciseInfo, Job, Outcome
from btlab.course.grading.marking import Marking
from btlab.course.grading.process import Limits, Trouble, Workers
from btlab.course.grading.scratch import copy_handout, rewrite_modules
from btlab.course.grading.warming import warm_up
from btlab.course.notebooks import line_setting
from btlab.course.publishing.blanks import blank_code
from btlab.course.publishing.hidden import without_hidden
from btlab.trees import TreeError


class Grader:
    """Use it in a `with` block, which first makes sure that full marks can be had.

    Several threads may call `mark` at once.
    """

    def __init__(self, lesson: Path, seed: int, limits: Limits) -> None:
        self.lesson, self.limits, self.demos = lesson, limits, Demos()
        cells = read_cells(lesson)
        words = frozenset(word for cell in cells for word in re.findall(r"\w+", cell.source))
        self.job = Job(cells, [], str(lesson.parent), seed, lesson_words=words)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            try:
                folder = TemporaryDirectory(prefix="btlab-", ignore_cleanup_errors=True)
                self.folder = Path(stack.enter_context(folder))
                self.handout = self.folder / "handout"
                self.handout.mkdir()
                copy_handout(self.lesson, self.handout)
                with self._workers() as self.workers:
                    self.job = replace(self.job, exercises=self._find_exercises())
                self.job = replace(self.job, starters=dict(_starters(self.job)))
                self.workers = stack.enter_context(self._workers())
                self._try_the_lesson()
                rewrite_modules(self.handout, blank_code)  # Or its solutions would earn marks.
            except (Trouble, OSError) as error:
                raise TreeError(f"Nobody was graded, because {_trouble(error)}") from error
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.limits.cancelled.set()
        self._cleanup.close()

    def mark(self, notebook: Path, folder: Path | None = None) -> Outcome:
        """Return how a notebook does. `folder` has the student's other files."""
        try:
            cells = read_cells(notebook)
        except TreeError as error:
            is_ours = isinstance(error.__cause__, OSError)
            return Outcome(f"{'unmarked' if is_ours else 'unreadable'}: {error}")
        try:
            marking = self._marking(cells, self.limits, folder)
            outcome = marking.run()
            for info, page in marking.replays.items():
                if page:  # The pages of a whole class would not fit in memory.
                    path = self.folder / f"{uuid4()}.html"
                    path.write_text(page, encoding="utf-8", errors="replace")
                    outcome.marks[info] = outcome.marks[info]._replace(replay=str(path))
        except (Trouble, OSError) as error:
            return Outcome(f"unmarked: It has no mark, because {_trouble(error)}")
        return outcome

    def _workers(self) -> closing[Workers]:
        return closing(Workers(self.handout, partial(warm_up, self.job)))

    def _marking(self, cells: list[Cell], limits: Limits, folder: Path | None = None) -> Marking:
        skip = self.demos.unused(cells, (exercise.variable for exercise in self.job.exercises))
        job = replace(self.job, cells=cells, skip=skip)
        return Marking(job, limits, self.workers, [self.handout, *filter(None, [folder])])

    def _find_exercises(self) -> list[ExerciseInfo]:
        search, name = self._marking(self.job.cells, self.limits), self.lesson.name
        outcome = search.run()
        # A check that is never reached would drop its exercise from the gradebook without a word.
        checking = {f"Cell {cell.number}" for cell in self.job.cells if "check(" in cell.source}
        if outcome.status != "graded" or checking & {it.split(",")[0] for it in outcome.problems}:
            raise TreeError(
                f"{name} does not get through its checks. Mend it, or raise --timeout or --memory."
                + _problems(outcome, outcome.status.partition(": ")[2])
            )
        if not search.found:
            raise TreeError(
                f"{name} checks no exercise. Name a solved lesson that calls check."
                + _problems(outcome)
            )
        found: dict[tuple[str, str], ExerciseInfo] = {}
        for each in search.found:
            if each.module == "__main__":
                raise TreeError(
                    f"The exercise {each.name} is defined in {name}, where students could change "
                    "it. Move it to a .py file beside the lesson."
                )
            if found.get(key := (each.module, each.name), each).is_hidden or key not in found:
                found[key] = each  # It is hidden only if all of its checks are.
        return list(found.values())

    def _try_the_lesson(self) -> None:
        """Expect full marks: without the demonstrations, unless the answers need them."""
        # A student's right answer may be slower than the teacher's.
        limits = replace(self.limits, seconds=self.limits.seconds / 2)
        for demos in Demos(self.job.cells), Demos():
            self.demos = demos
            outcome = self._marking(self.job.cells, limits).run()
            if not (lost := [it for it in outcome.marks.items() if it[1].status != "passed"]):
                return
        exercise, mark = lost[0]
        raise TreeError(
            f"{self.lesson.name} does not earn full marks on seed {self.job.seed}: {exercise.name} "
            f"is marked {mark.status}. Name the solved lesson, and mend its answer or choose "
            "another --seed. It has half of --timeout for each step."
            + _problems(outcome, mark.message)
        )


def _starters(job: Job) -> Iterator[tuple[str, str]]:
    for cell in job.cells:
        with suppress(TreeError):  # With broken marks, it was never released.
            if (starter := blank_code(shown := without_hidden(cell.source))) != shown:
                variables = (each.variable for each in job.exercises)
                yield from ((it, starter) for it in variables if line_setting(it, starter))


def _trouble(error: Exception) -> str:
    advice = "Check the disk's room, the memory and the files' rights, and grade again."
    return f"the grader had trouble of its own ({error}). {advice}"


def _problems(outcome: Outcome, message: str = "") -> str:
    return "".join(f"\n  {text}" for text in [message, *outcome.problems.values()][:6] if text)
