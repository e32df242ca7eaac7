"""Corrections reach a student's folder, and their work stays as it is."""

import csv
import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from btlab import Stub
from btlab import edit as editor
from btlab.cli import main
from btlab.course import contents, predict, progress, start
from btlab.course.copies.receipt import FILE
from btlab.course.syllabus import MATERIAL
from btlab.course.updating import NOTES
from tests.course.copies_bench import edit, everything, notebook, visible, write

HERE = Path(__file__).parent
LESSON, UPDATED, UPDATED2 = (f"tutorials/1{end}.ipynb" for end in ("", "-updated", "-updated2"))
V1, V2, V3 = (notebook(f"version = {n}", "answer = ...  # Your answer here") for n in (1, 2, 3))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.delenv("BTLAB_PROGRESS")
    return tmp_path / "class/ana"


@pytest.fixture
def publish(tmp_path, folder, monkeypatch, capsys):
    """Stand in a course of one lesson for btlab's. Return what the student is told of each."""
    monkeypatch.setattr(contents, "MATERIAL", tmp_path / "material")

    def publish(content, *options, name=LESSON):
        write(tmp_path / "material", {name: content})
        main([str(folder), "--copy-only", *options])
        return "".join(capsys.readouterr())

    return publish


@pytest.fixture
def old(folder):
    shutil.unpack_archive(HERE / "course-folder-v1.zip", folder)
    return folder


def answer(path):
    return edit(path, "answer = ...", "answer = 42")


def show(page, view):
    data = {"text/plain": repr(view), "image/png": "AAAA"}
    page.cells[-1].outputs.append(new_output("display_data", data))


def question(*, options=("SUCCESS", "FAILURE"), do=lambda view: None):
    view = predict("What now?", Stub("a"), options=options)
    do(view)
    return view


def run(page):
    page.metadata.update(language_info={"version": "3.12"}, kernelspec={"name": "python"})
    page.cells[0].update(execution_count=1, outputs=[new_output("stream", text="1\n")])
    page.cells[0].metadata.update(tags=[], slideshow={"slide_type": ""}, editable=True)
    page.cells[1].metadata.update(scrolled=True, jupyter={"source_hidden": True})


# What is done before Jupyter saves, and whether that is work.
SAVED = {
    "nothing": (lambda page: None, False),
    "run": (run, False),
    "Shift+Enter at the end": (lambda page: page.cells.append(new_code_cell()), False),
    "new ids": (lambda page: page.cells[0].update(id="other"), False),
    "an open question": (lambda page: show(page, question()), False),
    "a guess": (lambda page: show(page, question(do=lambda it: it.choose("FAILURE"))), True),
    "a mark": (
        lambda page: show(page, question(options=None, do=lambda it: it.mark("a", "failure"))),
        True,
    ),
    "an editor": (lambda page: show(page, editor(Stub("a"))), True),
    "a space": (lambda page: page.cells[0].update(source="version = 1 "), True),
    "a note": (lambda page: page.cells.append(new_markdown_cell("Ask why")), True),
    "a deleted cell": (lambda page: page.cells.pop(), True),
    "another order": (lambda page: page.cells.reverse(), True),
    "a tag": (lambda page: page.cells[0].metadata.update(tags=["hard"]), True),
    "an author": (lambda page: page.metadata.update(authors=[{"name": "Ana"}]), True),
    "stored widgets": (lambda page: page.metadata.update(widgets={"state": {"a": 1}}), True),
}


@pytest.mark.parametrize(("change", "is_work"), SAVED.values(), ids=SAVED)
def test_only_work_keeps_a_saved_notebook_from_being_replaced(publish, folder, change, is_work):
    publish(V1)
    change(page := nbformat.read(folder / LESSON, 4))
    (folder / LESSON).write_bytes(saved := nbformat.v4.writes(page).replace("\n", "\r\n").encode())
    publish(V1)
    assert visible(folder) == {LESSON: saved}
    publish(V2)
    assert visible(folder) == ({LESSON: saved, UPDATED: V2} if is_work else {LESSON: V2})


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b'{"cells": [1], "metadata": 2}'])
def test_a_broken_notebook_is_kept(publish, folder, content):
    publish(V1)
    write(folder, {LESSON: content})
    publish(V2)
    assert visible(folder) == {LESSON: content, UPDATED: V2}


