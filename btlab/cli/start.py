"""Copy the course to FOLDER and open it in JupyterLab.

Files that you have not changed are updated. Your work is never overwritten: a newer version goes
beside it. Delete a file to get a fresh copy.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from btlab.course.start import require_lab, start


def describe(parser: ArgumentParser) -> None:
    parser.epilog = "Other options, such as --no-browser and --port 9999, go to JupyterLab."
    add, where = parser.add_argument, "where your work is kept (default: %(default)s)"
    add("folder", metavar="FOLDER", nargs="?", type=Path, default="btlab-course", help=where)
    add("--solutions", action="store_true", help="copy the solved lessons too")
    add("--copy-only", action="store_true", help="copy and update, and do not open JupyterLab")
    teachers = "a teacher's own folder of notebooks, which FOLDER follows from then on"
    add("--from", dest="source", metavar="COURSE", type=Path, help=teachers)
    parser.set_defaults(command=start)


def split_jupyter_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the words that JupyterLab does not know, then its options with their values."""
    own = {"--solutions", "--from", "-h", "--help"}
    names = {word.partition("=")[0] for word in words if word.startswith("-")}
    if "--copy-only" in names or names <= own:
        return list(words), []
    require_lab()
    # Only JupyterLab can say that in `--port 9999 --no-browser work`, the folder is `work`.
    from jupyterlab.labapp import LabApp

    others: list[str] = []
    options: list[str] = []
    rest = iter(words)
    for word in rest:
        name, equals, _ = word.lstrip("-").partition("=")
        takes_value = name in LabApp.aliases or "." in name  # --port, or --ServerApp.port
        if word.startswith("-") and (takes_value or name in LabApp.flags):
            options.append(word)
            if takes_value and not equals:
                options.extend(islice(rest, 1))
        else:
            others.append(word)
    return others, options
