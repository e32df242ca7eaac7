"""Breakpoints and selections stay with their node and their sprite."""

import pytest

from btlab import (
    Blackboard,
    LazySequence,
    Parallel,
    Recording,
    Selector,
    Sequence,
    Set,
    Spawn,
    Stub,
    TreeError,
    Vector,
    compare,
    debug,
    record,
)
from btlab.formats import load_xml
from btlab.views.debugger.breakpoint_list import break_on_selected, break_on_typed
from btlab.views.debugger.marks import paint
from btlab.worlds import Patrol, Pond

COUNT = Set("n", lambda agent: agent.n + 1)


def stops(view, until):
    found = []
    while view.at < until:
        view.step(until - view.at)
        found += [view.at] * view.caption.startswith("Stopped")
    return found


def sleepy_pond():
    return Pond(decide=lambda duck: "sleep" if duck.world.ticks > 5 else "swim")


def test_a_spawned_node_is_followed_to_its_new_paths():
    view = debug(Patrol(), ticks=3)
    view.state.click(view.recording[3].path_of("post 1"))
    break_on_selected(view.state, "starts")
    view.step(200)
    assert view.caption == "Stopped on tick 89: `post 1` starts."
    view.clear_breakpoints()
    view.step(300 - 89)
    assert view.caption == "`post 1` ran and is running."
    assert view.state.selected_path == view.recording[300].path_of("post 1")


def test_a_node_of_another_tree_with_the_same_path_is_another_node():
    view = debug(sleepy_pond(), ticks=1)
    view.state.click((0,))
    break_on_selected(view.state, "succeeds")
    assert stops(view, 100) == []
    assert view.caption.startswith("`escape` did not run: it is in the tree `swim`")
    assert not {"rings": {}, **paint(view.state, [])}["rings"]
    assert paint(view.state, [])["breakpoints"] == {}


def test_a_breakpoint_can_be_set_on_a_selected_node_that_is_not_on_this_tick():
    view = debug(Patrol(), ticks=3)
    view.select("post 1")
    view.step(82)
    assert view.state.selected_path is None
    break_on_selected(view.state, "starts")
    assert stops(view, 100) == [89]


def test_a_comparison_follows_the_selected_node_too():
    view = compare({"a": sleepy_pond(), "b": Pond()}, ticks=20)
    view.state.click("a", (0,))
    view.seek(20)
    assert view.state.caption.startswith("`escape` did not run")
    assert view.state.paint("a")["rings"] == {}


def test_namesakes_in_one_spawned_tree_are_told_apart():
    plan = Sequence(Stub("go", "RS"), Stub("pick"), Stub("go", "RS"), memory=True)
    view = debug(Spawn(lambda agent: plan), ticks=1)
    view.break_on((0, 2))
    assert stops(view, 9) == [2, 5, 8]


def test_namesakes_that_run_side_by_side_have_a_lane_each_and_keep_their_selection():
    jobs = [
        LazySequence(lambda agent, script=script: [Stub("go", script)]) for script in ("RF", "R")
    ]
    view = debug(Parallel(*jobs, need=1), ticks=1)
    view.select((0, 0))
    view.step(3)
    assert view.state.selected_path is None
    assert view.caption.endswith("has not used it since tick 2.")
    assert [[span.state for span in lane.spans] for lane in view.recording.timeline()] == [
        ["running", "failure"],
        ["running"],
    ]


def test_a_selection_outlasts_a_reset_even_before_its_node_is_spawned():
    view = debug(Patrol(), ticks=3)
    view.select("post 1")
    view.reset()
    assert view.caption == "`post 1` did not run: it is in no tick of this recording."
    view.step(3)
    assert view.caption == "`post 1` ran and is running."


@pytest.mark.parametrize(("when", "ticks"), [("starts", [1, 2, 5, 6]), ("begins running", [2, 6])])
def test_begins_running_leaves_out_answers_that_come_at_once(when, ticks):
    view = debug(Stub("a", "FRRSSR"))
    view.break_on("a", when)
    assert stops(view, 9) == ticks


