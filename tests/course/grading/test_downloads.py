"""Finding out who handed in what."""

import pytest

from btlab.course.grading.submissions import Wanted, open_download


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
    (tmp_path / "lesson.ipynb").write_text('{"nbformat": 4, "metadata": {}, "cells": []}')
    with open_download(tmp_path, [tmp_path / "out"]) as download:
        found, _ = download.find(Wanted(["a"], tmp_path / "lesson.ipynb"))
    assert [name.replace(" ", "_") for name in found] == students.split()
