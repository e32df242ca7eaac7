"""Reading a student's home as root, while the student may be changing it.

No path is ever opened whole. Each part is opened inside the folder before it, and never through a
link, so nothing that a student does can lead outside their home.
"""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path, PurePath

from btlab.course.grading.downloads.unpacking import is_clutter
from btlab.course.notebooks import MAX_BYTES

MAX_TOTAL, MAX_NAMES, MAX_IN_FOLDER, MAX_DEPTH, LONGEST_PATH = 200_000_000, 5_000, 1_000, 20, 500
QUIET, MAX_WAITS = 0.2, 10
"""A notebook that changed in the last QUIET seconds may be half saved, and is read again."""


class Home:
    """One student's files. `left_out` says why each other file or folder was not read."""

    def __init__(self, path: Path) -> None:
        self.path, self.owner = path, path.lstat().st_uid
        self.left_out: dict[str, str] = {}
        self._room, self._waits = MAX_TOTAL, MAX_WAITS

    def files(self) -> Iterator[tuple[PurePath, bytes]]:
        """Yield each file's path and content. Notebooks go first, so that data cannot oust them."""
        for name in sorted(self._names(), key=lambda name: name.suffix != ".ipynb"):
            with self._noting_trouble(name):
                content = self._read(name)
                self._room -= len(content)
                yield name, content

    def _names(self) -> list[PurePath]:
        """List the files level by level, so that one huge folder cannot hide the others."""
        files: list[PurePath] = []
        folders = [PurePath()]
        for folder in folders:
            with self._noting_trouble(folder), self._opened(folder, os.O_DIRECTORY) as opened:
                if len(files) + len(self.left_out) >= MAX_NAMES:
                    raise OSError(f"is past the limit of {MAX_NAMES:,} files")
                if len(folder.parts) > MAX_DEPTH:
                    raise OSError(f"is past the limit of {MAX_DEPTH} folders deep")
                for entry in self._entries(folder, opened):
                    name = folder / entry.name
                    if entry.is_file(follow_symlinks=False):
                        files.append(name)
                    elif not entry.is_dir(follow_symlinks=False):
                        self.left_out[str(name)] = "is a link, a pipe or a socket"
                    elif len(folders) > MAX_NAMES:
                        self.left_out[str(name)] = f"is past the limit of {MAX_NAMES:,} folders"
                    else:
                        folders.append(name)
        return files

    def _entries(self, folder: PurePath, opened: int) -> list[os.DirEntry[str]]:
        with os.scandir(opened) as listing:
            entries = [it for it in islice(listing, 100 * MAX_IN_FOLDER) if not is_clutter(it.name)]
        if len(entries) > MAX_IN_FOLDER:
            self.left_out[str(folder)] = f"has over {MAX_IN_FOLDER:,} names, so some are left out"
        return sorted(entries, key=_notebooks_first)[:MAX_IN_FOLDER]

    def _read(self, name: PurePath) -> bytes:
        if len(bytes(name)) > LONGEST_PATH:
            raise OSError(f"has a path of more than {LONGEST_PATH} bytes")
        while True:
            with self._opened(name) as opened, os.fdopen(opened, "rb", closefd=False) as file:
                self._check(facts := os.fstat(opened))
                content = file.read(facts.st_size)
                age = time.time() - os.fstat(opened).st_ctime
            if name.suffix != ".ipynb" or age > QUIET or not self._waits:
                return content
            self._waits -= 1
            time.sleep(QUIET)

    def _check(self, facts: os.stat_result) -> None:
        if not stat.S_ISREG(facts.st_mode):
            raise OSError("is not a plain file")
        if facts.st_nlink > 1 and facts.st_uid != self.owner:
            raise OSError("is a hard link to another account's file")
        if facts.st_size > MAX_BYTES:
            raise OSError(f"is over the limit of {MAX_BYTES // 10**6} MB for a file")
        if facts.st_size > self._room:
            raise OSError(f"is past the limit of {MAX_TOTAL // 10**6} MB for a student")

    @contextmanager
    def _opened(self, name: PurePath, kind: int = 0) -> Iterator[int]:
        # Without O_NONBLOCK, opening a pipe would wait for a writer.
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        parts, opened = [str(self.path), *name.parts], None
        with ExitStack() as stack:
            for depth, part in enumerate(parts, 1):
                wanted = kind if depth == len(parts) else os.O_DIRECTORY
                opened = os.open(part, flags | wanted, dir_fd=opened)
                stack.callback(os.close, opened)
            assert opened is not None
            yield opened

    @contextmanager
    def _noting_trouble(self, name: PurePath) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot be read ({error.strerror})" if error.errno else str(error)
            self.left_out[str(name)] = cause


def _notebooks_first(entry: os.DirEntry[str]) -> tuple[bool, bool, str]:
    return not entry.name.endswith(".ipynb"), not entry.is_dir(follow_symlinks=False), entry.name