def test_a_skipped_node_does_not_succeed():
    text = '<root BTCPP_format="4"><BehaviorTree ID="T"><A _skipIf="true"/></BehaviorTree></root>'
    view = debug(load_xml(text, leaves={"true": lambda agent: True}))
    view.break_on((), "succeeds")
    assert stops(view, 3) == []
    assert view.state.trace.state(()) == "skipped"


def test_breakpoints_are_marked_added_once_and_removed_one_at_a_time():
    view = debug(Selector(Stub("a", "F"), Stub("b", "R")))
    for node, when in [((0,), "fails"), ((0,), "fails"), ((0,), "succeeds"), ("b", "starts")]:
        view.break_on(node, when)
    marks = {(0,): "Stops when it fails or succeeds", (1,): "Stops when it starts"}
    assert paint(view.state, [])["breakpoints"] == marks
    view.clear_breakpoints(0)
    assert [each.text for each in view.state.breakpoints] == ["`a` succeeds", "`b` starts"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hungr > 30", "`duck` has no `hungr`. Did you mean 'hunger'"),
        ("hunger > 900 and is_hungy()", "Did you mean 'is_hungry'"),
        ("hunger = 30", "write =="),
        ("is_hungry", r"Call it: is_hungry\(\)"),
        ("hunger > 'a'", "not supported"),
        ("position.z > 1", "z"),
        ("", "not a Python expression"),
    ],
)
def test_a_wrong_expression_is_refused_when_it_is_typed(text, message):
    view = debug(Pond())
    with pytest.raises((TreeError, TypeError, AttributeError), match=message):
        break_on_typed(view.state, text)
    assert view.state.breakpoints == []


@pytest.mark.parametrize(
    "text", ["goal.x == 3", "later == 3", "any(each == 3 for each in [n])", "agent.n == 3"]
)
def test_an_expression_may_wait_for_a_field_to_get_its_value(text):
    goal = Set("goal", lambda agent: Vector(agent.n, 0) if agent.n > 1 else None)
    view = debug(Sequence(COUNT, goal, Set("later", lambda a: a.n)), Blackboard(n=0, goal=None))
    break_on_typed(view.state, text)
    assert stops(view, 5) == [3]


def test_an_expression_that_holds_already_says_so_and_waits_for_a_change():
    view = debug(COUNT, Blackboard(n=0), ticks=1)
    break_on_typed(view.state, "n % 4 < 3")
    assert "already" in view.caption
    assert stops(view, 9) == [4, 8]


def test_an_expression_stays_with_its_own_sprite():
    view = debug(Pond())
    break_on_typed(view.state, "position.x > 230")
    view.show("fox")
    view.step(500)
    tick = record(Pond(), ticks=view.at).first(lambda frame: frame.values["position"][0] > 230)
    assert view.caption == f"Stopped on tick {tick}: `position.x > 230` holds for `duck`."


def test_a_scripts_change_stops_it_on_the_first_tick_that_shows_it():
    view = debug(Stub("a"), Blackboard(n=0), script={3: lambda agent: setattr(agent, "n", 9)})
    break_on_typed(view.state, "n == 9")
    assert stops(view, 6) == [4]


def test_a_method_can_be_asked_of_recorded_ticks():
    view = debug(record(Pond(), ticks=110))
    break_on_typed(view.state, "is_hungry()")
    assert stops(view, 110) == [101]


def test_a_loaded_recording_answers_from_its_fields_or_says_that_it_cannot(tmp_path):
    cell = Set("cell", lambda agent: (agent.n, 0))
    record(Sequence(COUNT, cell), Blackboard(n=0), ticks=5).save(tmp_path / "cells.json")
    view = debug(Recording.load(tmp_path / "cells.json"))
    break_on_typed(view.state, "cell == (3, 0)")
    assert stops(view, 5) == [3]
    with pytest.raises(TreeError, match=r"cannot be asked of tick 5.*cannot be run again"):
        break_on_typed(view.state, "is_hungry()")


@pytest.mark.parametrize("rewound", [False, True])
def test_a_function_that_names_the_original_world_asks_the_views_own(rewound):
    pond = Pond()
    view = debug(pond, ticks=9 * rewound)
    view.seek(0)
    view.break_on(lambda duck: pond.duck.hunger > 2)
    assert (stops(view, 9), pond.duck.hunger) == ([5], 0)
