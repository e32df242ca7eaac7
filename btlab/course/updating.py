"""Bringing a course folder up to date, without changing anything that holds work.

The steps are in an order that can stop anywhere, and that the next run finishes:

1. The receipt learns the new fingerprints, so that no file written in step 2 can pass for work.
2. Each file is written in one step. The student is told of each copy that is put beside work.
3. The receipt notes which versions have arrived, and forgets the older fingerprints.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from btlab.course.copies.disk import may_replace, put, remove_drafts
from btlab.course.copies.fingerprints import earlier, fingerprint, fingerprints, lines_of
from btlab.course.copies.receipt import FILE, Item, Receipt
from btlab.course.copies.versions import content_of, copies_of, numbered, updated_in
from btlab.course.publishing.blanks import has_blank

NOTES = "btlab-updates.txt"
"""What the terminal says of work, for a student who has no terminal."""


def update(folder: Path, files: Mapping[str, bytes], receipt: Receipt, stamp: str) -> list[OSError]:
    """Give `folder` today's version of each file, and return what went wrong with any of them."""
    if receipt.stamp != stamp:
        receipt.stamp = ""
    prints = {name: fingerprints(name, content) for name, content in files.items()}
    for name, new in prints.items():
        item = receipt.files.setdefault(name, Item())
        item.untouched = list(dict.fromkeys(item.untouched + new))
    updated = {}
    for inner in {folder, *((folder / name).parent for name in files)}:
        remove_drafts(inner)
        updated[inner] = [it for it in updated_in(inner) if _name(it, folder) not in files]
    with suppress(OSError):  # Without it, less is replaced. Step 3 reports the cause.
        _save(receipt, folder)

    errors, replaced = [], 0
    for name, content in files.items():
        path, item = folder / name, receipt.files[name]
        known = {*item.untouched, *(() if receipt.source else earlier().get(name, ()))}
        copies = copies_of(path, updated[path.parent])
        try:
            if not os.path.lexists(path):
                put(path, content, over=None)
            replaced += sum(_refresh(it, content, prints[name], known) for it in copies.values())
            if item.given != prints[name][-1]:
                item.offered = _offer(folder, name, files, copies, is_first=not item.given)
            item.untouched, item.given = prints[name], prints[name][-1]
        except OSError as error:
            errors.append(error)
    if replaced:
        print(f"Updated {replaced} file{'s' * (replaced > 1)} that you had not changed.")

    receipt.stamp = "" if errors else stamp
    try:
        _save(receipt, folder)
    except OSError as error:
        print(f"Cannot write {folder / FILE}: {error.strerror}. btlab will try again next time.")
    return errors


def _refresh(path: Path, content: bytes, new: list[str], known: set[str]) -> bool:
    """Replace a copy if it is untouched and out of date, and say whether it was."""
    if (old := content_of(path)) is None or old == content:
        return False
    exact, essence = fingerprints(path.name, old)
    # A notebook that was run keeps its outputs, unless its cells have been corrected.
    if (exact in known or essence in known - {new[-1]}) and may_replace(path):
        put(path, content, over=old)
        return True
    return False


def _offer(
    folder: Path, name: str, files: Mapping[str, bytes], copies: dict[int, Path], *, is_first: bool
) -> int | None:
    """See that today's version stands beside any work on an older one, and return its number."""
    content = files[name]
    held = {number: content_of(path) or b"" for number, path in copies.items()}
    if all(it == content for it in held.values()):
        return None
    today = fingerprint(name, content)
    fresh = [n for n, it in held.items() if fingerprint(name, it) == today]
    kept = [number for number in held if number not in fresh]
    # With no receipt, only the work itself can show that it began from today's version.
    if not kept or (is_first and any(_began_from(content, name, held[n]) for n in kept)):
        return None
    number = fresh[-1] if fresh else max(copies) + 1
    if not fresh:
        while _name(numbered(folder / name, number), folder) in files:
            number += 1
        put(numbered(folder / name, number), content, over=None)
    _tell(
        folder,
        f"{name} has a new version. Your {copies[kept[-1]].name} is as you left it, and the new "
        f"version is beside it: {numbered(folder / name, number).name}",
    )
    return number


def _began_from(given: bytes, name: str, work: bytes) -> bool:
    """Say whether a notebook has each line of `given` in order, apart from the blanks to fill."""
    wanted = [line for line in lines_of(name, given) if not has_blank(line)]
    rest = iter(lines_of(name, work))
    return bool(wanted) and all(line in rest for line in wanted)


def _tell(folder: Path, news: str) -> None:
    print(news, flush=True)
    line, old = news.encode(errors="replace") + b"\n", content_of(folder / NOTES)
    if not os.path.lexists(folder / NOTES):
        put(folder / NOTES, line, over=None)
    elif old is not None and line not in old and may_replace(folder / NOTES):
        put(folder / NOTES, old + line, over=old)


def _save(receipt: Receipt, folder: Path) -> None:
    if (old := content_of(folder / FILE)) != (new := receipt.as_file()):
        put(folder / FILE, new, over=old)


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()
