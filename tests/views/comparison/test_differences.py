"""`compare` finds every kind of difference, and says where it is."""

import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Condition,
    Decorator,
    Force,
    Invert,
    Log,
    Recording,
    Selector,
    Sequence,
    Sprite,
    Stub,
    World,
    compare,
    debug,
    record,
)
from btlab.tracing.analysis.contrasts.traces import PAST
from btlab.worlds import Pond
from tests.random_trees import forests, trees

IDLE = Stub("idle", "R")


def difference(one, other):
    return compare({"a": one, "b": other}, ticks=6).difference


class Mood(Decorator):
    def tick(self, run):
        run.children[0].tick()
        return run.agent._mood


def moody(mood):
    tree = Force(Mood(Stub("a"), name="mood"), SUCCESS)
    return record(tree, SimpleNamespace(_mood=mood), ticks=6)


def says(word):
    return Log(lambda _: word)


def test_namesakes_are_told_apart():
    one, other = (Selector(Stub("go", first), Stub("go", "R")) for first in "FR")
    assert difference(one, other) == (
        "On tick 1, `go` (1st of 2) failed in “a” but was running in “b”."
    )


def test_the_same_action_under_another_guard_is_a_difference():
    def tree(first):
        return Selector(Sequence(Condition(lambda _: first, name="near"), IDLE, name="rest"), IDLE)

    assert difference(tree(True), tree(False)) == (
        "On tick 1, `idle` (under `rest`) was running in “a” but did not run in “b”. "
        "In “b” it did not run: `rest` stopped when `near` failed."
    )


def test_an_action_that_one_tree_has_twice_is_matched_by_what_it_does():
    twice = Selector(Sequence(Condition(lambda _: False), Stub("go")), Stub("go", "RRS"))
    assert difference(twice, Stub("go", "RRF")).startswith("On tick 3, `go` (after `Sequence`) su")


def test_an_action_that_ran_twice_is_not_said_not_to_have_run_in_a_tree_that_has_it_once():
    go, stop = Stub("go"), Stub("stop", "RRS")
    assert difference(Sequence(go, go, stop), Sequence(go, Stub("stop", "R"))).startswith(
        "On tick 3, `stop` succeeded"
    )


def test_actions_in_another_order_differ():
    a, b = Stub("a"), Stub("b")
    assert difference(Sequence(a, b), Sequence(b, a)) == (
        "On tick 1, `a` came before `b` in “a” but after it in “b”."
    )


def marking(value):
    def mark(agent):
        agent.x = value
        return RUNNING

    return record(Action(mark), Blackboard(x=None), ticks=2)


def grid(place):
    cells = np.zeros((20, 20))
    cells[place] = 1
    return cells


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (1000.001, 1000.002, "`x` is 1000.001 in “a” but 1000.002"),
        (0.1 + 0.2, 0.3, "`x` is 0.30000000000000004 in “a” but 0.3"),
        (10**20, 10**20 + 1, f"`x` is {10**20} in “a” but {10**20 + 1}"),
        (True, 1, "`x` is True in “a” but 1"),
        ([True], [1], "`x` is [True] in “a” but [1]"),
        ((1, 2), (1, 3), "`x` is [1, 2] in “a” but [1, 3]"),
        ((1, 2), (1, 2.000001), "`x[1]` is 2 in “a” but 2.000001"),
        ([0] * 200, [0] * 201, "`x[200]` is missing in “a” but 0"),
        ("z" * 150 + "one", "z" * 150 + "two", "`x[150:]` is 'one' in “a” but 'two'"),
        ({"a": [0] * 99, "b": 1}, {"a": [0] * 99}, "`x['b']` is 1 in “a” but missing"),
        (grid((10, 10)), grid((11, 11)), "`x[10][10]` is 1 in “a” but 0"),
    ],
)
def test_a_difference_inside_a_value_is_pointed_out(one, other, words):
    assert difference(marking(one), marking(other)) == f"On tick 1, {words} in “b”."


