"""grades.csv, a stored format: teachers' scripts and spreadsheets depend on its columns."""

import csv
import io
from collections.abc import Mapping
from importlib.metadata import version

from btlab.course.grading.job import Job, Outcome

BEFORE, AFTER = ["student", "status", "total", "out_of"], ["seed", "version"]


def gradebook(outcomes: Mapping[str, Outcome], job: Job) -> bytes:
    """Return the file, with the byte-order mark by which Excel knows UTF-8."""
    exercises = job.exercises
    names = [*BEFORE, *AFTER, *(exercise.name for exercise in exercises)]
    columns = [x.name if names.count(x.name) == 1 else f"{x.module}.{x.name}" for x in exercises]
    out_of, made_by = sum(exercise.points for exercise in exercises), version("btlab")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*BEFORE, *columns, *AFTER])
    for student, outcome in outcomes.items():
        scores = [outcome.marks[x].score if outcome.marks else None for x in exercises]
        numbers = map(number, [outcome.total, out_of, *scores])
        writer.writerow([_as_text(student), outcome.status, *numbers, job.seed, made_by])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def number(value: float | None) -> str:
    """Return a score without a needless decimal point, or nothing for no score.

    >>> number(2.0), number(0.1 + 0.2), number(None)
    ('2', '0.3', '')
    """
    return "" if value is None else f"{round(value, 4):.10g}"


def _as_text(name: str) -> str:
    """Return a name that a spreadsheet will not take for a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
