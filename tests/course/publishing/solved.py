"""Writing small solved notebooks, in which « » stand for solution marks and ⟦ ⟧ for hidden ones."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

MARKS = {
    "«": "### BEGIN SOLUTION",
    "»": "### END SOLUTION",
    "⟦": "### BEGIN HIDDEN TESTS",
    "⟧": "### END HIDDEN TESTS",
}


def marked(text):
    return text.translate(str.maketrans(MARKS))


def save(path, *cells, **metadata):
    cells = [new_code_cell(marked(cell)) if isinstance(cell, str) else cell for cell in cells]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
