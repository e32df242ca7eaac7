"""Time a tournament beside its matches in one process: python -m benchmarks.tournament [ENTRIES]"""

import copy
import csv
import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.grading import timed
from btlab import Node
from btlab.course.tournament.entries import LESSON
from btlab.worlds import Arena

SAMPLE = 60
SOLVED = LESSON.parent / "solutions" / LESSON.name


def hand_in(folder: Path, entries: int) -> dict[str, Node]:
    """Write a class of whole lessons, each with its own tree, and return the trees.

    Every tree is the lesson's answer, which thinks hard on each tick, with other numbers in it.
    """
    lesson, dice, trees = nbformat.read(SOLVED, 4), random.Random(0), {}
    for student in (f"student{number:03}" for number in range(entries)):
        notebook = copy.deepcopy(lesson)
        answers = [cell for cell in notebook.cells if "BEGIN SOLUTION" in cell.source]
        for old, new in ("velocity * 3", "velocity * {:.2f}"), ("<= 8 * t", "<= (5 + {:.2f}) * t"):
            [cell] = [cell for cell in answers if old in cell.source]
            cell.source = cell.source.replace(old, new.format(dice.uniform(0, 6)))
        notebook.cells.append(nbformat.v4.new_code_cell("Arena.ladder(contender)"))
        nbformat.write(notebook, folder / f"{student}.ipynb")
        names: dict[str, Node] = {}
        exec("from btlab import *\nfrom btlab.worlds import Player", names)
        exec("\n".join(cell.source for cell in answers), names)
        trees[student] = names["contender"]
    return trees


def main() -> None:
    entries = int(sys.argv[1]) if sys.argv[1:] else 30
    with TemporaryDirectory() as temporary:
        folder, out = Path(temporary, "class"), Path(temporary, "results")
        folder.mkdir()
        trees = hand_in(folder, entries)
        wall, _ = timed("btlab", "tournament", folder, "--out", out)
        with (out / "matches.csv").open(encoding="utf-8-sig") as file:
            matches = list(csv.DictReader(file))
    sample = random.Random(0).sample(matches, min(SAMPLE, len(matches)))
    start = time.process_time()
    for match in sample:
        arena = Arena(trees[match["left"]], opponent=trees[match["right"]], seed=int(match["seed"]))
        if tuple(map(str, arena.play())) != (match["left_stars"], match["right_stars"]):
            sys.exit("The tournament gave a wrong score, so its time means nothing.")
    bare = (time.process_time() - start) * len(matches) / len(sample)
    print(f"{entries} entries, {len(matches)} matches, {os.cpu_count()} cores\n")
    print("| | Time | Ratio |\n|---|---|---|")
    print(f"| the same matches in one process, from a sample of {len(sample)} | {bare:.0f} s | 1 |")
    print(f"| `btlab tournament`, with loading and replays | {wall:.0f} s | {wall / bare:.2f} |")


if __name__ == "__main__":
    main()
