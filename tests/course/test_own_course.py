"""`--from`: a teacher's own folder reaches students, and its solutions do not."""

import io
import json
import os
import shutil
import zipfile

import pytest

from btlab import TreeError
from btlab.cli import main
from btlab.course import contents, start
from btlab.course.checks.journal import Journal
from btlab.course.contents import first_notebook, student_files
from btlab.course.copies.receipt import FILE
from btlab.course.publishing.release import student_copy
from tests.course.copies_bench import edit, everything, notebook, visible, write

ANSWER = "### BEGIN SOLUTION\nanswer = 'SECRET'\n### END SOLUTION"
HIDDEN = "### BEGIN HIDDEN TESTS\nimport marking  # SECRET\n### END HIDDEN TESTS"
PLAIN = notebook("1 + 1")


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, "a" * 100)
    return file.getvalue()


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(tmp_path / "course", {"week 2/a.ipynb": PLAIN, "week 10/a.ipynb": PLAIN})


@pytest.fixture
def opened(monkeypatch):
    pages = []
    monkeypatch.setattr(start, "open_lab", lambda *given: pages.append(given[-1]))
    return pages


def test_btlabs_own_course_has_no_solutions():
    files = student_files()
    assert first_notebook(files) == "tutorials/00-welcome.ipynb"
    assert "notebooks/courier.xml" in files
    assert [name for name, content in files.items() if b"BEGIN SOLUTION" in content] == []


def test_solved_notebooks_and_modules_are_released_on_the_way(course):
    secrets = {
        "a.ipynb": notebook("import doors", ANSWER, HIDDEN),
        "doors.py": f"width = 2\n{ANSWER}\n".encode(),
        "unused.py": ANSWER.encode(),
        "marking.py": b"SECRET = 1",
    }
    before = everything(write(course, secrets))
    files = student_files(course)
    assert files["a.ipynb"] == student_copy(course / "a.ipynb", course)
    assert files["doors.py"].startswith(b"width = 2\n")
    assert "marking.py" not in files
    assert b"SECRET" not in b"".join(files.values())
    assert everything(course) == before


def test_a_solution_that_only_nbgraders_metadata_marks_is_taken_out(course):
    page = json.loads(notebook("answer = 'SECRET'"))
    page["cells"][0]["metadata"]["nbgrader"] = {"solution": True, "grade_id": "a"}
    files = student_files(write(course, {"a.ipynb": json.dumps(page).encode()}))
    assert b"SECRET" not in files["a.ipynb"]


def test_everything_else_arrives_byte_for_byte(course):
    others = {
        "data/grades.csv": b"a;b\r\n",
        "data/maps.zip": zipped("map.txt"),
        "pack/__init__.py": b"# \xc3\xa9\r\n",
        "README.md": b"Teachers write `### BEGIN SOLUTION`. Begin solutions early.",
    }
    assert student_files(write(course, others)) == everything(course)


