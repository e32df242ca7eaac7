"""Give a student their own copy of the course, and open it in JupyterLab."""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from btlab.course.syllabus import MATERIAL
from btlab.course.welcome import update_tally

JUPYTER_SETTINGS = Path(__file__).with_name("jupyter")
"""Switches off Jupyter's offer of news, which would cover the first demonstration."""


def start(folder: Path, *, solutions: bool = False, jupyter_options: Sequence[str] = ()) -> None:
    """Copy the course to `folder`, and serve it until JupyterLab is stopped."""
    folder = folder.expanduser().absolute()
    try:
        copy_course(folder, solutions=solutions)
    except OSError as error:
        sys.exit(
            f"Cannot copy the course to {error.filename or folder}: {error.strerror}. "
            "Name a folder that you can write to, as in: btlab ~/btlab-course"
        )
    update_tally(folder.resolve() / first_lesson())
    print(f"Your copy of the course is in {folder}", flush=True)
    open_lab(folder, jupyter_options)


def copy_course(folder: Path, *, solutions: bool = False) -> None:
    """Copy the files that `folder` lacks, and leave alone those that it has."""
    for file in course_files():
        if "solutions" in file.parts and not solutions:
            continue
        content = (MATERIAL / file).read_bytes()
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), (folder / file).open("xb") as copy:
            copy.write(content)


def course_files() -> list[Path]:
    """Return the relative path of every file of the course, without checkpoints and caches."""
    found = [*MATERIAL.glob("tutorials/**/*"), *MATERIAL.glob("notebooks/**/*")]
    files = [path.relative_to(MATERIAL) for path in found if path.is_file()]
    return [file for file in files if not any(part.startswith((".", "__")) for part in file.parts)]


def first_lesson() -> str:
    """Return the relative path of the lesson that the course opens on."""
    return min(MATERIAL.glob("tutorials/*.ipynb")).relative_to(MATERIAL).as_posix()


def open_lab(folder: Path, options: Sequence[str]) -> None:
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
            f"--LabApp.default_url=/lab/tree/{quote(first_lesson())}",
            "--allow-root",  # In a container, root is often the only user.
            *options,
        ]
    )
    # A request still in flight would keep Python from exiting. Leaving a runner cancels it.
    with asyncio.Runner(loop_factory=asyncio.get_event_loop):
        pass
