"""A student's course folder outlives an upgrade, so what the first release gave them must work.

course-folder-v1.zip holds files that `btlab` 0.1.0 copied: every lesson, the sandbox and an XML
file. lesson-names-v1.txt lists the public names of its lessons' modules. Never write either again.
"""

import ast
import csv
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from btlab.cli import main
from btlab.course.notebooks import read_notebook
from btlab.course.start import MATERIAL, copy_course
from btlab.formats import load_xml

HERE = Path(__file__).parent
LINES = (HERE / "lesson-names-v1.txt").read_text(encoding="utf-8").splitlines()
RELEASED = dict(line.split(": ") for line in LINES)


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(HERE / "course-folder-v1.zip", tmp_path / "ana")
    return tmp_path / "ana"


def code_of(path):
    return [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]


@pytest.mark.parametrize("lesson", RELEASED)
def test_a_lesson_keeps_every_name_that_it_was_released_with(lesson):
    module = import_module(f"btlab.course.{lesson}")
    assert [name for name in RELEASED[lesson].split() if not hasattr(module, name)] == []


def test_starting_again_updates_every_file_and_adds_those_that_are_missing(folder):
    before = [path.relative_to(folder) for path in folder.rglob("*.*")]
    copy_course(folder)
    assert len(before) == 17
    assert [it for it in before if (folder / it).read_bytes() != (MATERIAL / it).read_bytes()] == []
    assert not list(folder.rglob("*updated*"))
    assert (folder / "notebooks/tank.ipynb").is_file()


def test_the_xml_file_loads(folder):
    assert load_xml(folder / "notebooks/courier.xml").children


@pytest.mark.slow
def test_every_notebook_runs(folder, monkeypatch):
    notebooks = sorted(folder.rglob("*.ipynb"))
    assert len(notebooks) == 16
    for path in notebooks:
        today = MATERIAL / path.relative_to(folder)
        statements = ast.parse("\n".join(code_of(path))).body
        if today.is_file() and code_of(today) == code_of(path):
            # Today's notebook is a test itself, so there is no need to run the same code twice.
            statements = [each for each in statements if isinstance(each, ast.ImportFrom)]
        monkeypatch.chdir(path.parent)
        names = {"__name__": "__main__", "display": lambda *things: None}
        exec(compile(ast.Module(statements, []), path.name, "exec"), names)


def test_the_prediction_in_lesson_04_accepts_the_robot_that_survives(folder):
    names = {"__name__": "__main__"}
    code = code_of(folder / "tutorials/04-memory.ipynb")
    for text in ["import Robot, Warehouse", "def robot(", "def busiest("]:
        (source,) = (source for source in code if text in source)
        exec(source, names)
    assert names["busiest"](names["runs"]) == "Sequence remembers"


@pytest.mark.slow
def test_an_answer_in_an_old_lesson_is_graded_by_todays(folder, tmp_path):
    lesson = folder / "tutorials/03-selector.ipynb"
    blank = "alarm = ...  # Your answer here"
    answer = "alarm = Selector(Sequence(smoke, Selector(heat, glow)), Sequence(heat, glow))"
    lesson.write_text(lesson.read_text("utf-8").replace(blank, answer), "utf-8")
    solved, out = MATERIAL / "tutorials/solutions" / lesson.name, tmp_path / "results"
    main(["grade", str(tmp_path), "--lesson", str(solved), "--out", str(out)])
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["status"], row["truth_table"]) == ("ana", "graded", "2")
    assert b"did not run" not in (out / "feedback/ana.html").read_bytes()
