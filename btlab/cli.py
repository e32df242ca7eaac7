"""The `btlab` command."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from btlab.course.publishing.release import release
from btlab.course.publishing.slides import slides
from btlab.course.start import start
from btlab.trees.errors import TreeError
from btlab.views.draw_command import draw_file


def main(words: Sequence[str] | None = None) -> None:
    """Run the command that `words` spell, by default those on the command line."""
    arguments = vars(parse(sys.argv[1:] if words is None else words))
    command = arguments.pop("command")
    try:
        command(**arguments)
    except TreeError as error:
        sys.exit(str(error))


def parse(words: Sequence[str]) -> Namespace:
    """Return the function to call, as `command`, beside its keyword arguments."""
    parser = ArgumentParser(
        prog="btlab",
        description="A Jupyter toolkit and course for behaviour trees.",
        epilog="With no command, btlab starts the course: btlab [FOLDER] [--solutions] "
        "[JupyterLab options]. See btlab start --help.",
    )
    parser.add_argument("--version", action="version", version=f"btlab {version('btlab')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    for name, summary, describe in [
        ("start", "copy the course to a folder and open it in JupyterLab", add_start),
        ("draw", "print a BehaviorTree.CPP XML file as a tree, or draw it", add_draw),
        ("release", "make the students' notebooks from solved ones", add_release),
        ("grade", "grade a folder of students' notebooks", add_grade),
        ("slides", "turn a lesson into slides that need no kernel", add_slides),
    ]:
        describe(commands.add_parser(name, help=summary))

    if not words or words[0] not in {*commands.choices, "-h", "--help", "--version"}:
        words = ["start", *words]
    if words[0] == "start":
        words, options = split_jupyter_options(words)
        commands.choices["start"].set_defaults(jupyter_options=options)
    return parser.parse_args(words)


def add_start(parser: ArgumentParser) -> None:
    parser.description = (
        "Copy the course to FOLDER and open it in JupyterLab. Files that are already there are "
        "never overwritten: delete one to get a fresh copy."
    )
    parser.epilog = "Other options, such as --no-browser and --port 9999, go to JupyterLab."
    add, where = parser.add_argument, "where your work is kept (default: %(default)s)"
    add("folder", metavar="FOLDER", nargs="?", type=Path, default="btlab-course", help=where)
    add("--solutions", action="store_true", help="copy the solved lessons too")
    parser.set_defaults(command=start)


def add_draw(parser: ArgumentParser) -> None:
    parser.description = "Print the tree in a BehaviorTree.CPP XML file, or draw it in OUT."
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="an XML file, in format 3 or 4")
    add("-o", "--out", type=Path, help="a picture to write, ending in .svg or .png")
    add("--tree", metavar="ID", help="which of the file's trees to draw")
    parser.set_defaults(command=draw_file)


def add_release(parser: ArgumentParser) -> None:
    parser.description = (
        "Copy each notebook without its outputs, and with a blank in place of whatever stands "
        "between ### BEGIN SOLUTION and ### END SOLUTION."
    )
    add = parser.add_argument
    add("sources", metavar="SOURCE", nargs="+", type=Path, help="a solved notebook, or a folder")
    add("--out", metavar="FOLDER", type=Path, required=True, help="where the copies go")
    parser.set_defaults(command=release)


def add_slides(parser: ArgumentParser) -> None:
    parser.description = "Run a notebook, and write it as one web page of slides with replays."
    parser.add_argument("lesson", metavar="LESSON.ipynb", type=Path)
    parser.add_argument("-o", "--out", type=Path, help="the page (default: LESSON.html)")
    parser.set_defaults(command=slides)


def add_grade(parser: ArgumentParser) -> None:
    """Describe `btlab grade`, whose libraries are loaded only if it runs."""

    def grade(**options: Any) -> None:
        from btlab.course.grading.batch import grade

        grade(**options)

    parser.description = (
        "Run every notebook under FOLDER, and judge its answers to the exercises that the solved "
        "lesson checks. This runs students' code with your rights: it is not a sandbox."
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="holds a notebook or a folder per student")
    add("--lesson", metavar="SOLVED.ipynb", type=Path, required=True, help="the solved lesson")
    add("--out", metavar="RESULTS", type=Path, required=True, help="the folder for the results")
    add("--seed", metavar="N", type=int, default=0, help="for the exercises (default: 0)")
    add("--jobs", metavar="N", type=int, help="notebooks at a time (default: one per core)")
    add(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=20,
        help="for one statement or one exercise (default: %(default)s)",
    )
    add(
        "--memory",
        metavar="MB",
        type=float,
        default=1000,
        help="for one notebook (default: %(default)s)",
    )
    parser.set_defaults(command=grade)


def split_jupyter_options(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the words that JupyterLab does not know, then its options with their values."""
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
