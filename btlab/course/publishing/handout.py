"""Releasing a teacher's whole folder, in memory: its notebooks, its modules and its data."""

import re
import tokenize
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.blanks import has_blank
from btlab.course.publishing.hidden import secret_modules
from btlab.course.publishing.marks import WORDS, kinds_in
from btlab.course.publishing.overwriting import is_solved
from btlab.course.publishing.release import (
    as_file,
    student_modules,
    student_notebook,
    warn_of_answers,
)
from btlab.course.publishing.student_cells import blaming, student_source
from btlab.trees import TreeError

SOLVED_NAME = re.compile(r"(?<![a-z])(solutions?|solved)(?![a-z])", re.I)
MOVE_IT = "Move it into a folder called solutions, which students do not get"


def handout(paths: Sequence[Path], folder: Path) -> dict[str, bytes]:
    """Return by its path in `folder` the students' copy of each file that is not secret."""
    copies: dict[Path, bytes] = {}
    secrets: dict[Path, Path] = {}
    imported: set[Path] = set()
    for path in (path for path in paths if path.suffix == ".ipynb"):
        notebook, cells = student_notebook(path, path.parent), read_notebook(path).cells
        # A notebook with nothing to take out keeps its outputs.
        copies[path] = as_file(notebook) if any(map(is_solved, cells)) else path.read_bytes()
        imported.update(student_modules(path, notebook))
        secrets |= dict.fromkeys(secret_modules(path), path)
        if not any(has_blank(cell.source) for cell in cells):
            warn_of_answers(path)
    for module in sorted(secrets.keys() & imported):
        raise TreeError(
            f"Only hidden lines of {secrets[module].name} import {module.name}, but another "
            "notebook imports it openly. Give the hidden code a module of its own."
        )
    files = {}
    for path in (path for path in paths if path not in secrets):
        name, content = path.relative_to(folder).as_posix(), path.read_bytes()
        if path.suffix == ".py":
            copies[path] = _student_module(name, content)
        elif path.suffix != ".ipynb":
            _refuse_secrets(name, content)
        files[name] = copies.get(path, content)
        if files[name] == content and SOLVED_NAME.search(name):
            raise TreeError(
                f"{name} is named like a solution, and has no marks that say what to take out. "
                f"{MOVE_IT}, or rename it."
            )
    return files


def _student_module(name: str, content: bytes) -> bytes:
    try:
        encoding, _ = tokenize.detect_encoding(BytesIO(content).readline)
        source = content.decode(encoding).replace("\r\n", "\n")
    except (SyntaxError, UnicodeError) as error:
        raise TreeError(f"Python cannot read {name} as text. Save it as UTF-8.") from error
    with blaming(name):
        released = student_source(source, is_code=True)
    return content if released == source else released.encode(encoding)


def _refuse_secrets(name: str, content: bytes) -> None:
    """Raise an error for a backup, an export or an archive of what may be a solved notebook."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(BytesIO(content)) as archive:
        if any(inner.endswith(".ipynb") for inner in archive.namelist()):
            raise TreeError(f"{name} holds notebooks, which may be solved. {MOVE_IT}, or unzip it.")
    if b"begin" in content.lower():  # This is far quicker than the pattern, on large data.
        text = re.sub("`[^`\n]+`", "", content.decode(errors="replace"))
        # In JSON or HTML, a mark is not on a line of its own.
        if kinds_in(text) or any(mark[1] == "BEGIN" for mark in WORDS.finditer(text)):
            raise TreeError(
                f"{name} has the mark of a solution or of hidden lines, and btlab can take those "
                f"only out of notebooks and Python files. {MOVE_IT}."
            )
