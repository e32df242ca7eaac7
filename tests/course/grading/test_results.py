"""The pages that `btlab grade` writes."""

import re
from pathlib import Path

from btlab.course.grading import results
from btlab.course.grading.feedback import feedback_page
from btlab.course.grading.job import ExerciseInfo, Job, Mark, Outcome

SOLVED = Path(__file__).parents[3] / "tutorials/solutions/03-selector.ipynb"
MARKUP = '<i a="b">{{ 7 * 7 }}&'
ESCAPED = re.compile(r"&lt;i a=&(quot|#34);b&(quot|#34);&gt;{{ 7 \* 7 }}&amp;")


def report(outcomes, *exercises):
    return results.report(SOLVED, outcomes, Job([], list(exercises), "", 0)).decode()


def test_what_a_student_or_a_teacher_wrote_stays_text():
    exercise = ExerciseInfo("sums", "double", "double", MARKUP, 1)
    marks = {exercise: Mark("failed", 0, f"`{MARKUP}`", MARKUP, MARKUP)}
    outcome = Outcome(f"unfinished: {MARKUP}", marks, {"Cell 1": MARKUP})
    feedback = feedback_page(SOLVED, MARKUP, outcome).decode()
    assert "<code>&lt;i" in feedback
    for page, count in (feedback, 9), (report({MARKUP: outcome}, exercise), 7):
        assert "<i " not in page
        assert len(ESCAPED.findall(page)) == count


def test_the_commonest_misconception_comes_first():
    one, two = (ExerciseInfo("sums", name, name, name, 1) for name in ("one", "two"))
    often = {two: Mark("failed", misconception="Often.")}
    outcomes = {
        "al": Outcome(marks={one: Mark("failed", misconception="Seldom.")} | often),
        "bo": Outcome(marks={one: Mark("passed", 1)} | often),
    }
    assert re.findall(r"Often|Seldom", report(outcomes, one, two)) == ["Often", "Seldom"]


def test_a_class_with_nothing_to_mark_still_gets_a_report():
    page = report({"a b": Outcome("missing")}, ExerciseInfo("sums", "one", "one", "one", 1))
    assert "0 of 1 submissions" in page and "None." in page
    assert '<a href="feedback/a%20b.html">' in page


def test_pages_begin_as_those_of_the_first_release_did():
    # Grading again deletes a page that is out of date only if it begins like this.
    first = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="btlab grade">'
    assert first == results.SIGNATURE
    assert feedback_page(SOLVED, "al", Outcome()).decode().startswith(first)
