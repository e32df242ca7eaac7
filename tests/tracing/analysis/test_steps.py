"""Stepping by node, and the timeline."""

from hypothesis import given

from btlab import (
    SUCCESS,
    Blackboard,
    LazySequence,
    Selector,
    Sequence,
    Set,
    StateMachine,
    Stub,
    Timeout,
    Transition,
    record,
)
from tests.random_trees import forests, trees

DUCK = Selector(
    Sequence(Stub("sees_fox", "FS"), Stub("flee", "R"), name="escape"), Stub("paddle", "R")
)


def test_a_tick_is_told_node_by_node():
    assert [step[1:] for step in record(DUCK)[2].steps] == [
        ("visiting", 1, "`Selector` carries on, and asks `escape`."),
        ("visiting", 2, "`escape` starts, and asks `sees_fox`."),
        ("success", 3, "`sees_fox` answers SUCCESS."),
        ("running", 4, "`flee` starts, and answers RUNNING."),
        ("running", 2, "`escape` stops at `flee`, and answers RUNNING too."),
        ("halted", 0, "`paddle` was RUNNING, and is halted."),
        ("running", 1, "`Selector` stops at `escape`, and answers RUNNING too."),
    ]


@given(trees() | forests())
def test_the_steps_end_in_the_frames_states_and_number_the_visits_in_order(tree):
    for frame in record(tree, ticks=6):
        ends = {step.path: step.state for step in frame.steps}
        assert all(frame.state_of(path) in (state, "skipped") for path, state in ends.items())
        numbers = list(dict.fromkeys(step.number for step in frame.steps if step.number))
        assert numbers == list(range(1, len(numbers) + 1))


def spans(rec):
    return {lane.name: lane.spans for lane in rec.timeline()}


def test_the_timeline_has_a_lane_per_leaf():
    assert spans(record(DUCK, ticks=4)) == {
        "sees_fox": [(1, 1, "failure"), (2, 4, "success")],
        "flee": [(2, 4, "running")],
        "paddle": [(1, 1, "running"), (2, 2, "halted")],
    }


def test_a_leaf_that_starts_again_begins_a_new_span():
    rec = record(Selector(Timeout(Stub("a", "R"), 2), Stub("b", "F")), ticks=5)
    assert spans(rec)["a"] == [(1, 2, "running"), (3, 3, "halted"), (4, 5, "running")]


def test_a_machines_lane_holds_its_states():
    states = {"x": Stub("a", "RRS"), "y": Stub("b", "R")}
    machine = StateMachine(states, Transition("x", "y", on=SUCCESS), name="m")
    assert spans(record(machine, ticks=5))["m"] == [(1, 2, "x"), (3, 5, "y")]


def test_spawned_leaves_of_one_name_share_a_lane():
    rec = record(LazySequence(lambda agent: [Stub("hop", "RS"), Stub("rest", "RS")]), ticks=5)
    assert list(spans(rec)) == ["hop", "rest"]
    assert [span.first for span in spans(rec)["hop"]] == [1, 2, 4, 5]


def test_a_table_has_rows_for_nodes_and_for_fields():
    rec = record(Sequence(Stub("a", "FS"), Set("n", 0.25)), Blackboard(n=1), ticks=3)
    assert rec.table("Set", "n", ticks=[1, 3]).splitlines() == [
        "tick  1  3",
        "Set   .  success",
        "n     1  0.25",
    ]
