"""What only the grader may see: hidden tests, mark schemes, and the modules that they import."""

from pathlib import Path
from typing import Any

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.imports import Module, modules_behind
from btlab.course.publishing.marks import SOLUTION, marks_in


def hidden_lines(source: str) -> set[int]:
    r"""Return the numbers, from 1, of the lines of hidden tests and mark schemes, with their marks.

    A region that never ends takes the rest of the cell or module.

    >>> sorted(hidden_lines("a = 1\n### BEGIN HIDDEN TESTS\nb = 2\n### END HIDDEN TESTS\nc = 3"))
    [2, 3, 4]
    """
    lines = source.split("\n")
    found: set[int] = set()
    begun: list[int] = []
    for mark in marks_in(lines):
        if mark.kind != SOLUTION and mark.begins:
            begun.append(mark.line)
        elif mark.kind != SOLUTION and begun:
            found.update(range(begun.pop() + 1, mark.line + 2))
    return found.union(range(min(begun, default=len(lines)) + 1, len(lines) + 1))


def without_hidden(source: str) -> str:
    """Return a cell or a module less its hidden lines."""
    hidden = hidden_lines(source)
    lines = enumerate(source.split("\n"), 1)
    return "\n".join(line for number, line in lines if number not in hidden)


def secret_modules(solved: Path) -> set[Path]:
    """Return the modules beside a solved notebook that only hidden lines need."""
    cells = code_of(read_notebook(solved))
    every = modules_behind(cells, solved.parent)
    shown = modules_behind(map(without_hidden, cells), solved.parent, _shown)
    return {module.path for name, module in every.items() if name not in shown}


def code_of(notebook: Any) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def _shown(module: Module) -> str:
    return without_hidden(module.source)
