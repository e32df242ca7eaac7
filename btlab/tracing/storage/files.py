"""Writing a file without ever leaving half of one."""

import os
from pathlib import Path

from btlab.trees import TreeError


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file at `path` in one step, so that an interruption leaves the old one whole."""
    target = path.expanduser().resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise TreeError(
            f"Cannot write {path}: {error.strerror}. Name a file in a folder that you can write to."
        ) from error
    finally:
        if draft.is_file():
            draft.unlink()
