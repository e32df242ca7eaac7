"""Finding and reading what students hand in."""

import json

import pytest

from btlab import TreeError
from btlab.course import notebooks
from btlab.course.grading.cells import read_cells
from btlab.course.grading.job import Cell
from btlab.course.grading.results import page_names
from btlab.course.grading.submissions import find_submissions

CELL = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["a = 1\r\n", "b = 'é'"]}
NOTEBOOK = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [CELL]}
TEXT = json.dumps(NOTEBOOK, ensure_ascii=False, indent=1)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ("Bo.ipynb al.IPYNB cy.ipynb.json roster.csv", "al Bo cy"),
        ("al/work.ipynb bo/deep/down/work.ipynb cy/essay.pdf", "al bo cy"),
        ("al/01.ipynb al/lesson.ipynb al/.ipynb_checkpoints/lesson.ipynb", "al"),
        ("group/al.ipynb group/bo.ipynb", "group/al.ipynb group/bo.ipynb"),
        ("al.ipynb ._al.ipynb __MACOSX/al.ipynb lesson.ipynb out/grades.csv", "al"),
        ("Zoe\u0308.ipynb", "Zoë"),
        ("al.ipynb al/work.ipynb", "al al_(al.ipynb)"),
    ],
)
def test_students_are_named_after_their_file_or_folder(files, students, tmp_path):
    for name in files.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    found = find_submissions(tmp_path, tmp_path / "lesson.ipynb", tmp_path / "out")
    assert [name.replace(" ", "_") for name in found] == students.split()


@pytest.mark.parametrize(("name", "complaint"), [(".", "unzip"), ("class.zip", "is not a folder")])
def test_a_folder_with_nothing_to_grade_is_refused(name, complaint, tmp_path):
    (tmp_path / "class.zip").touch()
    with pytest.raises(TreeError, match=complaint):
        find_submissions(tmp_path / name, tmp_path / "lesson.ipynb", tmp_path / "out")


def test_every_student_gets_a_page_of_their_own():
    names = page_names(["al", "Al", "a/b", "a_b", "../up", "nul", "é" * 200, "é" * 201]).values()
    assert len({name.casefold() for name in names}) == 8
    assert all("/" not in name and len(name.encode()) < 255 for name in names)
    assert "nul.html" not in names


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(NOTEBOOK | {"colab": {}, "nbformat_minor": 99}).encode(),
    ],
    ids=["bom", "utf-16", "crlf", "unknown fields"],
)
def test_a_notebook_is_read_however_it_was_saved(content, tmp_path):
    (tmp_path / "a.ipynb").write_bytes(content)
    assert read_cells(tmp_path / "a.ipynb") == [Cell(1, "a = 1\nb = 'é'\n")]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"<!doctype html>", "is not valid JSON at line 1"),
        (TEXT.encode("cp1252"), "is not UTF-8 text"),
        (b"[" * 9_000, "is not"),
        (b'{"nbformat": 9}', "is JSON but not a notebook"),
        (json.dumps(NOTEBOOK | {"cells": [CELL | {"source": 3}]}).encode(), "is JSON but not"),
        (b" " * 10_001, "is over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_has_its_reason(content, reason, tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "MAX_BYTES", 10_000)
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(TreeError, match=f"a.ipynb {reason}"):
        read_cells(tmp_path / "a.ipynb")
