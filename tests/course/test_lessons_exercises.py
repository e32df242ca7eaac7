"""One test for every exercise in the course.

The model answer comes from the solved lesson, and the starter from the student's copy. A right
answer of another shape is in tests/course/alternatives/, under the exercise's variable.
"""

import dataclasses
import importlib
import inspect
from functools import cache

import pytest

import btlab.course
from btlab import Node, steering, worlds
from btlab.course import check
from btlab.tracing.model.outline import outline
from btlab.trees.walking import distinct
from tests.course.exercise_bench import each_exercise, model, number, starter

pytestmark = [pytest.mark.slow, pytest.mark.longest]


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
    nodes = [node for x in things if isinstance(x, Node) for node in distinct(x)]
    functions = [x for x in things if inspect.isfunction(x) or x in classes]
    functions += [x for x in vars(btlab).values() if inspect.isclass(x) and issubclass(x, Node)]
    return list(dict.fromkeys(nodes)), list(dict.fromkeys(functions))


@each_exercise
@pytest.mark.parametrize("seed", [0, 2024])
def test_the_model_answer_passes(exercise, seed):
    check(exercise, model(exercise).value, seed=seed).require()


@each_exercise
def test_a_right_answer_of_another_shape_passes(exercise):
    module = importlib.import_module(f"tests.course.alternatives.lesson{number(exercise)}")
    other, usual = getattr(module, exercise.variable), model(exercise).value
    if isinstance(usual, Node):
        assert outline(other) != outline(usual)
    check(exercise, other).require()


@each_exercise
def test_the_starter_is_unanswered(exercise):
    assert check(exercise, starter(exercise).value).status == "unanswered"


@each_exercise
def test_nothing_that_btlab_ships_passes_as_it_stands(exercise):
    trees, functions = shipped()
    is_tree = isinstance(model(exercise).value, Node)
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