def test_a_new_version_is_announced_once_and_may_be_deleted(publish, folder):
    publish(V1)
    work = answer(folder / LESSON)
    assert "Your 1.ipynb is as you left it" in publish(V2)
    assert "1.ipynb" not in publish(V2)
    assert (folder / NOTES).read_text().count("1-updated.ipynb") == 1
    (folder / UPDATED).unlink()
    publish(V2)
    assert visible(folder) == {LESSON: work}


def test_a_second_correction_reuses_a_copy_unless_it_holds_work(publish, folder):
    publish(V1)
    first = answer(folder / LESSON)
    publish(V2)
    publish(V3)
    assert visible(folder) == {LESSON: first, UPDATED: V3}
    second = answer(folder / UPDATED)
    assert "1-updated2.ipynb" in publish(V2)
    assert visible(folder) == {LESSON: first, UPDATED: second, UPDATED2: V2}


def test_an_updated_copy_may_take_the_lessons_name(publish, folder):
    publish(V1)
    answer(folder / LESSON)
    publish(V2)
    (folder / UPDATED).replace(folder / LESSON)
    publish(V3)
    assert visible(folder) == {LESSON: V3}


def test_going_back_to_an_older_value_is_work(publish, folder):
    publish(V1)
    publish(V2)
    write(folder, {LESSON: V1})
    publish(V2)
    assert visible(folder) == {LESSON: V1}


def test_a_correction_to_stored_outputs_or_the_kernel_arrives_too(publish, folder):
    publish(notebook("1", kernelspec={"name": "pyton"}))
    publish(mended := notebook("1", kernelspec={"name": "python3"}))
    assert visible(folder) == {LESSON: mended}


def test_a_deleted_file_comes_back_and_a_dropped_one_stays(publish, folder, tmp_path):
    publish(V1)
    publish(b"a", name="tutorials/data.csv")
    (folder / LESSON).unlink()
    (tmp_path / "material/tutorials/data.csv").unlink()
    publish(V2)
    assert visible(folder) == {LESSON: V2, "tutorials/data.csv": b"a"}


def test_solutions_need_asking_for_only_once_and_may_not_be_installed(publish, folder):
    with pytest.raises(SystemExit, match="installed without the solved lessons"):
        publish(V1, "--solutions")
    assert not folder.exists()
    publish(V1, "--solutions", name="tutorials/solutions/1.ipynb")
    publish(V2, name="tutorials/solutions/1.ipynb")
    assert visible(folder) == {LESSON: V1, "tutorials/solutions/1.ipynb": V2}


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
@pytest.mark.parametrize("kind", ["read-only", "link", "broken link", "folder"])
def test_what_is_no_ordinary_file_is_left_alone(publish, folder, tmp_path, kind):
    publish(V1)
    path, elsewhere = folder / LESSON, tmp_path / "elsewhere.ipynb"
    if kind == "read-only":
        path.chmod(0o444)
    else:
        path.replace(elsewhere)
        target = elsewhere if kind == "link" else tmp_path / "nothing"
        path.mkdir() if kind == "folder" else path.symlink_to(target)
    before = path.lstat()
    publish(V2)
    assert (path.lstat().st_ino, path.lstat().st_mode) == (before.st_ino, before.st_mode)
    assert (path if kind == "read-only" else elsewhere).read_bytes() == V1
    assert (folder / UPDATED).read_bytes() == V2
    assert not (tmp_path / "nothing").exists()


DAMAGE = [
    None,
    b"",
    b'{"version": 1, "fr',
    b"[]",
    b"\xff\x00\xff",
    b'{"version": 1, "from": null, "files": {"tutorials/1.ipynb": {"given": 3}, "..": null}}',
]


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("today", [V1, V2])
def test_without_its_list_a_folder_loses_nothing_and_gets_a_new_one(publish, folder, damage, today):
    publish(V1)
    work = answer(folder / LESSON)
    (folder / FILE).unlink()
    write(folder, {} if damage is None else {FILE: damage})
    assert ("cannot be read" in publish(today)) == (damage in DAMAGE[1:-1])
    assert visible(folder) == ({LESSON: work} if today == V1 else {LESSON: work, UPDATED: V2})
    publish(V3)
    assert visible(folder) == {LESSON: work, UPDATED: V3}


