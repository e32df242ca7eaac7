"""Give a student their own copy of the course, and open it in JupyterLab."""

import asyncio
import errno
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from btlab.course.contents import first_notebook, solved_files, stamp_of, student_files
from btlab.course.copies.disk import taking_turns
from btlab.course.copies.receipt import FILE, Receipt, read_receipt
from btlab.course.copies.versions import copies_of
from btlab.course.syllabus import MATERIAL as MATERIAL
from btlab.course.updating import update
from btlab.course.welcome import update_tally
from btlab.trees import TreeError

JUPYTER_SETTINGS = Path(__file__).with_name("jupyter")
"""Switches off Jupyter's offer of news, which would cover the first demonstration."""


def start(
    folder: Path,
    *,
    solutions: bool = False,
    jupyter_options: Sequence[str] = (),
    copy_only: bool = False,
    source: Path | None = None,
) -> None:
    """Copy the course to `folder` or update it there, and serve it until JupyterLab is stopped.

    Args:
        folder: Where the student's work is kept.
        solutions: Whether to copy the solved lessons too.
        jupyter_options: Words for JupyterLab's command line.
        copy_only: Whether to stop without opening JupyterLab.
        source: A teacher's own folder of notebooks, which `folder` follows from then on.
    """
    folder = folder.expanduser().absolute()
    if not copy_only:
        require_lab()
    try:
        page, errors = _bring_up_to_date(folder, solutions, source)
    except OSError as error:
        page, errors = "", [error]
    if errors:
        problem = _explain(errors[0], folder)
        # A full disk must not keep a student from the work that they have.
        if copy_only or not page or not os.path.isfile(folder / page):  # noqa: PTH113
            sys.exit(problem)
        print(problem, file=sys.stderr)
    if page:
        copies = copies_of(folder.resolve() / page).values()
        with taking_turns(folder):
            for copy in copies:
                update_tally(copy)
                page = copy.relative_to(folder.resolve()).as_posix()
    print(f"Your copy of the course is in {folder}", flush=True)
    if not copy_only:
        open_lab(folder, jupyter_options, page)


def copy_course(folder: Path, *, solutions: bool = False, source: Path | None = None) -> None:
    """Copy the files that `folder` lacks, update the untouched ones, and leave work as it is."""
    for error in _bring_up_to_date(folder, solutions, source)[1]:
        if not os.path.isfile(error.filename):  # noqa: PTH113
            raise error
        print(_explain(error, folder), file=sys.stderr)


def course_files() -> list[Path]:
    """Return the relative path of every file of btlab's own course, with its solved lessons."""
    return [Path(name) for name in student_files() | solved_files()]


def first_lesson() -> str:
    """Return the relative path of the lesson that btlab's own course opens on."""
    return first_notebook(student_files())


def require_lab() -> None:
    """Raise an error that says what to install, if JupyterLab is missing or cannot show views."""
    if find_spec("jupyterlab") is None:
        raise TreeError(
            f'JupyterLab is not installed. Get it with: "{sys.executable}" -m pip install '
            "jupyterlab. To copy the course for another front end, run btlab --copy-only."
        )
    # pip keeps an ipywidgets 7 that it finds, for Colab's sake.
    if (widgets := version("ipywidgets")).startswith("7."):
        raise TreeError(
            f"JupyterLab cannot show views with ipywidgets {widgets}. Get a newer one with: "
            f'"{sys.executable}" -m pip install --upgrade ipywidgets'
        )


