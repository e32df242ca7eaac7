"""Running one notebook, inside a child process.

The child reports each step before taking it. If a step never ends, the parent kills the child and
starts another that skips that step, so nothing here needs to be interruptible.
"""

import ast
import linecache
import math
import random
import sys
from difflib import get_close_matches
from functools import cache
from importlib import invalidate_caches
from pathlib import Path

import btlab.course
from btlab.course.checks import checking
from btlab.course.checks.exercises import Exercise
from btlab.course.grading.job import Cell, ExerciseInfo, Job
from btlab.course.grading.judging import Judge
from btlab.course.grading.nursery import Reporter
from btlab.course.grading.shell import Shell
from btlab.course.notebooks import line_setting
from btlab.course.publishing.hidden import hidden_lines
from btlab.trees import watchdog


def run_notebook(job: Job, report: Reporter) -> None:
    watchdog.LIMIT = math.inf  # The parent keeps the time, by --timeout.
    NotebookRunner(job, report).run()


class Unjudged:
    """What a notebook's own `check` returns. It costs nothing unless the notebook reads it."""

    def __init__(self, exercise: Exercise, answer: object, seed: int) -> None:
        self._result = cache(lambda: checking.judge(exercise, answer, seed, []))

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._result(), name)

    def __bool__(self) -> bool:
        return bool(self._result())

    def require(self) -> None:
        pass


class NotebookRunner:
    """Executes a notebook, and has every value that an exercise's variable takes judged.

    While `searching`, it judges nothing, and reports which exercises the notebook checks.
    """

    def __init__(self, job: Job, report: Reporter) -> None:
        self.job, self.report, self.shell, self.searching = job, report, Shell(), not job.exercises
        self.bound_in: dict[str, Cell] = {}
        self.running: tuple[Cell, ast.stmt] | None = None
        for module in (btlab.course, checking):
            vars(module)["check"] = self.check
        # The teacher's modules are loaded before the student's folder can be seen.
        sys.path.append(job.lesson_folder)
        self.judge = Judge(job, report)
        sys.path.insert(-1 if job.exercises else len(sys.path), str(Path.cwd()))
        random.seed(job.seed)

    def run(self) -> None:
        """Run from top to bottom, and then in other orders while marks are still to be had."""
        failed = self.run_cells(self.job.cells)
        if self.searching:
            return
        while (still := self.run_cells(failed)) != failed:  # A cell may need one below it.
            failed = still
        for variable, answer in self.answers().items():
            self.judge.judge_at_the_end(variable, answer, self.bound_in.get(variable))
        self.run_cells(self.job.as_executed)
        for variable in self.judge.unpassed:
            if variable not in self.judge.answered:
                self.look_for_misspelling(variable)
            if variable not in self.judge.answered and variable in self.job.starters:
                self.look_for_stray_answer(variable)

    def run_cells(self, cells: list[Cell]) -> list[Cell]:
        """Run cells until every exercise has passed, and return those that raised."""
        wanted = (cell for cell in cells if self.judge.unpassed or self.searching)
        return [cell for cell in wanted if not self.run_cell(cell)]

    def run_cell(self, cell: Cell) -> bool:
        """Run a cell's statements, going on past errors, and judge the answers that they bind."""
        filename, place = f"<cell {cell.number}>", f"Cell {cell.number}"
        lines = cell.source.splitlines(keepends=True)
        linecache.cache[filename] = 0, None, lines, filename
        if not self.begin(place, place):
            return True
        try:
            statements = ast.parse(cell.source, filename).body
        except Exception as error:
            self.report(problem=f"{place} {_raised(error)}")
            where = _line(lines, getattr(error, "lineno", None))
            self.judge.fail(self.set_by(cell.source), cell, f"{place} {_raised(error)}", where)
            return True
        invalidate_caches()  # An earlier cell may have written a module.
        troubles, answers, raised = [], [], False
        for statement in statements:
            step = cell.step(statement.lineno, statement.col_offset)
            before, problem = self.answers(), self.job.stopped.get(step)
            if self.begin(step, line := f"{place}, line {statement.lineno}"):
                self.running = cell, statement
                try:
                    self.shell.run(statement, filename)
                except BaseException as error:
                    self.report(problem=f"{line} {_raised(error)}")
                    raised, is_blank = True, isinstance(error, NotImplementedError)
                    problem = None if is_blank else f"{line} {_raised(error)}"
            if problem:
                troubles.append((problem, _line(lines, statement.lineno)))
                code = "".join(lines[statement.lineno - 1 : statement.end_lineno])
                self.judge.fail(self.set_by(code), cell, *troubles[0])  # The rest follow from it.
            answers += [(*it, step) for it in self.answers().items() if it[1] is not before[it[0]]]
        for variable, answer, step in answers:
            self.bound_in[variable] = cell
            self.judge.judge(variable, answer, cell, step)
        return not raised

    def answers(self) -> dict[str, object]:
        return {variable: self.shell.names.get(variable) for variable in self.judge.unpassed}

    def set_by(self, code: str) -> list[str]:
        return [variable for variable in self.judge.unpassed if line_setting(variable, code)]

    def look_for_misspelling(self, variable: str) -> None:
        own = {name.lower(): name for name in self.shell.names if name not in self.job.lesson_words}
        for close in get_close_matches(variable.lower(), own, 1, cutoff=0.8):
            for cell in self.job.cells:
                if number := line_setting(own[close], cell.source):
                    fact = f"The notebook has no answer in `{variable}`, but it has `{own[close]}`."
                    where = _line(cell.source.splitlines(), number)
                    self.judge.fail([variable], cell, f"{fact} The name must be exact.", where)

    def look_for_stray_answer(self, variable: str) -> None:
        """An answer may stand beside its blank, or in a cell that has become text."""
        if not (cell := self.bound_in.get(variable)):
            self.report(hitch=f"No cell of code sets `{variable}`. It may have become text.")
        elif cell.source.split() != self.job.starters[variable].split():
            self.report(hitch=f"Cell {cell.number} was changed, but `{variable}` is still a blank.")

    def check(self, exercise: Exercise, answer: object, *, seed: int = 0) -> Unjudged:
        if self.searching and self.running:
            cell, caller = self.running[0], sys._getframe(1)
            is_in_cell = caller.f_code.co_filename == f"<cell {cell.number}>"
            lines = {self.running[1].lineno, caller.f_lineno if is_in_cell else 0}
            facts = [getattr(exercise, field) for field in ExerciseInfo._fields[:6]]
            self.report(found=[*facts, cell.number, bool(lines & hidden_lines(cell.source))])
        return Unjudged(exercise, answer, seed)

    def begin(self, step: str, place: str) -> bool:
        """Announce a step, unless it is not needed or stopped an earlier child."""
        if step in self.job.skip or step in self.job.stopped:
            return False
        self.report.begin(step, kind="statement", place=place, what=place)
        return True


def _line(lines: list[str], number: int | None) -> str:
    return f"line {number}: {lines[number - 1].strip()}" if number and number <= len(lines) else ""


def _raised(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)[:500]
    except Exception:
        text = ""
    if isinstance(error, ImportError) and error.path:  # That path is on the grader's machine.
        text = text.replace(f" ({error.path})", "")
    return f"raised {type(error).__name__}: {text}".removesuffix(": ")
