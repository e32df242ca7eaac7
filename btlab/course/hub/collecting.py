"""`btlab collect`: a dated copy of every student's work."""

import json
import os
import sys
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

from btlab.course.grading.downloads.owners import SNAPSHOT
from btlab.course.grading.downloads.unpacking import is_clutter
from btlab.course.hub.homes import Home
from btlab.trees import TreeError

MOST_NAMED = 3


class Taken(TypedDict):
    """What a snapshot has of one student."""

    files: int
    notebooks: int
    left_out: dict[str, str]


def collect(homes: Path, out: Path) -> Path:
    """Copy each home to a new folder in `out` that only its owner can enter, and return that."""
    if os.name != "posix":
        raise TreeError("btlab collect does not work on Windows. Run it on the hub's server.")
    homes, out, now = homes.expanduser().resolve(), out.expanduser().resolve(), datetime.now(UTC)
    if out.is_relative_to(homes):
        raise TreeError(f"{out} is among the students' homes. Choose another --out.")
    found = _homes(homes)
    try:
        out.mkdir(0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=out) as scratch:
            (draft := Path(scratch, "snapshot")).mkdir(0o700)
            students = {home.path.name: _copy(home, draft / home.path.name) for home in found}
            facts = {"version": 1, "time": now.isoformat(timespec="seconds"), "students": students}
            _write(draft / SNAPSHOT, json.dumps(facts, indent=1).encode())
            # A rename never replaces a folder that has files, even if one has just appeared.
            snapshot = draft.rename(_free_name(out, f"{now:%Y-%m-%dT%H-%M-%SZ}"))
    except OSError as error:
        raise TreeError(
            f"Cannot write a snapshot in {out}: {error.strerror}. None was made. Make room on the "
            "disk, or choose another --out."
        ) from error
    except KeyboardInterrupt:
        sys.exit("Interrupted. No snapshot was made.")
    _tell(students, snapshot)
    return snapshot


def _homes(folder: Path) -> list[Home]:
    try:
        paths = [path for path in sorted(folder.iterdir()) if not is_clutter(path.name)]
        found = [Home(path) for path in paths if path.is_dir()]
    except OSError as error:
        raise TreeError(
            f"Cannot read {folder}: {error.strerror}. Name the folder of the students' homes, and "
            "run this as root."
        ) from error
    if not found:
        raise TreeError(f"{folder} has no folders. Name the folder of the students' homes.")
    if (folder / "btlab-hub.service").exists():
        raise TreeError(f"{folder} is the whole hub. Name its homes: {folder / 'homes'}")
    if closed := [home.path for home in found if not os.access(home.path, os.R_OK | os.X_OK)]:
        raise TreeError(f"You may not read {closed[0]}. Run this as root.")
    return found


def _copy(home: Home, target: Path) -> Taken:
    target.mkdir()
    taken = Taken(files=0, notebooks=0, left_out=home.left_out)
    for name, content in home.files():
        _write(target / name, content)
        taken["files"] += 1
        taken["notebooks"] += name.suffix == ".ipynb"
    return taken


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _free_name(out: Path, date: str) -> Path:
    names = (out / (date if number == 1 else f"{date}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _tell(students: dict[str, Taken], snapshot: Path) -> None:
    for student, taken in students.items():
        left_out = sorted(taken["left_out"].items(), key=lambda it: not it[0].endswith(".ipynb"))
        for name, reason in left_out[:MOST_NAMED]:
            # With !r, a name cannot send codes to the terminal.
            print(f"{student}: Left out {name!r}. It {reason}.", file=sys.stderr)
        if more := left_out[MOST_NAMED:]:
            print(f"{student}: Left out {len(more)} more. See {SNAPSHOT}.", file=sys.stderr)
        if not taken["notebooks"]:
            print(f"{student}: Has no notebook, and may never have logged in.", file=sys.stderr)
    with_work = sum(taken["notebooks"] > 0 for taken in students.values())
    print(f"Collected notebooks from {with_work} of {len(students)} students in {snapshot}")
