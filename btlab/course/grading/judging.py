"""Judging the answers that a notebook gives, inside the child that runs it."""

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from btlab.course.checks.checking import explained, judge
from btlab.course.checks.exercises import Exercise
from btlab.course.checks.result import Result
from btlab.course.checks.trials import Heard
from btlab.course.grading.job import Cell, ExerciseInfo, Job, Mark
from btlab.course.grading.nursery import Reporter
from btlab.course.grading.replays import replay_page
from btlab.trees import Node
from btlab.trees.code import functions_of
from btlab.trees.labels import is_built_in
from btlab.trees.walking import distinct

LONGEST_ANSWER, LONGEST_MESSAGE = 20_000, 2_000
BLANK_ADVICE = " An answer must take the place of the `...` or the `raise NotImplementedError`."
LOOP_ADVICE = " If a `while` loop waits for something to change, it may never end."


class Judge:
    """Judges each value of a variable in all of that variable's exercises, as one attempt."""

    def __init__(self, job: Job, report: Reporter) -> None:
        self.job, self.report = job, report
        self.exercises = {info: import_exercise(info) for info in job.exercises}
        self.unpassed = list(dict.fromkeys(info.variable for info in job.exercises))
        self.answered: set[str] = set()
        self.heard: dict[ExerciseInfo, Heard] = {}
        self.last: dict[str, tuple[object, list[Mark]]] = {}
        self.stopped_on: dict[ExerciseInfo, tuple[object, str]] = {}
        """Answers on which an earlier child was stopped, so that they are not tried again."""

    def judge(self, variable: str, answer: object, cell: Cell | None, when: str) -> None:
        if variable not in self.unpassed:
            return
        self.heard.clear()
        results = {info: self._result(info, answer, when) for info in self._of(variable)}
        marks = {info: self._mark(info, result, cell) for info, result in results.items()}
        before, self.last[variable] = self.last.get(variable), (answer, [*marks.values()])
        if before and before[0] is answer and before[1] == [*marks.values()]:
            return
        self._report_attempt(variable, marks, was_run=True)
        if all(results.values()):
            self.unpassed.remove(variable)
        for info, result in results.items():
            if result.status == "failed" and self._why_stopped(info, answer) is None:
                self._explain(info, result, answer, cell, when)

    def judge_at_the_end(self, variable: str, answer: object, cell: Cell | None) -> None:
        """Judge an answer again, if a later cell can have defined or changed what it uses."""
        is_judged = variable in self.last and self.last[variable][0] is answer
        if not (is_judged and _is_all_btlabs(answer)):
            self.judge(variable, answer, cell, "at the end")

    def fail(self, variables: Iterable[str], cell: Cell, message: str, where: str) -> None:
        """Report that a cell meant to give these variables a value, and did not."""
        mark = Mark("failed", 0, message, where=where, answer=cell.source[:LONGEST_ANSWER].rstrip())
        for variable in variables:
            self._report_attempt(variable, dict.fromkeys(self._of(variable), mark), was_run=False)

    def _of(self, variable: str) -> list[ExerciseInfo]:
        return [info for info in self.exercises if info.variable == variable]

    def _result(self, info: ExerciseInfo, answer: object, when: str) -> Result:
        step = f"{info.module}.{info.name} {when}"
        if step in self.job.stopped:
            self.stopped_on[info] = answer, self.job.stopped[step]
        if stop := self._why_stopped(info, answer):
            advice = LOOP_ADVICE if stop.endswith(" s") else ""
            return Result(self.exercises[info], "failed", f"{stop}.{advice}")
        what = f"The answer to {info.name}"
        self.report.begin(step, kind="judging", place="Your answer", what=what)
        self.heard[info] = []
        return judge(self.exercises[info], answer, self.job.seed, self.heard[info])

    def _why_stopped(self, info: ExerciseInfo, answer: object) -> str | None:
        stopped = self.stopped_on.get(info)
        return stopped[1] if stopped and stopped[0] is answer else None

    def _explain(
        self, info: ExerciseInfo, result: Result, answer: object, cell: Cell | None, when: str
    ) -> None:
        """Add the cause and the replay. The mark is in already, so this cannot change it."""
        if (step := f"why {info.module}.{info.name} {when}") in self.job.stopped:
            return
        self.report.begin(step, kind="explaining", place="")
        page = ""
        with suppress(Exception):  # What cannot be explained or drawn has a message all the same.
            result = explained(result, answer, self.job.seed, self.heard[info])
            # A hidden exercise's trees and lambdas would be drawn in its replay.
            if result.replay is not None and not info.is_hidden:
                page = replay_page(result.replay, result.tick or 0)
        index = self.job.exercises.index(info)
        self.report(explains=index, mark=self._mark(info, result, cell), replay=page)

    def _mark(self, info: ExerciseInfo, result: Result, cell: Cell | None) -> Mark:
        source = cell.source[:LONGEST_ANSWER].rstrip() if cell else ""
        if result.status == "unanswered":
            advice = BLANK_ADVICE if cell else ""
            message = f"The notebook has no answer in `{info.variable}`.{advice}"
            return Mark(message=message, answer=source)
        code = result.where.partition(": ")[2]
        may_show = not info.is_hidden or any(code in each.source for each in self.job.cells)
        message, cause = str(result.message)[:LONGEST_MESSAGE], str(result.misconception or "")
        return Mark(result.status, result.score, message, cause, result.where * may_show, source)

    def _report_attempt(
        self, variable: str, marks: dict[ExerciseInfo, Mark], was_run: bool
    ) -> None:
        if any(mark.status != "unanswered" for mark in marks.values()):
            self.answered.add(variable)
        places = [(self.job.exercises.index(info), mark) for info, mark in marks.items()]
        self.report(attempt=variable, marks=places, was_run=was_run)


def _is_all_btlabs(answer: object) -> bool:
    """Say whether an answer is a tree that calls nothing of the notebook's."""
    if not isinstance(answer, Node):
        return False
    parts = [part for node in distinct(answer) for part in (type(node), *functions_of(node))]
    return all(is_built_in(part) and not getattr(part, "__closure__", None) for part in parts)


def import_exercise(info: ExerciseInfo) -> Exercise:
    for value in vars(import_module(info.module)).values():
        if isinstance(value, Exercise) and (value.module, value.name) == (info.module, info.name):
            return value
    raise LookupError(f"{info.name} is not at the top level of the module {info.module}")
