"""The wheel that students get on a hub and in a site."""

import subprocess
import sys
from zipfile import ZipFile

import pytest
from wheel.wheelfile import WheelFile

from btlab import TreeError
from btlab.course import check, lesson12, lesson14, student_wheel
from btlab.course.syllabus import MATERIAL, lessons


def run_in(folder, code):
    """Run code with the btlab that is unpacked in a folder, and return what it prints."""
    start = f"import sys; sys.path.insert(0, {str(folder)!r}); import btlab\n"
    check = f"assert btlab.__file__.startswith({str(folder)!r})\n"
    command = [sys.executable, "-I", "-c", start + check + code]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def unpacked(wheel):
    with WheelFile(wheel) as archive:  # It checks each file against its hash.
        archive.extractall(wheel.parent / "unpacked")
    return wheel.parent / "unpacked"


def test_it_has_the_students_notebooks_and_nothing_else_of_the_material(tmp_path):
    material = unpacked(student_wheel.build(tmp_path)) / "btlab/course/material"
    found = {path.relative_to(material) for path in material.rglob("*") if path.is_file()}
    expected = [*MATERIAL.glob("tutorials/*.ipynb"), *MATERIAL.glob("notebooks/*.*[lb]")]
    assert found == {path.relative_to(MATERIAL) for path in expected}
    assert all((material / path).read_bytes() == (MATERIAL / path).read_bytes() for path in found)


@pytest.mark.parametrize("notebooks", [True, False])
def test_the_lessons_and_progress_work_without_the_solved_lessons(tmp_path, notebooks):
    folder = unpacked(student_wheel.build(tmp_path, notebooks=notebooks))
    code = "from btlab.course import progress, syllabus\n"
    code += "print([each.title for each in syllabus.lessons()]); print(progress())"
    titles, tally = run_in(folder, code).split("\n", 1)
    assert titles == str([each.title for each in lessons()]) and len(lessons()) == 17
    assert "2. Sequence" in tally


def test_without_notebooks_the_material_is_tiny(tmp_path):
    with ZipFile(student_wheel.build(tmp_path, notebooks=False)) as wheel:
        assert sum(it.file_size for it in wheel.infolist() if "/material/" in it.filename) < 5000


def test_a_packaged_btlab_leaves_out_its_solved_lessons_and_its_manual(tmp_path):
    first = student_wheel.build(tmp_path)
    folder = unpacked(first)
    for name in ["tutorials/solutions/01-ticks.ipynb", "docs/nodes.md"]:
        (folder / "btlab/course/material" / name).parent.mkdir()
        (folder / "btlab/course/material" / name).write_text("{}")
    code = "import pathlib, btlab.course.student_wheel as w; print(w.build(pathlib.Path('again')))"
    second = folder / run_in(folder, code).strip()
    assert ZipFile(second).namelist() == ZipFile(first).namelist()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TreeError, match=r"Cannot write the students' wheel to .*file"):
        student_wheel.build(tmp_path / "file")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "later"),
    [(lesson12.backchain, lesson12.survive), (lesson14.first_rungs, lesson14.all_five)],
)
def test_a_known_mistake_does_not_solve_an_earlier_exercise(first, later):
    assert not any(check(first, tree).passed for tree in later.wrong.values())
