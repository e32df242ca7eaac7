"""A wheel of the installed btlab that students may have: it holds no solved lesson."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from btlab.course.contents import student_files
from btlab.course.syllabus import lessons
from btlab.trees import TreeError

PACKAGE = Path(__file__).parents[1]
PACKAGED_MATERIAL = PurePosixPath("btlab/course/material")
WHEEL = b"Wheel-Version: 1.0\nGenerator: btlab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build(folder: Path, *, notebooks: bool = True) -> Path:
    """Write the wheel into `folder`, and return its path.

    Args:
        folder: Where the wheel goes. It is made if it is missing.
        notebooks: Whether the wheel has the students' notebooks, which `btlab start` copies.
            If not, it has only each lesson's heading, which `progress()` shows.
    """
    from wheel.wheelfile import WheelFile

    name = f"btlab-{distribution('btlab').version}"
    target = folder / f"{name}-py3-none-any.whl"
    material = student_files().items() if notebooks else _headings()
    try:
        files = dict(_code()) | {f"{PACKAGED_MATERIAL}/{path}": it for path, it in material}
        files |= {f"{name}.dist-info/{path}": it for path, it in _metadata()}
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=folder) as drafts:
            with WheelFile(draft := Path(drafts, target.name), "w") as wheel:
                for path, content in files.items():
                    wheel.writestr(path, content)
            draft.replace(target)
    except OSError as error:
        raise TreeError(
            f"Cannot write the students' wheel to {folder}: {error.strerror}. "
            "Choose a folder that you can write to, on a disk with room."
        ) from error
    return target


def _code() -> Iterator[tuple[str, bytes]]:
    for path in _files(PACKAGE):
        if not (inside := PurePosixPath("btlab", path)).is_relative_to(PACKAGED_MATERIAL):
            yield str(inside), (PACKAGE / path).read_bytes()


def _headings() -> Iterator[tuple[str, bytes]]:
    for lesson in lessons():
        cell = {"cell_type": "markdown", "metadata": {}, "source": f"# {lesson.title}"}
        notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        yield f"tutorials/{lesson.file}", json.dumps(notebook).encode()


def _metadata() -> Iterator[tuple[str, bytes]]:
    installed = distribution("btlab")
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            yield name, text.encode()
    yield "WHEEL", WHEEL


def _files(folder: Path) -> list[PurePosixPath]:
    """Return the files below a folder, without bytecode, checkpoints and other hidden files."""
    found = (path.relative_to(folder).parts for path in folder.rglob("*") if path.is_file())
    return [
        PurePosixPath(*parts)
        for parts in sorted(found)
        if not any(part.startswith(".") or part == "__pycache__" for part in parts)
    ]