@pytest.mark.parametrize(
    "names",
    [
        "solutions/a.ipynb",
        "week3/Solutions/a.ipynb",
        "week3/.ipynb_checkpoints/a-checkpoint.ipynb",
        ".git/config",
        "__pycache__/doors.pyc",
        "a.ipynb~",
        "env/pyvenv.cfg env/lib/a.py",
        "results/grades.csv results/report.html results/feedback/ana.html",
        "cup/tournament.html cup/entries.csv",
        "submitted/ana/a.ipynb gradebook.db",
    ],
)
def test_what_is_not_for_students_stays_behind(course, names):
    wanted = everything(course)
    assert student_files(write(course, dict.fromkeys(names.split(), PLAIN))) == wanted


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"b.ipynb": notebook("### BEGIN SOLUTION\n1")}, "cell 1 of b.ipynb.*never ends"),
        ({"b.ipynb": notebook("x = 1  # SOLUTION")}, "looks like a mark"),
        ({"b.ipynb": b"{"}, "b.ipynb is not valid JSON"),
        ({"b.ipynb.bak": notebook(ANSWER)}, "b.ipynb.bak has the mark.*Move it"),
        ({"B.IPYNB": notebook(ANSWER)}, "has the mark"),
        ({"b.html": f"<span>{HIDDEN}</span>".encode()}, "b.html has the mark"),
        ({"b.md": b"<!-- begin solution -->\n42\n<!-- end solution -->"}, "b.md has the mark"),
        ({"b.zip": zipped("b.ipynb")}, "b.zip holds notebooks"),
        ({"b_solved.ipynb": PLAIN}, "named like a solution"),
        ({"week1-solutions/b.pdf": b""}, "named like a solution"),
        (
            {"a.ipynb": notebook(HIDDEN), "b.ipynb": notebook("import marking"), "marking.py": b""},
            "another notebook imports it openly",
        ),
        ({"grades.csv": b"", "report.html": b""}, "results of a class"),
    ],
)
def test_what_may_be_secret_is_refused_and_nothing_is_copied(course, tmp_path, files, words):
    with pytest.raises(SystemExit, match=words):
        main(["work", "--copy-only", "--from", str(write(course, files))])
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("work --from nowhere", "nowhere is not a folder"),
        ("work --from empty", "holds no notebooks"),
        ("course --from course", "Name a folder outside it"),
        ("course/work --from course", "Name a folder outside it"),
        ("work --from course --solutions", "Leave out --solutions"),
    ],
)
def test_a_wrong_folder_is_named_with_the_fix(course, tmp_path, words, message):
    (tmp_path / "empty").mkdir()
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(SystemExit, match=message):
        main([*words.split(), "--copy-only"])
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 1), ("MAX_BYTES", len(PLAIN))])
def test_a_course_has_limits(course, monkeypatch, limit, value):
    monkeypatch.setattr(contents, limit, value)
    with pytest.raises(TreeError, match="over the limit"):
        student_files(course)


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_links_are_followed_but_not_in_circles_or_into_solutions(course, tmp_path):
    write(course, {"solutions/key.txt": b"SECRET"})
    (course / "data").symlink_to(write(tmp_path / "shared", {"map.txt": b"#"}))
    (course / "up").symlink_to(tmp_path)
    (course / "key").symlink_to(course / "solutions")
    (course / "key.txt").symlink_to(course / "solutions/key.txt")
    assert student_files(course).keys() == {"data/map.txt", "week 2/a.ipynb", "week 10/a.ipynb"}
    (course / "gone.csv").symlink_to(tmp_path / "gone")
    with pytest.raises(TreeError, match=r"Cannot read .*gone\.csv"):
        student_files(course)


def test_a_folder_follows_its_course_from_then_on(course, tmp_path, opened, monkeypatch):
    main(["work", "--from", "course"])
    edit(course / "week 2/a.ipynb", "1 + 1", "2 + 2")
    monkeypatch.chdir(course)
    main([str(tmp_path / "work")])
    assert visible(tmp_path / "work") == everything(course)
    assert opened == ["week 2/a.ipynb"] * 2
    assert Journal(tmp_path / "work/week 2").course == tmp_path / "work"


def test_a_course_is_released_again_only_if_it_changed_or_a_file_is_missing(
    course, tmp_path, monkeypatch
):
    start.copy_course(work := tmp_path / "work", source=course)
    with monkeypatch.context() as patch:
        patch.delattr(contents, "handout")
        start.copy_course(work, source=course)
    (work / "week 2/a.ipynb").unlink()
    start.copy_course(work, source=course)
    assert visible(work) == everything(course)


def test_work_still_opens_when_its_course_has_gone(course, tmp_path, opened, capsys):
    main(["work", "--from", "course"])
    before = everything(tmp_path / "work")
    shutil.rmtree(course)
    main(["work"])
    assert "The course was not updated" in capsys.readouterr().err
    assert everything(tmp_path / "work") == before
    assert opened == ["week 2/a.ipynb"] * 2


def test_a_damaged_list_does_not_bring_in_another_course(course, tmp_path, capsys):
    main(["work", "--copy-only", "--from", "course"])
    write(tmp_path / "work", {FILE: b"{"})
    main(["work", "--copy-only"])
    assert "Give --from again" in capsys.readouterr().err
    assert visible(tmp_path / "work") == everything(course)


@pytest.mark.parametrize("words", [["work"], ["work", "--no-browser"]])
def test_without_jupyterlab_btlab_says_how_to_get_it(course, monkeypatch, words):
    monkeypatch.setattr(start, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="pip install jupyterlab"):
        main(words)
    main(["work", "--copy-only"])
    assert (course.parent / "work/tutorials/01-ticks.ipynb").is_file()


def test_a_students_copy_is_never_written_over_its_original(course):
    write(course, {"speeds.csv": b"1"})
    main(["copy", "--copy-only", "--from", "course"])
    write(course.with_name("copy"), {"speeds.csv": b"999"})
    before = everything(course)
    with pytest.raises(SystemExit, match="Change their places"):
        main(["course", "--copy-only", "--from", "copy"])
    assert everything(course) == before
