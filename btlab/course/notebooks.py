"""Reading a notebook that anyone may have saved."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from btlab.trees import TreeError

if TYPE_CHECKING:
    from nbformat import NotebookNode

MAX_BYTES = 50_000_000


def read_notebook(path: Path) -> "NotebookNode":
    """Return the notebook in format 4, with every cell's source as one text with LF line ends."""
    import nbformat

    try:
        if not path.is_file():
            raise _unreadable(path, "is not a file", "Check the name")
        if path.stat().st_size > MAX_BYTES:
            raise _unreadable(path, "is over the limit of 50 MB", "Clear its outputs and save it")
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise _unreadable(path, f"cannot be read ({error.strerror})", "Check its rights") from error
    except UnicodeDecodeError as error:
        raise _unreadable(path, "is not UTF-8 text") from error
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON at line {error.lineno}" if error.doc.strip() else "is empty"
        raise _unreadable(path, cause) from error
    except (ValueError, RecursionError) as error:
        raise _unreadable(path, "is not a notebook") from error
    try:
        # The schema is not enforced: a stray field is no reason to lose a student's work.
        notebook: NotebookNode = nbformat.versions[data["nbformat"]].to_notebook_json(data)
        notebook = nbformat.convert(notebook, 4)  # type: ignore[no-untyped-call]
        for cell in notebook.cells:
            cell.source = cell.source.replace("\r\n", "\n").replace("\r", "\n")
            if not isinstance(cell.cell_type, str):
                raise TypeError(cell.cell_type)
    except Exception as error:  # nbformat meets a wrong shape with whatever Python raises.
        raise _unreadable(path, "is JSON but not a notebook") from error
    return notebook


def line_setting(name: str, code: str) -> int | None:
    """Return the first line that seems to give a name a value. The code need not be valid."""
    ways = rf"(def|class) +{name}\b", rf"{name} *(:[^=]+)?=[^=]", rf"(from .*)?import .*\b{name}\b"
    lines = enumerate(code.splitlines(keepends=True), 1)
    return next((n for n, line in lines if re.match("|".join(ways), line.lstrip())), None)


def _unreadable(path: Path, cause: str, fix: str = "Save it again from Jupyter") -> TreeError:
    return TreeError(f"{path.name} {cause}. {fix}.")
