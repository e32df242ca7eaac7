"""Making the students' notebook and modules from the teacher's."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from btlab.course.notebooks import line_setting, read_notebook
from btlab.course.publishing.autotests import expand_autotests
from btlab.course.publishing.hidden import code_of, secret_modules
from btlab.course.publishing.imports import Module, modules_behind
from btlab.course.publishing.leaks import refuse_leaks
from btlab.course.publishing.lookalikes import refuse_labels
from btlab.course.publishing.marks import SOLUTION, kinds_in
from btlab.course.publishing.overwriting import RECEIPT, guard_module, guard_notebook, receipt
from btlab.course.publishing.student_cells import (
    blaming,
    marked_source,
    seal,
    student_cell,
    student_source,
)
from btlab.course.writing import write_all
from btlab.trees import TreeError

if TYPE_CHECKING:
    from nbformat import NotebookNode

# The target of [text](../x), [text](<../x y>), [label]: ../x, href="../x" or src="../x".
UPWARD_LINK = re.compile(
    r"""(\]\(\s*|^ *\[[^]]+\]:\s*)(\.\./[^\s)#?]*)|(\]\(<|\b(?:href|src)=["'])(\.\./[^>"'#?]*)""",
    re.M,
)
CHECKED = re.compile(r"\bcheck\(\s*[\w.]+\s*,\s*(\w+)\s*[,)]")
EXECUTION_METADATA = ("collapsed", "ExecuteTime", "execution", "scrolled", "trusted")


def release(sources: Sequence[Path], out: Path) -> None:
    """Write a student's copy of each notebook, and of the modules that it imports, into `out`."""
    out = out.expanduser()
    found = [path for source in sources for path in _notebooks(source.expanduser())]
    try:
        notebooks, modules = _copies(dict.fromkeys(path.absolute() for path in found), out)
    except OSError as error:
        raise TreeError(
            f"Cannot read {error.filename}: {error.strerror}. Check its rights."
        ) from error
    make_folder(out)
    files: dict[Path, bytes | None] = {**notebooks, **modules}
    if modules:
        files[out / RECEIPT] = receipt(modules, out)
    for module in modules:  # What Python compiled from an earlier copy may hold hidden lines.
        files |= dict.fromkeys(module.parent.glob(f"__pycache__/{module.stem}.*.pyc"))
    write_all(files.items())
    print(*notebooks, *modules, sep="\n")
    for source in dict.fromkeys(found):
        warn_of_answers(source)


def warn_of_answers(source: Path) -> None:
    """Print a warning for each checked variable whose value students would get."""
    for name in _unmarked_answers(source):
        print(
            f"Warning: {source.name} checks `{name}`, and students get its value. If that is "
            "an answer, put ### BEGIN SOLUTION and ### END SOLUTION round it.",
            file=sys.stderr,
        )


def student_copy(source: Path, out: Path) -> bytes:
    """Return the file that a student gets in `out`, which is the same bytes every time."""
    return as_file(student_notebook(source, out))


def make_folder(folder: Path) -> None:
    """Make the folder that `--out` names, unless it is there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TreeError(f"Cannot make {folder}: {error.strerror}. Choose another --out.") from error


def _notebooks(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    if not (found := sorted(source.glob("[!.]*.ipynb"))):
        raise TreeError(f"{source} holds no notebooks. Name the solved lessons, or their folder.")
    return found


def _copies(sources: Iterable[Path], out: Path) -> tuple[dict[Path, bytes], dict[Path, bytes]]:
    """Return the notebooks and the modules to write, if that would leak and destroy nothing."""
    notebooks: dict[Path, bytes] = {}
    modules: dict[Path, bytes] = {}
    secrets: dict[Path, Path] = {}
    for source in sources:
        if (target := out / source.name) in notebooks:
            raise TreeError(f"Two notebooks are called {source.name}. Release them to two folders.")
        notebook = student_notebook(source, out)
        guard_notebook(target, source, notebook)
        notebooks[target] = as_file(notebook)
        for path, content in student_modules(source, notebook).items():
            target = out / path.relative_to(source.parent)
            if modules.setdefault(target, content) != content:
                raise TreeError(f"Two modules are called {path.name}. Release to two folders.")
            guard_module(target, path, content, out)
        secrets |= {out / it.relative_to(source.parent): source for it in secret_modules(source)}
    for target, source in sorted(secrets.items()):
        if target in modules or target.is_file():
            fix = "Another notebook imports it openly. Give the hidden code a module of its own."
            raise TreeError(
                f"Only hidden lines of {source.name} import {target.name}, but students would get "
                f"{target}. {fix if target in modules else 'Delete it, or choose another --out.'}"
            )
    return notebooks, modules


def student_notebook(source: Path, out: Path) -> "NotebookNode":
    """Return the notebook with no solutions and no outputs, and with links that work in `out`."""
    notebook = read_notebook(source)
    expand_autotests(notebook, source)
    metadata = notebook.metadata
    metadata.pop("widgets", None)
    metadata.language_info = {"name": "python"}
    for number, cell in enumerate(notebook.cells, 1):
        with blaming(f"cell {number} of {source.name}"):
            refuse_labels(cell.metadata, marked_source(cell))
            cell.source = student_cell(cell)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        else:
            cell.source = _relink(cell.source, source.parent, out)
        seal(cell)
        for key in EXECUTION_METADATA:
            cell.metadata.pop(key, None)
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
        if "orig_nbformat" in metadata:  # Converting an old notebook made up random ids.
            cell.id = f"cell-{number}"
    return notebook


def _unmarked_answers(source: Path) -> list[str]:
    """Return the variables that are checked, and that no cell with a solution sets."""
    cells = [marked_source(it) for it in read_notebook(source).cells if it.cell_type == "code"]
    code, solved = "\n".join(cells), "\n".join(it for it in cells if SOLUTION in kinds_in(it))
    checked = dict.fromkeys(CHECKED.findall(code))
    return [name for name in checked if line_setting(name, code) and not line_setting(name, solved)]


def student_modules(source: Path, notebook: "NotebookNode") -> dict[Path, bytes]:
    """Return the students' copy of each module beside `source` that their `notebook` imports."""

    def for_students(module: Module) -> str:
        with blaming(module.path.name):
            return student_source(module.source, is_code=True)

    solved, released = code_of(read_notebook(source)), code_of(notebook)
    copies = modules_behind(released, source.parent, for_students)
    with blaming(source.name):
        refuse_leaks(solved, modules_behind(solved, source.parent), released, copies)
    return {module.path: module.source.encode(module.encoding) for module in copies.values()}


def as_file(notebook: "NotebookNode") -> bytes:
    from nbformat import v4

    text = v4.writes(notebook)  # type: ignore[no-untyped-call]
    return f"{text}\n".encode(errors="backslashreplace")


def _relink(text: str, folder: Path, out: Path) -> str:
    """Return `text` with each link that leaves `folder` leading to the same place from `out`."""

    def moved(link: re.Match[str]) -> str:
        target = (folder / unquote(link[2] or link[4])).resolve()
        if target.drive != out.resolve().drive:
            return (link[1] or link[3]) + target.as_uri()
        relative = Path(os.path.relpath(target, out.resolve()))
        return (link[1] or link[3]) + quote(relative.as_posix())

    return UPWARD_LINK.sub(moved, text)
