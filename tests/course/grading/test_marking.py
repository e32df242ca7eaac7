"""How one notebook is marked: attempts, errors, hidden exercises, and the grader's own trouble."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from btlab import TreeError
from btlab.course.grading import process
from btlab.course.grading.grader import Grader
from btlab.course.grading.process import Limits
from tests.course.grading.test_grading import STUBBORN, save

SHOWN = """
from btlab import *
from btlab.course import exercise, expect

@exercise(variable="size", hints=["Keep it."])
def positive(answer, seed):
    expect(answer(2) == 2, "Not 2.")

@exercise(variable="size", points=2)
def negative(answer, seed):
    expect(answer(-2) == 2, "Not 2.")

@exercise(variable="walker", wrong={"It stands still.": Wait()})
def walking(answer, seed):
    rec = record(answer, ticks=3)
    expect(rec[2].status is SUCCESS, "It should succeed.", replay=rec, tick=2)
"""
SECRET = """
from btlab import *
from btlab.course import exercise, expect

@exercise(variable="walker")
def far(answer, seed):
    rec = record(Sequence(Condition(lambda agent: 4217), answer), ticks=9)
    steps = {SUCCESS: 4217, RUNNING: 0}[rec[9].status]
    expect(steps, "It should go on.", replay=rec)
