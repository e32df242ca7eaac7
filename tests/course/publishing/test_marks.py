"""Every mark is honoured or refused, and no solved notebook is overwritten."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text

from btlab.cli import main
from btlab.course.publishing.deck.cells import prepared
from btlab.course.publishing.hidden import hidden_lines
from tests.course.publishing.solved import files_in, marked, save

STYLES = [
    "### {}",
    "###{}",
    "\t# {}",
    "<!-- {} -->",
    "=== {} ===",
    "**{}**",
    "{}",
    "# {}: 2 points",
]
SPELLINGS = ["HIDDEN TESTS", "hidden test", "Hidden_Tests", "MARK SCHEME", "MARKING SCHEME"]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def released(*cells):
    save("solved/a.ipynb", *cells)
    main(["release", "solved", "--out", "out"])
    return nbformat.read("out/a.ipynb", 4).cells


def nbgrader(**flags):
    usual = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    return {"nbgrader": usual | {"grade_id": "one"} | flags}


def test_hidden_regions_are_removed_in_every_style():
    marks = [(style, kind) for style in STYLES for kind in SPELLINGS]
    pairs = [(it.format(f"BEGIN {kind}"), it.format(f"END {kind}")) for it, kind in marks]
    sources = [f"a\n{begin}\nsecret\n{end}\nb" for begin, end in pairs]
    assert all(hidden_lines(source) == {2, 3, 4} for source in sources)
    assert {cell.source for cell in released(*map(text, sources), *sources)} == {"a\nb"}


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("a\n⟦\nb", {2, 3}),
        ("⟦\n⟦\na\n⟧\nb\n⟧\nc", {1, 2, 3, 4, 5, 6}),
        ("a\n⟧\nb", set()),
        ("«\na\n»", set()),
        ("print('⟦')\na", set()),
        ("BEGIN_HIDDEN_TESTS = 3\na", set()),
    ],
)
def test_hidden_lines_errs_towards_hiding_and_ignores_what_is_only_quoted(source, lines):
    assert hidden_lines(marked(source)) == lines


def test_a_hidden_name_is_not_taken_for_the_answer():
    (cell,) = released("«\nanswer = 1\n⟦\nsecret = 2\n⟧\n»")
    assert cell.source == "answer = ...  # Your answer here"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("⟦\na = 1", "the block of hidden tests at line 1 never ends"),
        ("a = 1\n⟧", "line 2 ends no hidden tests"),
        ("# BEGIN MARK SCHEME\n⟧", "line 2 ends no hidden tests"),
        ("⟦\n⟧\n«\na = 1", "the solution at line 3 never ends"),
        ("assert a  ⟦\n⟧", "line 1 has more than a mark"),
        ("# BEGIN SOLUTION 42 END SOLUTION", "line 1 has more than a mark"),
        ("if a:\n    ⟦\n    b\n    ⟧", "it is not valid Python without its hidden lines"),
        ("«\n⟦\n»\na = 1\n⟧", "the solution at line 1 never ends"),
        ("### AUTOTEST a", "line 1 asks for nbgrader's AUTOTEST"),
        ("### HASHED AUTOTEST a", "line 1 asks for nbgrader's AUTOTEST"),
    ],
)
def test_marks_that_cannot_be_followed_are_refused(source, complaint):
    with pytest.raises(SystemExit, match=f"In cell 1 of a.ipynb, {complaint}"):
        released(source)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "cell",
    [
        *map(code, ["a = 1 # SOLUTION", "a = 1  # SOLUTION NO PROMPT", "a = '#'  # solution"]),
        *map(code, ["# HIDDEN", "# HIDDEN TEST", "a = 1 # SEED", "# IGNORE", "## Hidden Test ##"]),
        *map(code, ['""" # BEGIN PROMPT', '""" # BEGIN TEST CONFIG', "# BEGIN TESTS"]),
        *map(code, ["### BEGIN SOLUTOIN", "### BEIGN SOLUTION", "### begn solution"]),
        *map(code, ["### START SOLUTION", "### SOLUTION BEGIN", "# --- start of answer ---"]),
        *map(code, ["### BEGIN HIDEN TESTS", "### BEGIN HIDDEN", "# SOLUTION STARTS HERE"]),
        *map(
            text, ["**Solution:** It halts.", "**SOLUTION**", "# BEGIN QUESTION", "<!--solution-->"]
        ),
        *map(text, ["=== BEGIN MARK SHEME ===", "### BEGIN ANSWER", "### Begin soluton"]),
        nbformat.v4.new_raw_cell("# ASSIGNMENT CONFIG\nname: lab"),
    ],
    ids=lambda cell: cell.source,
)
def test_what_only_looks_like_a_mark_is_refused(cell):
    with pytest.raises(SystemExit, match=r"In cell 1 of a\.ipynb, line 1 looks like a mark"):
        released(cell)