def test_a_rounding_error_does_not_hide_a_later_difference_in_behaviour():
    def run(x, script):
        agent, change = Blackboard(x=0), {0: lambda agent: setattr(agent, "y", 1)}
        change[1] = lambda agent: setattr(agent, "x", x)
        return record(Stub("go", script), agent, ticks=5, script=change)

    view = compare({"a": run(0.1 + 0.2, "RRRS"), "b": run(0.3, "R")})
    assert (view.first_difference, view.state.caption) == (4, "They have behaved alike so far.")


def meadow(change=lambda world: None, tick=2, tree=IDLE, **options):
    world = World(**options)
    world.score, world.blackboard.alarm = 0, False
    world.add(Sprite((50, 50), name="bee"), IDLE)
    world.add(Sprite((90, 50), name="wasp", anger=0), tree)
    return record(world, ticks=6, script={tick: change})


CHANGES = {
    "`wasp.anger` is 0 in “a” but 1": lambda world: setattr(world["wasp"], "anger", 1),
    "`wasp.position` is [90, 50] in “a” but [9, 5]": lambda w: setattr(
        w["wasp"], "position", (9, 5)
    ),
    "`wasp.sting` is missing in “a” but 1": lambda world: setattr(world["wasp"], "sting", 1),
    "`sting` is missing in “a” but 1": lambda world: setattr(world["bee"], "sting", 1),
    "`ant` does not exist in “a” but does": lambda world: world.add(Sprite(name="ant")),
    "`wasp` exists in “a” but not": lambda world: world.remove(world["wasp"]),
    "`bee` exists in “a” but not": lambda world: world.remove(world["bee"]),
    "`blackboard.alarm` is False in “a” but 1": lambda w: setattr(w.blackboard, "alarm", 1),
    "`blackboard.news` is missing in “a” but 1": lambda w: setattr(w.blackboard, "news", 1),
    "`world.score` is 0 in “a” but 1": lambda world: setattr(world, "score", 1),
    "`world.ground` is missing in “a” but 'grass'": lambda world: setattr(world, "ground", "grass"),
    "`requests` is [] in “a” but [['force', 'f', [0, 0]]]": lambda w: w["bee"].push((0, 0), "f"),
}


@pytest.mark.parametrize("words", CHANGES)
def test_a_change_to_anything_in_a_world_is_found(words):
    assert words in (text := difference(meadow(), meadow(CHANGES[words])))
    assert text.startswith("On tick 3, ")


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        (Stub("idle", "RRS"), "On tick 3, for `wasp`, `idle` was running in “a” but succeeded"),
        (None, "On tick 0, `wasp` has a tree in “a” but no tree"),
        (
            Invert(Stub("idle", "RRS")),
            "On tick 3, for `wasp`, `idle` was running in “a” but succeeded",
        ),
    ],
)
def test_another_sprites_tree_is_compared(tree, words):
    assert difference(meadow(), meadow(tree=tree)).startswith(f"{words} in “b”.")


