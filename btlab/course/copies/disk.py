"""Changing a course folder so that a kill, a full disk or a second btlab loses nothing."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from btlab.course.copies.versions import content_of

DRAFT = ".btlab-{}.part"


def put(path: Path, content: bytes, *, over: bytes | None) -> None:
    """Write a file in one step, if it still has the bytes `over`, or is missing if that is None."""
    draft = path.with_name(DRAFT.format(os.getpid()))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if over is not None:
            with suppress(PermissionError):  # Some disks keep no rights.
                shutil.copymode(path, draft)
        # Writing takes a while, and an open JupyterLab saves when it likes.
        if os.path.lexists(path) if over is None else content_of(path) != over:
            raise OSError(errno.EBUSY, "Another program has just saved it")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        is_draft = error.filename in (None, str(draft))
        raise OSError(error.errno, error.strerror, path if is_draft else error.filename) from error


def remove_drafts(folder: Path) -> None:
    """Delete what a btlab that was killed has left in a folder."""
    with suppress(OSError):
        for draft in folder.glob(DRAFT.format("*")):
            draft.unlink()


def may_replace(path: Path) -> bool:
    """Say whether a file is neither a link nor read-only, which its owner must have meant."""
    return not path.is_symlink() and os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Wait for any other btlab that is changing the folder. A lock ends with its process.

    Windows and some network disks have no such lock. There, `put` alone protects the files.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                try:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    print(f"Waiting for another btlab to finish with {folder}", flush=True)
                    fcntl.flock(handle, fcntl.LOCK_EX)
        yield
