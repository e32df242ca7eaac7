"""What runs in an entry's own process: its notebook, and then its side of each match."""

import marshal
import math
import random
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Client
from typing import TypeGuard

import numpy.random

from btlab.course.grading.child import NotebookRunner
from btlab.course.grading.job import Cell, Job
from btlab.course.grading.nursery import Reporter
from btlab.course.tournament.cores import join
from btlab.trees import Node, TreeError, Trees, watchdog
from btlab.worlds.arena.referee import RULE
from btlab.worlds.arena.remote import Seat

LONGEST_DETAIL = 500
MEMORY_CHECKS = 0.02
"""The seconds of work between two looks at the memory, which cost too much for every tick."""


@dataclass(frozen=True)
class Notebook:
    """The cells to run, and the variable in which they leave a tree."""

    job: Job
    variable: str

    def try_out(self, report: Reporter) -> None:
        """Run the notebook, and report whether it has a tree."""
        tree, last = self.run(report)
        report.mind_memory()
        is_blank = last is None or last is ...
        report(has_tree=tree is not None, instead="" if is_blank else type(last).__name__)

    def run(self, report: Reporter) -> tuple[Trees | None, object]:
        """Return the last tree that a cell leaves in the variable, and its last value."""
        watchdog.LIMIT = math.inf  # The parent keeps the time, by --timeout.
        runner, tree, value = NotebookRunner(self.job, report), None, None
        _seed_all(self.job.seed)
        failed: list[Cell] = []
        for cells in self._orders(failed):
            failed.clear()
            for cell in cells:
                if not runner.run_cell(cell):
                    failed.append(cell)
                if _is_tree(value := runner.shell.names.get(self.variable)):
                    tree = value
            if tree is not None:  # Running a cell again could put an older tree in its place.
                break
        return tree, value

    def _orders(self, failed: list[Cell]) -> Iterator[list[Cell]]:
        """Yield all the cells, then those that raised while that helps, then as they were run."""
        cells = self.job.cells
        yield cells
        while failed and failed != cells:
            yield (cells := list(failed))
        yield self.job.as_executed


class _Loaded(Reporter):
    """This process's tree, and the errors on the way to it. The parent has heard of the steps."""

    def __init__(self) -> None:
        self.megabytes, self.problems = math.inf, list[object]()
        self.tree: Trees | None = None

    def __call__(self, **event: object) -> None:
        self.problems += filter(None, [event.get("problem")])


_loaded = _Loaded()


def load(notebook: Notebook) -> Trees:
    """Run the notebook, unless this process or the one that it was forked from has."""
    if _loaded.tree is None:
        _loaded.tree, _ = notebook.run(_loaded)
    if _loaded.tree is None:
        raise TreeError(f"the notebook left no tree in `{notebook.variable}` when it ran again")
    return _loaded.tree


def play(
    notebook: Notebook, side: int, seed: int, address: str, password: bytes, report: Reporter
) -> None:
    """Answer each state of play with the tree's steering, until the parent hangs up."""
    tree, seat, next_check = load(notebook), None, 0.0
    _seed_all(seed)
    with Client(address) as link, suppress(EOFError, ConnectionError):
        link.send_bytes(password)
        report.begin("match")
        join(marshal.loads(link.recv_bytes()))
        while True:
            state, answer = marshal.loads(link.recv_bytes()), dict[str, object]()
            try:
                seat = seat or Seat(tree, side, seed)
                answer["steering"] = seat.decide(state)
            except BaseException as error:
                is_foul = isinstance(error, TreeError) and RULE in str(error)
                answer["fault"] = "broke the safety rules" if is_foul else "raised an error"
                answer |= {"detail": _described(error), "earlier": _loaded.problems}
            if time.process_time() > next_check:
                report.mind_memory()
                next_check = time.process_time() + MEMORY_CHECKS
            link.send_bytes(marshal.dumps(answer))


def _seed_all(seed: int) -> None:
    random.seed(seed)
    numpy.random.seed(seed % 2**32)


def _is_tree(value: object) -> TypeGuard[Trees]:
    trees = list(value.values()) if isinstance(value, Mapping) else [value]
    return bool(trees) and all(isinstance(tree, Node) for tree in trees)


def _described(error: BaseException) -> str:
    text = traceback.format_exception_only(error)[0].strip().removeprefix("btlab.trees.errors.")
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<cell ")]
    where = f" ({own[-1].filename.strip('<>')}, line {own[-1].lineno})" if own else ""
    return text.removesuffix(f" {RULE}")[:LONGEST_DETAIL] + where
