"""Build the course as a static website, with pages to read and JupyterLite to run them in.

This needs the extra btlab[site], npm, and the network for the first build. The site itself needs
nothing but a static host. If a build fails, an earlier site in OUT is left as it was.
"""

from argparse import ArgumentParser
from pathlib import Path

from btlab.course.site.build import site


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path, help="a new folder, or an earlier site")
    parser.add_argument(
        "--from",
        dest="source",
        metavar="COURSE",
        type=Path,
        help="your own folder of notebooks, in place of btlab's course",
    )
    parser.set_defaults(command=site)
