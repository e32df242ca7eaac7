"""Another library's FAILURE is never taken as true."""

from enum import Enum, IntEnum

import py_trees
import pytest

from btlab import (
    FAILURE,
    SUCCESS,
    Action,
    Brain,
    Condition,
    Guard,
    Planner,
    Repeat,
    RepeatWhen,
    Skip,
    StateMachine,
    Stub,
    Transition,
    TreeError,
    Wait,
    debug,
)

Theirs = py_trees.common.Status
Own = Enum("Own", "success failure busy")
Text = Enum("Text", {"DONE": "done", "FAILED": "no"}, type=str)
FromZero = IntEnum("FromZero", "SUCCESS FAILURE", start=0)
ToOne = IntEnum("ToOne", "FAILURE SUCCESS", start=0)
Gait = Enum("Gait", "WALKING RUNNING")

ASKERS = [
    Condition,
    Action,
    lambda test: Guard(Stub("a"), test),
    lambda test: Skip(Stub("a"), test),
    lambda test: Wait(until=test),
    lambda test: Repeat(Stub("a"), until=test),
    lambda test: RepeatWhen(Stub("a"), Condition(test)),
    lambda test: Planner(lambda agent: Stub("a", "R"), when=test),
    lambda test: StateMachine({"a": Stub("a"), "b": SUCCESS}, Transition("a", "b", when=test)),
]
NOT_TRUE = ["FAILURE", "failure", "Failed", "RUNNING", Own.failure, Own.busy, Text.FAILED]
NOT_TRUE += [Theirs.FAILURE, Theirs.RUNNING, Theirs.INVALID, FromZero.FAILURE]


@pytest.mark.parametrize("asker", ASKERS)
def test_every_node_that_asks_refuses_it_with_the_fix(asker):
    for answer in NOT_TRUE:
        brain = Brain(asker(lambda agent, _=None, answer=answer: answer))
        with pytest.raises(TreeError, match=r"returned .*Return .*SUCCESS"):
            brain.tick(), brain.tick()


def test_so_does_a_breakpoint():
    view = debug(Stub("a"))
    view.break_on(lambda agent: Theirs.FAILURE)
    with pytest.raises(TreeError, match="would count as true"):
        view.step()


@pytest.mark.parametrize(
    ("answers", "status"),
    [
        (["SUCCESS", Theirs.SUCCESS, FromZero.SUCCESS, ToOne.SUCCESS, Text.DONE], SUCCESS),
        (["bread", "running", Gait.RUNNING, [0], 2.5], SUCCESS),
        (["", ToOne.FAILURE, [], 0], FAILURE),
    ],
)
def test_an_answer_whose_meaning_is_clear_is_taken(answers, status):
    for answer in answers:
        assert Brain(Condition(lambda agent, answer=answer: answer)).tick() is status
