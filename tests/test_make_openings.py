"""The script that gives a lesson its moving picture."""

import runpy
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from btlab.course.publishing.release import student_copy

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "make_openings.py"))
TREE = "Sequence(Wait(2, name='nap'), Stub('eat [it]', 'F'))"


def lesson(tmp_path, view):
    code = ["from btlab import *", f"tree = {TREE}\ntree", view, "1 / 0"]
    cells = [new_markdown_cell("# 1. Title\n\n**Why?**\n\nRun it."), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    return tmp_path / "lesson.ipynb"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("view", "alt"),
    [
        ("debug(tree, ticks=5)", "nap and eat it."),
        ("compare({'a': tree, 'b': Stub('b')}, ticks=5)", "together: a and b."),
        ("playground(lambda a: {'twice': 2 * a}, a=(1, 2))", "twice"),
    ],
)
def test_an_opening_loops_is_released_and_is_the_same_when_made_again(tmp_path, view, alt):
    path = lesson(tmp_path, view)
    SCRIPT["add_opening"](path)
    once = path.read_bytes()
    SCRIPT["add_opening"](path)
    assert path.read_bytes() == once
    cell = nbformat.reads(student_copy(path, tmp_path / "out").decode(), 4).cells[0]
    _, question, picture, last = cell.source.split("\n\n")
    assert (question, last) == ("**Why?**", "Run it.")
    assert alt in picture
    gif = Image.open(BytesIO(b64decode(cell.attachments["opening.gif"]["image/gif"])))
    assert gif.n_frames > 1
    assert gif.info["loop"] == 0


def test_a_view_that_stands_still_is_refused(tmp_path):
    with pytest.raises(ValueError, match="does not move"):
        SCRIPT["add_opening"](lesson(tmp_path, "debug(Stub('a'))"))
