"""What of each cell is run for a deck, and what of its code is shown."""

import ast
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.blanks import BLANK, blank_code
from btlab.course.publishing.hidden import without_hidden
from btlab.course.publishing.marks import SOLUTION, kinds_in, marks_in, regions
from btlab.course.publishing.student_cells import marked_source
from btlab.course.syllabus import MATERIAL
from btlab.trees import TreeError

FOR_STUDENTS = {"check", "progress"}


@dataclass
class SlideCell:
    """A notebook's cell, with the code that a slide shows of it."""

    cell: Any
    number: int
    code: str = ""
    """In an exercise, this is what the student is given."""
    solution: str = ""
    label: str = "Solution"
    unsolved: bool = False

    @property
    def slide_type(self) -> str:
        return str(self.cell.metadata.get("slideshow", {}).get("slide_type"))


def prepared(cells: Sequence[Any], lesson: Path) -> list[SlideCell]:
    """Return the cells to show. Their sources are changed to what should run."""
    solved = _solutions(lesson)
    own = {name for cell in cells for name in re.findall(r"^def (\w+)", cell.source, re.MULTILINE)}
    found = [SlideCell(cell, number) for number, cell in enumerate(cells, 1)]
    for each in found:
        try:
            each.cell.source = without_hidden(marked_source(each.cell))
            if each.cell.cell_type == "code":
                _prepare(each, solved.get(each.cell.get("id")), FOR_STUDENTS - own)
            else:
                each.cell.source = _folded(each.cell.source)
        except TreeError as error:
            raise TreeError(f"In cell {each.number} of {lesson.name}, {error}") from error
    return [each for each in found if each.slide_type not in ("skip", "notes")]


def _prepare(each: SlideCell, solved: str | None, left_out: set[str]) -> None:
    source = each.cell.source
    if solved and source == blank_code(solved):
        source = solved
    source = _without(source, lambda body: [it for it in body if _called(it) in left_out])
    each.cell.source, given = source, blank_code(source)
    each.cell.outputs = []  # A cell that is left with no code is not run, and would keep them.
    each.unsolved = bool(BLANK.search(source))
    if given == source and solved and not each.unsolved:
        given, each.label = blank_code(solved), "This notebook's answer"
    each.code = BLANK.sub("...", _without(given, _plumbing))
    if given != source:
        lines = _without(source, _plumbing).split("\n")
        marks = {mark.line for mark in marks_in(lines)}
        each.solution = "\n".join(line for index, line in enumerate(lines) if index not in marks)
        # The task itself names a lone variable or function.
        each.code *= each.code.count("\n") > 1


def _folded(text: str) -> str:
    """Return Markdown with each solution in a fold, which a slide opens on a key."""
    lines = text.split("\n")
    for block in regions(lines, SOLUTION):
        lines[block[0]] = "\n<details><summary>Solution</summary>\n"
        lines[block[-1]] = "\n</details>\n"
    return "\n".join(lines)


def _solutions(lesson: Path) -> dict[str, str]:
    """Return solved cells by id: the course's, and those of this notebook in solutions/."""
    solved: dict[str, str] = {}
    course = sorted(MATERIAL.glob("tutorials/solutions/*.ipynb"))
    for path in [*course, lesson.parent / "solutions" / lesson.name]:
        with suppress(TreeError):
            cells = (cell for cell in read_notebook(path).cells if cell.cell_type == "code")
            solved |= {cell.id: without_hidden(cell.source) for cell in cells if _is_solved(cell)}
    return solved


def _is_solved(cell: Any) -> bool:
    return "id" in cell and SOLUTION in kinds_in(cell.source)


def _without(source: str, pick: Callable[[list[ast.stmt]], list[ast.stmt]]) -> str:
    """Return the code less the statements that `pick` returns, if they have lines of their own."""
    try:
        body = ast.parse(source).body
    except SyntaxError:  # It may have magics, which only the kernel understands.
        return source
    picked = pick(body)
    kept = {line for statement in body if statement not in picked for line in _lines(statement)}
    cut = {line for it in picked if kept.isdisjoint(_lines(it)) for line in _lines(it)}
    lines = [line for number, line in enumerate(source.split("\n"), 1) if number not in cut]
    return "\n".join(lines).strip("\n") if cut else source


def _lines(statement: ast.stmt) -> range:
    first = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])
    return range(first, (statement.end_lineno or first) + 1)


def _called(statement: ast.stmt) -> str | None:
    """Return the name of the function, if the statement is only a call of it."""
    match statement:
        case ast.Expr(
            ast.Call(ast.Name(name))
            | ast.Call(ast.Attribute(ast.Call(ast.Name(name)), "require"))
            | ast.Call(ast.Attribute(ast.Name("course") | ast.Attribute(attr="course"), name))
        ):
            return name
    return None


def _plumbing(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the imports, and what sets a prediction's question, options and answer."""
    asks = [statement for statement in body if _called(statement) == "predict"]
    names: set[str] = set()
    for ask in asks:
        match ask:
            case ast.Expr(ast.Call(args=[question, subject], keywords=options)):
                names |= {ast.unparse(it) for it in [question, *(each.value for each in options)]}
                names -= {ast.unparse(subject)}

    def is_plumbing(statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign([ast.Name(name)]) | ast.FunctionDef(name):
                return name in names
        return isinstance(statement, ast.Import | ast.ImportFrom) or statement in asks

    return list(filter(is_plumbing, body))
