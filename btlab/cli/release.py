"""Copy each notebook without its outputs, hidden tests and mark schemes, and with a blank in place
of whatever stands between ### BEGIN SOLUTION and ### END SOLUTION. The modules beside it that the
copy imports are copied in the same way.
"""

from argparse import ArgumentParser
from pathlib import Path

from btlab.course.publishing.release import release


def describe(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", metavar="SOURCE", nargs="+", type=Path, help="a solved notebook, or a folder")
    add("--out", metavar="FOLDER", type=Path, required=True, help="where the copies go")
    parser.set_defaults(command=release)
