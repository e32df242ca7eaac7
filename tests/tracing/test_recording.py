import threading
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
import pytest

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Brain,
    Condition,
    Effect,
    LazySequence,
    Log,
    Selector,
    Sequence,
    Set,
    SetTree,
    Skip,
    Sprite,
    Stub,
    TreeError,
    Vector,
    World,
    record,
)
from btlab.worlds import Pond

DUCK = Selector(
    Sequence(Stub("sees_fox", "FS"), Stub("flee", "R"), name="escape"), Stub("paddle", "R")
)


def states(rec, node):
    return [frame.state_of(node) for frame in rec]


def test_there_is_a_frame_before_the_first_tick_and_one_after_each():
    rec = record(DUCK, ticks=3)
    assert (rec.ticks, len(rec), rec[-1].tick) == (3, 4, 3)
    assert [frame.status for frame in rec[:2]] == [None, RUNNING]
    assert states(rec, "paddle") == ["idle", "running", "halted", "idle"]
    assert states(rec, "flee") == states(rec, (0, 1)) == ["idle", "idle", "running", "running"]
    assert rec.first(lambda frame: frame.state_of("paddle") == "halted") == 2
    assert rec.first(lambda frame: frame.status is FAILURE) is None


def test_a_skipped_subtree_is_recorded_as_skipped():
    rec = record(Selector(Skip(Stub("a"), lambda agent: False, name="skip"), Stub("b")), ticks=1)
    assert [rec[1].state_of(name) for name in ("skip", "a", "b")] == [
        "skipped",
        "skipped",
        "success",
    ]


def test_nodes_of_another_tree_or_not_yet_spawned_are_idle():
    trees = {"day": SetTree("night"), "night": LazySequence(lambda a: [Stub("a", "RS"), Stub("b")])}
    rec = record(trees, ticks=3)
    assert [frame.tree for frame in rec] == ["day", "day", "night", "night"]
    assert states(rec, "SetTree") == ["idle", "halted", "idle", "idle"]
    assert states(rec, "b") == ["idle", "idle", "idle", "success"]


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("twin", r"2 places: \(0,\), \(1,\)"),
        ("twim", "Did you mean 'twin'"),
        ((5,), r"no node at \(5,\)"),
        (1, "a name such as"),
    ],
)
def test_a_node_that_is_ambiguous_or_absent_gets_advice(node, message):
    with pytest.raises(TreeError, match=message):
        record(Sequence(Stub("twin"), Stub("twin")))[1].state_of(node)


def test_events_come_one_per_tick_and_may_be_endless():
    tree = Log(lambda agent, event: f"got {event}")
    assert [frame.log for frame in record(tree, events="ab", ticks=3)[1:]] == [
        ["got a"],
        ["got b"],
        ["got None"],
    ]
    assert record(tree, events=count(10), ticks=3)[3].event == 12


def test_a_script_acts_after_its_tick():
    script = {2: lambda agent: setattr(agent, "ready", True)}
    rec = record(Condition(lambda a: a.ready), Blackboard(ready=False), ticks=3, script=script)
    assert [frame.status for frame in rec[1:]] == [FAILURE, FAILURE, SUCCESS]


def test_later_changes_never_alter_an_earlier_frame():
    rec = record(Effect(lambda agent: agent.bag[0].append(1)), Blackboard(bag=[[]]), ticks=2)
    rec[1].values["bag"][0].clear()
    assert [frame.values["bag"] for frame in rec] == [[[]], [[1]], [[1, 1]]]


@dataclass(slots=True)
class Slotted:
    hunger: int = 1


class Thing:
    pass


LOOP = [1]
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("agent", "values"),
    [
        (Slotted(), {"hunger": 1}),
        ({"a": 1, 2: None}, {"a": 1, "2": None}),
        (Blackboard(_secret=1, at=Vector(1, 2)), {"at": [1, 2]}),
        (Blackboard(x=float("inf"), n=np.float32(2), s={3, 1}), {"x": "inf", "n": 2, "s": [1, 3]}),
        (Blackboard(n=2**20_000, x=float("nan")), {"n": "<20001-bit int>", "x": "nan"}),
        (Blackboard(thing=Thing()), {"thing": f"<{__name__}.Thing object>"}),
        (Blackboard(loop=LOOP, status=RUNNING), {"loop": [1, "..."], "status": "RUNNING"}),
    ],
)
def test_values_are_json_data_or_else_a_repr(agent, values):
    assert record(Stub("a"), agent, ticks=1)[1].values == values


def test_a_value_that_changes_only_its_type_is_recorded():
    rec = record(Set("done", True), Blackboard(done=1), ticks=1)
    assert rec[1].values["done"] is True


def test_recording_twice_gives_the_same_and_leaves_the_world_alone():
    pond = Pond()
    assert record(pond, ticks=200) == record(pond, ticks=200) != record(Pond(seed=1), ticks=200)
    assert (pond.ticks, pond.duck.position) == (0, (200, 250))


def test_a_world_is_seen_through_its_first_sprite_with_a_tree_or_any_other():
    world = World()
    world.add(Sprite(name="rock"))
    world.add(Sprite(name="ant"), Stub("crawl", "R"))
    rec = record(world, ticks=1)
    assert (rec[1].values["name"], rec.of("rock")[1].values["name"]) == ("ant", "rock")
    assert rec.of("rock")[1].status is None
    with pytest.raises(TreeError, match="'rock' has no tree"):
        rec.of("rock")[1].state_of("crawl")


def test_sprites_may_come_and_go():
    class Nursery(World):
        def update(self):
            if self.ticks == 2:
                self.add(Sprite(name="chick"), Stub("cheep", "S"))
            if self.ticks == 3:
                self.remove(self["chick"])

    chick = record(Nursery(), ticks=3).of("chick")
    assert [frame.status for frame in chick] == [None, None, SUCCESS, None]


def test_a_recording_can_follow_a_loop_of_your_own():
    brain = Brain(DUCK)
    rec = record(brain)
    brain.tick("go")
    brain.halt()
    brain.tick()
    assert (rec.ticks, rec[1].event) == (2, "go")
    assert states(rec, "paddle") == ["idle", "running", "halted"]


pond = Pond()
fox = pond.fox


def through_a_global(duck):
    return duck.position.distance_to(fox.position) < 9


def through_a_helper(duck):
    return any(through_a_global(duck) for _ in "x")


def near(duck, other):
    return True


@pytest.mark.parametrize(
    "leaf",
    [
        through_a_global,
        through_a_helper,
        partial(near, other=fox),
        lambda duck, other=fox: True,
        (lambda other: lambda duck: other.radius)(fox),
        lambda duck: pond.ticks,
    ],
)
def test_a_leaf_that_holds_the_original_is_told_to_go_through_the_agent(leaf):
    spy = pond.add(Sprite(), Condition(leaf))
    try:
        with pytest.raises(TreeError, match=r"works on a copy.*Reach it through"):
            record(pond)
    finally:
        pond.remove(spy)


world = World()


def test_an_attribute_with_the_name_of_a_global_is_not_mistaken_for_it():
    world.add(Sprite(), Condition(lambda sprite: sprite.world.ticks > 1))
    assert record(world, ticks=2)[2].status is SUCCESS


def test_an_agent_that_cannot_be_copied_is_used_as_it_is():
    agent = Blackboard(lock=threading.Lock())
    with pytest.warns(UserWarning, match="runs the original"):
        record(Action(lambda _: setattr(agent, "seen", True) or SUCCESS), agent, ticks=1)
    assert agent.seen
