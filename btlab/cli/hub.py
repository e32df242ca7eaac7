"""Set up JupyterHub for a class in FOLDER, or bring it up to date. Run this as root on a Linux
server. The students' work, their passwords and your settings are never overwritten.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any


def describe(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="where the hub is kept, such as /srv/btlab")
    names = "a login name on each line; each new one gets an account and a password"
    add("--students", metavar="NAMES.txt", type=Path, help=names)
    own = "your own folder of notebooks, in place of btlab's course"
    add("--from", dest="source", metavar="COURSE", type=Path, help=own)
    python = "a Python that students may run (default: %(default)s)"
    add("--python", metavar="PATH", type=Path, default="/usr/bin/python3", help=python)
    parser.set_defaults(command=_set_up)


def _set_up(**arguments: Any) -> None:
    from btlab.course.hub.installing import set_up

    set_up(**arguments)
