"""Copy every student's work to a new, dated folder, which `btlab grade` reads. This runs no
student's code and follows no link, so root may run it.
"""

from argparse import ArgumentParser
from pathlib import Path


def describe(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("homes", metavar="HOMES", type=Path, help="holds a folder for each student")
    add("--out", metavar="SNAPSHOTS", type=Path, required=True, help="gets the dated folder")
    parser.set_defaults(command=_collect)


def _collect(homes: Path, out: Path) -> None:
    from btlab.course.hub.collecting import collect

    collect(homes, out)
