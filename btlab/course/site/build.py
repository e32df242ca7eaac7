"""Building the site from its parts."""

import os
import shlex
import shutil
import sys
from functools import partial
from importlib.metadata import distributions, requires
from pathlib import Path

from packaging.requirements import Requirement

from btlab.course.contents import student_files
from btlab.course.site.swapping import replacing
from btlab.trees import TreeError

say = partial(print, flush=True)


def site(out: Path, source: Path | None = None) -> None:
    """Write a site to `out`, of a teacher's folder of notebooks or else of btlab's course."""
    _check_needs()
    from btlab.course.site import lite, pages

    files = student_files(source)
    with replacing(out.expanduser().resolve()) as draft:
        # This goes first because it downloads, and so a machine that is offline fails at once.
        lite.build(files, draft / "run", say)
        pages.build(files, draft, say, source=source)
        # Without this, GitHub Pages leaves out each folder whose name begins with an underscore.
        (draft / ".nojekyll").touch()
        size = sum(path.stat().st_size for path in draft.rglob("*") if path.is_file())
    serve = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "--directory", str(out)]
    say(f"Wrote the site to {out} ({size / 1e6:.0f} MB). To see it at http://127.0.0.1:8000, run:")
    say(" ".join(serve) if os.name == "nt" else shlex.join(serve))


def _check_needs() -> None:
    """Name all that is missing at once, before any work is done."""
    missing = [it.name for it in _extra("site") if not any(distributions(name=it.name))]
    problems = []
    if missing:
        problems.append(
            f"the extra `site`, since {', '.join(missing)} cannot be found. Install btlab again "
            'with it, as in: pip install ".[site]"'
        )
    if not shutil.which("npm"):
        problems.append(
            "npm, to download Python for the browser. It comes with Node.js, from "
            "https://nodejs.org or your system's packages."
        )
    if problems:
        raise TreeError("\n".join(f"Building a site needs {problem}" for problem in problems))


def _extra(name: str) -> list[Requirement]:
    return [
        each
        for each in map(Requirement, requires("btlab") or [])
        if each.marker and each.marker.evaluate({"extra": name}) and not each.marker.evaluate()
    ]
