"""nbgrader's AUTOTEST marks become tests, with values from a run of the solved notebook."""

import re
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from btlab.cli import main
from tests.course.publishing.solved import files_in, marked, save

RECIPE = """\
python3:
  setup: from hashlib import sha256
  hash: sha256(({{snippet}} + "{{salt}}").encode()).hexdigest()
  dispatch: type({{snippet}})
  normalize: str({{snippet}})
  check: assert {{snippet}} == "{{value}}", "{{message}}"
  success: print("Good")
  templates:
    default:
      - {test: "{{snippet}}", fail: "{{snippet}} is wrong"}
    float:
      - {test: "round({{snippet}}, 1)", fail: far off}
      - {test: "{{snippet}} > 0", fail: wrong sign}
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course/solved").mkdir(parents=True)
    Path("course/autotests.yml").write_text(RECIPE)


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.delattr("nbclient.NotebookClient")


def graded(source, **flags):
    flags = {"grade": True, "grade_id": "one", "points": 1} | flags
    return new_code_cell(marked(source), metadata={"nbgrader": flags})


def release():
    main(["release", "course/solved", "--out", "out"])
    return [cell.source for cell in nbformat.read("out/a.ipynb", 4).cells]


def refused(complaint, *cells):
    save("course/solved/a.ipynb", *cells)
    with pytest.raises(SystemExit, match=complaint):
        release()
    assert not Path("out").exists()


@pytest.mark.slow
def test_marks_become_tests_and_nothing_else_of_the_run_is_released():
    Path("course/solved/word.txt").write_text("sesame")
    save(
        "course/solved/a.ipynb",
        "«\nword = open('word.txt').read()\nprint(word)\nspeed = 2 / 3\n»",
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        graded('⟦\n# AUTOTEST word\n⟧\n### AUTOTEST speed; "a" * 2;\nspeed=7\n# # AUTOTEST speed'),
        graded("### HASHED AUTOTEST word"),
    )
    *_, plain, hashed = release()
    assert plain.split("\n") == [
        "from hashlib import sha256",
        'assert str(round(speed, 1)) == "0.7", "far off"',
        'assert str(speed > 0) == "True", "wrong sign"',
        "",
        r'assert str("a" * 2) == "aa", "\"a\" * 2 is wrong"',
        "",
        "speed=7",
        'assert str(speed) == "7", "speed is wrong"',
        "",
        'print("Good")',
    ]
    salt, digest = re.search(r'\+ "(\w+)".* == "(\w+)"', hashed).groups()
    assert digest == sha256(f"sesame{salt}".encode()).hexdigest()
    with pytest.raises(AssertionError, match="word is wrong"):
        exec(hashed, {"word": "barley"})
    first = files_in("out")
    assert list(first) == ["a.ipynb"]
    assert not re.search(rb"sesame|word\.txt|AUTOTEST|iopub", first["a.ipynb"])
    release()
    assert files_in("out") == first


def test_marks_that_students_would_not_get_need_no_kernel_and_no_templates(no_kernel):
    Path("course/autotests.yml").unlink()
    hidden, solution = graded("a\n⟦\n### AUTOTEST b\n⟧"), graded("«\n### AUTOTEST b\n»")
    save("course/solved/a.ipynb", hidden, solution, graded("### AUTOTEST b", solution=True))
    assert release() == ["a", "# Your answer here", "# Your answer here"]


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        (graded("### AUTOTEST a", grade=False), "line 1 asks for .* outside a test cell"),
        (graded("a\n### AUTOTEST ;"), "line 2 tests nothing"),
        (graded("### AUTOTEST a\n⟦"), "the block of hidden tests at line 2 never ends"),
        (graded("### AUTOTEST a\n### HASH AUTOTEST a"), "line 2 looks like a mark"),
        (graded("a = 1  ### AUTOTEST a"), "line 1 looks like a mark"),
        (graded("### autotest a"), "line 1 looks like a mark"),
    ],
)
def test_a_wrong_mark_is_refused(cell, complaint, no_kernel):
    refused(f"In cell 1 of a.ipynb, {complaint}", cell)


@pytest.mark.parametrize(
    ("recipe", "complaint"),
    [
        ("", "must be object"),
        ("python3:\n\tcheck: a", "line 2"),
        (RECIPE.replace("python3", "ir"), "must contain .*python3"),
        (RECIPE.replace("default", "int"), "python3.templates must contain .*default"),
        (RECIPE.replace(", fail: far off", ""), r"float\[0\] must contain .*fail"),
        (RECIPE.replace('print("Good")', "[1]"), "success must be string"),
    ],
)
def test_broken_templates_beside_the_notebook_are_not_passed_over(recipe, complaint, no_kernel):
    Path("course/solved/autotests.yml").write_text(recipe)
    refused(f"cannot use .*solved.autotests.yml: .*{complaint}", graded("### AUTOTEST 1"))


def test_missing_templates_are_asked_for(no_kernel):
    Path("course/autotests.yml").unlink()
    refused("In cell 2 of a.ipynb, .*autotests.yml. Put yours in", "a", graded("### AUTOTEST a"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "mark", "complaint"),
    [
        ("1 / 0", "AUTOTEST 1", "In cell 1 of a.ipynb, the code raised ZeroDivisionError"),
        ("", "AUTOTEST b", "In cell 2 of a.ipynb, line 1 tests `b`, and the code raised NameError"),
        ("", "HASHED AUTOTEST 1", "line 1 is HASHED. Add `hash` to autotests.yml"),
        ("", "AUTOTEST 0.5", "'snipet' is undefined.* Mend it in autotests.yml"),
        ("", "AUTOTEST set('abcdefgh')", "second run of cell 2 .* a right answer would fail"),
        ("⟦\nb = 1\n⟧", "AUTOTEST b", "second run of cell 2 .* NameError"),
    ],
)
def test_a_run_that_fails_is_refused(first, mark, complaint):
    recipe = RECIPE.replace("  hash:", "  #").replace("round({{snippet", "round({{snipet")
    Path("course/autotests.yml").write_text(recipe)
    refused(complaint, first, graded(f"### {mark}"))


def test_a_notebook_with_these_marks_is_never_overwritten(no_kernel):
    save("course/solved/a.ipynb", "assert a")
    save("out/a.ipynb", graded("### AUTOTEST a"))
    with pytest.raises(SystemExit, match="would overwrite the source"):
        release()
