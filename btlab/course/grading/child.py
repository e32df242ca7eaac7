"""The process that runs one notebook and judges its answers.

It reports each step before taking it. If a step never ends, the parent kills the child and starts
another that skips that step, so nothing here needs to be interruptible.
"""

import ast
import json
import linecache
import os
import pickle
import random
import sys
import threading
import time
from functools import cache
from importlib import import_module, invalidate_caches
from pathlib import Path

import psutil

import btlab.course
from btlab.course.checks import checking
from btlab.course.checks.exercises import Exercise
from btlab.course.grading.job import Cell, ExerciseInfo, Job, Mark
from btlab.course.grading.shell import Shell


class Unjudged:
    """What a notebook's own `check` returns. It costs nothing unless the notebook reads it."""

    def __init__(self, exercise: Exercise, answer: object, seed: int) -> None:
        self._result = cache(lambda: checking.judge(exercise, answer, seed))

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._result(), name)

    def __bool__(self) -> bool:
        return bool(self._result())

    def require(self) -> None:
        pass


class NotebookRunner:
    """Executes a notebook, and judges every value that an exercise's variable takes.

    While `searching`, it judges nothing, and reports which exercises the notebook checks.
    """

    def __init__(self, job: Job, log: Path, megabytes: float) -> None:
        self.job, self.log, self.megabytes = job, log, megabytes
        self.shell, self.process, self.searching = Shell(), psutil.Process(), not job.exercises
        self.stopped_on: dict[ExerciseInfo, object] = {}
        """Answers on which an earlier child was stopped, which are not judged at the end."""
        for module in (btlab.course, checking):
            vars(module)["check"] = self.check
        # The teacher's modules are loaded before the student's folder can be seen.
        sys.path.append(job.lesson_folder)
        self.unpassed = {info: _import_exercise(info.module, info.name) for info in job.exercises}
        sys.path.insert(-1 if job.exercises else len(sys.path), str(Path.cwd()))

    def run(self) -> None:
        """Run from top to bottom, and then in other orders while marks are still to be had."""
        failed = self.run_cells(self.job.cells)
        if self.searching:
            return
        while (still := self.run_cells(failed)) != failed:  # A cell may need one below it.
            failed = still
        self.judge_again()
        executed = [cell for cell in self.job.cells if cell.count]
        as_executed = sorted(executed, key=lambda cell: cell.count or 0)
        if as_executed != executed:
            self.run_cells(as_executed)

    def run_cells(self, cells: list[Cell]) -> list[Cell]:
        """Run cells until every exercise has passed, and return those that raised."""
        return [c for c in cells if (self.unpassed or self.searching) and not self.run_cell(c)]

    def run_cell(self, cell: Cell) -> bool:
        """Run a cell's statements, going on past errors, and judge the answers that they bind."""
        filename, place = f"<cell {cell.number}>", f"Cell {cell.number}"
        linecache.cache[filename] = 0, None, cell.source.splitlines(keepends=True), filename
        if not self.begin(place, place):
            return True
        try:
            statements = ast.parse(cell.source, filename).body
        except Exception as error:
            self.report(problem=f"{place} {_raised(error)}")
            return True
        invalidate_caches()  # An earlier cell may have written a module.
        fine, answers = True, []
        for statement in statements:
            line = f"{place}, line {statement.lineno}"
            step = cell.step(statement.lineno, statement.col_offset)
            before = self.answers()
            if self.begin(step, line):
                try:
                    self.shell.run(statement, filename)
                except BaseException as error:
                    self.report(problem=f"{line} {_raised(error)}")
                    fine = False
            for info, answer in self.answers().items():
                if answer is not before[info]:
                    answers.append((info, answer, step))
        for info, answer, step in answers:
            self.judge(info, answer, step)
        return fine

    def answers(self) -> dict[ExerciseInfo, object]:
        return {info: self.shell.names.get(info.variable) for info in self.unpassed}

    def judge_again(self) -> None:
        """Judge the final answers, since a later cell may have defined or changed what they use."""
        for info, answer in self.answers().items():
            if answer is not self.stopped_on.get(info):
                self.judge(info, answer, "at the end")

    def judge(self, info: ExerciseInfo, answer: object, when: str) -> None:
        if info not in self.unpassed:
            return
        if not self.begin(f"{info.module}.{info.name} {when}", "Your answer", info):
            self.stopped_on[info] = answer
            return
        result = checking.judge(self.unpassed[info], answer, self.job.seed)
        result = checking.explained(result, answer, self.job.seed)
        texts = (str(text or "") for text in (result.message, result.misconception, result.where))
        mark = Mark(result.status, result.score, *texts)
        if result.status == "unanswered":
            mark = Mark(message=f"The notebook has no answer in `{info.variable}`.")
        self.report(mark=mark)
        if result.passed:
            del self.unpassed[info]

    def check(self, exercise: Exercise, answer: object, *, seed: int = 0) -> Unjudged:
        if self.searching:
            self.report(found=[getattr(exercise, field) for field in ExerciseInfo._fields[:6]])
        return Unjudged(exercise, answer, seed)

    def begin(self, step: str, place: str, info: ExerciseInfo | None = None) -> bool:
        """Announce a step, unless it stopped an earlier child."""
        while self.process.memory_info().rss / 1e6 > self.megabytes:
            time.sleep(0.1)  # The parent is about to notice, and must blame the step that did it.
        if step in self.job.skip:
            return False
        self.report(step=step, place=place, info=info)
        return True

    def report(self, **event: object) -> None:
        with self.log.open("a", encoding="ascii") as file:
            file.write(json.dumps(event) + "\n")


def _import_exercise(module: str, name: str) -> Exercise:
    for value in vars(import_module(module)).values():
        if isinstance(value, Exercise) and (value.module, value.name) == (module, name):
            return value
    raise LookupError(f"{name} is not at the top level of the module {module}")


def _raised(error: BaseException) -> str:
    try:
        text = str(error)[:500]
    except Exception:
        text = ""
    return f"raised {type(error).__name__}: {text}".removesuffix(": ")


def _end_with_parent() -> None:
    """Exit when the parent's end of standard input closes, and give `input()` nothing to read."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def main() -> None:
    """Do the job in the file that the command line names."""
    _end_with_parent()
    sys.dont_write_bytecode = True
    job, log, megabytes = pickle.loads(Path(sys.argv[1]).read_bytes())
    random.seed(job.seed)
    try:
        runner = NotebookRunner(job, log, megabytes)
    except Exception as error:
        log.write_text(json.dumps({"problem": f"Loading the exercises {_raised(error)}"}) + "\n")
        raise
    runner.run()
    runner.report(done=True)
    os._exit(0)  # A thread that the notebook started must not keep the process alive.
