"""What `btlab release` hands to students."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from btlab import TreeError
from btlab.cli import main
from btlab.course.publishing.blanks import blank_code, blank_text
from btlab.course.publishing.release import student_copy
from tests.course.publishing.solved import marked, save

TUTORIALS = Path(__file__).parents[3] / "tutorials"
LESSONS = sorted(TUTORIALS.glob("solutions/*.ipynb"))
ANSWER = " = ...  # Your answer here"
RAISE = "raise NotImplementedError  # Your code here"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("solved", "blank"),
    [
        ("a = 1\n«\nb = 2\nc = 3\n»\nd = 4", f"a = 1\nc{ANSWER}\nd = 4"),
        ("«\na = 1\n»\n«\nb = 2\n»", f"a{ANSWER}\nb{ANSWER}"),
        ("«\n@cache\ndef f():\n    local = 1\n»", f"f{ANSWER}"),
        ("«\nclass C:\n    field = 1\n»", f"C{ANSWER}"),
        ("«\na: list = [i for i in b]\nprint(a)\n»", f"a{ANSWER}"),
        ("«\nprint(1)\nduck.x = 2\n»", "# Your answer here"),
        ("«\n# Because it halts.\n»", "# Your answer here"),
        ("if True:\n    «\n    a = 1\n    »", f"if True:\n    a{ANSWER}"),
        ("if True:\n    «\n    print()\n    »", "if True:\n    pass  # Your answer here"),
        ("def f():\n    «\n    return 1\n    »", f"def f():\n    {RAISE}"),
        ("def f():\n«\n\n\treturn 1\n»", f"def f():\n\t{RAISE}"),
        ("def f():\n    pass\n«\na = 1\n»", f"def f():\n    pass\na{ANSWER}"),
        ("class C:\n  def f(s):\n    «\n    a = 1\n    »", f"class C:\n  def f(s):\n    {RAISE}"),
        ("class C:\n  «\n  def f(s):\n    return\n  »", "class C:\n  pass  # Your code here"),
        ("a = (\n  «\n  1 + 2\n  »\n)", f"a{ANSWER}\n# a = (\n#   ...\n# )"),
        (
            "t = Guard(\n  «\n  a,\n  »\n  b,\n  «\n  c=1,\n  »\n)",
            f"t{ANSWER}\n# t = Guard(\n#   ...\n#   b,\n#   ...\n# )",
        ),
        (
            "def f():\n  return [\n    «\n    1,\n    »\n  ]",
            f"def f():\n  # return [\n  #   ...\n  # ]\n  {RAISE}",
        ),
        ("## begin  solution\na = 1\n#END SOLUTION ###", f"a{ANSWER}"),
        ("print('### BEGIN SOLUTION')", "print('### BEGIN SOLUTION')"),
    ],
)
def test_a_solution_becomes_a_blank_that_fits_its_place_and_runs(solved, blank):
    assert blank_code(marked(solved)) == blank
    exec(blank, {})


def test_magics_stay_beside_a_blank():
    assert blank_code(marked("%%time\n!ls\n«\na = 1\n»")) == f"%%time\n!ls\na{ANSWER}"


@pytest.mark.parametrize("mark", ["### {} SOLUTION", "<!-- {} SOLUTION -->", "=== {} SOLUTION ==="])
def test_a_solution_in_prose_becomes_a_prompt(mark):
    text = f"Why?\n{mark.format('BEGIN')}\nIt halts.\n{mark.format('END')}\nNext."
    assert blank_text(text) == "Why?\n*Your answer here.*\nNext."


@pytest.mark.parametrize(
    ("solved", "complaint"),
    [
        ("«\na = 1", "the solution at line 1 never ends"),
        ("«\n«\na = 1\n»\n»", "the solution at line 1 never ends"),
        ("a = 1\n»", "line 2 ends no solution"),
        ("a = 1  «\n»", "line 1 has more than a mark"),
        ("«\na = = 1\n»", "it is not valid Python"),
        ("try:\n  a\n«\nfinally:\n  b\n»", "it is not valid Python without its solution"),
    ],
)
def test_bad_marks_are_named_and_nothing_is_written(solved, complaint):
    save("solved/a.ipynb", "fine = 1")
    save("solved/b.ipynb", "fine = 1", solved)
    with pytest.raises(SystemExit, match=f"In cell 2 of b.ipynb, {complaint}"):
        main(["release", "solved", "--out", "out"])
    assert not Path("out").exists()


def test_no_trace_of_a_run_or_a_solution_is_left():
    code = new_code_cell(marked("«\na = 'secret'\n»").replace("\n", "\r\n"), execution_count=3)
    code.outputs = [new_output("stream", text="secret")]
    code.metadata = {"execution": {"shell.execute_reply": "secret"}, "tags": ["kept"]}
    prose = new_markdown_cell(marked("![](attachment:a%20b.png)\n«\n![](attachment:c.png)\n»"))
    prose.attachments = {"a b.png": {"image/png": "shown"}, "c.png": {"image/png": "secret"}}
    save("a.ipynb", code, prose, widgets={"state": "secret"})
    main(["release", "a.ipynb", "--out", "out"])
    content = Path("out/a.ipynb").read_bytes()
    assert not re.search(rb"secret|\r|\\r", content)
    assert b"kept" in content and b"shown" in content
    nbformat.validate(json.loads(content))
    assert json.loads(content)["cells"][0]["execution_count"] is None


@pytest.mark.parametrize("version", [3, 4])
def test_a_release_is_the_same_bytes_every_time(version):
    nbformat.write(new_notebook(cells=[new_code_cell("a = 1")]), "a.ipynb", version=version)
    assert student_copy(Path("a.ipynb"), Path("out")) == student_copy(Path("a.ipynb"), Path("out"))


@pytest.mark.parametrize(
    ("link", "moved"),
    [
        ("[a](02-next.ipynb)", "[a](02-next.ipynb)"),
        ("[a](https://example.org/../a)", "[a](https://example.org/../a)"),
        ("[a](../../notebooks/x.ipynb#top)", "[a](../notebooks/x.ipynb#top)"),
        ('![a](../pictures/a%20b.png "title")', '![a](pictures/a%20b.png "title")'),
        ("[a](<../../a b.md>)", "[a](<../a%20b.md>)"),
        ("[a]: ../../docs/nodes.md", "[a]: ../docs/nodes.md"),
        ('<img src="../../a.png">', '<img src="../a.png">'),
    ],
)
def test_links_lead_to_the_same_place(link, moved):
    save("tutorials/solutions/a.ipynb", new_markdown_cell(link))
    main(["release", "tutorials/solutions/a.ipynb", "--out", "tutorials"])
    assert nbformat.read("tutorials/a.ipynb", 4).cells[0].source == moved


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("plain/a.ipynb --out plain/../plain", "would overwrite the source"),
        ("plain/a.ipynb --out solved", "would overwrite the source"),
        ("plain solved --out out", "Two notebooks are called a.ipynb"),
        ("b.ipynb --out out", "b.ipynb is not a file"),
        (". --out out", "holds no notebooks"),
        ("solved --out plain/a.ipynb", "Cannot make"),
    ],
)
def test_a_mistaken_command_changes_nothing(typed, complaint):
    save("plain/a.ipynb", "a = 1")
    save("solved/a.ipynb", "«\na = 1\n»")
    before = {path: path.read_bytes() for path in Path().rglob("*.ipynb")}
    with pytest.raises(SystemExit, match=complaint):
        main(["release", *typed.split()])
    assert {path: path.read_bytes() for path in Path().rglob("*.ipynb")} == before


def test_a_file_that_is_no_notebook_is_refused():
    Path("a.ipynb").write_text("[]")
    with pytest.raises(TreeError, match="not a notebook"):
        student_copy(Path("a.ipynb"), Path("out"))


def test_every_tutorial_has_a_solved_lesson():
    assert {path.name for path in TUTORIALS.glob("*.ipynb")} == {path.name for path in LESSONS}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_tutorials_are_up_to_date(lesson):
    # Git may check files out with CRLF on Windows.
    stored = (TUTORIALS / lesson.name).read_text(encoding="utf-8")
    fresh = student_copy(lesson, TUTORIALS).decode()
    assert stored == fresh, "Run: btlab release tutorials/solutions --out tutorials"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_no_line_of_a_solution_reaches_a_tutorial(lesson):
    def lines(text):
        return {line.strip() for line in text.splitlines()}

    def text_of(path):
        return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)

    pieces = re.split(r"(?s)(### BEGIN SOLUTION.*?### END SOLUTION)", text_of(lesson))
    # A line such as `return RUNNING` may be in a solution and in the lesson's examples too.
    secret = lines("\n".join(pieces[1::2])) - lines("\n".join(pieces[::2]))
    assert not secret & lines(text_of(TUTORIALS / lesson.name))