"""
TOP = "from btlab import *\nfrom btlab.course import check\nimport shown"
SIZE, WALKER = "size = abs", "walker = Always(SUCCESS)"
HIDDEN = "### BEGIN HIDDEN TESTS\nimport secret\ncheck(secret.far, walker)\n### END HIDDEN TESTS"
SOLVED = f"### BEGIN SOLUTION\n{WALKER}\n### END SOLUTION"
BLANK = "walker = ...  # Your answer here"
CHECKS = "check(shown.positive, size)\ncheck(shown.negative, size)"
LESSON = [TOP, "from sizes import size", CHECKS, SOLVED, f"check(shown.walking, walker)\n{HIDDEN}"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")


@contextmanager
def marking(folder, seconds):
    """Give a function that marks a notebook with these cells."""
    save(folder / "teacher/lesson.ipynb", LESSON)
    (folder / "teacher/shown.py").write_text(SHOWN)
    (folder / "teacher/secret.py").write_text(SECRET)
    (folder / "teacher/sizes.py").write_text(f"### BEGIN SOLUTION\n{SIZE}\n### END SOLUTION")

    def mark(*cells, files=None):
        save(path := folder / f"{hash(cells)}.ipynb", [TOP, *cells])
        return grader.mark(path, files)

    with Grader(folder / "teacher/lesson.ipynb", 0, Limits(seconds, 1000)) as grader:
        mark.job = grader.job
        yield mark


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    with marking(tmp_path_factory.mktemp("marking"), seconds=1) as mark:
        yield mark


def scores(outcome):
    return [mark.score for mark in outcome.marks.values()]


def of(name, outcome):
    return next(mark for info, mark in outcome.marks.items() if info.name == name)


def test_the_lesson_tells_where_each_exercise_is_checked_and_which_are_hidden(mark):
    assert [(it.name, it.cell, it.is_hidden, it.hints) for it in mark.job.exercises] == [
        ("positive", 3, False, ("Keep it.",)),
        ("negative", 3, False, ()),
        ("walking", 5, False, ()),
        ("far", 5, True, ()),
    ]


SAME, FLIPPED = "size = lambda x: x", "size = lambda x: -x"
HALF_STUCK = "def size(x):\n    while x < 0: pass\n    return x"
ATTEMPTS = {
    "two halves": ([SAME, FLIPPED], [0, 2]),
    "two halves, the better first": ([FLIPPED, SAME], [0, 2]),
    "two halves in a cell": ([f"{FLIPPED}\n{SAME}"], [0, 2]),
    "a helper that changes": (["k = 1\nsize = lambda x: k * x", "k = -1"], [0, 2]),
    "halves on each side of a crash": ([SAME, "import os; os._exit(0)", FLIPPED], [0, 2]),
    "a half that loops": ([HALF_STUCK], [1, 0]),
    "a half that loops, and the other": ([HALF_STUCK, FLIPPED], [0, 2]),
    "a whole": ([SAME, SIZE, FLIPPED], [1, 2]),
}


@pytest.mark.parametrize(("cells", "earned"), ATTEMPTS.values(), ids=ATTEMPTS)
def test_exercises_on_one_variable_judge_one_attempt(cells, earned, mark):
    assert scores(mark(*cells))[:2] == earned


def test_a_tree_is_judged_again_once_its_helper_is_defined(mark):
    outcome = mark("walker = Condition(lambda agent: later())", "def later(): return True")
    assert of("walking", outcome).status == "passed"


def test_a_failure_has_the_students_code_its_cause_and_its_replay(mark):
    failed = of("walking", mark("walker = Wait()  # mine", "unrelated = 1"))
    assert (failed.answer, failed.misconception) == ("walker = Wait()  # mine", "It stands still.")
    assert Path(failed.replay).read_text(encoding="utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("cell", "message", "where"),
    [
        (
            "n = 1\nwalker = Always(SUCCESS",
            "'(' was never closed",
            "line 2: walker = Always(SUCCESS",
        ),
        ("n = 1\n walker = Wait()", "IndentationError", "line 2: walker = Wait()"),
        ("def walker()\n    pass", "expected ':'", "line 1: def walker()"),
        ("walker = ...\nwalker = Allways(SUCCESS)", "'Allways' is not", "line 2: walker = All"),
        ("step = Wiat()\nwalker = Sequence(step)", "'Wiat' is not", "line 1: step = Wiat()"),
        ("walker: Node = Always()", "TypeError", "line 1: walker: Node"),
        ("from btlab import walker", "name 'walker' from 'btlab'", "line 1: from btlab"),
        ("from mine import walker", "No module named 'mine'", "line 1: from mine"),
        ("walker = sum(range(10**15))", "took more than 1 s", "line 1: walker = sum"),
        ("walker = ...\nwalkr = Always(SUCCESS)", "but it has `walkr`", "line 2: walkr ="),
        ("Walker = Always(SUCCESS)", "but it has `Walker`", "line 1: Walker ="),
    ],
)
def test_an_answer_that_did_not_run_has_its_error_under_its_exercise(cell, message, where, mark):
    outcome = mark(cell)
    failed = of("walking", outcome)
    assert (failed.status, failed.answer) == ("failed", cell)
    assert message in failed.message
    assert "__init__.py" not in failed.message
    assert failed.where.startswith(where)
    assert of("positive", outcome).status == "unanswered"


@pytest.mark.parametrize(
    "cell",
    ["walker = ...\nwalker.name", "def make(): raise NotImplementedError\nwalker = make()"],
)
def test_a_blank_that_raises_is_still_a_blank(cell, mark):
    assert of("walking", mark(cell)).status == "unanswered"


def test_an_answer_that_ran_says_more_than_one_that_did_not(mark):
    assert of("walking", mark("walker = Wait()", "walker = Wait(")).message == "It should succeed."


@pytest.mark.parametrize("answer", ["Wait()", "Always(FAILURE)"])
def test_a_hidden_exercise_is_marked_and_none_of_its_code_is_told(answer, mark):
    failed = of("far", mark(f"walker = {answer}"))
    assert (failed.status, failed.replay) == ("failed", "")
    assert "4217" not in repr(failed)
    assert of("far", mark(WALKER)).score == 1


def test_a_hidden_module_is_not_among_the_students_files(mark):
    outcome = mark("import os\nraise ValueError(sorted(os.listdir()))")
    (problem,) = outcome.problems.values()
    assert problem.endswith("ValueError: ['shown.py', 'sizes.py']")


def test_a_solution_in_the_teachers_module_earns_a_student_nothing(mark, tmp_path):
    (tmp_path / "sizes.py").write_text(SIZE)
    assert mark("from sizes import size").total == 0
    assert mark("from sizes import size", files=tmp_path).total == 3


def test_the_timeout_takes_the_place_of_the_five_seconds_of_check(tmp_path):
    slow = "import time\ndef size(x):\n    for _ in range(next(naps, 0)):"
    with marking(tmp_path, seconds=60) as mark:
        outcome = mark("naps = iter([60])", f"{slow} time.sleep(0.1)\n    return abs(x)")
    assert scores(outcome)[:2] == [1, 2]


@pytest.mark.parametrize(
    ("cell", "doubt"),
    [
        (STUBBORN, "Cell 2, line 1 took more than 1 s."),
        (HALF_STUCK, "The answer to negative took more than 1 s."),
        ("import scipi", "No module named 'scipi'"),
        ("open('my data.csv')", "FileNotFoundError"),
        ("Size = abs", "but it has `Size`"),
        ("walker = Wait(", "'(' was never closed"),
        ("# Its cell has become text.", "No cell of code sets `walker`"),
    ],
)
def test_what_may_have_cost_marks_is_pointed_out_unless_none_were_lost(cell, doubt, mark):
    assert doubt in "".join(mark(cell).doubts)
    assert mark(cell, SIZE, WALKER).doubts == []


@pytest.mark.parametrize("walker", ["walker = Wait()", BLANK])
def test_a_plain_wrong_answer_or_a_blank_needs_no_look(walker, mark):
    assert mark(SAME, walker).doubts == []


def test_an_answer_beside_its_blank_is_shown_with_the_fix(mark):
    outcome = mark(cell := f"{BLANK}\nAlways(SUCCESS)")
    assert of("walking", outcome).answer == cell
    assert "must take the place of the `...`" in of("walking", outcome).message
    assert outcome.doubts == ["Cell 2 was changed, but `walker` is still a blank."]


@on_linux
@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("with open('/dev/full', 'w') as file: file.write('x')", "No space left"),
        ("def size(x):\n    with open('/dev/full', 'w') as file: file.write('x')", "No space left"),
        ("import os; os.kill(os.getpid(), 9)", "the system killed its process"),
    ],
)
def test_the_machines_trouble_leaves_the_row_unmarked(cell, reason, mark):
    outcome = mark(cell, WALKER)
    assert (outcome.status.partition(":")[0], outcome.total) == ("unmarked", None)
    assert reason in outcome.status
    assert mark(SIZE, WALKER).total == 5


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EACCES])
def test_a_file_that_cannot_be_copied_leaves_the_row_unmarked(number, mark, tmp_path, monkeypatch):
    def copy(source, target, copy=shutil.copyfile):
        if source.name == "mine.py":
            raise OSError(number, os.strerror(number))
        copy(source, target)

    (tmp_path / "mine.py").write_text(SIZE)
    assert mark("from mine import size", files=tmp_path).total == 3
    monkeypatch.setattr(shutil, "copyfile", copy)
    outcome = mark("from mine import size", files=tmp_path)
    assert outcome.total is None
    assert os.strerror(number) in outcome.status


def test_trouble_before_the_first_student_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(TreeError, match=r"Nobody was graded.*No such file"), marking(tmp_path, 1):
        pass


def test_a_notebook_that_uses_up_all_its_time_keeps_what_it_earned(mark, monkeypatch):
    monkeypatch.setattr(Limits, "in_all", 1.5)
    outcome = mark(SIZE, STUBBORN, STUBBORN, WALKER)
    assert (outcome.status, outcome.total) == ("unfinished: the notebook took more than 1.5 s", 3)


def test_one_student_leaves_nothing_behind_for_the_next(mark):
    mark("import builtins; builtins.abs = None; shown.expect = lambda *_, **__: None")
    assert scores(mark(SAME, WALKER)) == [1, 0, 1, 1]
    assert mark(SIZE).total == 3


def test_a_system_that_cannot_fork_gives_the_same_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "FORKS", False)
    with marking(tmp_path, seconds=2) as mark:
        outcome = mark("import os; os._exit(0)", HALF_STUCK, "walker = Wait()")
    assert scores(outcome) == [1, 0, 0, 0]
    assert of("walking", outcome).misconception == "It stands still."


@on_linux
@pytest.mark.slow
def test_the_marks_are_the_same_alone_eight_at_a_time_and_on_a_busy_machine(mark):
    work = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
    work = f"size = exec({work!r}) or abs"
    notebooks = [(work,), (work, WALKER), (SAME,), (HALF_STUCK,), (SIZE, WALKER), (STUBBORN, SIZE)]
    notebooks += [("import time; time.sleep(1.5); size = abs",), (FLIPPED, "walker = Wait()")]
    totals = [3, 5, 1, 1, 5, 3, 3, 2]

    def grade(jobs):
        with ThreadPoolExecutor(jobs) as pool:
            return [outcome.total for outcome in pool.map(lambda it: mark(*it), notebooks)]

    assert grade(1) == grade(8) == totals
    hogs = [subprocess.Popen([sys.executable, "-c", STUBBORN]) for _ in range(os.cpu_count())]
    try:
        assert grade(8) == totals
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def test_a_sweep_runs_in_the_notebooks_own_process_and_one_that_is_only_shown_is_skipped(tmp_path):
    with marking(tmp_path, seconds=10) as mark:
        outcome = mark(
            "import os\nrows = sweep(lambda seed: os.getpid(), 3)",
            "sweep(lambda seed: os._exit(1))",
            "size = abs if {row['result'] for row in rows} == {os.getpid()} else None",
        )
    assert scores(outcome)[:2] == [1, 2] and not outcome.problems