def _bring_up_to_date(
    folder: Path, solutions: bool, source: Path | None
) -> tuple[str, list[OSError]]:
    """Return the course's first notebook, and what went wrong with any file."""
    receipt = read_receipt(folder)
    source = source and Path(os.path.normpath(source.expanduser().absolute()))
    course = source or receipt.source
    stamp = stamp_of(course) if course else ""
    there = [name for name in receipt.files if os.path.lexists(folder / name)]
    # Releasing a teacher's notebooks takes seconds, and a hub asks at each login.
    is_current = stamp and stamp == receipt.stamp and len(there) == len(receipt.files)
    if is_current and not solutions:
        return first_notebook(there), []
    try:
        _refuse_doubt(receipt, folder, course)
        files = _course_for(folder, solutions, course)
    except TreeError as error:
        if source or solutions:
            raise
        print(f"The course was not updated. {error}", file=sys.stderr)
        return first_notebook(there), []
    folder.mkdir(parents=True, exist_ok=True)
    with taking_turns(folder):
        receipt = read_receipt(folder)  # Another btlab may have had its turn.
        if receipt.is_damaged:
            print(f"{folder / FILE} cannot be read, so btlab is writing a new one.")
        if receipt.files and receipt.source != course:
            print(f"From now on, {folder} gets its course from {course or 'btlab itself'}")
        receipt.source = course
        return first_notebook(files), update(folder, files, receipt, stamp)


def _course_for(folder: Path, solutions: bool, source: Path | None) -> dict[str, bytes]:
    if source is None:
        solved = solved_files()
        if solutions and not solved:
            raise TreeError(
                "This btlab was installed without the solved lessons, as it is for a class. Leave "
                "out --solutions, or ask your teacher for them."
            )
        # Those that the student once asked for get corrections too.
        wanted = [name for name in solved if solutions or os.path.lexists(folder / name)]
        return student_files() | {name: solved[name] for name in wanted}
    if solutions:
        raise TreeError(
            f"The course comes from {source}, and a teacher's solutions are never copied. Leave "
            "out --solutions."
        )
    if folder.resolve().is_relative_to(source.resolve()):
        raise TreeError(
            f"Your copy cannot be in {folder}, which is part of the course in {source}. Name a "
            "folder outside it, as in: btlab ~/my-course --from COURSE"
        )
    if (origin := read_receipt(source).source) and origin.resolve() == folder.resolve():
        raise TreeError(
            f"{source} is a copy of the course in {folder}, so this would write the copy over the "
            f"original. Change their places: btlab {source} --from {folder}"
        )
    return student_files(source)


def _refuse_doubt(receipt: Receipt, folder: Path, source: Path | None) -> None:
    """Raise an error if the folder's list does not say which course belongs there."""
    if receipt.is_newer:
        raise TreeError(f"A newer btlab wrote {folder / FILE}. Upgrade btlab.")
    if receipt.is_damaged and not (source or os.path.lexists(folder / first_lesson())):
        raise TreeError(
            f"{folder / FILE} is damaged, so btlab cannot tell which course this is. Give --from "
            "again, or delete that file to get btlab's own course."
        )


def _explain(error: OSError, folder: Path) -> str:
    fix = "Name a folder that you can write to, as in: btlab ~/btlab-course"
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        fix = "Your work is as it was. Make room on the disk, and run btlab again."
    elif error.errno == errno.EBUSY:
        fix = "Your work is as it was. Run btlab again."
    return f"Cannot copy the course to {error.filename or folder}: {error.strerror}. {fix}"


def open_lab(folder: Path, options: Sequence[str], page: str | None = None) -> None:
    """Run JupyterLab in this process, so that stopping btlab stops it and its kernels."""
    from jupyterlab.labapp import LabApp

    # Otherwise a "python3" kernel in the user's home, which has no btlab, may hide this one.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # Jupyter reads these folders as well as the user's own, and never writes to them.
    folders = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_SETTINGS)])
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(folders)
    # On Windows, or with no terminal, Jupyter would leave its kernels running after Ctrl-C.
    signal.signal(signal.SIGINT, lambda *_: signal.raise_signal(signal.SIGTERM))
    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{quote(first_lesson() if page is None else page)}",
            "--allow-root",  # In a container, root is often the only user.
            *options,
        ]
    )
    # A request still in flight would keep Python from exiting. Leaving a runner cancels it.
    with asyncio.Runner(loop_factory=asyncio.get_event_loop):
        pass