def test_the_folder_of_a_newer_btlab_is_not_changed(publish, folder):
    publish(V1)
    edit(folder / FILE, '"version": 1', '"version": 2')
    before = everything(folder)
    assert "Upgrade btlab" in publish(V2)
    assert everything(folder) == before


def test_a_list_in_version_1_is_understood(publish, folder):
    """Its folder had work on V1, and V2 beside it. Never write course-list-v1.json again."""
    work = V1.replace(b"...", b"42")
    write(folder, {FILE: (HERE / "course-list-v1.json").read_bytes(), LESSON: work, UPDATED: V2})
    assert "new version" not in publish(V2)
    assert json.loads((folder / FILE).read_bytes())["version"] == 1
    write(folder, {FILE: (HERE / "course-list-v1.json").read_bytes()})
    publish(V3)
    assert visible(folder) == {LESSON: work, UPDATED: V3}


def tally(folder):
    page = nbformat.read(folder / "tutorials/00-welcome.ipynb", 4)
    return page.cells[1].outputs[0].data["text/html"]


def test_the_tally_shows_a_new_version_and_then_links_to_the_work_in_it(old, monkeypatch):
    edit(old / "tutorials/04-memory.ipynb", "courier = ...", "courier = 1")
    main([str(old), "--copy-only"])
    assert '<a href="04-memory-updated.ipynb">04-memory-updated.ipynb</a>' in tally(old)
    assert '<a href="04-memory.ipynb">4. ' in tally(old)
    edit(old / "tutorials/04-memory-updated.ipynb", "courier = ...", "courier = 2")
    main([str(old), "--copy-only"])
    assert "beside your work" not in tally(old)
    assert '<a href="04-memory-updated.ipynb">4. ' in tally(old)
    monkeypatch.chdir(old / "notebooks")
    assert 'href="../tutorials/04-memory-updated.ipynb"' in progress()._repr_html_()


def test_the_tally_is_no_work(publish, folder):
    welcome = (MATERIAL / (name := "tutorials/00-welcome.ipynb")).read_bytes()
    publish(welcome, name=name)
    assert "exercises passed" in tally(folder)
    publish(welcome.replace(b"Welcome to btlab", b"Hello"), name=name)
    assert list(visible(folder)) == [name]
    assert b"Hello" in (folder / name).read_bytes()


def test_a_welcome_with_notes_is_kept_and_the_course_opens_on_the_new_one(old, monkeypatch):
    work = edit(old / "tutorials/00-welcome.ipynb", "# Welcome", "# My notes")
    monkeypatch.setattr(start, "open_lab", lambda *given: opened.append(given[-1]))
    opened = []
    main([str(old)])
    assert (old / "tutorials/00-welcome.ipynb").read_bytes() == work
    assert opened == ["tutorials/00-welcome-updated.ipynb"]
    assert b"exercises passed" in (old / opened[0]).read_bytes()


@pytest.mark.slow
def test_the_copy_with_the_work_is_graded_and_a_choice_is_pointed_out(old, tmp_path):
    blank = "alarm = ..."
    right = "alarm = Selector(Sequence(smoke, Selector(heat, glow)), Sequence(heat, glow))"
    edit(old / "tutorials/03-selector.ipynb", "# 3. ", "# Three. ")
    start.copy_course(old)
    class_ = {"old": (right, blank), "new": (blank, right), "both": ("alarm = smoke", right)}
    for student, answers in class_.items():
        for end, given in zip(["", "-updated"], answers, strict=True):
            name = f"tutorials/03-selector{end}.ipynb"
            write(tmp_path / "in" / student, {name: (old / name).read_bytes()})
            edit(tmp_path / "in" / student / name, blank, given)
    solved, out = MATERIAL / "tutorials/solutions/03-selector.ipynb", tmp_path / "results"
    main(["grade", str(tmp_path / "in"), "--lesson", str(solved), "--out", str(out)])
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = {row["student"]: row["truth_table"] for row in csv.DictReader(file)}
    assert marks == dict.fromkeys(class_, "2")
    report = (out / "report.html").read_text("utf-8")
    assert "03-selector.ipynb is an older version of the lesson" in report
    assert "by different students" not in report
