"""Time grading a class beside running it with nbconvert: python -m benchmarks.grading"""

import copy
import csv
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from btlab.course import lesson04
from btlab.course.checks.exercises import Exercise
from btlab.course.publishing.blanks import blank_code

LESSON = Path(__file__).parents[1] / "tutorials" / "solutions" / "04-memory.ipynb"
STUDENTS, SAMPLE = 200, 5
EXERCISES = [value for value in vars(lesson04).values() if isinstance(value, Exercise)]


def hand_in(folder: Path, students: int = STUDENTS) -> dict[str, float]:
    """Write a class whose answers are 70% right, 20% wrong and 10% blank, and return its totals."""
    lesson, dice, totals = nbformat.read(LESSON, 4), random.Random(0), {}
    for student in (f"student{number:03}" for number in range(students)):
        notebook, totals[student] = copy.deepcopy(lesson), 0.0
        for exercise in EXERCISES:
            cell = next(
                cell
                for cell in notebook.cells
                if "BEGIN SOLUTION" in cell.source and exercise.variable in cell.source
            )
            roll = dice.random()
            if roll < 0.7:
                totals[student] += exercise.points
            elif roll < 0.9:
                wrong = f"list(lesson04.{exercise.name}.wrong.values())"
                choice = dice.randrange(len(exercise.wrong))
                cell.source = f"{blank_code(cell.source)}\n{exercise.variable} = {wrong}[{choice}]"
            else:
                cell.source = blank_code(cell.source)
        nbformat.write(notebook, folder / f"{student}.ipynb")
    return totals


def timed(*words: object) -> tuple[float, float]:
    """Return the wall and CPU seconds of a Python module, with every process that it waited for."""
    wall, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, "-m", *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - wall, sum(os.times()[2:4]) - cpu


def parents_megabytes(students: int) -> float:
    """Return the most memory that the grader's own process holds, for a class of this size."""
    with TemporaryDirectory() as temporary:
        (folder := Path(temporary, "class")).mkdir()
        hand_in(folder, students)
        words = ["-m", "btlab", "grade", folder, "--lesson", LESSON, "--out", f"{temporary}/out"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with psutil.Popen([sys.executable, *words], **quiet) as parent:
            most = 0
            while parent.poll() is None:
                most = max(most, parent.memory_info().rss)
                time.sleep(0.02)
            if parent.poll():
                sys.exit("The grader failed, so its memory means nothing.")
    return most / 1e6


def main() -> None:
    with TemporaryDirectory() as temporary:
        folder, out = Path(temporary, "class"), Path(temporary, "results")
        folder.mkdir()
        totals = hand_in(folder)
        ours = timed("btlab", "grade", folder, "--lesson", LESSON, "--out", out)
        with (out / "grades.csv").open(encoding="utf-8-sig") as file:
            graded = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
        if graded != totals:
            sys.exit("The grader gave wrong marks, so its time means nothing.")
        sample = sorted(folder.iterdir())[:SAMPLE]
        convert = ["nbconvert", "--to", "notebook", "--execute", "--output-dir", out]
        apart = [sum(each) for each in zip(*(timed(*convert, x) for x in sample), strict=True)]
        start_up = timed("nbconvert", "--to", "notebook", "--output-dir", out, sample[0])
        together = timed(*convert, *sample)
    scale = STUDENTS / SAMPLE
    rows = {
        "`btlab grade`": ours,
        "nbconvert, a command for each notebook": [seconds * scale for seconds in apart],
        "nbconvert, one command for all": [
            once + (seconds - once) * scale
            for seconds, once in zip(together, start_up, strict=True)
        ],
    }
    print(f"{STUDENTS} students, {os.cpu_count()} cores, totals {Counter(totals.values())}\n")
    print("| | Wall time | Ratio | CPU time | Ratio |\n|---|---|---|---|---|")
    for name, (wall, cpu) in rows.items():
        cells = f"{wall:,.0f} s", f"{wall / ours[0]:.1f}", f"{cpu:,.0f} s", f"{cpu / ours[1]:.1f}"
        print(f"| {name} | {' | '.join(cells)} |")
    few, many = parents_megabytes(STUDENTS // 10), parents_megabytes(STUDENTS)
    print(f"\nThe parent: {few:.0f} MB for {STUDENTS // 10} students, {many:.0f} MB for {STUDENTS}")
    print(f"  ratio {many / few:.2f}")


if __name__ == "__main__":
    main()
