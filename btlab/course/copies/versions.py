"""The copies that a student has of one file: 04-memory.ipynb, 04-memory-updated.ipynb and so on."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from btlab.course.copies.fingerprints import fingerprint
from btlab.course.copies.receipt import Item, read_receipt

UPDATED = re.compile(r"(?P<stem>.+)-updated(?P<number>[2-9]|[1-9]\d{1,3})?(?P<suffix>\.[^.]*)?")


def numbered(path: Path, number: int) -> Path:
    """Return where a copy of a file goes. Number 0 is the file itself.

    >>> [numbered(Path("a.ipynb"), number).name for number in range(3)]
    ['a.ipynb', 'a-updated.ipynb', 'a-updated2.ipynb']
    """
    return path.with_stem(f"{path.stem}-updated{number if number > 1 else ''}") if number else path


def original_of(name: str) -> tuple[str, int]:
    """Return the name of the file that this is a copy of, and the copy's number.

    >>> original_of("a-updated2.ipynb"), original_of("a.ipynb")
    (('a.ipynb', 2), ('a.ipynb', 0))
    """
    if found := UPDATED.fullmatch(name):
        return found["stem"] + (found["suffix"] or ""), int(found["number"] or 1)
    return name, 0


def updated_in(folder: Path) -> list[Path]:
    """Return the files in a folder that are named like updated copies."""
    with suppress(OSError):
        return [path for path in folder.iterdir() if original_of(path.name)[1]]
    return []


def copies_of(path: Path, updated: Iterable[Path] | None = None) -> dict[int, Path]:
    """Return a file and its updated copies by number, from the oldest to the newest."""
    updated = updated_in(path.parent) if updated is None else updated
    numbers = [n for name, n in (original_of(it.name) for it in updated) if name == path.name]
    return {number: numbered(path, number) for number in sorted([0, *numbers])}


def content_of(path: Path) -> bytes | None:
    """Return a file's bytes, or None if it is missing, is no file or cannot be read."""
    with suppress(OSError, ValueError):
        return path.read_bytes() if path.is_file() else None
    return None


def is_untouched(path: Path, known: Collection[str]) -> bool:
    """Say whether a file is there, and has one of these fingerprints."""
    content = content_of(path)
    return content is not None and fingerprint(path.name, content) in known


def latest_work(path: Path, course: Path | None) -> Path:
    """Return the newest copy of a file that has been worked in, or else the file itself."""
    if course is None or len(copies := copies_of(path)) == 1:
        return path
    name = Path(os.path.relpath(path, course)).as_posix()
    known = read_receipt(course).files.get(name, Item()).untouched
    worked = [copy for copy in copies.values() if copy.is_file() and not is_untouched(copy, known)]
    return (worked or [path])[-1]


def waiting(course: Path) -> list[Path]:
    """Return the updated copies that were put beside work, and are neither used nor deleted."""
    return [
        copy
        for name, item in read_receipt(course).files.items()
        if item.offered is not None
        if is_untouched(copy := course / numbered(Path(name), item.offered), item.untouched)
    ]
