"""Run each student's notebook, and judge its answers to the exercises that the solved lesson
checks. This runs students' code with your rights: it is not a sandbox.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from btlab.cli.limits import add_limits, read_limits


def describe(parser: ArgumentParser) -> None:
    add = parser.add_argument
    holds = "a platform's download, or a notebook or a folder per student"
    add("folder", metavar="FOLDER_OR_ZIP", type=Path, help=holds)
    add("--lesson", metavar="SOLVED.ipynb", type=Path, required=True, help="the solved lesson")
    add("--out", metavar="RESULTS", type=Path, required=True, help="the folder for the results")
    to_fill = "the platform's gradebook, to fill in as RESULTS/upload.csv"
    add("--roster", metavar="GRADEBOOK.csv", type=Path, help=to_fill)
    add("--column", metavar="NAME", help="the roster's assignment, if it has several")
    add("--seed", metavar="N", type=int, default=0, help="for the exercises (default: 0)")
    add_limits(parser, "notebooks", "one statement or one exercise", "one notebook")
    parser.set_defaults(command=_grade)


def _grade(jobs: int | None, timeout: float, memory: float, **others: Any) -> None:
    from btlab.course.grading.batch import grade  # Here, since it loads IPython and psutil.

    jobs, limits = read_limits("grade", jobs, timeout, memory)
    grade(jobs=jobs, limits=limits, **others)
