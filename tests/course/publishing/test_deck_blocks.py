"""What of a notebook's cells goes into a deck. These tests run no kernel."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from btlab import TreeError
from btlab.course.publishing.deck.blocks import Blocks
from btlab.course.publishing.deck.cells import prepared
from tests.course.publishing.decks import code, text

SOLVED = "### BEGIN SOLUTION\nx = 42\n### END SOLUTION"
BLANK = "x = ...  # Your answer here"


def made(folder, *cells):
    blocks = Blocks(folder)
    for cell in prepared(cells, folder / "talk.ipynb"):
        blocks.add(cell)
    return BeautifulSoup("".join(blocks.html), "html.parser"), blocks.notes


@pytest.mark.parametrize(
    ("source", "runs", "shown"),
    [
        ("import a\n\nf(a)", "import a\n\nf(a)", "f(a)"),
        ("import a; f(a)", "import a; f(a)", "import a; f(a)"),
        ("import a\ncheck(\n    b, c\n)", "import a", ""),
        ("check(b, c).require()", "", ""),
        ("btlab.course.progress(b)", "", ""),
        ("door.check()", "door.check()", "door.check()"),
        ("def check(): ...\ncheck()", "def check(): ...\ncheck()", "def check(): ...\ncheck()"),
        ("q = 'Why?'\nw = W()\npredict(q, w)", "q = 'Why?'\nw = W()\npredict(q, w)", "w = W()"),
        ("w = W()\npredict('?', w, options=w)", "w = W()\npredict('?', w, options=w)", "w = W()"),
        ("%time f()", "%time f()", "%time f()"),
    ],
)
def test_checks_are_not_run_and_plumbing_is_not_shown(tmp_path, source, runs, shown):
    (each,) = prepared([code(source)], tmp_path / "talk.ipynb")
    assert (each.cell.source, each.code) == (runs, shown)


@pytest.mark.parametrize(
    ("source", "revealed"),
    [
        (SOLVED, "Solutionx = 42"),
        (BLANK, "Solutionx = 42"),
        ("x = 7", "This notebook's answerx = 7"),
    ],
)
def test_a_students_copy_gets_its_solution_from_the_folder_beside_it(tmp_path, source, revealed):
    (tmp_path / "solutions").mkdir()
    solved = nbformat.v4.new_notebook(cells=[code(SOLVED, id="task")])
    nbformat.write(solved, tmp_path / "solutions" / "talk.ipynb")
    html, notes = made(tmp_path, code(source, id="task"))
    assert (html.text.strip(), notes) == (revealed, [])
    assert html.div.has_attr("data-step")


def test_an_exercise_without_a_solution_keeps_its_blank_and_is_reported(tmp_path):
    html, notes = made(tmp_path, code(BLANK))
    assert html.text.strip() == "x = ..."
    assert notes == [
        "In cell 1, the exercise has no solution. Make the slides from the solved notebook."
    ]


def test_a_verdict_that_was_saved_in_the_notebook_is_not_shown(tmp_path):
    verdict = nbformat.v4.new_output("display_data", {"text/html": "<p>Not answered yet</p>"})
    html, _ = made(tmp_path, code("check(b, c)", outputs=[verdict]))
    assert html.text == ""


def test_a_solution_that_never_ends_is_refused(tmp_path):
    with pytest.raises(TreeError, match=r"In cell 2 of talk\.ipynb.*Add ### END SOLUTION"):
        made(tmp_path, text("a"), code("### BEGIN SOLUTION\nx = 1"))


def test_a_solution_in_words_waits_for_a_key(tmp_path):
    html, _ = made(tmp_path, text("Why?\n\n### BEGIN SOLUTION\nBecause.\n### END SOLUTION\n\nSo."))
    steps = [(block.text.split(), block.has_attr("data-step")) for block in html.children]
    assert steps == [(["Why?"], False), (["SolutionBecause."], True), (["So."], False)]


def test_pictures_are_embedded_and_any_other_is_named_and_reported(tmp_path):
    Image.new("RGB", (2, 2)).save(tmp_path / "my duck.png")
    source = (
        '![a](my%20duck.png) <img src="attachment:b.gif"> ![c](gone.png) ![d](//localhost/d.png)'
    )
    html, notes = made(tmp_path, text(source, attachments={"b.gif": {"image/gif": "R0lG"}}))
    assert [image["src"][:15] for image in html("img")] == ["data:image/png;", "data:image/gif;"]
    assert html.text.split() == ["c", "d"]
    assert [note.split()[3] for note in notes] == ["gone.png", "//localhost/d.png"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('<span class="notebook-only">Drag **it**.</span>', []),
        ('1. <span class="notebook-only">Drag.</span>\n2. Look.', ["Look."]),
        ("Previous: [1](01.ipynb) · Next: [3](03.ipynb)", []),
        ("See [lesson 1](01.ipynb).", ["See lesson 1."]),
        ("<details><summary>Another hint</summary>\n\nTry.\n\n</details>", []),
        ("<details><summary>Once you have answered</summary>\n\nSo.\n\n</details>", ["So."]),
        ("It costs \\$3, and `$x$` is code.", ["It costs $3, and $x$ is code."]),
    ],
)
def test_text_that_a_slide_has_no_use_for_leaves_nothing_behind(tmp_path, source, shown):
    html, _ = made(tmp_path, text(source))
    assert [block.text.strip() for block in html.children] == shown
    assert (len(html("li")) <= 1, html.a) == (True, None)


@pytest.mark.parametrize("latex", [r"\frac{1", r"\nosuchcommand x", "x^"])
def test_a_wrong_formula_is_shown_as_text_and_reported(tmp_path, latex):
    html, notes = made(tmp_path, text(f"${latex}$"))
    assert html.code.text == latex
    assert notes == [f"In cell 1, the formula {latex} is shown as text. Check its LaTeX."]


def test_jupyters_slide_types_are_followed(tmp_path):
    kinds = ["slide", "fragment", "skip", "notes", "-"]
    html, _ = made(tmp_path, *(text("a", metadata={"slideshow": {"slide_type": k}}) for k in kinds))
    marks = [set(block.attrs) - {"data-kind"} for block in html.children]
    assert marks == [{"data-break"}, {"data-step"}, set()]
