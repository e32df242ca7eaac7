"""What `check` remembers, and what `progress` makes of it.

progress-v1.jsonl is a student's file in format 1, which must always be read. Never write it again.
"""

import errno
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from btlab import FAILURE, SUCCESS, Stub, TreeError
from btlab.cli import main
from btlab.course import check, exercise, lesson01, lesson02, predict, predicting, progress, start
from btlab.course.checks import tally
from btlab.course.checks.journal import FILE, Entry, Journal
from btlab.course.grading.shell import VIEW_IDS
from btlab.course.syllabus import MATERIAL, lessons
from btlab.views.prediction.prediction import commit, guess_again, restore

SAMPLE = Path(__file__).with_name("progress-v1.jsonl").read_bytes()
VERDICT = ["Not quite. The answer is: FAILURE."]
TOTAL = progress().total
ANSWERS = {
    "right": lambda duck: duck.hunger > 30 and lesson01.fox_gap(duck) > 150,
    "wrong": lambda duck: duck.hunger > 30,
    "blank": ...,
}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """Work in the tutorials of a new course folder, with progress switched on."""
    start.copy_course(tmp_path / "course", solutions=True)
    monkeypatch.chdir(tmp_path / "course/tutorials")
    monkeypatch.delenv("BTLAB_PROGRESS")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setattr(start, "open_lab", lambda *_: None)
    monkeypatch.setattr(tally, "_DISPLAYED", set())
    return tmp_path / "course"


def answer(*names):
    for name in names:
        check(lesson01.snack, ANSWERS[name])


def lines(lesson=None):
    return repr(progress(lesson)).splitlines()


def finish(*numbers):
    for number in numbers:
        module = lessons()[number - 1].module
        for each in tally._exercises(module):
            Journal(Path.cwd()).add(Entry(each.module, each.name, "passed"))


@pytest.mark.parametrize(
    ("answers", "mark", "words", "kept"),
    [
        ("", "○", "not answered yet", 0),
        ("blank", "○", "not answered yet", 0),
        ("wrong wrong blank", "✗", "tried, and not passed yet", 1),
        ("wrong right right", "✓", "passed", 2),
        ("right blank", "✓", "passed", 1),
        ("right wrong", "✓", "passed earlier, though your latest answer did not", 2),
        ("right wrong right", "✓", "passed", 3),
    ],
)
def test_a_pass_stays_and_only_changes_are_written(course, answers, mark, words, kept):
    answer(*answers.split())
    assert lines(lesson01)[1] == f"{mark} Write a condition: {words}"
    assert progress(lesson01).passed == (mark == "✓")
    assert (course / FILE).exists() == bool(kept)
    assert not kept or len((course / FILE).read_bytes().splitlines()) == kept


def test_format_one_is_written_and_read(course):
    answer("wrong", "right")
    assert (course / FILE).read_text().splitlines() == SAMPLE.decode().splitlines()[:2]
    (course / FILE).write_bytes(SAMPLE)
    assert lines()[:3] == [
        f"3 of {TOTAL} exercises passed. Carry on with 2. Sequence.",
        "1. Ticks and answers: 2 of 2",
        "2. Sequence: 1 of 3",
    ]
    assert [line[0] for line in lines(lesson02)[1:]] == ["✓", "✗", "○"]


@pytest.mark.parametrize(
    ("finished", "advice"),
    [
        ([], "Start with 1. "),
        ([1], "Carry on with 2. "),
        ([1, 6], "Carry on with 7. "),
        ([2, 3, 1], "Carry on with 4. "),
        ([1, 17], "Carry on with 2. "),
        (range(1, 18), "You have finished the course."),
    ],
)
def test_the_place_to_carry_on_follows_the_latest_work(finished, advice):
    finish(*finished)
    assert f"passed. {advice}" in lines()[0]


