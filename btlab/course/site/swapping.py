"""Putting a new site in the place of an old one, or else leaving the old one whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.trees import TreeError

LIST = ".btlab-site"
"""A site's list of what btlab wrote there, a path on each line. Anything else is the user's."""


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yield an empty folder, which becomes `out` if the block ends well."""
    try:
        _check(out)
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as work:
            draft, old = Path(work, "new"), Path(work, "old")
            draft.mkdir()
            yield draft
            (draft / LIST).write_text("\n".join([LIST, *_names_in(draft)]), encoding="utf-8")
            try:
                if out.exists():
                    _carry_over(out, draft)
                    out.rename(old)
                draft.rename(out)
            finally:
                if old.exists() and not out.exists():
                    old.rename(out)
    except OSError as error:
        raise TreeError(
            f"Cannot write the site to {out}: {error}. Name a folder that you can write to, on a "
            "disk with room. An earlier site there is as it was."
        ) from error


def _check(out: Path) -> None:
    if Path.cwd().is_relative_to(out):
        raise TreeError(
            f"{out} is replaced as a whole, and you are inside it. Name a new folder, as in: "
            "btlab site site"
        )
    if out.exists() and not (out / LIST).exists() and not _is_bare(out):
        raise TreeError(
            f"{out} is already there, and is not a site that btlab built. Name a new or an empty "
            "folder."
        )


def _is_bare(out: Path) -> bool:
    """Hidden files do not count, so that a new clone of a repository will do."""
    return out.is_dir() and all(path.name.startswith(".") for path in out.iterdir())


def _names_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def _carry_over(out: Path, draft: Path) -> None:
    """Copy what the user has added to a site, such as a CNAME file or a .git folder."""
    listed = (out / LIST).read_text(encoding="utf-8").splitlines() if (out / LIST).exists() else []
    for name in sorted(set(_names_in(out)) - set(listed)):
        theirs, copy = out / name, draft / name
        if theirs.is_dir() and not theirs.is_symlink():
            copy.mkdir(parents=True, exist_ok=True)
        elif not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(theirs, copy, follow_symlinks=False)
        elif copy.is_dir() or copy.read_bytes() != theirs.read_bytes():
            raise TreeError(
                f"The new site has a file {name}, and so would replace yours in {out}. Move yours "
                "away, and build again."
            )
