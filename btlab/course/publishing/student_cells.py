"""What a student gets of one cell, or of one module."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import md5
from typing import Any

from btlab.course.publishing.blanks import blank_code, blank_text, has_blank
from btlab.course.publishing.hidden import without_hidden
from btlab.course.publishing.imports import parse_cell
from btlab.course.publishing.lookalikes import refuse_lookalikes
from btlab.course.publishing.marks import AUTOTEST, SOLUTION, kept_back, kinds_in
from btlab.trees import TreeError


def student_source(source: str, *, is_code: bool) -> str:
    """Return code or text less its hidden lines, and with a blank for each solution."""
    refuse_lookalikes(source, is_code=is_code)
    shown = without_hidden(source)
    if not is_code:
        return blank_text(shown)
    if shown != source and _parses(source) and not _parses(shown):
        raise TreeError(
            "it is not valid Python without its hidden lines. Put the marks round whole "
            "statements, and leave one in each block."
        )
    return blank_code(shown)


def marked_source(cell: Any) -> str:
    """Return a cell's source, in marks if only nbgrader's metadata says that it is a solution."""
    source, flags = str(cell.source), _flags(cell)
    is_released = has_blank(source) and flags.get("checksum") == _checksum(cell)
    if flags.get("solution") and not is_released and SOLUTION not in kinds_in(source):
        return f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"
    return source


def student_cell(cell: Any) -> str:
    """Return a cell's source for students."""
    source = marked_source(cell)
    if source != cell.source:
        kept_back(cell.source.split("\n"))  # An error must count lines as the teacher does.
    return student_source(source, is_code=cell.cell_type == "code")


def autotest_lines(cell: Any) -> list[int]:
    """Return the lines, from 0, of the AUTOTEST marks in a test cell that students would get."""
    if not _flags(cell).get("grade") or marked_source(cell) != cell.source:
        return []
    lines = cell.source.split("\n")
    marks = {index: it for index, line in enumerate(lines) if (it := AUTOTEST.match(line))}
    # An error must count lines as the teacher does, so it comes before any test is written.
    rest = ("" if index in marks else line for index, line in enumerate(lines))
    student_source("\n".join(rest), is_code=True)
    shown = sorted(marks.keys() - kept_back(lines))
    if empty := [index for index in shown if not marks[index]["snippets"].strip("; \t")]:
        raise TreeError(f"line {empty[0] + 1} tests nothing. Put an expression after AUTOTEST.")
    return shown


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put the place in front of an error's message."""
    try:
        yield
    except TreeError as error:
        raise TreeError(f"In {place}, {error}") from error


def seal(cell: Any) -> None:
    """Lock a released cell as its metadata asks, and note its checksum, as nbgrader does."""
    flags = _flags(cell)
    if any(flags.get(flag) for flag in ("solution", "grade", "locked")):
        cell.metadata.deletable = False
        if not flags.get("solution"):
            cell.metadata.editable = False
        flags.update(checksum=_checksum(cell), cell_type=cell.cell_type)


def _flags(cell: Any) -> dict[str, Any]:
    flags = cell.metadata.get("nbgrader") or {}
    if not isinstance(flags, dict) or not isinstance(flags.get("points", 0), int | float):
        raise TreeError("the nbgrader metadata is not as nbgrader writes it. Mend or delete it.")
    return flags


def _checksum(cell: Any) -> str:
    flags = _flags(cell)
    grade, solution = bool(flags.get("grade")), bool(flags.get("solution"))
    locked = not solution and (grade or bool(flags.get("locked")))
    points = float(flags.get("points", 0)) if grade else ""
    facts = cell.source, cell.cell_type, grade, solution, locked, flags.get("grade_id"), points
    text = "".join(map(str, facts))
    return md5(text.encode(errors="replace"), usedforsecurity=False).hexdigest()


def _parses(source: str) -> bool:
    with suppress(SyntaxError):
        return bool(parse_cell(source))
    return False
