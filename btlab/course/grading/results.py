"""What `btlab grade` writes: the gradebook, a report on the class, and a page for each student."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from btlab.course.grading.job import Job, Outcome
from btlab.templates import render
from btlab.tracing.storage.files import write_whole
from btlab.views.markup.pieces import sentence_html

# grades.csv is a stored format: teachers' scripts and spreadsheets depend on its columns.
BEFORE, AFTER = ["student", "status", "total", "out_of"], ["seed", "version"]
SIGNATURE = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="btlab grade">'
"""How every page begins, by which a later grading knows the pages that it may delete."""
SYMBOLS = {"passed": "✓", "failed": "✗", "unanswered": "○"}
MOST_PROBLEMS, LONGEST_TEXT = 20, 2000


def write_results(outcomes: Mapping[str, Outcome], job: Job, solved: Path, out: Path) -> None:
    """Write every file, and delete the pages of students who are no longer in the class."""
    lesson = solved.stem
    # The gradebook is first because Excel may have it locked, and then nothing else changes.
    files = {out / "grades.csv": gradebook(outcomes, job)}
    files[out / "report.html"] = report(lesson, outcomes, job)
    for student, name in page_names(outcomes).items():
        files[out / "feedback" / name] = feedback(lesson, student, outcomes[student])
    for path, content in files.items():
        write_whole(path, content)
    for path in (out / "feedback").glob("*.html"):
        is_new = path in files or any(map(path.samefile, files))
        if not is_new and path.read_bytes().startswith(SIGNATURE.encode()):
            path.unlink()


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
        scores = [outcome.marks[x].score if outcome.marks else None for x in exercises]
        numbers = map(_number, [outcome.total, out_of, *scores])
        writer.writerow([_as_text(student), outcome.status, *numbers, job.seed, made_by])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def report(lesson: str, outcomes: Mapping[str, Outcome], job: Job) -> bytes:
    """Return the page of pass rates and the commonest misconceptions, with links to feedback."""
    marked = [outcome.marks for outcome in outcomes.values() if outcome.marks]
    statuses, misconceptions = {}, []
    for exercise in job.exercises:
        marks = [each[exercise] for each in marked]
        statuses[exercise] = Counter(mark.status for mark in marks)
        common = Counter(mark.misconception for mark in marks if mark.misconception)
        misconceptions += [(count, exercise, text) for text, count in common.most_common(5)]
    totals = {"marked": len(marked), "statuses": statuses, "misconceptions": misconceptions}
    students = {"outcomes": outcomes, "pages": page_names(outcomes)}
    return _page("report.html", f"{lesson}: class report", seed=job.seed, **totals, **students)


def feedback(lesson: str, student: str, outcome: Outcome) -> bytes:
    """Return the page that tells a student what each answer earned, and why."""
    title, problems = f"{lesson}: {student}", list(outcome.problems.values())[:MOST_PROBLEMS]
    return _page("feedback.html", title, outcome=outcome, problems=problems, symbols=SYMBOLS)


def page_names(students: Iterable[str]) -> dict[str, str]:
    """Return a file name for each student, distinct even where capitals do not count."""
    names, taken = {}, {"con", "prn", "aux", "nul"}
    for student in students:
        name = re.sub(r"[^\w .,@'-]", "_", student)[:50]
        if name != student or name.casefold() in taken:
            name += "-" + sha256(student.encode()).hexdigest()[:8]
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names


def _page(template: str, title: str, **values: object) -> bytes:
    page = render(f"course/grading/{template}", title=title, number=_number, prose=_prose, **values)
    return f"{SIGNATURE}\n{page}".encode(errors="replace")


def _prose(text: str) -> str:
    return sentence_html(text[:LONGEST_TEXT])


def _number(value: float | None) -> str:
    """Return a score without a needless decimal point, or nothing for no score.

    >>> _number(2.0), _number(0.1 + 0.2), _number(None)
    ('2', '0.3', '')
    """
    return "" if value is None else f"{round(value, 4):.10g}"


def _as_text(name: str) -> str:
    """Return a name that a spreadsheet will not take for a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
