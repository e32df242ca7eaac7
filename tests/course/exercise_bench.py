"""Every exercise of the course, and its lesson as it stands when a student answers it."""

import importlib
import linecache
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest

import btlab.course
from btlab.course.checks.exercises import Exercise

TUTORIALS = Path(__file__).parents[2] / "tutorials"
MODULES = sorted(path.stem for path in Path(btlab.course.__file__).parent.glob("lesson*.py"))
EXERCISES = {
    f"{module}.{name}": value
    for module in MODULES
    for name, value in vars(importlib.import_module(f"btlab.course.{module}")).items()
    if isinstance(value, Exercise)
}
_files = count()


def case(exercise, *more, id):
    """Return a test's parameters. A worker runs a lesson once, for all its exercises."""
    return pytest.param(exercise, *more, id=id, marks=pytest.mark.xdist_group(exercise.module))


# The last lessons take longest.
each_exercise = pytest.mark.parametrize(
    "exercise", [case(exercise, id=name) for name, exercise in reversed(EXERCISES.items())]
)


class Answer(NamedTuple):
    value: object
    source: str
    """The cell that gave the value."""
    before: dict
    """The lesson's variables, before that cell."""


def number(exercise):
    return exercise.module[-2:]


def model(exercise):
    return _answers("solutions", number(exercise))[exercise]


def starter(exercise):
    return _answers("", number(exercise))[exercise]


def typed(exercise, source):
    """Return the answer of a student who types this into the exercise's cell."""
    names = dict(model(exercise).before)
    _run(source, names)
    return names[exercise.variable]


@cache
def _answers(folder, lesson):
    """Run a lesson's code, and return what it gives to each check."""
    (path,) = (TUTORIALS / folder).glob(f"{lesson}-*.ipynb")
    given, bound, names = {}, {}, {"__name__": "__main__", "display": lambda *things: None}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            before = dict(names)
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(btlab.course, "check", given.__setitem__)
                _run(cell.source, names)
            new = [name for name in names if name not in before or names[name] is not before[name]]
            bound |= {name: Answer(names[name], cell.source, before) for name in new}
    assert all(names[exercise.variable] is answer for exercise, answer in given.items())
    return {exercise: bound[exercise.variable] for exercise in given}


def _run(source, names):
    file = f"<bench {next(_files)}>"
    linecache.cache[file] = len(source), None, f"{source}\n".splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
