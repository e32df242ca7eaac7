"""Answers as a student would type them into each exercise's cell.

A file in tests/course/tried/ has three tables for its lesson, each by the exercise's name.

WRONG    {what it gets wrong: (source, some of the message, some of the cause or None)}
RIGHT    {what is unusual about it: source}
HARMLESS {a mutant of the model answer that passes: why it does all that the text asks}

Where the mutants take too long, a fourth table, SAMPLE, gives n, and only every nth is tried. Set
BTLAB_ALL_MUTANTS=1 to try them all.
"""

import os
from dataclasses import replace
from importlib import import_module

import pytest

from btlab.course import check
from tests.course.exercise_bench import EXERCISES, case, each_exercise, model, number, typed
from tests.course.mutants import mutants

pytestmark = [pytest.mark.slow, pytest.mark.longest]


def table(name, exercise):
    module = import_module(f"tests.course.tried.lesson{number(exercise)}")
    return getattr(module, name, {}).get(exercise.name, {})


def each(name):
    cases = [
        case(exercise, row, id=f"{key}: {what}")
        for key, exercise in EXERCISES.items()
        for what, row in table(name, exercise).items()
    ]
    return pytest.mark.parametrize(("exercise", "row"), cases)


@each_exercise
def test_several_answers_of_each_kind_are_tried(exercise):
    assert len(table("WRONG", exercise)) >= 3
    assert len(table("RIGHT", exercise)) >= 2


@each("WRONG")
def test_a_natural_mistake_fails_with_a_true_message(exercise, row):
    source, message, cause = row
    result = check(exercise, typed(exercise, source))
    assert result.status == "failed"
    assert message in result.message
    assert cause in (result.misconception or "") if cause else result.misconception is None


@each("RIGHT")
def test_an_unusual_right_answer_passes(exercise, row):
    check(exercise, typed(exercise, row)).require()


@each_exercise
def test_a_small_change_to_the_model_answer_fails_or_is_harmless(exercise, monkeypatch):
    monkeypatch.setattr("btlab.trees.watchdog.LIMIT", 1)
    changed, passing = mutants(model(exercise).source), set()
    without_causes = replace(exercise, wrong={})
    step = 1 if os.environ.get("BTLAB_ALL_MUTANTS") else table("SAMPLE", exercise) or 1
    skipped = set(changed) - set(list(changed)[::step])
    for what, source in list(changed.items())[::step]:
        try:
            answer = typed(exercise, source)
        except Exception:
            continue  # The cell itself shows the error.
        if check(without_causes, answer):
            passing.add(what)
    assert changed
    assert passing == set(table("HARMLESS", exercise)) - skipped