def test_a_lesson_points_onwards_only_once_it_is_finished():
    assert lines(lesson01)[0] == "0 of 2 exercises passed."
    finish(1)
    assert lines(lesson01)[0] == "2 of 2 exercises passed. Carry on with 2. Sequence."


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.file)
def test_a_tally_lists_the_exercises_that_its_lesson_checks(lesson):
    text = (MATERIAL / "tutorials" / lesson.file).read_text(encoding="utf-8")
    checked = re.findall(r"\bcheck\(lesson\d\d\.(\w+)", text)
    assert [each.name for each in tally._exercises(lesson.module)] == checked
    assert lesson.title.startswith(f"{int(lesson.file[:2])}. ")


@pytest.mark.parametrize("place", ["tutorials", "notebooks", ".", "my work/week 1"])
def test_any_notebook_in_the_folder_shares_the_file_and_has_working_links(
    course, place, monkeypatch
):
    (course / place).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(course / place)
    answer("right")
    assert list(course.rglob(FILE)) == [course / FILE]
    (course / "tutorials/03-selector.ipynb").unlink()
    links = set(re.findall(r'href="(.*?)"', progress()._repr_html_()))
    assert len(links) == 16
    assert all(Path(link).is_file() for link in links)


def test_a_moved_folder_keeps_its_progress(course, monkeypatch):
    answer("right")
    monkeypatch.chdir(course.parent)
    monkeypatch.chdir(course.rename("mes leçons").resolve() / "tutorials")
    assert progress().passed == 1


@pytest.mark.parametrize("handed_out", ["01-ticks.ipynb", FILE])
def test_a_handout_keeps_progress_beside_its_notebooks(tmp_path, monkeypatch, handed_out):
    monkeypatch.chdir(tmp_path)
    Path(handed_out).touch()
    answer("right")
    assert b"snack" in Path(FILE).read_bytes()


def test_a_line_cut_off_anywhere_spoils_no_other(course):
    first, second = SAMPLE.splitlines(keepends=True)[2:4]
    for cut in range(1, len(second)):
        (course / FILE).write_bytes(first + second[:cut])
        is_whole = cut == len(second) - 1
        assert ("Line 2 of" in lines()[-1]) != is_whole
        Journal(Path.cwd()).add(Entry(lesson01.__name__, "snack", "passed"))
        assert (progress().passed, len(lines())) == (2 + is_whole, 18)


@pytest.mark.parametrize(
    ("content", "passed", "last_line"),
    [
        (b"\xef\xbb\xbf" + SAMPLE.replace(b"\n", b"\r\n\r\n"), 3, "17. "),
        (b"\xff\0\n[]\n" + b"[" * 99_999 + b"\n" + SAMPLE, 3, "17. "),
        (SAMPLE + SAMPLE.replace(b"lesson0", b"gone"), 3, "17. "),
        (b'{"version": 2}\n' + SAMPLE, 3, "A newer btlab wrote"),
        (SAMPLE.replace(b'"passed"', b"[]").replace(b'"failed"', b"0"), 0, "Line 1 of"),
        (SAMPLE.replace(b"passed", b"Passed", 1), 2, "Line 2 of"),
    ],
    ids=["from Windows", "rubbish", "unknown exercises", "newer", "wrong types", "edited"],
)
def test_an_odd_file_gives_what_it_can_and_is_only_added_to(course, content, passed, last_line):
    (course / FILE).write_bytes(content)
    assert progress().passed == passed
    assert lines()[-1].startswith(last_line)
    answer("wrong")
    assert (course / FILE).read_bytes().startswith(content)


