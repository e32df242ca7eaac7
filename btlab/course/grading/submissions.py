"""Finding out who handed in what."""

import os
import unicodedata
from pathlib import Path
from typing import NamedTuple

from btlab.trees import TreeError


class Submission(NamedTuple):
    """A student's notebook, if there is one, and the folder of their other files, if any."""

    notebook: Path | None
    folder: Path | None = None


def find_submissions(folder: Path, lesson: Path, out: Path) -> dict[str, Submission]:
    """Return the submissions under `folder`, in the order of their students' names."""
    if not folder.is_dir():
        raise TreeError(f"{folder} is not a folder. Name the folder that holds the submissions.")
    found: list[tuple[str, Path, Submission]] = []
    for entry in sorted(folder.iterdir()):
        if is_clutter(entry.name) or entry.resolve() == lesson:
            continue
        if not entry.is_dir():
            if _is_notebook(entry.name):
                name = entry.name[: entry.name.lower().rindex(".ipynb")]
                found.append((name, entry, Submission(entry)))
            continue
        every = _notebooks_under(entry)
        notebooks = [path for path in every if path.resolve() != lesson]
        # A student may hand in the whole course.
        notebooks = [path for path in notebooks if path.name == lesson.name] or notebooks
        for path in notebooks:
            name = entry.name if len(notebooks) == 1 else path.relative_to(folder).as_posix()
            found.append((name, path, Submission(path, path.parent)))
        if not every and not out.is_relative_to(entry.resolve()):
            found.append((entry.name, entry, Submission(None)))
    if not any(submission.notebook for *_, submission in found):
        raise TreeError(f"There are no notebooks under {folder}. If they are zipped, unzip them.")
    submissions: dict[str, Submission] = {}
    for name, path, submission in found:
        name = _readable(name)
        while name in submissions:
            name += f" ({_readable(path.name)})"
        submissions[name] = submission
    return dict(sorted(submissions.items(), key=lambda item: (item[0].casefold(), item[0])))


def _notebooks_under(folder: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        found += [Path(parent, name) for name in files if _is_notebook(name)]
    return sorted(found)


def is_clutter(name: str) -> bool:
    """Say whether a file or folder is hidden, or was left behind by macOS or Python."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _is_notebook(name: str) -> bool:
    # Browsers and editors add an ending of their own.
    endings = (".ipynb", ".ipynb.json", ".ipynb.txt")
    return name.lower().endswith(endings) and not is_clutter(name)


def _readable(name: str) -> str:
    """Return a file's name as valid text, with accents joined to their letters as in a roster."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
