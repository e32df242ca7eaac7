"""What a student gets of a course: btlab's own, or a teacher's folder."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from btlab.course.publishing.handout import handout
from btlab.course.syllabus import MATERIAL
from btlab.trees import TreeError

MAX_FILES, MAX_BYTES = 5_000, 200_000_000
LEFT_BEHIND = re.compile(
    r"\..*|.*~|__\w+__|__MACOSX|node_modules|solutions?|btlab-updates\.txt"
    r"|submissions|submitted|autograded|gradebook\.db",  # The last three are nbgrader's.
    re.I,
)
SIGNS = [
    {"pyvenv.cfg"},
    {".btlab-site"},
    {"conda-meta"},
    {"grades.csv", "report.html"},
    {"tournament.html"},
]
"""A folder with one of these sets of names is a virtual environment, a site, or results."""


def student_files(source: Path | None = None) -> dict[str, bytes]:
    """Return by relative path what students get of a teacher's folder, or else of btlab's course.

    No file holds a solution or a hidden test.
    """
    if source is None:
        return _read_material("tutorials") | _read_material("notebooks")
    source = source.expanduser().absolute()
    try:
        if not source.is_dir():
            raise TreeError(f"{source} is not a folder. Give --from a folder of notebooks.")
        if signs := _signs(source):
            raise TreeError(
                f"{source} holds {signs[0]}, so it is a site, the results of a class or a virtual "
                "environment. Give the course a folder of its own."
            )
        paths = _within_limits(_walk(source), source)
        if not any(path.suffix == ".ipynb" for path in paths):
            raise TreeError(
                f"{source} holds no notebooks for students. Give --from a folder that has some. "
                "Those in a hidden folder, or in one called solutions, do not count."
            )
        return handout(paths, source)
    except OSError as error:
        raise TreeError(
            f"Cannot read {error.filename or source}: {error.strerror}. Check its rights, or take "
            "it out of the course."
        ) from error


def stamp_of(source: Path) -> str:
    """Return a text that changes with any file of a teacher's folder, or nothing if it is unfit."""
    with suppress(OSError, ValueError, TreeError):
        found = [(path, path.stat()) for path in _within_limits(_walk(source), source)]
        facts = [(str(path), it.st_size, it.st_mtime_ns, it.st_ctime_ns) for path, it in found]
        return sha256(ascii([version("btlab"), facts]).encode()).hexdigest()[:32] if found else ""
    return ""


def solved_files() -> dict[str, bytes]:
    """Return the solved lessons of btlab's course. An installation for students has none."""
    return _read_material("tutorials/solutions")


def first_notebook(files: Iterable[str]) -> str:
    """Return the notebook that a course opens on: the first of those nearest to its top.

    >>> first_notebook(["a/1.ipynb", "10-end.ipynb", "2-start.ipynb", "about.ipynb", "1.csv"])
    '2-start.ipynb'
    """

    def order(name: str) -> tuple[int, bool, str]:
        padded = re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
        return name.count("/"), not Path(name).name[0].isdigit(), padded

    return min((name for name in files if name.endswith(".ipynb")), key=order, default="")


def _read_material(part: str) -> dict[str, bytes]:
    paths = _walk(MATERIAL / part) if (MATERIAL / part).is_dir() else ()
    return {path.relative_to(MATERIAL).as_posix(): path.read_bytes() for path in paths}


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files in and below a folder, but for those that stay behind. Follow links."""
    above = (*above, folder.resolve())
    for path in sorted(folder.iterdir()):
        # A link may lead into a folder that stays behind.
        real = path.resolve().relative_to(above[0]).parts if _leads_inside(path, above[0]) else ()
        if any(map(LEFT_BEHIND.fullmatch, [path.name, *real])):
            continue
        path.stat()  # A broken link is an error, since students would lack the file.
        if path.is_file():
            yield path
        elif path.is_dir() and not _signs(path):
            is_loop = any(folder.is_relative_to(path.resolve()) for folder in above)
            yield from () if is_loop else _walk(path, above)


def _leads_inside(path: Path, top: Path) -> bool:
    return path.is_symlink() and path.exists() and path.resolve().is_relative_to(top)


def _signs(folder: Path) -> list[str]:
    names = {path.name for path in folder.iterdir()}
    return sorted(name for sign in SIGNS if sign <= names for name in sign)


def _within_limits(paths: Iterable[Path], source: Path) -> list[Path]:
    found, size = [], 0
    for path in paths:
        found.append(path)
        size += path.stat().st_size
        if len(found) > MAX_FILES or size > MAX_BYTES:
            raise TreeError(
                f"{source} is over the limit of {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB for "
                f"a course, which it passes at {path.relative_to(source)}. Keep large data "
                "elsewhere, or give --from a smaller folder."
            )
    return found