@pytest.mark.slow
def test_two_kernels_at_once_lose_nothing():
    code = """if True:
        import pathlib, sys
        from btlab.course.checks.journal import Entry, Journal
        print(flush=True), input()
        for number in range(200):
            Journal(pathlib.Path.cwd()).add(Entry(sys.argv[1], str(number), "passed"))"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    kernels = [subprocess.Popen([sys.executable, "-c", code, name], **pipes) for name in "ab"]
    for kernel in kernels:
        kernel.stdout.readline()
    for kernel in kernels:
        kernel.stdin.write(b"\n")
        kernel.stdin.flush()
    for kernel in kernels:
        kernel.communicate()
    assert len(set(Journal(Path.cwd()).entries)) == 400


@pytest.mark.parametrize(
    ("place", "variables", "reason"),
    [
        ("course/tutorials/solutions", {}, "solved lesson"),
        ("course/tutorials", {"BTLAB_PROGRESS": "off"}, "switched off"),
        ("course/tutorials", {"NBGRADER_EXECUTION": "autograde"}, "switched off"),
        ("course/tutorials", {"NBGRADER_EXECUTION": "validate"}, "switched off"),
        (".", {}, "not in a course folder"),
    ],
)
def test_where_nothing_is_kept_the_tally_says_so(tmp_path, monkeypatch, place, variables, reason):
    monkeypatch.chdir(tmp_path / place)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    answer("right")
    assert list(tmp_path.rglob(FILE)) == []
    assert progress().passed == 1
    assert reason in lines()[-1]


def test_a_solved_lesson_and_the_students_own_do_not_mix(course, monkeypatch):
    finish(2)
    monkeypatch.chdir("solutions")
    answer("right")
    assert (progress(lesson01).passed, progress(lesson02).passed) == (1, 0)
    monkeypatch.chdir("..")
    assert (progress(lesson01).passed, progress(lesson02).passed) == (0, 3)


def test_a_read_only_folder_is_no_error_and_catches_up_later(course, monkeypatch):
    finish(2)
    real_open = Path.open

    def read_only(path, mode="r", *more, **options):  # Rights would not stop root.
        if "r" not in mode and not ("x" in mode and path.exists()):
            raise OSError(errno.EROFS, "Read-only file system")
        return real_open(path, mode, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", read_only)
        main([str(course)])
        assert check(lesson01.snack, ANSWERS["right"]).passed
        assert progress().passed == 4
        assert "cannot be written" in lines()[-1]
    answer("right")
    assert b"snack" in (course / FILE).read_bytes()
    assert (progress().passed, len(lines())) == (4, 18)


def test_a_file_that_cannot_be_read_is_no_error(course):
    (course / FILE).mkdir()
    answer("right")
    assert "cannot be read" in lines()[-1]


def test_a_teachers_module_has_a_tally_and_its_titles_stay_text():
    def tags(answer, seed):
        """Write <b>bold</b> `code`."""

    module = ModuleType(__name__)
    module.tags, module.borrowed = exercise()(tags), lesson01.snack
    check(module.tags, 1)
    assert lines(module)[0] == "1 of 1 exercise passed. You have finished this lesson."
    assert "Write &lt;b&gt;bold&lt;/b&gt; <code>code</code>:" in progress(module)._repr_html_()
    assert "Start with 1. " in lines()[0]


@pytest.mark.parametrize("wrong", [4, 0, "lesson04", lesson01.snack, re])
def test_anything_but_a_module_of_exercises_is_refused_with_the_fix(wrong):
    with pytest.raises(TreeError, match=r"not a module of exercises. Write progress\(lesson04\)"):
        progress(wrong)


@pytest.mark.slow
def test_grading_records_nothing_and_is_not_upset_by_a_tally(course, tmp_path):
    assert id(progress) in VIEW_IDS
    cells = [
        f"import os\nos.chdir({str(Path.cwd())!r})\nfrom btlab.course import *",
        "from btlab.course import lesson01\nfrom btlab.course.checks.tally import remember",
        "can_snack = None\nprogress()\nso_far = progress(lesson01)",
        "remember(lesson01.fetch, 'passed')",
        "can_snack = lambda duck: duck.hunger > 30 and lesson01.fox_gap(duck) > 150",
        "check(lesson01.snack, can_snack)",
    ]
    lesson = tmp_path / "in/ana.ipynb"
    lesson.parent.mkdir()
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, lesson)
    solved = shutil.copy(lesson, tmp_path)
    main(["grade", str(lesson.parent), "--lesson", solved, "--out", str(tmp_path / "out")])
    assert "ana,graded,1,1" in (tmp_path / "out/grades.csv").read_text(encoding="utf-8")
    assert b"did not run" not in (tmp_path / "out/feedback/ana.html").read_bytes()
    assert list(tmp_path.rglob(FILE)) == []


def welcome():
    return nbformat.read("00-welcome.ipynb", as_version=4)


@pytest.mark.parametrize("trusted", [False, True])
def test_starting_updates_the_welcomes_tally_and_nothing_else(course, trusted):
    main([str(course)])
    page = welcome()
    assert "Start with 1. " in page.cells[1].outputs[0].data["text/plain"]
    page.cells[1].source = "print('Hallå')\n" + page.cells[1].source
    page.cells[1].outputs.insert(0, nbformat.v4.new_output("stream", text="Hallå\n"))
    page.cells.insert(0, nbformat.v4.new_markdown_cell("My notes on\nprogress()"))
    page.metadata.mine = {"a": 1}
    nbformat.write(page, "00-welcome.ipynb")
    if trusted:
        NotebookNotary().sign(page)
    (course / FILE).write_bytes(SAMPLE)
    main([str(course)])
    after = welcome()
    assert NotebookNotary().check_signature(after) == trusted
    assert after.cells[2].outputs.pop().data["text/plain"] == repr(progress())
    page.cells[2].outputs.pop()
    assert after == page


def test_a_welcome_that_is_current_is_not_written_again(course):
    main([str(course)])
    written = Path("00-welcome.ipynb").stat().st_mtime_ns
    main([str(course)])
    assert Path("00-welcome.ipynb").stat().st_mtime_ns == written


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]"])
def test_a_broken_welcome_is_left_as_it_is(course, content):
    Path("00-welcome.ipynb").write_bytes(content)
    main([str(course)])
    assert Path("00-welcome.ipynb").read_bytes() == content


def test_a_folder_from_the_first_release_gains_a_tally_and_keeps_progress(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "course-folder-v1.zip", tmp_path / "ana")
    main([str(tmp_path / "ana")])
    monkeypatch.chdir(tmp_path / "ana/tutorials")
    assert "Start with 1. " in welcome().cells[1].outputs[0].data["text/plain"]
    answer("right")
    assert (tmp_path / "ana" / FILE).is_file()


def ask(question="What does it say?", script="F"):
    """Ask as a cell does, and put the prediction on the page."""
    view = predict(question, Stub("a", script), options=[SUCCESS, FAILURE])
    restore(view)
    return view


@pytest.mark.parametrize("kept", [True, False], ids=["in the file", "switched off"])
def test_a_guess_is_back_when_its_cell_runs_again_until_it_is_taken_back(course, monkeypatch, kept):
    monkeypatch.setenv("BTLAB_PROGRESS", "on" if kept else "off")
    commit(ask(), SUCCESS)
    assert (ask().feedback, (course / FILE).exists()) == (VERDICT, kept)
    assert progress().passed == 0
    guess_again(ask())
    assert ask().correct is None


def test_a_guess_never_answers_another_question(monkeypatch):
    commit(ask(), SUCCESS)
    assert [ask("And now?").correct, ask(script="FS").correct] == [None, None]
    monkeypatch.setattr(predicting, "_running_cell", lambda: "another cell")
    assert ask().correct is None


def test_a_guess_in_format_one_is_written_and_read(course):
    commit(ask(), SUCCESS)
    assert (course / FILE).read_text().splitlines() == SAMPLE.decode().splitlines()[-1:]
    (course / FILE).write_bytes(SAMPLE)
    assert ask().feedback == VERDICT
