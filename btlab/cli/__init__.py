"""The `btlab` command.

Each command is a module here. Its docstring is its `--help`, and its `describe(parser)` adds its
arguments and names the function to call with them.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib.metadata import version

from btlab.trees.browser import needs_desktop

# This comes first, since the commands import packages that a browser does not have.
needs_desktop("The btlab command", "Download the notebooks, and run it on a computer.")

from btlab.cli import collect, draw, grade, hub, release, site, slides, start, tournament
from btlab.trees.errors import TreeError

COMMANDS = [
    ("start", start, "copy the course to a folder and open it in JupyterLab"),
    ("draw", draw, "print a BehaviorTree.CPP XML file as a tree, or draw it"),
    ("release", release, "make the students' notebooks from solved ones"),
    ("grade", grade, "grade a folder or a zip of students' notebooks"),
    ("hub", hub, "set up JupyterHub for a class, on a Linux server"),
    ("collect", collect, "take a dated snapshot of the work in students' homes"),
    ("tournament", tournament, "play students' trees against each other in the arena"),
    ("slides", slides, "turn a lesson into slides that need no kernel"),
    ("site", site, "build the course as a website that runs in the browser"),
]


def main(words: Sequence[str] | None = None) -> None:
    """Run a command.

    Args:
        words: What follows `btlab`, word by word. By default, the command line's.
    """
    try:
        arguments = vars(parse(sys.argv[1:] if words is None else words))
        arguments.pop("command")(**arguments)
    except TreeError as error:
        sys.exit(str(error))


def parse(words: Sequence[str]) -> Namespace:
    """Return the function to call, as `command`, beside its keyword arguments."""
    parser = ArgumentParser(
        prog="btlab",
        description="A Jupyter toolkit and course for behaviour trees.",
        epilog="With no command, btlab starts the course: btlab [FOLDER] [--solutions] "
        "[--copy-only] [--from COURSE] [JupyterLab options]. See btlab start --help.",
    )
    parser.add_argument("--version", action="version", version=f"btlab {version('btlab')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module, summary in COMMANDS:
        module.describe(commands.add_parser(name, help=summary, description=module.__doc__))

    if not words or words[0] not in {*commands.choices, "-h", "--help", "--version"}:
        words = ["start", *words]
    if words[0] == "start":
        words, options = start.split_jupyter_options(words)
        commands.choices["start"].set_defaults(jupyter_options=options)
    return parser.parse_args(words)
