"""Where each platform's gradebook keeps its students and its assignments.

Headers may be translated, so a column is found by its place or its cells where that is possible.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from btlab.course.grading.rosters.table import EXPORT, Table
from btlab.trees import TreeError

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
CANVAS_COLUMN = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.S)
MOODLE_ID = re.compile(r"(?P<word>\D+)(?P<id>\d+)")
BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?) *(?:\[[^][:]*: *(?P<up_to>[^][\d]*)(?P<most>[\d.,]+)(?P<unit>[^][]*)\])?"
    r" *\|(?P<id>\d+)"
)
NOT_POINTS = re.compile(r"p\w+[cz]ent|letter|text|complete", re.I)
BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*?)(?P<kind> Points Grade)? *(?:<[^<>:]*: ?(?P<most>[\d.,]+)[^<>]*>)?", re.I | re.S
)


class Assignment(NamedTuple):
    """Somewhere that marks could go."""

    names: tuple[str, ...]
    """What `--column` may call it. The first is the one to show."""
    column: int
    most: str
    """The highest mark as the roster writes it, or nothing if the roster does not say."""
    rows: list[int]


@dataclass
class Form:
    """The meaning of a gradebook's columns, by their numbers."""

    platform: str
    ids: list[int]
    """Columns that tell students apart. The first is the one in the platform's download."""
    names: list[int]
    assignments: list[Assignment] = field(default_factory=list)


def read_form(table: Table) -> Form:
    """Return the form of whichever platform wrote the table."""
    for read in (_nbgrader, _brightspace, _blackboard, _canvas, _moodle):
        if form := read(table):
            return form
    raise TreeError(
        f"{table.name} is not a gradebook of Canvas, Moodle, Blackboard, Brightspace or nbgrader. "
        f"Its first row starts: {', '.join(table.header[:4])[:100]}. {EXPORT}."
    )


def _canvas(table: Table) -> Form | None:
    if not (found := table.find("ID")) or found[0] not in (1, 2):
        return None
    at = found[0]
    form = Form("Canvas", [at, *table.find("SIS User ID", "SIS Login ID")], list(range(at)))
    rows = _with_id(table, [at])
    above = table.rows[1 : rows[0]] if rows else []
    points = next((row for row in above if any(NUMBER.fullmatch(x.strip()) for x in row)), None)
    if not points:
        raise TreeError(
            f"{table.name} has no row of Points Possible above its students, so the highest mark "
            f"is not known. {EXPORT}."
        )
    for column, header in enumerate(table.header):
        if NUMBER.fullmatch(most := points[column].strip()):
            parts = CANVAS_COLUMN.fullmatch(header)
            names = (header, *(parts.groups() if parts else ()))
            form.assignments.append(Assignment(names, column, most, rows))
    return form


def _moodle(table: Table) -> Form | None:
    found = [MOODLE_ID.fullmatch(cell) for cell in table.column(0)]
    if len({each["word"].strip() for each in found if each}) != 1:
        return None
    if None in found:
        raise TreeError(
            f"{table.name} starts like Moodle's grading worksheet, and row {found.index(None) + 2} "
            "has no participant's number. Delete that row."
        )
    # The grade is just before the maximum, which is the same in every row.
    columns = [
        column
        for column in range(1, len(table.header) - 1)
        if all(NUMBER.fullmatch(cell) for cell in table.column(column) if cell)
        and len(maxima := set(table.column(column + 1))) == 1
        and NUMBER.fullmatch(maxima.pop())
    ]
    columns = [column for column in columns if column + 1 not in columns]
    if not columns:
        raise TreeError(
            f"{table.name} starts like Moodle's grading worksheet, and has no grade followed by "
            "a maximum. Download the worksheet of an assignment that is graded in points, and not "
            "on a scale."
        )
    # An anonymous worksheet has the status where the names would be.
    has_names = len(set(table.column(1))) * 2 >= len(found) and not re.match(
        r"e?sta", table.header[1], re.I
    )
    names = [1, *table.find("Last name", "Surname")] if has_names else []
    form = Form("Moodle", [column for column in range(columns[-1]) if column not in names], names)
    for column in columns:
        most = table.column(column + 1)[0]
        form.assignments.append(
            Assignment((table.header[column],), column, most, _with_id(table, [0]))
        )
    return form


def _blackboard(table: Table) -> Form | None:
    found = {at: it for at, x in enumerate(table.header) if (it := BLACKBOARD_COLUMN.fullmatch(x))}
    if not found:
        return None
    username = (table.find("Username") or [min(2, min(found) - 1)])[0]
    names = table.find("First Name", "Last Name") or list(range(username))
    form = Form("Blackboard", [username, *table.find("Student ID")], names)
    rows = _with_id(table, [username])
    for column, parts in found.items():
        if not parts["up_to"] and not NOT_POINTS.search(parts["unit"] or ""):  # "up to" is a total.
            called = (parts[0], parts["title"], parts["id"])
            form.assignments.append(Assignment(called, column, parts["most"] or "", rows))
    return form


def _brightspace(table: Table) -> Form | None:
    columns = range(len(table.header))
    with_sign = [at for at in columns if all(x.startswith("#") for x in table.column(at))]
    if not table.find("OrgDefinedId", "End-of-Line Indicator") and columns[-1] not in with_sign:
        return None
    found = {at: it for at in columns if (it := BRIGHTSPACE_COLUMN.fullmatch(table.header[at]))}
    marks = [at for at in found if found[at]["kind"]] or [at for at in found if found[at]["most"]]
    before = range(min(marks, default=0))
    ids = table.find("OrgDefinedId", "Username") or [at for at in before if at in with_sign]
    others = [at for at in before if at not in ids and "@" not in "".join(table.column(at))]
    form = Form("Brightspace", ids, table.find("First Name", "Last Name") or others[:2])
    for column in marks:
        parts = found[column]
        called = (parts[0], parts["title"], parts["title"] + (parts["kind"] or ""))
        form.assignments.append(
            Assignment(called, column, parts["most"] or "", _with_id(table, ids))
        )
    return form if ids else None


def _nbgrader(table: Table) -> Form | None:
    if len(found := table.find("assignment", "student_id", "raw_score", "max_score")) < 4:
        return None
    title, student, score, most = found
    form = Form("nbgrader", [student, *table.find("email")], table.find("first_name", "last_name"))
    for name in dict.fromkeys(table.column(title)):
        rows = [number for number, cell in enumerate(table.column(title), 1) if cell == name]
        form.assignments.append(Assignment((name,), score, table.rows[rows[0]][most], rows))
    return form


def _with_id(table: Table, ids: list[int]) -> list[int]:
    """Return the numbers of the rows that are students."""
    return [n for n, row in enumerate(table.rows) if n and any(row[at].strip("# ") for at in ids)]
