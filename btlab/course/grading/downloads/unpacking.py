"""Listing every file of a folder or a zip, with the zips inside it opened as if they were folders.

Each unpacked file gets a numbered folder of its own, so no name in a zip decides where it is put.
"""

import errno
import re
import shutil
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from btlab.trees import TreeError

WHOLE, INNER = (20_000_000_000, 200_000), (1_000_000_000, 20_000)
"""The bytes and files that may be unpacked in all, and from one zip inside the download."""
MAX_ZIPS_DEEP, MAX_FOLDERS_DEEP, LONGEST_NAME = 5, 100, 400
LITTER = re.compile(r"__MACOSX|__pycache__|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")

Parts = tuple[str, ...]


class File(NamedTuple):
    """Something in the download. The last part of an empty folder, or of an opened zip, is ""."""

    parts: Parts
    path: Path | None = None
    problem: str = ""
    """Why it has no `path`, as the end of a sentence about it."""
    status: str = ""
    """What the problem makes of a row: `unreadable`, or `unmarked` if it is the grader's own."""


class _PastLimit(Exception):
    pass


@dataclass
class _Room:
    size: int
    count: int

    def take(self, members: list[ZipInfo]) -> None:
        """Count a zip by the sizes that it states. Python unpacks no more than those."""
        self.size -= sum(member.file_size for member in members)
        self.count -= len(members)
        if self.size < 0 or self.count < 0:
            raise _PastLimit


def unpack(source: Path, scratch: Path, leave_out: Collection[Path]) -> list[File]:
    """Return the files of a folder or a zip, in the order of their names."""
    unpacker = _Unpacker(scratch)
    try:
        if source.is_dir():
            listed = list(_walk(source, (), leave_out))
        elif source.is_file() and source.suffix.lower() != ".ipynb":
            listed = unpacker.members(File((), source), scratch, _Room(*WHOLE))
        else:
            listed = [File((), None, "is not a folder or a zip")]
        if listed and not listed[0].parts:
            raise TreeError(
                f"{source} {listed[0].problem}. Name the folder or the zip of submissions."
            )
        files = [inner for file in listed for inner in unpacker.opened(file)]
    except _PastLimit:
        raise TreeError(f"{source.name} {_past(WHOLE)}. Grade the class in parts.") from None
    except OSError as error:
        raise scratch_error(source, error) from error
    return sorted(files, key=lambda file: file.parts)


def scratch_error(source: Path, error: OSError) -> TreeError:
    """Return the error for trouble in unpacking, such as a full disk."""
    return TreeError(
        f"Cannot unpack {source}: {error.strerror}. Check that you may read it, and that the "
        "folder for temporary files has room. TMPDIR chooses that folder."
    )


def is_clutter(name: str) -> bool:
    """Say whether a file or folder is hidden, or was left behind by the system or by Python."""
    return name.startswith(".") or bool(LITTER.fullmatch(name))


def safe_name(name: str) -> str:
    """Return a name that any system takes for one file, and never for a path.

    >>> safe_name("C:a/b.py"), safe_name("..")
    ('C_a_b.py', '_')
    """
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).rstrip(". ")
    return name.encode()[-200:].decode(errors="ignore") or "_"


def _walk(folder: Path, parts: Parts, leave_out: Collection[Path]) -> Iterator[File]:
    try:
        paths = [path for path in sorted(folder.iterdir()) if not LITTER.fullmatch(path.name)]
    except OSError as error:
        yield _forbidden((*parts, "") if parts else (), error)
        return
    if not paths:
        yield File((*parts, ""))
    for path in paths:
        inner = (*parts, _readable(path.name))
        try:
            if path in leave_out:
                continue
            if left_out := _left_out(inner):
                yield left_out
            elif path.is_file():
                path.open("rb").close()
                yield File(inner, path)
            elif path.is_dir() and not (parts and path.is_symlink()):
                yield from _walk(path, inner, leave_out)
            else:
                yield File(inner, None, "is a link or a device, and was not opened")
        except OSError as error:
            yield _forbidden(inner, error)


