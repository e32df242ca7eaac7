"""A student's notebook as a page: its text, its code, and what the code shows."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.deck.markup import code_html, markdown_html, parsed
from btlab.course.publishing.deck.outputs import attached, shown
from btlab.course.publishing.deck.running import Runner
from btlab.course.publishing.deck.statements import called, for_students, plumbing, without
from btlab.course.publishing.imports import statements_of
from btlab.course.site.lite import link
from btlab.course.site.pages.page import Page
from btlab.course.site.pages.running import run_all
from btlab.course.site.pages.unanswered import BLANK, Unanswered
from btlab.course.writing import write_files
from btlab.templates import render
from btlab.trees import TreeError

SECONDS = 300
"""The longest that one cell may take."""
LARGEST_OPENING = 600_000
"""A replay of more bytes than this is too slow for the top of a page, so the GIF stays there."""
MISSING = ("NameError", "NotImplementedError")


def notebook_pages(
    files: Mapping[str, bytes], paths: Sequence[str], say: Callable[[str], None]
) -> dict[str, Page]:
    """Run the notebooks among a student's files, and return their pages by path."""
    with TemporaryDirectory() as folder:
        write_files({path: files[path] for path in paths}, Path(folder))
        lessons = [_Lesson(path, read_notebook(Path(folder, path))) for path in paths]
    runners = {each.path: each.runner() for each in lessons if each.language == "python"}
    say(f"Running {len(runners)} notebook{'s' * (len(runners) != 1)} for their pictures")
    run_all(runners, files, say)
    return {each.path: each.page() for each in lessons}


@dataclass
class _Code:
    """What a page shows of a cell of code, whose own source is changed to what should run."""

    text: str
    is_exercise: bool = False
    needs_answer: bool = False
    may_fail: bool = False
    """Whether it follows an exercise, whose answer might have set a name that it uses."""


class _Lesson:
    def __init__(self, path: str, notebook: Any) -> None:
        self.path, self.notebook, self.notes = path, notebook, list[str]()
        self.language = str(notebook.metadata.get("kernelspec", {}).get("language", "python"))
        self.language = self.language.lower()
        cells = enumerate(notebook.cells, 1)
        self.code = {n: _Code(cell.source) for n, cell in cells if cell.cell_type == "code"}

    def runner(self) -> Runner:
        cells, missing, after = self.notebook.cells, Unanswered(), False
        checks = for_students(cells)
        for number, code in self.code.items():
            cell = cells[number - 1]
            source = without(cell.source, checks)
            body = statements_of(source)
            if any(called(statement) == "predict" for statement in body):
                code.text = without(source, plumbing)
            elif source != cell.source:
                code.text = "" if all(isinstance(it, ast.ImportFrom) for it in body) else source
            cell.source, cell.outputs = missing.cut(source), []
            code.is_exercise, code.needs_answer = bool(BLANK.search(source)), cell.source != source
            after |= code.is_exercise
            tags = cell.metadata.setdefault("tags", [])
            code.may_fail = after and "raises-exception" not in tags
            tags += ["raises-exception"] * code.may_fail
        return Runner(self.notebook, "btlab.course.site.pages.kernel", SECONDS, self._after)

    def _after(self, number: int) -> None:
        """Excuse an error that comes of a missing answer, and raise any other."""
        code, cell = self.code[number], self.notebook.cells[number - 1]
        for error in (it for it in cell.outputs if code.may_fail and it.output_type == "error"):
            if error.ename not in MISSING:
                raise TreeError(
                    f"Cell {number} of {self.path} raised {error.ename}: {error.evalue}. Mend it. "
                    "If it needs a student's answer, give it the tag skip-execution."
                )
            if not code.needs_answer:
                self.notes.append(
                    f"cell {number} is taken to need a student's answer, since it raised "
                    f"{error.ename}: {error.evalue}"
                )
            code.needs_answer = True

    def page(self) -> Page:
        cells = list(enumerate(self.notebook.cells, 1))
        if cells and re.match(r"Previous: *\[.*$", cells[-1][1].source.strip()):
            cells.pop()  # Every page ends with these links already.
        html = parsed("".join(part for number, cell in cells for part in self._cell(number, cell)))
        marks = [mark.extract() for mark in html.select("[data-thumbnail]")]
        _open_with_a_replay(html)
        for part in html.select(".notebook-only"):
            part.extract()
        for part in html.select("li, p"):
            if not part.text.strip() and not part.find(True) and not part.attrs:
                part.extract()
        page = Page(self.path, html, self.notes)
        page.thumbnail = str(marks[0]["data-thumbnail"]) if marks else ""
        first = next((it for it in html.find_all("p", recursive=False) if it.text.strip()), None)
        page.summary = " ".join(first.text.split()) if first else ""
        name = PurePosixPath(self.path).name
        bar = render("course/site/pages/run.html", run=link(self.path), name=name)
        (html.select_one(".btlab-opening") or page.heading).insert_after(parsed(bar))
        return page

    def _cell(self, number: int, cell: Any) -> Iterator[str]:
        def note(text: str) -> None:
            self.notes.append(f"cell {number}: {text}")

        if cell.cell_type == "markdown":
            html = parsed(markdown_html(cell.source, note))
            for picture in html.select("img[src]"):
                if picture["src"] == "attachment:opening.gif":
                    picture["class"] = "btlab-opening-gif"
                picture["src"] = attached(cell, str(picture["src"])) or picture["src"]
            yield html.decode()
        elif code := self.code.get(number):
            outputs = [] if code.needs_answer else [_output(it, note) for it in cell.outputs]
            if code.text.strip() or any(outputs):
                yield render(
                    "course/site/pages/cell.html",
                    code=code,
                    html=code_html(code.text, self.language),
                    outputs=list(filter(None, outputs)),
                    # A lesson prints btlab's own code after asking the student to write it.
                    folded=code.may_fail and "getsource(" in code.text,
                    run=link(self.path),
                )


def _output(output: Any, note: Callable[[str], None]) -> Markup:
    kind, content = shown(output)
    if kind == "widget":
        note("a widget is left out, since it needs a kernel.")
        return Markup('<p class="btlab-aside">Run the lesson to use this widget.</p>')
    html = parsed(markdown_html(content, note) if kind == "markdown" else content)
    return Markup(html.decode())


def _open_with_a_replay(html: BeautifulSoup) -> None:
    """Put the first replay in place of a lesson's opening GIF, which was made from that view."""
    gif, player = (
        html.select_one(".btlab-opening-gif"),
        html.select_one(".btlab-output > btlab-player"),
    )
    if gif is None:
        return
    is_light = player and len(player.decode()) <= LARGEST_OPENING
    picture = Markup((player if player and is_light else gif).decode())
    opening = render("course/site/pages/opening.html", picture=picture)
    (gif.find_parent("p") or gif).insert_after(parsed(opening))
    gif.extract()
