"""Print the tree in a BehaviorTree.CPP XML file, or draw it in OUT."""

import sys
import warnings
from argparse import ArgumentParser
from pathlib import Path

from btlab.formats import load_xml
from btlab.views.api import draw


def describe(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, help="an XML file, in format 3 or 4")
    add("-o", "--out", type=Path, help="a picture to write, ending in .svg or .png")
    add("--tree", metavar="ID", help="which of the file's trees to draw")
    parser.set_defaults(command=_draw_file)


def _draw_file(file: Path, out: Path | None, tree: str | None) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        top = load_xml(file, tree=tree)
    for warning in caught:
        print(warning.message, file=sys.stderr)
    if out:
        draw(top).save(out)
    else:
        # On Windows a pipe's own encoding has no box-drawing characters.
        sys.stdout.flush()
        sys.stdout.buffer.write(f"{top!r}\n".encode())
