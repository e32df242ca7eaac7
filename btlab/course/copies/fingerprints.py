"""Telling a file that Jupyter only opened, ran or saved from one that holds a student's work.

Fingerprints are stored, in course folders and in earlier.json. So a change to how they are made
would turn every untouched file into work.
"""

import json
import re
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

EARLIER = Path(__file__).with_name("earlier.json")
# What front ends write by themselves. Any other metadata may be someone's work.
NOTEBOOK_NOISE = {"colab", "kernelspec", "language_info", "orig_nbformat", "toc", "vscode"}
CELL_NOISE = {"collapsed", "deletable", "editable", "jupyter", "scrolled", "trusted"}
CELL_NOISE |= {"colab", "ExecuteTime", "execution", "executionInfo", "id", "outputId", "vscode"}
# The text of a view whose picture may be the only record of a guess or a tree.
WORKED_VIEW = re.compile(r"<Editor with |Predict: .*+(?:\n  ○ .*)*+\n.")


def fingerprints(name: str, content: bytes) -> list[str]:
    """Return a digest of a file's exact bytes, and then one of all that may be work in it."""
    return [_digest(content), fingerprint(name, content)]


def fingerprint(name: str, content: bytes) -> str:
    r"""Return a digest that changes when someone works in a file, and not when it is only saved.

    >>> fingerprint("a.py", b"x = 1\r\n") == fingerprint("a.py", b"x = 1\n")
    True
    """
    if notebook := _essence(name, content):
        return _digest(json.dumps(notebook, sort_keys=True).encode())
    return _digest(content.replace(b"\r\n", b"\n"))  # Git and editors change the line ends.


def lines_of(name: str, content: bytes) -> list[str]:
    """Return the lines of a notebook's cells that are not empty. Any other file has none."""
    cells = _essence(name, content).get("cells", [])
    return [line for cell in cells for line in cell["source"].split("\n") if line.strip()]


@cache
def earlier() -> dict[str, list[str]]:
    """Return by path the fingerprints of what btlab gave out before it kept a list of that."""
    return dict(json.loads(EARLIER.read_bytes()))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


def _essence(name: str, content: bytes) -> dict[str, Any]:
    """Return what a person may have put in a notebook, or nothing if it is no sound notebook."""
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
        if name.endswith(".ipynb"):
            notebook = json.loads(content)
            # Shift+Enter in the last cell adds an empty one.
            cells = [cell for cell in map(_cell, notebook["cells"]) if any(cell.values())]
            return {"cells": cells, "metadata": _chosen(notebook["metadata"], NOTEBOOK_NOISE)}
    return {}


def _cell(cell: Any) -> dict[str, Any]:
    source = _text(cell["source"]).replace("\r\n", "\n")
    shown = (output.get("data", {}) for output in cell.get("outputs", []))
    views = [data for data in shown if WORKED_VIEW.match(_text(data.get("text/plain", "")))]
    return {
        "source": source,
        "type": source and cell["cell_type"],
        "metadata": _chosen(cell["metadata"], CELL_NOISE),
        "attachments": {
            name: {kind: _text(data).strip() for kind, data in forms.items()}
            for name, forms in cell.get("attachments", {}).items()
        },
        "views": [
            [_text(view["text/plain"]), _text(view.get("image/png", "")).strip()] for view in views
        ],
    }


def _chosen(metadata: Any, noise: set[str]) -> dict[str, Any]:
    """Return metadata without the noise, and without the empty values that Jupyter fills in."""
    kept = {
        key: _chosen(value, set()) if isinstance(value, dict) else value
        for key, value in metadata.items()
        if key not in noise
    }
    return {key: value for key, value in kept.items() if value not in ("", [], {}, None)}


def _text(lines: str | list[str]) -> str:
    return lines if isinstance(lines, str) else "".join(lines)
