"""The pages of a teacher's own folder."""

from io import BytesIO
from pathlib import Path

import pytest
from nbformat.v4 import new_output
from PIL import Image

from btlab import TreeError
from btlab.course.site.pages import manual, notebooks
from tests.course.publishing.decks import code, text
from tests.course.site.pages.sites import broken_addresses, build, notebook, read

pytestmark = pytest.mark.slow

ODD = "week 2/Café #1 100%?.ipynb"
README = """\
# Robots & <i>us</i>

Begin with [the café](week%202/Caf%C3%A9%20%231%20100%25%3F.ipynb#Größe-&-form), or [notes](notes/).
See [halting](docs/nodes.md#halting), [nothing](gone.ipynb) and [no heading](1.ipynb#gone).

![a dot](art/a%20dot.png) ![far away](https://example.invalid/far.png) ![lost](lost.png)
<iframe src="//example.invalid/film"></iframe>
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    dot = BytesIO()
    Image.new("RGB", (4, 4)).save(dot, "png")
    lesson = notebook(
        text("No heading comes first.\n\n## The $x^2$ rule\n\n# Another top heading"),
        "from btlab import *\nfrom helper import SIZE\nopen('made.txt', 'w').close()\nSIZE",
        code("1 / 0", metadata={"tags": ["raises-exception"]}),
        code("while True: pass", metadata={"tags": ["skip-execution"]}),
        "mine = ...  # Your answer here",
        "print('misleading', mine)",
        "print(set_only_by_the_answer)",
        "Sequence(Stub('a'))",
        "import ipywidgets\nipywidgets.Button()",
        kernelspec={"name": "gone", "display_name": "Gone", "language": "python"},
    )
    stored = code("cat(6 * 7)")
    stored.outputs = [new_output("stream", name="stdout", text="42")]
    other = {"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}
    files = {
        "README.md": b"\xef\xbb\xbf" + README.replace("\n", "\r\n").encode(),
        "1.ipynb": lesson,
        "1.md": b"Shares its name with a notebook.",
        "helper.py": b"SIZE = 'from the helper'",
        "art/a dot.png": dot.getvalue(),
        "notes/index.md": b"# Notes\n\n[Back](../README.md)",
        "search.md": b"",
        ODD: notebook(text("# Café\n\n## Größe & form"), stored, **other),
    }
    out = tmp_path_factory.mktemp("site").resolve()
    # Another test has the whole manual, which takes long to write.
    (docs := tmp_path_factory.mktemp("material") / "docs").mkdir()
    for name in ("nodes", "debugger", "api"):
        (docs / f"{name}.md").write_text(f"# {name}\n\n## Halting")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(manual, "MATERIAL", docs.parent)
        return out, "\n".join(build(files, out, Path("robots")))


def test_the_front_page_is_the_teachers_and_the_manual_comes_along(built):
    page = read(built[0] / "index.html")
    assert page.title.text == "Robots & us"
    assert page.select_one(".btlab-primary")["href"] == "course/1.html"
    assert not page.select("btlab-replay")
    links = {link.text: link["href"] for link in page.select("article a")}
    assert links["the café"] == "course/week-2/caf%C3%A9-1-100-.html#gr%C3%B6%C3%9Fe--form"
    assert links["notes"] == "course/notes/index.html"
    assert links["halting"] == "manual/nodes.html#halting"
    assert page.select_one("img[alt='a dot']")["src"] == "files/art/a%20dot.png"


def test_what_cannot_be_linked_or_shown_is_named_and_breaks_nothing(built):
    out, said = built
    assert broken_addresses(out) == []
    for words in ("gone.ipynb", "#gone", "far.png is on another", "lost.png", "film", "a widget"):
        assert words in said


def test_a_notebook_runs_beside_its_files_and_changes_none(built):
    article = read(built[0] / "course/1.html").article
    assert [it.text.strip("#") for it in article.select("h1")] == ["1"]
    assert article.select_one("h2 svg.formula")
    assert article.section["id"] == "part-1"
    outputs = [it.text.strip() for it in article.select(".btlab-output")]
    assert outputs[:2] == ["'from the helper'", "ZeroDivisionError: division by zero"]
    assert article.select_one(".btlab-inked img")["src"].endswith(".svg")
    assert not list(built[0].rglob("made.txt"))


def test_a_demonstration_that_needs_an_answer_says_so_and_shows_nothing(built):
    cells = read(built[0] / "course/1.html").select(".btlab-cell")
    waiting = [cell for cell in cells if "needs your answer" in cell.text]
    assert [cell.pre.text[:7] for cell in waiting] == ["print('", "print(s"]
    assert not any(cell.select(".btlab-output") for cell in waiting)


def test_a_notebook_in_another_language_keeps_its_stored_outputs(built):
    page = read(built[0] / "course/week-2/café-1-100-.html")
    assert page.select_one(".btlab-output").text.strip() == "42"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1 / 0"], "Cell 2 of a/b.ipynb raised ZeroDivisionError"),
        (["a = ...", "{}['key']"], "Cell 3 of a/b.ipynb raised KeyError"),
        (["import time\nwhile True: time.sleep(1)"], "Cell 2 of a/b.ipynb had not ended after"),
        (["import os\nos._exit(1)"], "Cell 2 of a/b.ipynb stopped the kernel"),
    ],
)
def test_a_cell_that_goes_wrong_is_named(cells, message, tmp_path, monkeypatch):
    if "had not ended" in message:
        monkeypatch.setattr(notebooks, "SECONDS", 2)
    with pytest.raises(TreeError, match=message):
        build({"a/b.ipynb": notebook(text("# B"), *cells)}, tmp_path, Path("robots"))


def test_an_error_does_not_wait_for_another_notebook_to_end(tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "SECONDS", None)
    files = {"a.ipynb": notebook("1 / 0"), "b.ipynb": notebook("import time\ntime.sleep(1e6)")}
    with pytest.raises(TreeError, match=r"Cell 1 of a\.ipynb"):
        build(files, tmp_path, Path("robots"))


def test_markdown_in_an_old_encoding_is_refused(tmp_path):
    with pytest.raises(TreeError, match=r"a\.md is not UTF-8"):
        build({"a.md": "café".encode("cp1252")}, tmp_path, Path("robots"))
