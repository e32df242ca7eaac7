"""Play the trees in a class's lesson 14 notebooks against each other, and write the table as a CSV
and as a page with replays. This runs students' code with your rights: it is not a sandbox.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from btlab.cli.limits import add_limits, read_limits
from btlab.trees import TreeError, whole


def describe(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="FOLDER_OR_ZIP", type=Path, help="the submissions, as for btlab grade")
    add("--out", metavar="RESULTS", type=Path, required=True, help="the folder for the results")
    its_name = "the tree's name in each notebook (default: %(default)s)"
    add("--variable", metavar="NAME", default="contender", help=its_name)
    add("--aliases", action="store_true", help="keep real names to entries.csv")
    add("--seed", metavar="N", type=int, default=0, help="of the first round (default: 0)")
    how_many = "times that each pair meets from both sides (default: 1 to 5, by the class's size)"
    add("--rounds", metavar="N", type=int, help=how_many)
    add_limits(parser, "matches", "one statement, or one tree in one match", "one entry")
    parser.set_defaults(command=_hold)


def _hold(
    variable: str,
    rounds: int | None,
    jobs: int | None,
    timeout: float,
    memory: float,
    **others: Any,
) -> None:
    from btlab.course.tournament.holding import hold  # Here, since it loads IPython and psutil.

    who = "tournament"
    if not variable.isidentifier():
        raise TreeError(f"--variable {variable!r} is not a Python name. Try --variable contender.")
    rounds = None if rounds is None else whole(who, "--rounds", rounds, 1)
    jobs, limits = read_limits(who, jobs, timeout, memory)
    hold(variable=variable, rounds=rounds, jobs=jobs, limits=limits, **others)
