"""Writing several files as one, so that old and new are never mixed."""

import errno
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from btlab.trees import TreeError


def write_all(files: Iterable[tuple[Path, bytes | Path | None]]) -> None:
    """Give each path its bytes, or a copy of a finished file, or delete it if it comes with None.

    Each is first written as a draft, so only one need be in memory. If any fails, none changes.
    """
    drafts: dict[Path, Path | None] = {}
    target = Path()
    try:
        with ExitStack() as tidy, ExitStack() as undo:
            for target, content in files:
                target = target if content is None else target.resolve()
                drafts[target] = None
                if content is not None:
                    drafts[target] = draft = _beside(target, len(drafts), "part")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    tidy.callback(draft.unlink, missing_ok=True)
                    _write(draft, content)
            earlier = []
            for number, (target, new) in enumerate(drafts.items()):
                if target.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "It is a folder")
                if target.exists():
                    earlier.append(old := target.replace(_beside(target, number, "old")))
                    undo.callback(old.replace, target)
                if new:
                    undo.callback(new.replace(target).unlink)
            undo.pop_all()
            for old in earlier:
                tidy.callback(old.unlink)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = "Make room on the disk" if is_full else "Close it if it is open, check your rights"
        raise TreeError(
            f"Cannot write {target}: {error.strerror}. The earlier files are as they were. {fix}, "
            "or choose another --out."
        ) from error


def _beside(target: Path, number: int, ending: str) -> Path:
    return target.with_name(f".{target.name[:40]}.{os.getpid()}.{number}.{ending}")


def _write(path: Path, content: bytes | Path) -> None:
    with path.open("wb") as file:
        if isinstance(content, Path):
            with content.open("rb") as finished:
                shutil.copyfileobj(finished, file)
        else:
            file.write(content)
        file.flush()
        os.fsync(file.fileno())  # Some disks say only now that they are full.


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write files by their relative paths into a scratch folder, where a failure loses nothing."""
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
