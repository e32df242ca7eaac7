"""What a worker process would return comes through a pickle, and through a deep copy."""

import pickle
import threading
from copy import deepcopy

import pytest
from hypothesis import given

from btlab import (
    Action,
    Blackboard,
    Brain,
    Condition,
    Selector,
    Sequence,
    Stub,
    TreeError,
    Wait,
    export,
    record,
)
from btlab.worlds import Arena, Flock, Patrol, Pond
from tests.random_trees import forests, trees


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


both_ways = pytest.mark.parametrize("clone", [pickled, deepcopy])


def dive(agent):
    while True:
        yield


def told(rec):
    return [[rec.why(path, f.tick) for path, _ in f.trace.walk()] for f in rec]


@given(trees() | forests())
def test_any_recording_comes_back_equal_and_explains_the_same(tree):
    rec = record(tree, ticks=6)
    back = pickled(rec)
    assert (back, told(back), back.timeline()) == (rec, told(rec), rec.timeline())


@both_ways
@pytest.mark.parametrize("make", [Pond, Patrol, lambda: Flock(count=5)])
def test_a_world_comes_back_whole(clone, make, tmp_path):
    rec = record(make(), ticks=30)
    for name, each in {"before": rec, "after": clone(rec)}.items():
        each.save(tmp_path / name)
    assert (tmp_path / "before").read_text() == (tmp_path / "after").read_text()
    export(clone(rec), tmp_path / "page.html")


@both_ways
def test_a_long_recording_of_a_list_that_grows_comes_back(clone):
    rec = record(Action(lambda a: a.trail.append(1) or True), Blackboard(trail=[]), ticks=1500)
    assert clone(rec)[-1].values == {"trail": [1] * 1500}


@both_ways
def test_what_a_recording_gives_comes_back_with_its_attributes(clone):
    rec = record(Sequence(Wait(1), Action(dive)), ticks=10)
    why, table, warning = rec.why("dive", 3), rec.table(), rec.warnings[0]
    for thing in why, table, warning:
        assert (clone(thing), vars(clone(thing))) == (thing, vars(thing))
    for thing in rec[2], rec[2].steps, rec.timeline():
        assert clone(thing) == thing
    assert clone(rec[3]).state_of("dive") == "halted"


@both_ways
def test_a_ladder_comes_back(clone):
    ladder = Arena.ladder(Stub("idle"), seeds=[0], opponents={"idle": Stub("idle")})
    assert repr(clone(ladder)) == repr(ladder)


@both_ways
@pytest.mark.parametrize("leaf", [lambda a: a.hungr, lambda a: None, lambda a: 1 / 0])
def test_an_error_comes_back_with_its_note_and_its_recording(clone, leaf):
    with pytest.raises((AttributeError, TreeError, ZeroDivisionError)) as caught:
        record(Selector(Stub("wait", "SF"), Condition(leaf)))
    error, back = caught.value, clone(caught.value)
    assert (type(back), back.args, back.__notes__) == (type(error), error.args, error.__notes__)
    assert back.btlab_recording.ticks == 1


def test_a_pickled_recording_says_that_it_cannot_fork_and_a_deep_copy_can():
    rec = record(Pond(), ticks=5)
    with pytest.raises(TreeError, match="a pickle"):
        pickled(rec).fork(2)
    assert deepcopy(rec).fork(2) == rec.of("duck").fork(2) == rec


@both_ways
def test_a_copy_of_a_recording_of_your_own_loop_stops_growing(clone):
    brain = Brain(Stub("a"))
    rec = record(brain)
    brain.tick()
    back = clone(rec)
    brain.tick()
    assert (back.ticks, rec.ticks) == (1, 2)


def test_a_warning_that_the_original_was_used_is_not_lost():
    with pytest.warns(UserWarning, match="runs the original"):
        rec = record(Stub("a"), Blackboard(lock=threading.Lock()))
    assert pickled(rec).warnings == rec.warnings != []


def test_a_tree_that_was_recorded_and_pickled_can_still_be_asked_about_by_node():
    record(tree := Selector(Stub("a")))
    back = pickled(tree)
    assert record(back)[1].state_of(back.children[0]) == "success"
