"""Every control is a plain method, so these need no browser."""

import threading
from contextlib import suppress

import pytest

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Effect,
    Selector,
    Sprite,
    Stub,
    TreeError,
    World,
    debug,
    record,
)
from btlab.trees import watchdog
from btlab.views.debugger.answers import switch
from btlab.views.debugger.drawers import DRAWERS
from btlab.worlds import Pond


def count(agent):
    agent.n += 1
    return RUNNING


def counter(**options):
    return debug(Action(count), Blackboard(n=0), **options)


def test_stepping_runs_a_copy():
    agent = Blackboard(n=0)
    view = debug(Action(count), agent)
    view.step(3)
    assert (view.at, view.agent.n, view.recording.ticks, agent.n) == (3, 3, 3, 0)
    assert view.world is None


def test_back_reads_the_recording_and_runs_nothing_again():
    view = counter(ticks=5)
    view.back(2)
    view.step()
    assert (view.at, view.agent.n) == (4, 5)
    view.back(99)
    assert view.at == 0
    view.step(6)
    assert (view.at, view.agent.n) == (6, 6)


def test_reset_starts_again_and_gives_the_same_run():
    view = debug(Pond(), ticks=30)
    first = view.recording
    view.reset()
    assert (view.at, view.recording.ticks) == (0, 0)
    view.step(30)
    assert view.recording == first == record(Pond(), ticks=30)


def test_an_agent_that_cannot_be_copied_is_used_and_reset_and_fork_say_why_they_are_off():
    agent = Blackboard(n=0, lock=threading.Lock())
    with pytest.warns(UserWarning, match="runs the original"):
        view = debug(Action(count), agent, ticks=2)
    assert view.agent is agent
    with pytest.raises(TreeError, match=r"Reset is off: the agent cannot be copied .*lock"):
        view.reset()
    with pytest.raises(TreeError, match="Fork is off: the agent cannot be copied"):
        view.fork()
    view.step()
    assert agent.n == 3


def test_clicks_take_a_stub_round_the_three_answers():
    view = debug(Stub("door", "S"))
    for _ in range(3):
        switch(view.state, ())
        view.step()
    assert [frame.status for frame in view.recording] == [None, FAILURE, RUNNING, SUCCESS]


def test_a_forced_leaf_can_be_given_its_own_voice_back():
    view = debug(Selector(Stub("flee", "F"), Stub("paddle", "R")))
    view.force("flee", SUCCESS)
    view.step()
    view.force("flee", None)
    view.step()
    assert [frame.state_of("flee") for frame in view.recording] == ["idle", "success", "failure"]


def test_after_an_error_the_earlier_ticks_remain_and_a_change_mends_the_run():
    def divide(agent):
        agent.n -= 1
        agent.share = 1 / agent.n

    view = debug(Effect(divide), Blackboard(n=3))
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            view.step(5)
        assert (view.at, view.recording.ticks) == (2, 2)
    view.set("n", 9)
    view.step()
    assert [frame.values["n"] for frame in view.recording] == [3, 2, 1, 8]


def test_a_loop_that_never_ends_is_stopped_and_told_to_return_running(monkeypatch):
    def wait_for_door(agent):
        while True:
            with suppress(Exception):
                agent.open = False

    monkeypatch.setattr(watchdog, "LIMIT", 0.05)
    with pytest.raises(TreeError, match=r"limit for one tick.*'wait_for_door'.*return RUNNING"):
        debug(Action(wait_for_door)).step()


def test_the_limit_on_a_tick_is_five_seconds():
    assert watchdog.LIMIT == 5


def test_a_live_view_keeps_only_its_newest_frames():
    view = counter(keep=10, ticks=25)
    assert [frame.tick for frame in view.recording] == list(range(15, 26))
    with pytest.raises(TreeError, match=r"has 15 to 25.*raise keep="):
        view.recording[3]
    view.back(99)
    view.set("n", 100)
    view.step()
    assert (view.at, view.agent.n) == (16, 101)


def test_by_default_it_keeps_ten_thousand():
    view = counter(ticks=10_050)
    assert view.recording[50].values == {"n": 50}
    assert len(view.recording) == 10_001


def test_a_recording_is_played_to_its_end_and_never_changed():
    rec = record(Action(count), Blackboard(n=0), ticks=4)
    view = debug(rec)
    view.play()
    view.step(9)
    assert (view.at, view.playing) == (4, False)
    view.set("n", 50)
    view.step()
    assert (view.recording[5].values, rec.ticks) == ({"n": 51}, 4)
    view.reset()
    assert (view.at, view.recording) == (0, rec)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: debug(Pond), r"Add the brackets: Pond\(\)"),
        (lambda: debug(Pond(), seed=3), r"Use Pond\(seed=\.\.\.\)"),
        (lambda: debug("a.json"), r"Use debug\(Recording.load\('a.json'\)\)"),
        (lambda: debug(count), r"Wrap it: Action\(count\)"),
        (lambda: debug(record(Stub("a")), seed=1), "set up already"),
        (lambda: counter().seek(3), "from 0 to 0"),
        (lambda: counter().step(-1), "0 or more"),
        (lambda: counter().set("m", 1), "no field 'm'"),
        (lambda: counter().drag("duck", (0, 0)), "nothing to drag without a world"),
        (lambda: debug(Pond()).show("duk"), "Did you mean 'duck'"),
        (lambda: debug(Pond(), layers=["trail"]), "Did you mean 'trails'"),
    ],
)
def test_a_mistake_is_told_its_fix(action, message):
    with pytest.raises(TreeError, match=message):
        action()


def test_an_error_in_the_opening_ticks_is_kept_to_show_beside_them():
    view = debug(Selector(Stub("a", "SSF"), Effect(lambda agent: 1 / 0, name="oops")), ticks=9)
    assert repr(view) == (
        "<Debugger at tick 2, stopped by: ZeroDivisionError: division by zero "
        "(in 'oops' on tick 3)>"
    )


def rock_only():
    world = World((10, 5000))
    world.add(Sprite((1e300, 0), look=[(1, 0), (0, 1), (0, -1)], radius=0, max_speed=0, sight="?"))
    return world


@pytest.mark.parametrize("subject", [World(), rock_only(), Selector(), {"a": Stub("a")}])
def test_odd_subjects_open_with_every_panel(subject):
    view = debug(subject, ticks=2, panels=[drawer.name for drawer in DRAWERS])
    assert "image/png" in view._repr_mimebundle_()[0]
    view.previous_node()
    view.step()
    assert (view.state.error, view.state.panel.alert.value) == (None, "")
