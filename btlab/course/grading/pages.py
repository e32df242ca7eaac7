"""The feedback page for each student, and the report on the class."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256

from markupsafe import Markup

from btlab.course.grading.gradebook import number
from btlab.course.grading.job import Job, Outcome
from btlab.templates import render
from btlab.views.markup.pieces import sentence_html

SIGNATURE = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="btlab grade">'
"""How every page begins, by which a later grading knows the pages that it may delete."""
SYMBOLS = {"passed": "✓", "failed": "✗", "unanswered": "○"}
MOST_PROBLEMS, LONGEST_TEXT = 20, 2000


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


def feedback(lesson: str, student: str, outcome: Outcome) -> bytes:
    """Return the page that tells a student what each answer earned, and why."""
    title, problems = f"{lesson}: {student}", list(outcome.problems.values())[:MOST_PROBLEMS]
    return _page("feedback.html", title=title, outcome=outcome, problems=problems, symbols=SYMBOLS)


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
    title = f"{lesson}: class report"
    return _page("report.html", title=title, seed=job.seed, **totals, **students)


def _page(template: str, **values: object) -> bytes:
    page = render(f"course/grading/{template}", number=number, prose=_prose, **values)
    return f"{SIGNATURE}\n{page}".encode(errors="replace")


def _prose(text: str) -> Markup:
    return Markup(sentence_html(text[:LONGEST_TEXT]))
