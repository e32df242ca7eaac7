"""The pages that `btlab grade` writes."""

import csv
import errno
import io
import itertools
import os
import re
import tracemalloc
from pathlib import Path, PureWindowsPath

import pytest
from bs4 import BeautifulSoup

from btlab import TreeError
from btlab.course.grading import results
from btlab.course.grading.feedback import feedback_page
from btlab.course.grading.job import ExerciseInfo, Job, Mark, Outcome
from tests.course.publishing.solved import files_in

SOLVED = Path(__file__).parents[3] / "tutorials/solutions/03-selector.ipynb"
ONE = ExerciseInfo("sums", "one", "one", "One.", 1, cell=14)
JOB = Job([], [ONE], "", 0)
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


def rows(page, table):
    found = BeautifulSoup(page, "html.parser").select_one(table).decode().split("<tr>")[2:]
    return [" ".join(BeautifulSoup(row, "html.parser").get_text(" ").split()) for row in found]


def test_the_report_starts_with_what_needs_a_look_and_has_every_mark():
    half = ONE._replace(name="half", is_hidden=True)
    marks = {ONE: Mark("passed", 1), half: Mark("failed")}
    outcomes = {
        "al": Outcome(marks=marks, notes=["Took b.ipynb."]),
        "bo": Outcome(marks=marks, doubts=["It may be a draft."], notes=["Took c.ipynb."]),
        "cy": Outcome("unmarked: The disk is full."),
    }
    job = Job([], [ONE, half], "", 0)
    page = results.report(
        SOLVED, outcomes, job, [("di", "Handed in nothing."), ("bo", "No match.")]
    ).decode()
    assert page.index('id="look"') < page.index('id="rates"') < page.index('id="students"')
    assert rows(page, "#look") == [
        "bo 1 It may be a draft. No match. Took c.ipynb.",
        "cy no mark unmarked: The disk is full.",
        "di no mark Handed in nothing.",
    ]
    assert rows(page, "#students") == [
        "al 1 ✓ 1 ✗ 0 Took b.ipynb.",
        "bo 1 ✓ 1 ✗ 0 ⚑ look",
        "cy ⚑ unmarked",
    ]
    assert rows(page, "#rates")[0] == "1.1 Exercise 1: flee, eat, paddle One. 1 100% 2 0 0"


def test_names_doubts_and_reasons_stay_text_in_the_report():
    outcomes = {"al": Outcome(doubts=[MARKUP], notes=[MARKUP]), "bo": Outcome(notes=[MARKUP])}
    page = results.report(SOLVED, outcomes, JOB, [(MARKUP, MARKUP)]).decode()
    assert "<i " not in page and len(ESCAPED.findall(page)) == 5


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@a", "\t=1", "\r=1", "\uff1d1"])
def test_a_name_is_no_formula_in_the_gradebook(name):
    book = results.gradebook({name: Outcome()}, JOB).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(book, newline="")))[1][0] == f"'{name}"


def test_every_name_gets_a_page_that_windows_allows_and_nobody_hides():
    names = results.page_names(["", ".al", "COM1", "nul.b", "\udc80", "\udc81"]).values()
    assert len(set(names)) == 6
    assert not any(name.startswith(".") or PureWindowsPath(name).is_reserved() for name in names)


@pytest.fixture
def earlier(tmp_path):
    outcomes = dict.fromkeys(["al", "bo"], Outcome(marks={ONE: Mark("passed", 1)}))
    results.write_results(outcomes, JOB, SOLVED, tmp_path, more={tmp_path / "upload.csv": b"old"})
    return files_in(tmp_path)


def write_again(out, **more):
    outcomes = dict.fromkeys(["al", "cy"], Outcome(marks={ONE: Mark("failed")}))
    further = {out / "upload.csv": b"new"} | {out / name: it for name, it in more.items()}
    results.write_results(outcomes, JOB, SOLVED, out, more=further)


def test_grading_again_replaces_every_file(earlier, tmp_path):
    write_again(tmp_path, copied=SOLVED)
    now = files_in(tmp_path)
    assert set(now) == {*earlier, "feedback/cy.html", "copied"} - {"feedback/bo.html"}
    assert not any(now.get(name) == content for name, content in earlier.items())
    assert now["copied"] == SOLVED.read_bytes()


@pytest.mark.parametrize(
    ("owner", "step", "steps", "code", "fix"),
    [(os, "fsync", 5, errno.ENOSPC, "Make room"), (Path, "replace", 10, errno.EACCES, "Close it")],
)
def test_trouble_at_any_step_leaves_the_earlier_results_whole(
    owner, step, steps, code, fix, earlier, tmp_path, monkeypatch
):
    real = getattr(owner, step)
    for failing in range(steps):
        calls = itertools.count()

        def fail_once(*given, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(code, os.strerror(code))
            return real(*given)

        monkeypatch.setattr(owner, step, fail_once)
        with pytest.raises(TreeError, match=f"Cannot write .* are as they were. {fix}"):
            write_again(tmp_path)
        assert files_in(tmp_path) == earlier


def test_only_one_page_is_in_memory_at_a_time(tmp_path):
    (replay := tmp_path / "replay.html").write_text("a" * 500_000)
    outcome = Outcome(marks={ONE: Mark("failed", replay=str(replay))})

    def peak(students):
        outcomes = dict.fromkeys(map(str, range(students)), outcome)
        tracemalloc.start()
        try:
            results.write_results(outcomes, JOB, SOLVED, tmp_path / "out")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    feedback_page(SOLVED, "al", outcome)  # What is loaded once must not count.
    assert peak(20) < peak(2) + 1_000_000