class _Unpacker:
    def __init__(self, scratch: Path) -> None:
        self.scratch, self.room = scratch, _Room(*WHOLE)

    def opened(self, file: File) -> list[File]:
        """Return a file of the download, or what is in it. One student's bomb stops nobody else."""
        if not _is_zip(file):
            return [file]
        folder, before = Path(mkdtemp(dir=self.scratch)), self.room
        self.room = _Room(before.size, before.count)
        room = _Room(*INNER)
        try:
            return list(self.nested(file, folder, room, 2))
        except _PastLimit:
            if room.size >= 0 and room.count >= 0:
                raise
            shutil.rmtree(folder)
            self.room = before
            return [_broken(file.parts, _past(INNER))]

    def nested(self, file: File, folder: Path, room: _Room, depth: int) -> Iterator[File]:
        if not _is_zip(file):
            yield file
        elif depth > MAX_ZIPS_DEEP:
            yield _broken(file.parts, f"is past the limit of {MAX_ZIPS_DEEP} zips in one another")
        else:
            for member in self.members(file, folder, room):
                yield from self.nested(member, folder, room, depth + 1)

    def members(self, file: File, folder: Path, room: _Room) -> list[File]:
        """Unpack one zip into `folder`."""
        assert file.path
        with file.path.open("rb") as stream:
            try:
                archive = ZipFile(stream)
            except Exception:  # zipfile meets damage with whatever Python raises.
                return [_broken(file.parts, "is damaged, or is not a zip")]
            room.take(archive.infolist())
            self.room.take(archive.infolist())
            files: list[File] = []
            for member in archive.infolist():
                parts = (*file.parts, *_parts(member))
                if parts == file.parts or any(map(LITTER.fullmatch, parts)):
                    continue
                if left_out := _left_out(parts):
                    files.append(left_out)
                elif member.filename.endswith(("/", "\\")):
                    files.append(File((*parts, "")))
                else:
                    files.append(_extract(archive, member, parts, folder))
        return [*dict.fromkeys(files), File((*file.parts, ""), file.path)]


def _extract(archive: ZipFile, member: ZipInfo, parts: Parts, folder: Path) -> File:
    if member.flag_bits & 1:
        return _broken(parts, "is locked with a password")
    # Python unpacks the rarer methods with no bound on memory.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return _broken(parts, "is zipped by a rare method that btlab does not read")
    path = Path(mkdtemp(dir=folder), safe_name(parts[-1]))
    with path.open("wb") as copy:
        try:
            shutil.copyfileobj(archive.open(member), copy)
        except Exception as error:
            # Damage can send zipfile to a place that no file has. Other OSErrors are the disk's.
            if isinstance(error, OSError) and error.errno != errno.EINVAL:
                raise
            return _broken(parts, "is damaged in its zip")
    return File(parts, path)


def _parts(member: ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without setting the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return [_readable(part) for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]


def _left_out(parts: Parts) -> File | None:
    for depth, part in enumerate(parts, 1):
        if is_clutter(part):
            return File(parts[:depth], None, "is hidden")
        if depth > MAX_FOLDERS_DEEP:
            return _broken(parts[:depth], f"is past the limit of {MAX_FOLDERS_DEEP} folders deep")
    return None


def _is_zip(file: File) -> bool:
    return bool(file.path) and file.parts[-1].lower().endswith(".zip")


def _broken(parts: Parts, problem: str) -> File:
    return File(parts, None, problem, "unreadable")


def _forbidden(parts: Parts, error: OSError) -> File:
    return File(parts, None, f"cannot be read ({error.strerror})", "unmarked")


def _past(limit: tuple[int, int]) -> str:
    return f"unpacks to more than the limit of {limit[0] / 1e9:g} GB or {limit[1]:,} files"


def _readable(name: str) -> str:
    """Return a file's name as valid text, with accents joined to their letters as in a roster."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    if len(name) > LONGEST_NAME:  # No disk holds such a name, and patterns would be slow on it.
        name = name[: LONGEST_NAME - 20] + name[-20:]
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", name)
