"""Events, scripts, changes and values set by hand belong to one run, and replays are checked."""

import logging
import random
from itertools import count, cycle

import pytest

from btlab import (
    RUNNING,
    Action,
    Blackboard,
    Effect,
    Log,
    MoveTo,
    Sequence,
    Set,
    Sprite,
    Stub,
    TreeError,
    World,
    debug,
    record,
)

pytestmark = pytest.mark.filterwarnings("error")


def seen(recording):
    return [frame.values["seen"] for frame in recording[1:]]


def chase(tree):
    world = World()
    world.add(Sprite((300, 0), name="duck", seen=None, at=None), tree)
    return world, world.add(Sprite((0, 0), name="fox"), MoveTo((500, 0)))


WATCH = Set("seen", lambda duck: duck.at and duck.at.position.x)


@pytest.mark.parametrize("form", [list, iter])
def test_an_event_that_the_tree_changes_is_whole_again_in_a_replay(form):
    rec = record(Set("seen", lambda a, event: event.pop()), events=form([[1], [2]]), ticks=2)
    assert seen(rec) == seen(rec.fork(2)) == seen(rec.fork(1)) == [1, 2]


def test_a_list_of_events_is_left_as_it_was():
    events = [[1], [2]]
    record(Set("seen", lambda a, event: event.pop()), events=events, ticks=2)
    assert events == [[1], [2]]


def test_a_source_may_give_one_object_again_and_again():
    def readings():
        reading = Blackboard()
        for reading.n in count():
            yield reading

    rec = record(Set("seen", lambda a, event: event.n), events=readings(), ticks=3)
    assert seen(rec) == seen(rec.fork(3)) == [0, 1, 2]


@pytest.mark.parametrize("form", [list, cycle])
def test_an_event_can_be_told_by_identity(form):
    alarm = object()
    tree = Set("seen", lambda a, event: event is alarm)
    rec = record(tree, events=form([alarm, object()]), ticks=2)
    assert seen(rec) == seen(rec.fork(2)) == [True, False]


@pytest.mark.parametrize("form", [list, iter])
def test_a_sprite_in_an_event_is_the_runs_own(form):
    world, fox = chase(Set("seen", lambda duck, event: event["from"].position.x))
    rec = record(world, events=form([{"from": fox}] * 3), ticks=3)
    assert seen(rec) == seen(rec.fork(3)) == [0, 10, 20]


def test_a_script_may_add_a_sprite_that_was_made_before():
    world, _ = chase(Stub("idle"))
    wolf = Sprite((0, 0), name="wolf")
    script = {1: lambda world: world.add(wolf, MoveTo((100, 0)))}
    rec = record(world, script=script, ticks=3)
    assert rec == rec.fork(3) == record(world, script=script, ticks=3)
    assert (rec.of("wolf")[3].values["position"], wolf.position) == ([20, 0], (0, 0))


def test_a_change_reaches_the_forks_own_objects_and_no_other_runs():
    world, fox = chase(WATCH)
    view = debug(world, ticks=3)
    for foxes in [fox], [view.world["fox"]]:

        def change(world, foxes=foxes):
            foxes[0].position = 100, 0
            world["duck"].at = foxes[0]

        fork = view.recording.fork(1, change)
        assert seen(fork) == seen(fork.fork(3)) == [None, 100, 110]
    assert (fox.position.x, view.world["fox"].position.x) == (0, 30)


def test_a_change_or_script_that_names_the_original_is_refused():
    world, fox = chase(WATCH)
    with pytest.raises(TreeError, match="The change uses `fox` from outside"):
        record(world).fork(1, lambda world: fox.position)
    with pytest.raises(TreeError, match="The script for tick 1 uses `fox` from outside"):
        record(world, script={1: lambda world: fox.position})


@pytest.mark.parametrize("whose", ["the original's", "the view's", "added in the run"])
def test_a_sprite_that_is_set_by_hand_is_the_runs_own(whose):
    world, fox = chase(WATCH)
    script = {0: lambda world: world.add(Sprite(name="wolf"), MoveTo((500, 0)))}
    view = debug(world, script=script, ticks=1)
    sprite = fox if whose == "the original's" else view.world["wolf" if "run" in whose else "fox"]
    view.set("duck.at", sprite)
    view.step(2)
    assert seen(view.recording) == seen(view.recording.fork(3)) == [None, 10, 20]


def test_a_value_that_is_set_by_hand_is_replayed_as_it_was():
    view = debug(Set("seen", lambda a: a.stack.pop()), Blackboard(stack=[]))
    stack = [1, 2]
    view.set("stack", stack)
    view.step(2)
    assert stack == [1, 2]
    stack.clear()
    assert seen(view.recording.fork(2)) == [2, 1]


def test_a_function_that_is_set_by_hand_reaches_the_runs_own():
    world, fox = chase(Set("seen", lambda duck: duck.at()))
    view = debug(world)
    view.set("duck.at", lambda: fox.position.x)
    view.step(2)
    assert seen(view.recording) == seen(view.recording.fork(2)) == [0, 10]


@pytest.mark.parametrize("change", [None, lambda agent: None])
def test_a_departure_after_the_tick_of_the_fork_is_reported_too(change):
    rec = record(Sequence(Stub("wait", "RRS"), Set("seen", lambda a: random.random())), ticks=5)
    with pytest.warns(UserWarning, match="departs from the record on tick 3"):
        assert rec.fork(1, change).warnings[0].kind == "replay"
    assert rec.fork(1, change, ticks=2).warnings == []


def test_so_is_a_script_that_used_something_up():
    route = [1, 2]
    tree = Set("seen", lambda a: a.route.pop() if a.route else None)
    script = {2: lambda agent: setattr(agent, "route", route)}
    rec = record(tree, Blackboard(route=[]), script=script, ticks=4)
    with pytest.warns(UserWarning, match="departs from the record on tick 3"):
        rec.fork(1, lambda agent: None)


def test_a_replay_does_not_print_or_log_again(capsys, caplog):
    caplog.set_level(logging.INFO)
    tree = Sequence(Set("n", lambda a: a.n + 1), Effect(lambda a: print(a.n)), Log(lambda a: a.n))
    record(tree, Blackboard(n=0), ticks=3).fork(2, lambda agent: setattr(agent, "n", 8))
    assert capsys.readouterr().out.split() == caplog.messages == ["1", "2", "3", "9"]


def test_a_tick_that_was_interrupted_is_not_carried_on():
    interrupts = [KeyboardInterrupt]

    def work(agent):
        agent.seen += 1
        if agent.seen == 2 and interrupts:
            raise interrupts.pop()
        return RUNNING

    view = debug(Action(work), Blackboard(seen=0), ticks=1)
    with pytest.raises(KeyboardInterrupt):
        view.step()
    with pytest.raises(TreeError, match="Tick 2 was interrupted half way"):
        view.step()
    view.fork()
    view.step(2)
    assert seen(view.recording) == [1, 2, 3]


def test_half_a_tick_of_an_original_does_not_show_in_the_next_frame():
    agent = Blackboard(divisors=(n for n in [0, 1]))
    with pytest.warns(UserWarning, match="runs the original"):
        view = debug(Sequence(Log("hello"), Effect(lambda a: 1 / next(a.divisors))), agent)
    with pytest.raises(ZeroDivisionError):
        view.step()
    view.step()
    assert view.recording[1].log == ["hello"]
