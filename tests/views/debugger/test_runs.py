"""Looking changes nothing, and no recording is lost."""

import enum
from collections import deque

import numpy as np
import pytest

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Blackboard,
    Selector,
    Spawn,
    Stub,
    TreeError,
    Vector,
    compare,
    debug,
    record,
)
from btlab.views.debugger.answers import forced, next_answers, switch
from btlab.views.debugger.what_if import set_typed
from btlab.worlds import Duck, Pond


def labels(view):
    return [each.label for each in view.state.runs.kept]


def test_asking_a_stub_why_does_not_change_its_answer():
    tree = Selector(Stub("flee", "F"), Stub("paddle", "R"))
    view = debug(tree, ticks=1)
    view.state.click((0,))
    view.step(2)
    assert view.caption == "`flee` ran and failed."
    assert view.recording == record(tree, ticks=3)


def test_a_switch_shows_the_next_answer_and_comes_round_to_the_stubs_own_script():
    view, shown = debug(Stub("door", "RRS"), ticks=1), []
    for _ in range(3):
        switch(view.state, ())
        shown.append(next_answers(view.state)[()])
    assert (shown, forced(view.state), view.state.selection) == (
        [SUCCESS, FAILURE, RUNNING],
        {},
        None,
    )
    view.step(2)
    assert view.recording == record(Stub("door", "RRS"), ticks=3)


def test_a_forced_leaf_stays_forced_each_time_that_it_is_spawned():
    view = debug(Spawn(lambda agent: Selector(Stub("try"), Stub("try", "F"))), ticks=1)
    view.force((0, 0), FAILURE)
    view.step(3)
    assert [frame.status for frame in view.recording][1:] == [SUCCESS, FAILURE, FAILURE, FAILURE]
    assert forced(view.state) == {(3, 0): FAILURE}
    view.force((3, 0), None)
    view.step()
    assert view.recording[5].status is SUCCESS


def test_reset_keeps_every_run_and_fork():
    view = debug(Pond(), ticks=40)
    view.seek(10)
    view.drag("fox", (250, 250))
    view.step(5)
    view.reset()
    view.step(3)
    assert [each.ticks for each in view.runs] == [40, 15, 3]
    assert labels(view) == ["run 1", "fork 1, from tick 10", "run 2"]
    view.show(view.runs[0])
    assert view.recording == record(Pond(), ticks=40)


def test_resetting_a_run_that_has_no_ticks_adds_none():
    view = debug(Pond(), ticks=1)
    for _ in range(3):
        view.reset()
    assert labels(view) == ["run 1", "run 2"]


def test_a_fork_says_where_it_came_from_and_leads_back_there():
    view = debug(Pond(), ticks=9)
    view.seek(4)
    view.drag("fox", (250, 250))
    view.step(2)
    assert view.state.runs.shown.story.startswith("This is fork 1: the same as run 1 up to tick 4")
    view.state.go_back()
    assert (view.recording is view.runs[0], view.at) == (True, 4)


def test_many_short_runs_are_kept_and_a_long_one_goes_only_with_notice():
    view = debug(Stub("a"), keep=100)
    for _ in range(20):
        view.step(2)
        view.reset()
    assert len(view.runs) == 21
    while not view.state.notice:
        view.step(100)
        view.reset()
    assert view.caption.startswith("To save memory, the view no longer keeps run 2")
    assert labels(view)[0] == "run 1"
    assert sum(len(each) for each in view.runs) <= 8 * 101


@pytest.mark.parametrize(
    "make", [lambda rec: debug(rec), lambda rec: compare({"a": rec, "b": rec})]
)
def test_play_at_the_end_starts_again(make):
    view = make(record(Stub("a"), ticks=4))
    view.seek(4)
    view.state.play_or_pause()
    assert (view.at, view.playing) == (0, True)


def test_play_at_the_newest_tick_of_a_live_view_carries_on():
    view = debug(Stub("a"), ticks=4)
    view.play()
    assert view.at == 4


class Mood(enum.Enum):
    CALM, CROSS = 1, 2


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        (True, "false", False),
        (False, " TRUE ", True),
        (np.False_, "1", True),
        (3, "80", 80),
        (3, "-0.5", -0.5),
        ("idle", "42", "42"),
        ("idle", "false", "false"),
        ("idle", "go home", "go home"),
        ("idle", "'a'", "a"),
        ("fox", "None", None),
        (None, "false", False),
        (None, "fox", "fox"),
        (Mood.CALM, "CROSS", Mood.CROSS),
        (Mood.CALM, "Mood.CROSS", Mood.CROSS),
        (Vector(0, 0), "3, 4", Vector(3, 4)),
        ((0, 0), "[3, 4]", (3, 4)),
        ({1}, "[2, 2]", {2}),
        (deque(maxlen=2), "1, 2, 3", deque([2, 3])),
        ({}, "{'a': 1}", {"a": 1}),
        (np.zeros(2, int), "[1.5, 2]", np.array([1.5, 2])),
    ],
)
def test_what_if_reads_a_value_as_the_kind_that_the_field_holds(old, text, new):
    view = debug(Stub("a"), Blackboard(x=old))
    set_typed(view, "x", text)
    assert type(view.agent.x) is type(new)
    assert np.all(view.agent.x == new)
    assert view.caption.startswith("`x` is now `")


@pytest.mark.parametrize(
    ("old", "text", "message"),
    [
        (3, "abc", "holds a number, so it cannot be abc"),
        (3, "1,5", "holds a number"),
        (3, "True", "holds a number"),
        (3, "1e999", "holds a number"),
        (3, "", "Type a value"),
        (True, "maybe", "True or False"),
        (Mood.CALM, "CROS", "Did you mean 'CROSS'"),
        (Vector(0, 0), "3", "two numbers"),
        (Vector(0, 0), "('a', 1)", "two numbers"),
        ([], "[1, ", "brackets"),
        ([], "abc", "holds a list"),
        (np.zeros(2), "[1, [2]]", r"shape \(2,\)"),
        (Blackboard(), "3", "view.set"),
    ],
)
def test_what_if_refuses_another_kind_and_makes_no_fork(old, text, message):
    view = debug(Stub("a"), Blackboard(x=old), ticks=2)
    view.back()
    with pytest.raises(TreeError, match=message):
        set_typed(view, "x", text)
    assert len(view.runs) == 1


@pytest.mark.parametrize(("field", "text"), [("radius", "-1"), ("look", "abc"), ("color", "zzz")])
def test_what_if_takes_back_a_value_that_a_sprite_cannot_have(field, text):
    view = debug(Pond(), ticks=2)
    with pytest.raises(TreeError, match=f"has {field}="):
        set_typed(view, f"duck.{field}", text)
    view.step()
    assert view.recording == record(Pond(), ticks=3)


def test_after_an_error_the_caption_gives_the_ways_on():
    view = debug(Pond(duck=Duck(hunger=80, mass=1)))
    view.set("duck.mass", 0)
    with pytest.raises(TreeError, match="mass=0"):
        view.step()
    assert view.caption == "Tick 1 raised an error. Press Reset, or mend it in What if."
    view.set("duck.mass", 1)
    view.step()
    assert view.at == 1
