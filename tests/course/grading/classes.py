"""Notebooks, zips and a small lesson, from which tests make a class."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

EXERCISES = """
from btlab.course import exercise, expect

@exercise(variable="double", points=1)
def doubling(answer, seed):
    expect(answer(3) == 6, "It did not double.")

@exercise(variable="half", points=2)
def halving(answer, seed):
    expect(answer(8) == 4, "It did not halve.")
"""


def notebook(*sources, title="Sums"):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": f"# {title}"}]
    cells += [{"cell_type": "code", "metadata": {}, "outputs": [], "source": s} for s in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def lab(double="...", half="...", *more):
    top = "from btlab.course import check\nimport sums"
    checks = "check(sums.doubling, double)", "check(sums.halving, half)"
    return notebook(top, *more, f"double = {double}", f"half = {half}", *checks)


DOUBLE, HALF = "lambda x: 2 * x", "lambda x: x / 2"
FULL, ONE, TWO, BLANK = lab(DOUBLE, HALF), lab(DOUBLE), lab("abs", HALF), lab()
OTHER = notebook("tree = 1", "check(trees.growing, tree)", title="Trees")
STRAY = notebook("print(1)", title="")


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_lesson(folder):
    return write(folder, {"lab.ipynb": FULL, "sums.py": EXERCISES.encode()}) / "lab.ipynb"
