"""The feedback page for each student, and the report on the class."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from html import escape
from urllib.parse import quote

from btlab.assets import asset
from btlab.course.grading.gradebook import number
from btlab.course.grading.job import Outcome, Question

SIGNATURE = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="btlab grade">'
SYMBOLS = {"passed": "✓", "failed": "✗", "unanswered": "○"}
MOST_PROBLEMS = 20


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
    parts = []
    if outcome.marks:
        out_of = sum(question.points for question in outcome.marks)
        parts.append(f'<p class="total">{number(outcome.total)} of {number(out_of)}</p>')
    if outcome.status != "graded":
        parts.append(f"<p>{escape(outcome.status)}</p>")
    for question, mark in outcome.marks.items():
        earned = f"{number(mark.score)} of {number(question.points)}"
        score = f"{SYMBOLS[mark.status]} {mark.status}, {earned}"
        cause = mark.misconception and f"A likely cause: {mark.misconception}"
        texts = [mark.message, mark.where, cause]
        parts.append(f'<section class="{mark.status}"><h2>{_prose(question.title)}</h2>')
        parts += [f"<b>{score}</b>", *(f"<p>{_prose(text)}</p>" for text in texts if text)]
        parts.append("</section>")
    if outcome.problems:
        parts.append(
            "<h2>What did not run</h2><p>Cells are counted from the top, text included.</p>"
        )
        parts.append(_list(map(_prose, list(outcome.problems.values())[:MOST_PROBLEMS])))
    return _page(f"{lesson}: {student}", parts)


def report(
    lesson: str, outcomes: Mapping[str, Outcome], questions: Sequence[Question], seed: int
) -> bytes:
    """Return the page of pass rates and the commonest misconceptions, with links to feedback."""
    marked = [outcome.marks for outcome in outcomes.values() if outcome.marks]
    rates, beliefs = [], []
    for question in questions:
        marks = [each[question] for each in marked]
        counts = Counter(mark.status for mark in marks)
        rate = counts["passed"] / max(len(marks), 1)
        meter = f'<meter value="{rate:.3f}"></meter> {rate:.0%}'
        rates.append([_prose(question.title), meter, *(str(counts[status]) for status in SYMBOLS)])
        common = Counter(mark.misconception for mark in marks if mark.misconception)
        beliefs += [(count, question.title, text) for text, count in common.most_common(5)]
    beliefs.sort(key=lambda belief: -belief[0])
    names = page_names(outcomes)
    students = [
        [
            f'<a href="feedback/{quote(names[student])}">{escape(student)}</a>',
            number(outcome.total),
            escape(outcome.status),
        ]
        for student, outcome in outcomes.items()
    ]
    return _page(
        f"{lesson}: class report",
        [
            f"<p>{len(marked)} of {len(outcomes)} submissions were run, on seed {seed}.</p>",
            "<h2>Pass rates</h2>",
            _table(["Exercise", "Pass rate", *map(str.capitalize, SYMBOLS)], rates),
            "<h2>Commonest misconceptions</h2>",
            _table(
                ["Students", "Exercise", "What they were told"],
                [[str(count), _prose(title), _prose(text)] for count, title, text in beliefs],
            ),
            "<h2>Students</h2>",
            _table(["Student", "Total", "Status"], students),
        ],
    )


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text[:2000]))


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def _table(heads: list[str], rows: list[list[str]]) -> str:
    if not rows:
        return "<p>None.</p>"
    lines = ["<tr><th>" + "<th>".join(heads), *("<tr><td>" + "<td>".join(row) for row in rows)]
    return "\n".join(["<table>", *lines, "</table>"])


def _page(title: str, parts: list[str]) -> bytes:
    style = asset("course/grading/grades.css")
    head = [SIGNATURE, '<meta name="viewport" content="width=device-width">']
    head += [f"<title>{escape(title)}</title>", f"<style>{style}</style>"]
    return "\n".join([*head, f"<h1>{escape(title)}</h1>", *parts, ""]).encode(errors="replace")
