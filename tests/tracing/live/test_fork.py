from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from btlab import (
    FAILURE,
    SUCCESS,
    Action,
    Blackboard,
    Brain,
    Condition,
    Selector,
    Set,
    Stub,
    TreeError,
    debug,
    record,
)
from btlab.worlds import Pond
from tests.random_trees import forests, trees


@given(trees() | forests(), st.integers(0, 8))
def test_a_fork_with_no_change_equals_its_original(tree, tick):
    rec = record(tree, ticks=8, events=iter("abcdef"), seed=3)
    assert rec.fork(tick) == rec


def test_a_change_takes_effect_after_its_tick_and_the_first_run_is_kept():
    rec = record(Pond(), ticks=30)
    fork = rec.fork(10, lambda pond: setattr(pond.fox, "position", pond.duck.position + (30, 0)))
    assert fork[:11] == rec[:11]
    assert (fork[11].state_of("flee"), rec[11].state_of("flee")) == ("running", "idle")
    assert fork.ticks == 30
    assert rec == record(Pond(), ticks=30)
    assert fork.fork(20) == fork


def test_a_fork_may_end_elsewhere():
    assert record(Stub("a"), ticks=5).fork(2, ticks=9).ticks == 9


def test_forcing_a_running_action_to_finish_lets_it_tidy_up():
    def work(agent):
        try:
            while True:
                yield
        finally:
            agent.tidied = True

    fork = record(Action(work), Blackboard(tidied=False), ticks=4).fork(2, force={"work": FAILURE})
    assert [(frame.status, frame.values["tidied"]) for frame in fork[3:]] == [(FAILURE, True)] * 2


def test_a_replay_repeats_the_drags_slider_moves_and_events_of_a_view():
    view = debug(Pond(), sliders={"duck.sight": (0, 200)}, ticks=5)
    view.drag("fox", (300, 250))
    view.drag(0, (100, 100))
    view.step(5)
    view.set("duck.sight", 20)
    view.send("quack")
    view.step(5)
    rec = view.recording
    assert rec != record(Pond(), ticks=16)
    assert rec.fork(0) == rec


def test_a_change_to_the_past_in_a_view_forks_and_drops_later_drags():
    view = debug(Pond(), ticks=10)
    view.drag("fox", (300, 250))
    view.step(5)
    first = view.recording
    view.seek(4)
    view.set("duck.hunger", 99)
    view.step(11)
    assert view.runs == [first, view.recording]
    assert view.recording[5].state_of("eat") == "running"
    assert view.recording.of("fox")[15].values["position"] == [545, 45]
    view.show(first)
    assert (view.at, view.recording.of("fox")[15].values["position"]) == (15, [300, 250])


def test_a_replay_that_departs_from_the_record_says_so():
    outside = count()
    rec = record(Set("n", lambda agent: next(outside)), ticks=5)
    with pytest.warns(UserWarning, match="departs from the record on tick 1"):
        fork = rec.fork(3)
    assert "departs from the record" in fork.warnings[0]


TREE = Selector(Condition(lambda agent: False, name="ready"), Stub("wait", "R"), name="top")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda rec: rec.fork(99), "no tick 99"),
        (lambda rec: rec.fork(3, ticks=2), "3 or more"),
        (lambda rec: rec.fork(1, force={"redy": SUCCESS}), "Did you mean 'ready'"),
        (lambda rec: rec.fork(1, force={"top": SUCCESS}), "not a leaf"),
        (lambda rec: rec.fork(1, force={"ready": "SUCCESS"}), "without quotes"),
        (lambda rec: rec.fork(1, {"ready": SUCCESS}), "Pass a function"),
        (lambda rec: record(Brain(TREE)).fork(0), "follows your own loop"),
    ],
)
def test_a_fork_that_cannot_be_made_says_why(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt(record(TREE))
