"""Making the student's notebook from a solved one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.blanks import blank_code, blank_text
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError

# The target of [text](../x), [text](<../x y>), [label]: ../x, href="../x" or src="../x".
UPWARD_LINK = re.compile(
    r"""(\]\(\s*|^ *\[[^]]+\]:\s*)(\.\./[^\s)#?]*)|(\]\(<|\b(?:href|src)=["'])(\.\./[^>"'#?]*)""",
    re.M,
)
EXECUTION_METADATA = ("collapsed", "ExecuteTime", "execution", "scrolled", "trusted")


def release(sources: Sequence[Path], out: Path) -> None:
    """Write a student's copy of each notebook, or folder of notebooks, into `out`."""
    out = out.expanduser()
    found = [path for source in sources for path in _notebooks(source.expanduser())]
    copies: dict[Path, bytes] = {}
    for source in dict.fromkeys(path.absolute() for path in found):
        target = out / source.name
        if target in copies:
            raise TreeError(f"Two notebooks are called {source.name}. Release them to two folders.")
        copies[target] = student_copy(source, out)
        if target.is_file() and (target.samefile(source) or _is_solved(target)):
            raise TreeError(f"Releasing would overwrite the source {target}. Choose another --out.")
    make_folder(out)
    for target, content in copies.items():
        write_whole(target, content)
        print(target)


def student_copy(source: Path, out: Path) -> bytes:
    """Return the file that a student gets in `out`, which is the same bytes every time."""
    from nbformat import v4

    notebook = read_notebook(source)
    metadata = notebook.metadata
    metadata.pop("widgets", None)
    metadata.language_info = {"name": "python"}
    for number, cell in enumerate(notebook.cells, 1):
        try:
            if cell.cell_type == "code":
                cell.update(source=blank_code(cell.source), outputs=[], execution_count=None)
            else:
                cell.source = _relink(blank_text(cell.source), source.parent, out)
        except TreeError as error:
            raise TreeError(f"In cell {number} of {source.name}, {error}") from error
        for key in EXECUTION_METADATA:
            cell.metadata.pop(key, None)
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
        if "orig_nbformat" in metadata:  # Converting an old notebook made up random ids.
            cell.id = f"cell-{number}"
    text = v4.writes(notebook)  # type: ignore[no-untyped-call]
    return f"{text}\n".encode(errors="backslashreplace")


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


def _is_solved(path: Path) -> bool:
    return re.search(rb'"\s*#+ BEGIN SOLUTION', path.read_bytes()) is not None


def _relink(text: str, folder: Path, out: Path) -> str:
    """Return `text` with each link that leaves `folder` leading to the same place from `out`."""

    def moved(link: re.Match[str]) -> str:
        target = (folder / unquote(link[2] or link[4])).resolve()
        if target.drive != out.resolve().drive:
            return (link[1] or link[3]) + target.as_uri()
        relative = Path(os.path.relpath(target, out.resolve()))
        return (link[1] or link[3]) + quote(relative.as_posix())

    return UPWARD_LINK.sub(moved, text)
