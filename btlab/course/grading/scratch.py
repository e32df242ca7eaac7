"""The folder in which a notebook runs, with the modules and data that it may need."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from btlab.course.grading.downloads.unpacking import is_clutter
from btlab.course.notebooks import MAX_BYTES
from btlab.course.publishing.hidden import secret_modules, without_hidden
from btlab.trees import TreeError


def copy_handout(lesson: Path, scratch: Path) -> None:
    """Copy the files beside a solved lesson, without the code that is hidden from students."""
    secrets = secret_modules(lesson)
    files = [path for path in lesson.parent.iterdir() if path not in secrets]
    _copy(files, lesson.parent, scratch)
    rewrite_modules(scratch, without_hidden)


def rewrite_modules(scratch: Path, change: Callable[[str], str]) -> None:
    for module in scratch.glob("*.py"):
        source = module.read_text("utf-8", "surrogateescape")
        with suppress(TreeError):  # `release` refuses broken marks, so no student has this module.
            module.write_text(change(source), "utf-8", "surrogateescape")


def copy_folder(folder: Path, scratch: Path) -> list[str]:
    """Copy the files in and below a folder, and return the names of those that are too large."""
    return _copy(list(_files_under(folder)), folder, scratch)


def _files_under(folder: Path) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield Path(entry)
            elif not is_clutter(entry.name):
                yield from _files_under(Path(entry))


def _copy(paths: list[Path], folder: Path, scratch: Path) -> list[str]:
    """Copy the smallest files first, up to a limit, and return the names of the others."""
    wanted = (it for it in paths if not is_clutter(it.name) and it.suffix != ".ipynb")
    files = sorted((it.stat().st_size, it) for it in wanted if it.is_file() and not it.is_symlink())
    room, left_out = MAX_BYTES, []
    for size, path in files:
        if (room := room - size) < 0:
            left_out.append(path.name)
        else:
            copy = scratch / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    return left_out