def test_a_fox_that_does_not_hunt_makes_a_difference():
    view = compare({"a": Pond(), "b": Pond(fox_hunts=False)}, ticks=360)
    assert "`fox" in view.difference


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (Selector(IDLE, Stub("x")), Selector(IDLE, Stub("y")), "the tree has `x` in “a” but `y`"),
        (Selector(IDLE, Stub("x")), Selector(IDLE), "`Selector` has 2 children in “a” but 1"),
        (Invert(Stub("x", "R" * 9)), Invert(Stub("x", "R")), "for `x`, `script` is 'RRRRRRRRR'"),
        ({"day": IDLE}, {"day": IDLE, "night": IDLE}, "`trees` is ['day'] in “a” but ['day', 'ni"),
    ],
)
def test_trees_that_do_the_same_are_not_called_the_same_if_they_are_built_differently(
    one, other, words
):
    view = compare({"a": one, "b": other}, ticks=6)
    assert view.first_difference is None
    assert view.difference.startswith(
        f"The same things happen up to tick 6, though the trees are built differently: {words}"
    )


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (Sequence(Stub("a"), Stub("a")), Stub("a"), "leaf 2 of the tick is ‘`a` succeeded’ in “a”"),
        ({"day": IDLE}, {"night": IDLE}, "the brain is in `day` in “a” but in `night`"),
        (moody(FAILURE), moody(SUCCESS), "step 4 of the tick is ‘`mood` answers FAILURE’ in “a”"),
        (record(IDLE, events=[1], ticks=6), record(IDLE, ticks=6), "`event` is 1 in “a” but None"),
        (says("hi"), says("ho"), "On tick 1, `log` is ['hi'] in “a” but ['ho']"),
    ],
)
def test_a_difference_that_no_leaf_or_field_shows_is_still_found(one, other, words):
    assert words in (text := difference(one, other))
    assert text.startswith("On tick ")


def test_a_shorter_recording_is_not_the_same_as_a_longer():
    view = compare({"a": record(IDLE, ticks=9), "b": record(IDLE, ticks=4)})
    assert view.first_difference is None
    assert view.state.caption == (
        "The same things happen up to tick 4. There “b” ends, but “a” goes on to tick 9."
    )


def test_a_recording_that_has_dropped_frames_is_not_the_same_as_a_whole_one():
    view = compare({"a": record(IDLE, ticks=9), "b": debug(IDLE, ticks=9, keep=3).recording})
    assert view.difference.startswith("“a” begins on tick 0, but “b” on tick 6.")


def test_a_saved_recording_is_the_same_as_its_original(tmp_path):
    (rec := record(Pond(), ticks=40)).save(tmp_path / "pond.json")
    loaded = Recording.load(tmp_path / "pond.json")
    assert compare({"a": rec, "b": loaded}).first_difference is None


def story(rec):
    """Return what happened on each tick, whichever way the tree was built."""

    def leaves(trace):
        nodes = ((trace.node(path), what) for path, what, *_ in trace.entries if what in PAST)
        return [(node.title, what) for node, what in nodes if node.shape != "control"]

    return [(it.tree, it.status, it.values, it.log, leaves(it.trace)) for it in rec]


@given(trees() | forests(), trees() | forests())
def test_random_trees_are_the_same_only_if_all_that_they_record_is(one, other):
    ours, again, theirs = (record(tree, ticks=5) for tree in (one, one, other))
    built = [[(it.trace.plans, it.trace.spawned) for it in rec] for rec in (ours, theirs)]
    same = ours == theirs and built[0] == built[1]
    assert compare({"a": ours, "b": again}).first_difference is None
    view = compare({"a": ours, "b": theirs})
    assert view.difference.startswith("The recordings are the same") == same
    # Labels, such as scores, can be matched only on a tick when the trees are built alike.
    ticks = zip(ours, theirs, *built, strict=True)
    same_labels = all(a.trace.labels == b.trace.labels for a, b, x, y in ticks if x == y)
    assert (view.first_difference is None) == (story(ours) == story(theirs) and same_labels)


@pytest.mark.parametrize("seed", range(60))
def test_random_worlds_are_the_same_only_if_all_that_they_record_is(seed):
    dice = random.Random(seed)
    choices = [
        [lambda world: None, *CHANGES.values()],
        range(8),
        [IDLE, None, Stub("idle", "SRRS"), Sequence(Stub("rest"), IDLE)],
        [(600, 400), (600, 401)],
    ]
    ours = [dice.choice(each) for each in choices]
    theirs = [
        dice.choice(c) if dice.random() < 0.3 else it for c, it in zip(choices, ours, strict=True)
    ]
    one, other = (meadow(*it[:3], size=it[3]) for it in (ours, theirs))
    found = compare({"a": one, "b": other}).first_difference
    assert (found is None) == (one == other)
    if found:
        assert one[found] != other[found]
