"""What of each cell is run for a deck, and what of its code is shown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.blanks import BLANK, blank_code
from btlab.course.publishing.deck.statements import Pick, for_students, plumbing, without
from btlab.course.publishing.hidden import without_hidden
from btlab.course.publishing.marks import SOLUTION, kinds_in, marks_in, regions
from btlab.course.publishing.student_cells import marked_source
from btlab.course.syllabus import MATERIAL
from btlab.trees import TreeError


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
    left_out = for_students(cells)
    found = [SlideCell(cell, number) for number, cell in enumerate(cells, 1)]
    for each in found:
        try:
            each.cell.source = without_hidden(marked_source(each.cell))
            if each.cell.cell_type == "code":
                _prepare(each, solved.get(each.cell.get("id")), left_out)
            else:
                each.cell.source = _folded(each.cell.source)
        except TreeError as error:
            raise TreeError(f"In cell {each.number} of {lesson.name}, {error}") from error
    return [each for each in found if each.slide_type not in ("skip", "notes")]


def _prepare(each: SlideCell, solved: str | None, left_out: Pick) -> None:
    source = each.cell.source
    if solved and source == blank_code(solved):
        source = solved
    source = without(source, left_out)
    each.cell.source, given = source, blank_code(source)
    each.cell.outputs = []  # A cell that is left with no code is not run, and would keep them.
    each.unsolved = bool(BLANK.search(source))
    if given == source and solved and not each.unsolved:
        given, each.label = blank_code(solved), "This notebook's answer"
    each.code = BLANK.sub("...", without(given, plumbing))
    if given != source:
        lines = without(source, plumbing).split("\n")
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