@pytest.mark.parametrize(
    ("metadata", "right", "wrong"),
    [
        ({"tags": ["otter_assign_solution_cell"]}, "«»", "⟦⟧"),
        ({"solution2": "hidden"}, "«»", "⟦⟧"),
        ({"tags": ["hidden", "high-resolution"]}, "⟦⟧", "«»"),
    ],
)
def test_a_label_that_may_mean_a_secret_needs_its_marks(metadata, right, wrong):
    for source in "a = 1", "# Your code here\na = 1", "a = 1\n{}\n{}".format(*wrong):
        with pytest.raises(SystemExit, match="may mean that the cell is secret"):
            released(code(marked(source), metadata=metadata))
    for name in "bc":
        source = marked("{} = 0\n{}\na = 1\n{}".format(name, *right))
        assert "1" not in released(code(source, metadata=metadata))[0].source


def test_ordinary_words_are_no_marks():
    prose = ["## Solution", "## Hidden tests", "### Second solution", "Start your answer here."]
    prose += ["Begin solutions with a plan.", "Type between `BEGIN SOLUTION` and `END SOLUTION`."]
    lines = ["# Send the answer", "# The solution is near the end.", "a = '# SOLUTION'", "# seed"]
    lines += ["a = 1  # type: ignore", "# Test", "# Find solution", "# YOUR CODE HERE"]
    assert [cell.source for cell in released(*map(text, prose), *lines)] == [*prose, *lines]


def test_nbgraders_metadata_blanks_and_locks_cells():
    cells = released(
        code("eggs = 4217", metadata=nbgrader(solution=True)),
        text("It halts.", metadata=nbgrader(solution=True, grade=True, points=2)),
        code(marked("a = 1\n«\nb = 2\n»"), metadata=nbgrader(solution=True)),
        code(marked("assert a\n⟦\nassert b\n⟧"), metadata=nbgrader(grade=True, points=1)),
        text("Read this.", metadata=nbgrader(locked=True)),
    )
    assert [(it.source, it.metadata.deletable, "editable" in it.metadata) for it in cells] == [
        ("eggs = ...  # Your answer here", False, False),
        ("*Your answer here.*", False, False),
        ("a = 1\nb = ...  # Your answer here", False, False),
        ("assert a", False, True),
        ("Read this.", False, True),
    ]
    # These are what nbgrader's own compute_checksum gives.
    assert [cells[index].metadata.nbgrader.checksum for index in (0, 3)] == [
        "d0cc6cad127bb61d042cd792364ed9c3",
        "1084f442fd61be0971f0db74b12a4406",
    ]


SOLVED = [
    *(f"{it.format('begin solution')}\na = 42\n{it.format('end solution')}" for it in STYLES[:3]),
    "a = 1\n⟦\nassert a == 42\n⟧",
    text("=== BEGIN MARK SCHEME ===\n42\n=== END MARK SCHEME ==="),
    code("a = 42", metadata=nbgrader(solution=True)),
    code("# Your code here\na = 42", metadata=nbgrader(solution=True)),
    code(marked("b = 1\n«\na = 42\n»"), metadata=nbgrader(solution=True)),
]


@pytest.mark.parametrize("cell", SOLVED)
def test_swapped_folders_lose_nothing_and_releasing_again_works(cell):
    released(cell)
    before = files_in(".")
    with pytest.raises(SystemExit, match="would overwrite the source"):
        main(["release", "out", "--out", "solved"])
    assert files_in(".") == before
    assert released("new = 1", cell)[0].source == "new = 1"


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        (code("a = 7 # SOLUTION"), "has solutions"),
        (code(marked("«\na = 7")), "has solutions"),
        (code("a = 7"), "an answer in cell 1"),
        (code("a = 7  # Your answer here", id="first"), "an answer in cell 1"),
    ],
)
def test_a_notebook_that_was_solved_in_another_way_is_kept(cell, complaint):
    save("out/a.ipynb", cell, *["b = ...  # Your answer here"] * (cell.id == "first"))
    before = files_in("out")
    with pytest.raises(SystemExit, match=complaint):
        released(code(marked("«\na = 1\n»"), id="first"), "«\nb = 2\n»")
    assert files_in("out") == before


def test_a_notebook_that_cannot_be_read_is_kept():
    Path("out").mkdir()
    Path("out/a.ipynb").write_text('<<<<<<< HEAD\n{"cells": []}')
    with pytest.raises(SystemExit, match="cannot be read and may hold solutions"):
        released("a = 1")


def test_a_cell_that_becomes_an_exercise_is_released_again():
    released(code("a = 1", id="first"))
    assert "1" not in released(code(marked("«\na = 1\n»"), id="first"))[0].source


def test_slides_show_no_hidden_line_and_fold_a_solution_cell():
    cells = [
        code(marked("a = 1\n⟦\nsecret = 2\n⟧")),
        text("Why?\n=== BEGIN MARK SCHEME ===\nsecret\n=== END MARK SCHEME ==="),
        code("b = 42", metadata=nbgrader(solution=True)),
    ]
    first, second, third = prepared(cells, Path("a.ipynb"))
    assert (first.code, first.cell.source, second.cell.source) == ("a = 1", "a = 1", "Why?")
    assert (third.code, third.solution) == ("", "b = 42")
