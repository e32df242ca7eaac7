"""Run a lesson or a case study in this process, with no kernel and without drawing anything."""

import ast
import asyncio
import contextlib
import inspect
import io
import linecache
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import nbformat

from btlab.views.prediction.prediction import Prediction

SOLUTIONS = Path(__file__).parents[2] / "tutorials" / "solutions"
STUDIES = SOLUTIONS.parents[1] / "notebooks"
_files = count()


@dataclass
class Cell:
    id: str
    source: str
    value: Any
    """What the cell ends with, which Jupyter would show."""
    printed: str


@dataclass
class Lesson:
    cells: list[Cell] = field(default_factory=list)
    names: dict[str, Any] = field(default_factory=lambda: {"__name__": "__main__"})
    """The lesson's variables, after the last cell that ran."""

    def cell(self, text: str) -> Cell:
        """Return the one cell whose source contains `text`."""
        return _only(self.cells, text)

    def after(self, text: str) -> list[Cell]:
        """Return the cells that follow the one whose source contains `text`."""
        return self.cells[[cell.id for cell in self.cells].index(self.cell(text).id) + 1 :]

    @property
    def prediction(self) -> Prediction:
        (prediction,) = (cell.value for cell in self.cells if isinstance(cell.value, Prediction))
        return prediction


def run_lesson(
    number: int,
    *,
    edit: tuple[str, str] | None = None,
    checks: bool = False,
    to_prediction: bool = False,
) -> Lesson:
    """Run a lesson's cells in order.

    Args:
        number: The lesson, from 1 to 17.
        edit: Some text that is in just one cell, and what a student changes it to.
        checks: Whether to run the cells that start with `check(`, which are slow.
        to_prediction: Whether to stop once the prediction has been asked.
    """
    (path,) = SOLUTIONS.glob(f"{number:02}-*.ipynb")
    code = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    if edit:
        edited = _only(code, edit[0])
        edited.source = edited.source.replace(*edit)
    lesson = Lesson()
    lesson.names["display"] = lambda *things: print(*map(repr, things))
    for cell in code:
        if checks or not cell.source.startswith("check("):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                value = run_cell(cell.source, lesson.names)
            lesson.cells.append(Cell(cell.id, cell.source, value, printed.getvalue()))
            if to_prediction and isinstance(value, Prediction):
                break
    return lesson


@cache
def defined(study, last):
    """Run a case study as far as the cell that contains `last`, and return its variables."""
    names = {"__name__": "__main__"}
    for cell in nbformat.read(STUDIES / f"{study}.ipynb", as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            if last in cell.source:
                return names
    raise AssertionError(f"{last!r} is in no cell.")


def run_cell(source: str, names: dict[str, Any]) -> Any:
    file = f"<cell {next(_files)}>"
    # As in Jupyter, `inspect` can then find the source of a function that a cell defines.
    linecache.cache[file] = len(source), None, f"{source}\n".splitlines(keepends=True), file
    module = ast.parse(source, file)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    _evaluate(module, file, "exec", names)
    return _evaluate(ast.Expression(last.value), file, "eval", names) if last else None


def _evaluate(tree: Any, file: str, mode: str, names: dict[str, Any]) -> Any:
    code = compile(tree, file, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    result = eval(code, names)
    if not code.co_flags & inspect.CO_COROUTINE:
        return result
    # Once a browser test has run, this thread already has an event loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, result).result()


def _only(cells: list[Any], text: str) -> Any:
    found = [cell for cell in cells if text in cell.source]
    assert len(found) == 1, f"{text!r} is in {len(found)} cells, and should be in one."
    return found[0]
