"""Reading what students hand in."""

import json

import pytest

from btlab import TreeError
from btlab.course import notebooks
from btlab.course.grading.cells import read_cells
from btlab.course.grading.job import Cell
from btlab.course.grading.results import page_names

CELL = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["a = 1\r\n", "b = 'é'"]}
NOTEBOOK = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [CELL]}
TEXT = json.dumps(NOTEBOOK, ensure_ascii=False, indent=1)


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
