"""Telling from a file's contents, without running it, whether it is the notebook that is wanted."""

import re
from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from btlab.course.grading.downloads.unpacking import File
from btlab.course.notebooks import read_notebook
from btlab.trees import TreeError

# Browsers and editors add an ending of their own.
ENDING = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)
START = re.compile(rb'\W*"(cells|metadata|nbformat)"')
CHECK = re.compile(r"check\(\s*(?:\w+\.)*(\w+)\s*,")
BLANK = re.compile(r"raise NotImplementedError|pass +# Your code here")


class Contents(NamedTuple):
    """What choosing needs to know of a notebook. It is small, so a whole class's can be kept."""

    is_wanted: bool = False
    answers: int = 0
    """How many of the wanted variables have something other than a blank."""
    title: str = ""
    digest: bytes = b""
    """The same for two notebooks with the same code."""
    error: str = ""
    """The status of a row that has only this notebook, if it cannot be read."""


class Wanted:
    """The notebook to look for: one that sets these variables, or is a copy of `lesson`."""

    def __init__(self, variables: Iterable[str], lesson: Path | None = None) -> None:
        self.variables, self.lesson = list(dict.fromkeys(variables)), lesson
        self.checks = set(CHECK.findall("\n".join(_read(lesson)[1]))) if lesson else set()
        self.seen: dict[bytes, Contents] = {}

    def look_at(self, file: File) -> Contents | None:
        """Return what a file holds, or None if it is no notebook."""
        if not file.path:
            return None
        is_named_so = ENDING.search(file.parts[-1])
        with file.path.open("rb") as stream:
            if not is_named_so and not START.match(stream.peek(100)[:100]):
                return None
            digest = file_digest(stream, "sha256").digest()
        try:
            if digest not in self.seen:  # Many hand in the whole course, most of it unchanged.
                self.seen[digest] = self.sum_up(*_read(file.path))
        except TreeError as error:
            status = "unmarked" if isinstance(error.__cause__, OSError) else "unreadable"
            return Contents(error=f"{status}: {error}") if is_named_so else None
        return self.seen[digest]

    def sum_up(self, title: str, cells: list[str]) -> Contents:
        """Return the contents of a notebook with these cells of code."""
        code = "\n".join(cells)
        found = [_answers(variable, cells) for variable in self.variables]
        checks, given = set(CHECK.findall(code)), sum(map(bool, found))
        # Another lesson may happen to use one of the same names.
        enough = len(found) // 2 + 1 if checks and self.checks else 1
        is_wanted = bool(checks & self.checks) or given >= enough
        return Contents(is_wanted, sum(map(any, found)), title, sha256(code.encode()).digest())


def _read(path: Path) -> tuple[str, list[str]]:
    """Return a notebook's first heading, and its cells of code."""
    cells = [
        (cell.cell_type, cell.source.encode(errors="replace").decode())
        for cell in read_notebook(path).cells
    ]
    text = next((source for kind, source in cells if kind == "markdown"), "")
    heading = re.search(r"^#+ +(.{1,80})", text, re.M)
    return heading[1].strip() if heading else "", [code for kind, code in cells if kind == "code"]


def _answers(variable: str, cells: list[str]) -> list[bool]:
    """Say of each place that sets a variable whether it holds more than a blank.

    It reads the text, because a cell with a syntax error is an answer too.

    >>> _answers("a", ["a = ...  # Your answer here", "print(a)", "def a(:", "from b import a"])
    [False, True, True]
    """
    name = re.escape(variable)
    sets = re.compile(
        rf"\b(?:def|class|import|as) +{name}\b"
        rf"|^[ \t]*{name} *(?::[^=\n]{{1,80}})?=(?!=) *(?P<blank>\.\.\.|None\b)?",
        re.M,
    )
    return [
        not place["blank"] and not BLANK.search(cell)
        for cell in cells
        if variable in cell
        for place in sets.finditer(cell)
    ]
