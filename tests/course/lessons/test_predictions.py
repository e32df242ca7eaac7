"""The answer to each lesson's prediction, as the lesson's own text explains it."""

import pytest

from btlab import RUNNING
from btlab.course.syllabus import lessons
from tests.course.lesson_cells import run_lesson

ANSWERS = {
    1: 4,
    2: {"first": "success", "second": "running", "Sequence": "running"},
    3: "Never",
    4: "Sequence remembers",
    5: "On",
    6: RUNNING,
    7: "down",
    8: "0.5, 0.51",
    9: "none",
    10: "It attacks from there",
    11: "(8, 8), then (10, 10)",
    12: "After the first",
    13: "Equally often, but drawer first is quicker",
    14: "steady",
    15: "At C",
    16: "One bite, one sip, one bite, and so on",
    17: "No, it eats less",
}


def is_right(number, guess):
    prediction = run_lesson(number, to_prediction=True).prediction
    if isinstance(guess, dict):
        for node, state in guess.items():
            prediction.mark(node, state)
        prediction.reveal()
    else:
        prediction.choose(guess)
    return prediction.correct


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, len(lessons()) + 1))
def test_a_prediction_has_the_answer_that_its_lesson_explains(number):
    assert is_right(number, ANSWERS[number])


@pytest.mark.parametrize("mark", ["failure", "idle"])
def test_the_sequence_is_half_of_the_question_in_lesson_02(mark):
    assert is_right(2, ANSWERS[2] | {"Sequence": mark}) is False
