"""Holding small tournaments in tests."""

import csv

import nbformat

from btlab.cli import main

IMPORTS = """
import os, random, sys, time
from btlab import *
from btlab.worlds import Arena, Player
"""


def plays(name):
    return f"contender = Arena.opponents[{name!r}]"


def does(code, then="steady"):
    """Return a cell whose tree runs a line of code on each tick, and then plays as an opponent."""
    leaf = f"def deed(me):\n    {code}\n"
    return f"{leaf}contender = Sequence(Effect(deed), Arena.opponents[{then!r}])"


def hand_in(folder, name, *cells, **files):
    """Write a student's folder, with a notebook and any modules."""
    (home := folder / name).mkdir(parents=True)
    cells = [nbformat.v4.new_code_cell(source) for source in (IMPORTS, *cells)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), home / "14-arena.ipynb")
    for module, source in files.items():
        (home / f"{module}.py").write_text(source)


def hold(source, out, *options):
    main(["tournament", *map(str, [source, "--out", out, "--rounds", 1, *options])])


def read(out, sheet):
    with (out / f"{sheet}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
