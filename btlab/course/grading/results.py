"""What `btlab grade` writes: the gradebook, a report on the class, and a page for each student."""

import csv
import io
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from btlab.course.grading.feedback import feedback_page
from btlab.course.grading.headings import tasks_of
from btlab.course.grading.job import ExerciseInfo, Job, Outcome
from btlab.course.grading.pages import SIGNATURE, number, page
from btlab.course.writing import write_all

# grades.csv is a stored format: teachers' scripts and spreadsheets depend on its columns.
BEFORE, AFTER = ["student", "status", "total", "out_of"], ["seed", "version"]
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.I)


class Column(NamedTuple):
    """An exercise in the report. Those that judge one answer have the same `task` and `heading`."""

    exercise: ExerciseInfo
    task: int
    label: str
    heading: str
    statuses: Counter[str]


def write_results(
    outcomes: Mapping[str, Outcome],
    job: Job,
    solved: Path,
    out: Path,
    unaccounted: Sequence[tuple[str, str]] = (),
    more: Mapping[Path, bytes | Path | None] = {},
) -> None:
    """Write every file or none, and delete the pages of students who are no longer in the class.

    Args:
        outcomes: How each student's submission went.
        job: The solved lesson's job.
        solved: The solved lesson.
        out: The folder of results.
        unaccounted: The name and the reason, for each student or file that is left out somewhere.
        more: Further paths, each with its bytes, a finished file to copy, or None to delete it.
    """

    def files() -> Iterator[tuple[Path, bytes | Path | None]]:
        # Old pages go first: where capitals do not count, one may have a new page's name.
        yield from ((path, None) for path in (out / "feedback").glob("*.html") if _is_ours(path))
        yield out / "grades.csv", gradebook(outcomes, job)
        yield out / "report.html", report(solved, outcomes, job, unaccounted)
        for student, name in page_names(outcomes).items():
            yield out / "feedback" / name, feedback_page(solved, student, outcomes[student])
        yield from more.items()

    write_all(files())


def gradebook(outcomes: Mapping[str, Outcome], job: Job) -> bytes:
    """Return grades.csv, with the byte-order mark by which Excel knows UTF-8."""
    exercises = job.exercises
    names = [*BEFORE, *AFTER, *(exercise.name for exercise in exercises)]
    columns = [x.name if names.count(x.name) == 1 else f"{x.module}.{x.name}" for x in exercises]
    out_of, made_by = sum(exercise.points for exercise in exercises), version("btlab")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*BEFORE, *columns, *AFTER])
    for student, outcome in outcomes.items():
        scores = [outcome.marks[x].score if x in outcome.marks else None for x in exercises]
        numbers = map(number, [outcome.total, out_of, *scores])
        writer.writerow([as_text(student), as_text(outcome.status), *numbers, job.seed, made_by])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def report(
    solved: Path,
    outcomes: Mapping[str, Outcome],
    job: Job,
    unaccounted: Sequence[tuple[str, str]] = (),
) -> bytes:
    """Return the teacher's page: what needs a look, the pass rates, and every student's marks."""
    columns, misconceptions = [], []
    for task, (heading, exercises) in enumerate(tasks_of(solved, job.exercises), 1):
        for part, exercise in enumerate(exercises, 1):
            marks = [each.marks[exercise] for each in outcomes.values() if exercise in each.marks]
            label = f"{task}.{part}" if len(exercises) > 1 else str(task)
            statuses = Counter(mark.status for mark in marks)
            columns.append(column := Column(exercise, task, label, heading, statuses))
            common = Counter(mark.misconception for mark in marks if mark.misconception)
            misconceptions += [(count, column, text) for text, count in common.most_common(5)]
    totals = [each.total for each in outcomes.values() if each.total is not None]
    return page(
        "report.html",
        f"{solved.stem}: class report",
        job=job,
        version=version("btlab"),
        marked=totals,
        out_of=sum(exercise.points for exercise in job.exercises),
        mean=statistics.fmean(totals or [0]),
        median=statistics.median(totals or [0]),
        doubtful=_reasons_to_look(outcomes, unaccounted),
        columns=columns,
        misconceptions=misconceptions,
        outcomes=outcomes,
        pages=page_names(outcomes),
    )


def page_names(students: Iterable[str]) -> dict[str, str]:
    """Return a file name for each student, distinct even where capitals do not count."""
    names, taken = {}, set()
    for student in students:
        name = re.sub(r"^\.|[^\w .,@'()-]", "_", student)[:50]
        if device := WINDOWS_DEVICE.match(name):
            name = name.replace(".", "_")
        if device or name != student or not name:
            name += "-" + sha256(student.encode(errors="replace")).hexdigest()[:8]
        while name.casefold() in taken:
            name += "-" + sha256(student.encode(errors="replace")).hexdigest()[:8]
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names


def as_text(name: str) -> str:
    """Return a name that a spreadsheet will not take for a formula.

    >>> as_text("=1+1"), as_text("Ada")
    ("'=1+1", 'Ada')
    """
    first = unicodedata.normalize("NFKC", name).lstrip()[:1]  # Wide signs start formulas too.
    return f"'{name}" if first in ("=", "+", "-", "@") else name


def _reasons_to_look(
    outcomes: Mapping[str, Outcome], unaccounted: Sequence[tuple[str, str]]
) -> dict[str, list[str]]:
    """Return the reasons by name. A submission that matches nobody has an outcome as well."""
    reasons = {
        name: [outcome.status] * (outcome.status != "graded") + outcome.doubts
        for name, outcome in outcomes.items()
    }
    for name, reason in unaccounted:
        reasons.setdefault(name, []).append(reason)
    return {name: each for name, each in reasons.items() if each}


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE.encode()
