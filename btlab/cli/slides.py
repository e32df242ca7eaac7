"""Run a notebook, and write it as one web page of slides with replays."""

from argparse import ArgumentParser
from pathlib import Path

from btlab.course.publishing.slides import slides


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON.ipynb", type=Path)
    parser.add_argument("-o", "--out", type=Path, help="the page (default: LESSON.html)")
    parser.set_defaults(command=slides)
