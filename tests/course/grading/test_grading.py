"""What `btlab grade` makes of a class."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from btlab.cli import main
from btlab.course.grading.demos import Demos
from btlab.course.grading.job import Cell

# btlab 0.1.0 wrote these for the class below. Never write them again.
GRADES_V1 = Path(__file__).parent / "grades-v1.csv"
FEEDBACK_V1 = Path(__file__).parent / "feedback-v1.html"

EXERCISES = '''
from btlab.course import exercise, expect

@exercise(variable="double", points=1, wrong={"That is the square.": lambda x: x * x})
def doubling(answer, seed):
    """Double a number."""
    got = answer(seed + 3)
    expect(got == 2 * seed + 6, f"It gave <b>{got}</b>.")

@exercise(variable="half", points=2.5)
def halving(answer, seed):
    """Halve a number."""
    expect(answer(8) == 4, "It did not halve.")
'''
TOP = "from btlab import *\nfrom btlab.course import check\nimport sums"
DOUBLE, HALF = "double = lambda x: x + x", "def half(x):\n    return x / 2"
CHECKS = ["check(sums.doubling, double)", "check(sums.halving, half).require()"]
LESSON = [TOP, DOUBLE, CHECKS[0], HALF, CHECKS[1]]
HOG = "hog = []\nfor _ in range(100):\n    hog.append(b'x' * 10**7)"
STUBBORN = "while True:\n    try:\n        while True: pass\n    except: pass"
LEAN = "import sys\nif not {'nbformat', 'IPython', 'ipywidgets'} & set(sys.modules):\n "

# Each student's cells, and their scores for doubling and halving.
CLASS = {
    "good": (LESSON, "1 2.5"),
    "wrong": ([TOP, "double = lambda x: x * x", HALF], "0 2.5"),
    "blank": ([TOP, "double = ...", "def half(x):\n  raise NotImplementedError", *CHECKS], "0 0"),
    "edited checks": ([TOP, "double = abs", "check(sums.doubling, lambda x: 2 * x)"], "0 0"),
    "knows one seed": (["double = lambda x: 6", HALF], "0 2.5"),
    "raises": ([f"1 / 0\n{DOUBLE}", "def (", "input()", "exit()", HALF], "1 2.5"),
    "loops": ([f"{DOUBLE}\n{STUBBORN}", HALF], "1 2.5"),
    "sleeps": (["import time; time.sleep(999)", DOUBLE, HALF], "1 2.5"),
    "stuck in C": (["def double(x):\n    return sum(range(10**15))", HALF], "0 2.5"),
    "hog": ([HOG, DOUBLE, HALF], "1 2.5"),
    "quick hog": (["hog = b'x' * 290_000_000", DOUBLE, HALF], "1 2.5"),
    "crashes": (["import os; os._exit(0)", DOUBLE, "half = lambda x: os._exit(3)"], "1 0"),
    "reordered": (["half = a", "a = b", "b = lambda x: x / 2", DOUBLE, TOP], "1 2.5"),
    "helper below": (["double = lambda x: twice(x)", "def twice(x): return 2 * x"], "1 0"),
    "ran out of order": (
        [(1, "n = 3"), (3, "double = lambda x, n=n: n * x"), (2, "n = 2")],
        "1 0",
    ),
    "reuses names": (
        ["n = 2\ndouble = lambda x: n * x", "n = 5", f"{HALF}\nhalf = 0.5", "double = 7"],
        "1 2.5",
    ),
    "magics": (
        [
            f"%%time\n%pip install nothing\n!exit 1\n%time {DOUBLE}\ndisplay(double)",
            f"%%writefile mine.py\n{HALF}",
            "import asyncio\nawait asyncio.sleep(0)\nfrom mine import half",
            "%%bash\ndouble = 1",
        ],
        "1 2.5",
    ),
    "views": ([TOP, "draw(Stub('a'))\nview = debug(Stub('a'))\nview", LEAN + DOUBLE], "1 0"),
    "checks are free": (
        [TOP, "calls = []\ncheck(sums.halving, calls.append)", f"if not calls: {DOUBLE}"],
        "1 0",
    ),
    "reads a check": ([TOP, f"if not check(sums.halving, abs).passed: {DOUBLE}"], "1 0"),
    "=Zoë": ([DOUBLE], "1 0"),
}


def save(path, cells):
    counted = [cell if isinstance(cell, tuple) else (None, cell) for cell in cells]
    blank = {"cell_type": "code", "metadata": {}, "outputs": []}
    cells = [blank | {"execution_count": count, "source": source} for count, source in counted]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    )


def set_up(root, lesson=LESSON):
    save(root / "teacher/lesson.ipynb", lesson)
    (root / "teacher/sums.py").write_text(EXERCISES)
    save(root / "class/good.ipynb", LESSON)
    words = ["grade", root / "class", "--lesson", root / "teacher/lesson.ipynb"]
    return [*map(str, words), "--out", str(root / "results")]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("grading")
    words = [*set_up(root), "--seed", "7", "--timeout", "1", "--memory", "300", "--jobs", "4"]
    for student, (cells, _) in CLASS.items():
        save(root / f"class/{student}.ipynb", cells)
    (root / "class/corrupt.ipynb").write_text('{"cells": [')
    (root / "class/absent").mkdir()
    save(root / "class/own files/work.ipynb", [TOP, "from mine import half", "double = abs"])
    (root / "class/own files/mine.py").write_text(HALF)
    (root / "class/own files/sums.py").write_text(EXERCISES.replace("==", "!="))
    (root / "class/own files/random.py").write_text("raise SystemExit")
    before = contents(root)
    main(words)
    return root, words, before


def row_of(student, root):
    with (root / "results/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return next(row for row in csv.DictReader(file) if row["student"].lstrip("'") == student)


@pytest.mark.parametrize("student", CLASS)
def test_each_student_gets_the_marks_that_their_code_earns(student, graded):
    row = row_of(student, graded[0])
    assert (row["status"], f"{row['doubling']} {row['halving']}") == ("graded", CLASS[student][1])


def test_a_student_may_bring_modules_but_not_replace_the_teachers(graded):
    row = row_of("own files", graded[0])
    assert (row["doubling"], row["halving"]) == ("0", "2.5")


def test_the_gradebook_is_the_bytes_that_the_first_release_wrote_for_this_class(graded):
    written = (graded[0] / "results/grades.csv").read_bytes()
    assert written.replace(version("btlab").encode(), b"0.1.0") == GRADES_V1.read_bytes()


def test_grading_again_replaces_the_results_of_the_first_release(tmp_path):
    words, results = set_up(tmp_path), tmp_path / "results"
    (results / "feedback").mkdir(parents=True)
    shutil.copy(GRADES_V1, results / "grades.csv")
    shutil.copy(FEEDBACK_V1, results / "feedback/left the class.html")
    main(words)
    assert row_of("good", tmp_path)["seed"] == "0"
    assert [page.name for page in (results / "feedback").iterdir()] == ["good.html"]


def test_grading_changes_no_file_but_the_results(graded):
    root, _, before = graded
    assert contents(root / "class") | contents(root / "teacher") == before


@pytest.mark.parametrize(
    ("student", "told"),
    [
        ("wrong", "That is the square."),
        ("wrong", "2.5 of 3.5"),
        ("knows one seed", "It gave &lt;b&gt;6&lt;/b&gt;."),
        ("blank", "○ unanswered, 0 of 2.5"),
        ("raises", "Cell 1, line 1 raised ZeroDivisionError"),
        ("raises", "Cell 2 raised SyntaxError"),
        ("loops", "Cell 1, line 2 took more than 1 s"),
        ("stuck in C", "Your answer took more than 1 s"),
        ("hog", "Cell 1, line 2 took more than 300 MB"),
        ("quick hog", "Cell 1, line 1 took more than 300 MB"),
        ("crashes", "Your answer made Python exit or crash"),
        ("corrupt", "not valid JSON"),
    ],
)
def test_feedback_says_what_happened(student, told, graded):
    assert told in (graded[0] / f"results/feedback/{student}.html").read_text(encoding="utf-8")


def test_a_cell_that_ran_on_a_second_try_is_no_problem(graded):
    assert b"NameError" not in (graded[0] / "results/feedback/reordered.html").read_bytes()


def test_the_report_counts_passes_and_misconceptions(graded):
    report = (graded[0] / "results/report.html").read_text(encoding="utf-8")
    passes = sum(scores.startswith("1") for _, scores in CLASS.values())
    assert f"{passes / (len(CLASS) + 1):.0%}<td>{passes}<td>" in report
    assert "<td>1<td>Double a number" in report and "That is the square." in report


@pytest.mark.slow
def test_a_second_run_gives_the_same_results_and_drops_only_its_own_stale_pages(graded):
    root, words, _ = graded
    (root / "results/feedback/my notes.html").write_text("mine")
    first = contents(root / "results")
    (root / "results/feedback/left.html").write_bytes(first[root / "results/feedback/good.html"])
    main(words)
    assert contents(root / "results") == first


@pytest.mark.parametrize(
    ("lesson", "options", "complaint"),
    [
        ([TOP, "double = lambda x: 6", CHECKS[0]], "--seed 1", "full marks on seed 1: doubling"),
        (["import summs", DOUBLE], "", "checks no exercise.*\n.*No module named 'summs'"),
        ([TOP, EXERCISES, "check(halving, 1)"], "", "Move it to a .py file"),
        ([TOP, DOUBLE, *CHECKS], "", "does not get through its checks.*\n.*Cell 4.*'half'"),
        (LESSON, "--memory 1", "starting up took more than 1 MB"),
        (LESSON, "--jobs 0", "--jobs=0"),
        (LESSON, "--timeout -1", "--timeout=-1"),
    ],
)
def test_a_lesson_or_an_option_that_cannot_work_is_refused(lesson, options, complaint, tmp_path):
    with pytest.raises(SystemExit, match=complaint):
        main([*set_up(tmp_path, lesson), *options.split()])
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("own", "lines_left_out"),
    [
        ("answer = tree", [2, 3, 4, 6, 7]),
        ("answer = f(last)", [4, 6, 7]),
        ("answer = notes", [3, 4, 7]),
        ("print(tried)", [2, 3, 4, 6]),
        ("", [2, 3, 4, 6, 7]),
    ],
)
def test_a_demonstration_is_left_out_unless_the_student_uses_it(own, lines_left_out):
    lesson = Cell(
        1,
        "tree = Stub('a')\nrec = record(tree)\nlast = rec[-1]\nprint(last)\n"
        "notes = []\nnotes.append(rec.ticks)\ndef tried(): return record(tree)",
    )
    unused = Demos([lesson]).unused([lesson, Cell(2, own)], ["answer"])
    assert unused == [lesson.step(line, 0) for line in lines_left_out]


def test_demonstrations_run_if_the_lessons_own_answer_needs_them(tmp_path):
    hidden = "def keep(rec):\n    global two\n    two = rec.ticks"
    lesson = [TOP, hidden, "keep(record(Stub('a'), ticks=2))", "double = lambda x: two * x"]
    words = set_up(tmp_path, [*lesson, CHECKS[0]])
    save(tmp_path / "class/good.ipynb", lesson)
    main(words)
    assert row_of("good", tmp_path)["total"] == "1"


@pytest.mark.slow
def test_a_real_lesson_earns_full_marks_solved_and_none_as_released(tmp_path):
    lesson = Path(__file__).parents[3] / "tutorials/solutions/04-memory.ipynb"
    main(["release", str(lesson), "--out", str(tmp_path / "class/blank")])
    (tmp_path / "class/solved.ipynb").write_bytes(lesson.read_bytes())
    main(["grade", f"{tmp_path}/class", "--lesson", str(lesson), "--out", f"{tmp_path}/results"])
    blank, solved = row_of("blank", tmp_path), row_of("solved", tmp_path)
    assert (blank["total"], solved["total"]) == ("0", solved["out_of"])
    assert b"did not run" not in (tmp_path / "results/feedback/blank.html").read_bytes()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends Unix signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interruption_leaves_earlier_results_and_no_child(how, tmp_path):
    words, note = set_up(tmp_path), tmp_path / "pid"
    tell = f"import os, pathlib\npathlib.Path({str(note)!r}).write_text(str(os.getpid()))"
    save(tmp_path / "class/slow.ipynb", [tell, STUBBORN])
    (tmp_path / "results").mkdir()
    (tmp_path / "results/grades.csv").write_text("earlier")
    # A test runner in the background passes on an ignored SIGINT.
    script = (
        "import signal, btlab.cli; signal.signal(2, signal.default_int_handler); btlab.cli.main()"
    )
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script, *words], env=scratch) as grader:
        while not (note.exists() and note.read_text()):
            assert grader.poll() is None
            time.sleep(0.05)
        child = psutil.Process(int(note.read_text()))
        grader.send_signal(getattr(signal, how))
    for _ in range(600):
        try:
            if child.status() == psutil.STATUS_ZOMBIE:
                break
        except psutil.NoSuchProcess:
            break
        time.sleep(0.05)
    else:
        child.kill()
        pytest.fail("The child outlived the grader.")
    assert contents(tmp_path / "results") == {tmp_path / "results/grades.csv": b"earlier"}
