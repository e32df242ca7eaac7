"""Breakpoints, node steps, layers and sliders, with no browser."""

import pytest

from btlab import (
    LazySequence,
    Selector,
    Sequence,
    Stub,
    TreeError,
    debug,
)
from btlab.views.panels import picture_of
from btlab.views.stage.shown import LAYERS
from btlab.worlds import Flock, Pond, Siege

DUCK = Selector(Sequence(Stub("sees_fox", "FFSSF"), Stub("flee", "R")), Stub("paddle", "R"))


@pytest.mark.parametrize(
    ("node", "when", "stops"),
    [
        ("flee", "starts", [3, 23]),
        ("paddle", "starts", [1, 5]),
        ("paddle", "is halted", [3, 23]),
        ("sees_fox", "succeeds", [3, 4]),
        ((0, 0), "fails", [1, 2]),
    ],
)
def test_stepping_stops_at_a_breakpoint_on_a_node(node, when, stops):
    view = debug(DUCK)
    view.break_on(node, when)
    assert [view.step(20) or view.at for _ in stops] == stops


def test_a_test_of_the_agent_stops_it_on_becoming_true_live_or_rewound():
    view = debug(Pond())
    view.break_on(lambda duck: duck.is_hungry())
    view.step(500)
    assert view.caption == "Stopped on tick 101: `duck.is_hungry()` holds."
    view.step(3)
    view.seek(0)
    view.break_on(lambda duck: duck.hunger > 10)
    assert [view.step(500) or view.at for _ in range(2)] == [21, 101]
    view.clear_breakpoints()
    view.step(10)
    assert view.at == 111


def test_node_steps_go_both_ways_across_ticks():
    view, seen = debug(DUCK), []
    for _ in range(10):
        view.next_node()
        seen.append((view.at, view.caption))
    for place in reversed(seen[:-1]):
        view.previous_node()
        assert (view.at, view.caption) == place


def test_a_selected_node_is_explained_on_every_tick_even_before_it_is_spawned():
    view = debug(
        LazySequence(lambda agent: [Stub("a", "RS"), Stub("b", "R")], name="jobs"), ticks=3
    )
    view.select("b")
    assert view.caption == "`b` ran and is running."
    view.seek(1)
    assert (
        view.caption == "`b` did not run: it has not been spawned yet; `jobs` spawns it on tick 2."
    )


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layer_changes_the_picture(layer):
    world, ticks = (
        (Siege(turn_rate=0.2), 22) if layer in ("steering", "waypoints") else (Pond(), 103)
    )
    view = debug(world, ticks=ticks, layers=[])
    plain = picture_of(view, 0.6).tobytes()
    view.layers = [layer]
    assert picture_of(view, 0.6).tobytes() != plain


def test_a_crowd_keeps_fewer_frames():
    assert debug(Flock(count=200)).recording.store.keep < 510


def test_a_slider_has_a_hundred_steps_and_outlasts_a_reset():
    view = debug(Siege(), sliders={"tank.turn_rate": (0, 1), "tank.radius": (4, 40, 2)})
    assert [slider.step for slider in view.state.sliders] == [0.01, 2]
    view.set("tank.turn_rate", 0.25)
    view.reset()
    assert view.world.tank.turn_rate == 0.25


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: debug(DUCK).break_on("flea"), "Did you mean 'flee'"),
        (lambda: debug(DUCK).break_on("flee", "fail"), "Did you mean 'fails'"),
        (lambda: debug(DUCK, panels=["timelines"]), "Did you mean 'timeline'"),
        (lambda: debug(Pond(), plot="duck.hungr"), "Did you mean 'duck.hunger'"),
        (lambda: debug(Pond(), plot="position"), 'such as "position.x"'),
        (lambda: debug(Siege(), sliders={"tank.turnrate": (0, 1)}), "mean 'tank.turn_rate'"),
        (lambda: debug(Siege(), sliders={"tank.turn_rate": (1, 0)}), "above 0"),
        (lambda: debug(Siege(), sliders={"tank.look": (0, 1)}), "needs a number"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()
