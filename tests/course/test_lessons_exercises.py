"""One test for every exercise in the course.

The model answer comes from the solved lesson, and the starter from the student's copy. A right
answer of another shape is in tests/course/alternatives/, under the exercise's variable.
"""

import dataclasses
import importlib
import inspect
import linecache
from functools import cache
from pathlib import Path

import nbformat
import pytest

import btlab.course
from btlab import Node, steering, worlds
from btlab.course import check
from btlab.course.checks.exercises import Exercise
from btlab.tracing.model.outline import outline
from btlab.trees.brain import walk

TUTORIALS = Path(__file__).parents[2] / "tutorials"
MODULES = sorted(path.stem for path in Path(btlab.course.__file__).parent.glob("lesson*.py"))
EXERCISES = {
    f"{module}.{name}": value
    for module in MODULES
    for name, value in vars(importlib.import_module(f"btlab.course.{module}")).items()
    if isinstance(value, Exercise)
}
# A worker runs a lesson once, for all the tests of its exercises.
each_exercise = pytest.mark.parametrize(
    "exercise",
    [
        pytest.param(exercise, id=name, marks=pytest.mark.xdist_group(exercise.module))
        for name, exercise in reversed(EXERCISES.items())  # The last lessons take longest.
    ],
)

pytestmark = [pytest.mark.slow, pytest.mark.longest]


def number(exercise):
    return exercise.module[-2:]


@cache
def answers(folder, lesson):
    """Run a lesson's code, and return what it gives to each check."""
    (path,) = (TUTORIALS / folder).glob(f"{lesson}-*.ipynb")
    given, names = {}, {"__name__": "__main__", "display": lambda *things: None}
    for index, cell in enumerate(nbformat.read(path, as_version=4).cells):
        if cell.cell_type == "code":
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(btlab.course, "check", given.__setitem__)
                source = [f"{line}\n" for line in cell.source.splitlines()]
                file = f"<{folder}{lesson}:{index}>"
                linecache.cache[file] = len(cell.source), None, source, file
                exec(compile(cell.source, file, "exec"), names)
    assert all(names[exercise.variable] is answer for exercise, answer in given.items())
    return given


@cache
def shipped():
    """Every tree, subtree and function in the worlds and in steering."""
    modules = {inspect.getmodule(getattr(worlds, name)) for name in worlds.__all__} | {steering}
    things = [value for module in modules for value in vars(module).values()]
    things += [v for x in things if isinstance(x, dict) for v in x.values()]
    classes = [x for x in things if inspect.isclass(x) and x.__module__.startswith("btlab.worlds")]
    things += [method for cls in classes for method in vars(cls).values()]
    for cls in (cls for cls in classes if issubclass(cls, btlab.World)):
        things += [tree for s in cls().sprites if s.brain for tree in s.brain._trees.values()]
    nodes = [node for x in things if isinstance(x, Node) for node in walk(x)]
    functions = [x for x in things if inspect.isfunction(x) or x in classes]
    functions += [x for x in vars(btlab).values() if inspect.isclass(x) and issubclass(x, Node)]
    return list(dict.fromkeys(nodes)), list(dict.fromkeys(functions))


@each_exercise
@pytest.mark.parametrize("seed", [0, 2024])
def test_the_model_answer_passes(exercise, seed):
    check(exercise, answers("solutions", number(exercise))[exercise], seed=seed).require()


@each_exercise
def test_a_right_answer_of_another_shape_passes(exercise):
    module = importlib.import_module(f"tests.course.alternatives.lesson{number(exercise)}")
    other, model = (
        getattr(module, exercise.variable),
        answers("solutions", number(exercise))[exercise],
    )
    if isinstance(model, Node):
        assert outline(other) != outline(model)
    check(exercise, other).require()


@each_exercise
def test_the_starter_is_unanswered(exercise):
    assert check(exercise, answers("", number(exercise))[exercise]).status == "unanswered"


@each_exercise
def test_nothing_that_btlab_ships_passes_as_it_stands(exercise):
    trees, functions = shipped()
    is_tree = isinstance(answers("solutions", number(exercise))[exercise], Node)
    quick = dataclasses.replace(exercise, wrong={}, scenarios=1)
    passing = [thing for thing in (trees if is_tree else functions) if check(quick, thing)]
    assert [thing for thing in passing if check(exercise, thing)] == []


@each_exercise
def test_each_known_wrong_answer_gets_its_own_hint(exercise):
    assert exercise.wrong
    assert exercise.hints
    for misconception, answer in exercise.wrong.items():
        result = check(exercise, answer)
        assert (result.status, result.misconception) == ("failed", misconception)
