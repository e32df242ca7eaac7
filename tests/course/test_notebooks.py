"""What every lesson and case study must have, and do."""

import csv
import re
import shutil
from base64 import b64decode
from io import BytesIO

import nbformat
import pytest
from PIL import Image

from btlab.cli import main
from btlab.course.start import MATERIAL, copy_course

SOLVED = sorted(MATERIAL.glob("tutorials/solutions/*.ipynb"))
LESSONS = [path for path in SOLVED if not path.name.startswith("00")]
STUDIES = sorted(MATERIAL.glob("notebooks/*.ipynb"))
EVERY = [*SOLVED, *sorted(MATERIAL.glob("tutorials/*.ipynb")), *STUDIES]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def test_there_are_seventeen_lessons():
    assert [path.name[:2] for path in LESSONS] == [f"{number:02}" for number in range(1, 18)]


@each(LESSONS)
def test_a_lesson_has_an_early_view_a_prediction_and_two_or_three_exercises(path):
    code = cells(path, "code")
    source = "\n".join(cell.source for cell in code)
    assert re.search(r"\b(debug|compare|playground)\(", code[0].source + code[1].source)
    assert any("image/png" in out.get("data", {}) for cell in code[:2] for out in cell.outputs)
    assert "predict(" in source
    assert len(re.findall(r"^check\(", source, re.MULTILINE)) in (2, 3)


@each(LESSONS)
def test_a_students_copy_opens_on_a_moving_picture_and_ends_with_its_tally(path):
    copy = MATERIAL / "tutorials" / path.name
    first, *_ = cells(copy, "markdown")
    assert "(attachment:opening.gif)" in first.source
    picture = Image.open(BytesIO(b64decode(first.attachments["opening.gif"]["image/gif"])))
    assert picture.n_frames >= 10
    assert "Run All Above Selected Cell" in first.source
    assert cells(copy, "code")[-1].source.endswith(f"progress(lesson{path.name[:2]})")
    assert [cell.outputs for cell in cells(copy, "code") if cell.outputs] == []


@each(STUDIES)
def test_a_case_study_ends_by_asserting_its_outcome(path):
    assert "assert " in cells(path, "code")[-1].source


@each(EVERY)
def test_a_stored_notebook_holds_no_widget(path):
    assert "jupyter.widget" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("solutions", [False, True])
def test_links_work_in_the_folder_that_btlab_makes(tmp_path, solutions):
    copy_course(tmp_path, solutions=solutions)
    links = [
        (path, target)
        for path in tmp_path.rglob("*.ipynb")
        for cell in cells(path, "markdown")
        for target in re.findall(r"\]\((?!https?:|#|attachment:)([^)#\s]+)", cell.source)
    ]
    assert len(links) > 30
    assert [(path.name, link) for path, link in links if not (path.parent / link).exists()] == []


@pytest.mark.slow
@pytest.mark.longest
@each(LESSONS)
def test_the_solved_lesson_earns_full_marks_and_the_released_one_none(path, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(path, tmp_path / "in" / "solved.ipynb")
    shutil.copy(MATERIAL / "tutorials" / path.name, tmp_path / "in" / "released.ipynb")
    main(["grade", str(tmp_path / "in"), "--lesson", str(path), "--out", str(tmp_path / "out")])
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert float(rows["solved"]["total"]) == float(rows["solved"]["out_of"]) > 0
    assert float(rows["released"]["total"]) == 0
