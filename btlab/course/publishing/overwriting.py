"""Telling an earlier release, which may be replaced, from a file that holds someone's work."""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from btlab.course.notebooks import read_notebook
from btlab.course.publishing.blanks import has_blank
from btlab.course.publishing.student_cells import student_cell
from btlab.trees import TreeError

RECEIPT = ".btlab-release.json"
"""A file in the students' folder, with the SHA-256 of each module that a release put there."""


def guard_notebook(target: Path, source: Path, copy: Any) -> None:
    """Raise an error if replacing `target` by `copy`, which is made from `source`, loses work."""
    if not target.is_file() or not target.stat().st_size:
        return
    if target.samefile(source):
        raise TreeError(f"Releasing would overwrite the source {target}. Choose another --out.")
    try:
        old = read_notebook(target)
    except TreeError as error:
        raise _refusal(f"{target}, which cannot be read and may hold solutions") from error
    kept = {cell.source for cell in copy.cells}
    if any(cell.source not in kept and is_solved(cell) for cell in old.cells):
        raise _refusal(f"the source {target}, which has solutions or hidden lines")
    if number := _answered_cell(old, read_notebook(source), copy):
        raise _refusal(f"an answer in cell {number} of {target}")


def guard_module(target: Path, source: Path, copy: bytes, out: Path) -> None:
    """Raise an error unless what is at `target` is a copy that can be made again."""
    if not target.is_file() or (content := target.read_bytes()) == copy:
        return
    is_plain_copy = content == source.read_bytes()
    was_released = _receipt(out).get(target.relative_to(out).as_posix()) == _digest(content)
    if target.samefile(source) or not (is_plain_copy or was_released):
        raise _refusal(f"{target}, which is not a copy that btlab made")


def receipt(modules: Mapping[Path, bytes], out: Path) -> bytes:
    """Return the receipt of `out`, with these modules added."""
    added = {path.relative_to(out).as_posix(): _digest(it) for path, it in modules.items()}
    return json.dumps(_receipt(out) | added, indent=1, sort_keys=True).encode() + b"\n"


def _receipt(out: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):  # With no receipt, less is overwritten.
        return dict(json.loads((out / RECEIPT).read_bytes()))
    return {}


def _digest(content: bytes) -> str:
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # Git may change the line ends.


def _refusal(what: str) -> TreeError:
    return TreeError(
        f"Releasing would overwrite {what}. Choose another --out, or delete that file if you do "
        "not need it."
    )


def is_solved(cell: Any) -> bool:
    """Say whether releasing the cell would take anything out of it."""
    try:
        return bool(student_cell(cell) != cell.source)
    except TreeError:
        return True


def _answered_cell(old: Any, solved: Any, copy: Any) -> int | None:
    """Return the number of a cell in which someone wrote an answer with no marks round it."""
    known = {line for cell in [*solved.cells, *copy.cells] for line in cell.source.split("\n")}
    blanks = {it.get("id", n) for n, it in enumerate(copy.cells, 1) if has_blank(it.source)}
    is_all_answered = blanks and not any(has_blank(cell.source) for cell in old.cells)
    for number, cell in enumerate(old.cells, 1):
        is_answer = is_all_answered or cell.get("id", number) in blanks
        if is_answer and not has_blank(cell.source) and set(cell.source.split("\n")) - {"", *known}:
            return number
    return None
