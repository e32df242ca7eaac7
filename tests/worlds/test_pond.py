"""The pond does its job, and its decision layer picks the duck's tree."""

from itertools import groupby, pairwise

import pytest

from btlab import (
    Action,
    Recording,
    Set,
    StateMachine,
    Transition,
    TreeError,
    Wait,
    debug,
    export,
    record,
)
from btlab.motion.obstacles import centre, is_near
from btlab.views.stage.shown import LAYERS
from btlab.views.tree.state_diagram import machines_of
from btlab.worlds import Duck, Pond
from btlab.worlds.pond import DEN


def run(pond, ticks):
    for _ in range(ticks):
        pond.step()
    return pond.duck


@pytest.mark.parametrize("seed", range(10))
def test_the_duck_eats_and_escapes_without_chatter_or_getting_stuck(seed):
    pond = Pond(seed=seed)
    duck, branches, path = pond.duck, [], []
    for _ in range(2000):
        branches.append("escape" if duck.sees_fox() else "feed" if duck.is_hungry() else "paddle")
        pond.step()
        path.append(duck.position)
        assert duck.position.distance_to(pond.fox.position) > duck.radius + pond.fox.radius
        assert not duck.bumped
    assert duck.meals >= 12
    assert "escape" in branches
    assert max(len(list(spell)) for branch, spell in groupby(branches) if branch == "feed") < 90
    switches = [tick for tick, (old, new) in enumerate(pairwise(branches)) if old != new]
    assert min(fifth - first for first, fifth in zip(switches, switches[4:], strict=False)) > 30
    for tick in range(0, 1970, 10):
        assert max(map(path[tick].distance_to, path[tick : tick + 30])) > 12


@pytest.mark.parametrize("bread", [(190, 60), (190, 97), (20, 380)])
def test_eating_goes_round_an_island_and_reaches_bread_anywhere_afloat_or_ashore(bread):
    pond = Pond(Action(Duck.eat), fox_hunts=False)
    pond.bread.position = bread
    while not pond.duck.meals:
        assert pond.ticks < 80
        assert not is_near(pond.obstacles[0], run(pond, 1).position, 5)


def test_bread_on_an_island_is_out_of_reach_so_the_duck_paddles():
    pond = Pond(duck=Duck((200, 250), hunger=99), fox_hunts=False)
    pond.bread.position = centre(pond.obstacles[0])
    frame = record(pond, ticks=5)[5]
    assert (frame.state_of("eat"), frame.state_of("paddle")) == ("failure", "running")


@pytest.mark.parametrize("place", [(190, 130), (400, 280), (0, 0), (600, 400)])
def test_a_duck_dropped_aground_swims_back(place):
    pond = Pond(Action(Duck.paddle), fox_hunts=False)
    pond.duck.position = place
    position = run(pond, 80).position
    assert position.distance_to(place) > 60
    assert not any(is_near(island, position, 5) for island in pond.obstacles)


@pytest.mark.parametrize("hunts", [True, False])
def test_the_fox_naps_first_and_can_be_kept_at_home(hunts):
    pond = Pond(fox_hunts=hunts)
    run(pond, 250)
    assert pond.fox.position == DEN
    run(pond, 110)
    assert (pond.fox.position != DEN) == hunts


def test_a_function_sets_parameters_and_picks_the_tree():
    def decide(duck):
        duck.sight = 50
        return {2: "sleep", 60: "panic", 62: "swim"}.get(duck.world.ticks)

    recording = record(Pond(decide=decide), ticks=62)
    seen = [(recording[t].tree, recording[t].values["look"]) for t in (1, 59, 60, 62)]
    assert seen == [
        ("swim", "duck"),
        ("sleep", "sleeping duck"),
        ("panic", "startled duck"),
        ("swim", "duck"),
    ]
    assert recording[1].values["sight"] == 50


@pytest.mark.parametrize("stored_in", [None, "mood"])
def test_a_machine_picks_the_tree_that_its_state_names(stored_in):
    moods = StateMachine(
        {"lazy": Set("max_speed", 2), "sleep": Set("max_speed", 3)},
        Transition("lazy", "sleep", when=Duck.is_hungry),
        stored_in=stored_in,
    )
    pond, field = Pond(decide=moods), stored_in or "mode"
    duck = run(pond, 50)
    assert (getattr(duck, field), duck.brain.tree, duck.max_speed) == ("lazy", "swim", 2)
    run(pond, 190)
    assert (getattr(duck, field), duck.brain.tree, duck.max_speed) == ("sleep", "sleep", 3)
    assert duck.position == pytest.approx(pond.nest.position)


def test_a_pond_given_a_tree_runs_just_that_tree():
    duck = run(Pond(Set("color", "red"), decide=lambda duck: "sleep"), 5)
    assert (duck.brain.tree, duck.color, duck.position) == (None, "red", (200, 250))


@pytest.mark.parametrize(
    ("decide", "message"),
    [
        (lambda duck: "slep", "Did you mean 'sleep'"),
        (lambda: "sleep", "'decide' cannot call"),
        ("sleep", "Pass a StateMachine, or a function"),
    ],
)
def test_a_bad_decision_layer_is_named(decide, message):
    with pytest.raises(TreeError, match=message):
        run(Pond(decide=decide), 1)


@pytest.mark.parametrize("shown", ["duck", "decider"])
def test_the_deciding_layer_is_recorded_saved_and_drawn(shown, tmp_path):
    tired = Transition("swim", "sleep", when=lambda duck: duck.world.ticks > 2)
    pond = Pond(decide=StateMachine({"swim": Wait(name="day"), "sleep": Wait(name="night")}, tired))
    record(pond, ticks=4).save(tmp_path / "pond.json")
    rec = Recording.load(tmp_path / "pond.json")
    assert rec.of("decider").first(lambda frame: frame.state_of("night") == "running") == 3
    view = debug(rec, layers=LAYERS, panels=["states", "inspector", "timeline"])
    view.show(shown)
    view.seek(3)
    view._repr_mimebundle_()
    export(rec.of(shown), tmp_path / "pond.html")
    assert view.state.error is None
    assert [it.live for agent in view.state.shown.deciders for it in machines_of(agent)] == [
        "sleep"
    ]
    view.show("fox")
    assert view.state.shown.above == []


def test_a_duck_with_no_position_starts_where_the_usual_one_does():
    usual, given = Pond().duck, Pond(duck=Duck(sight=400)).duck
    assert (given.position, given.velocity) == (usual.position, usual.velocity)
    assert Pond(duck=Duck((90, 80))).duck.position == (90, 80)
