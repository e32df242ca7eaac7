"""Inside a tick, everything in the view is as the node that is shown saw it."""

import random
import re
import threading

import pytest
from hypothesis import given, settings

from btlab import (
    RUNNING,
    Action,
    Blackboard,
    Brain,
    Condition,
    Effect,
    Log,
    Recording,
    Sequence,
    Set,
    Sprite,
    StateMachine,
    Stub,
    Transition,
    World,
    debug,
    record,
)
from btlab.tracing import revisit
from btlab.views.debugger.inspector import inspector_html
from btlab.views.tree.state_diagram import machines_of
from btlab.worlds import Pond
from tests.random_trees import forests

SHOOT = Sequence(
    Condition(lambda gun: gun.ammo > 0, name="has ammo"),
    Set("ammo", lambda gun: gun.ammo - 1, name="fire"),
    Log("bang"),
)


def walk_to(view, words):
    for _ in range(50):
        view.next_node()
        if words in view.caption:
            return view.state.frame
    raise AssertionError(f"No step says {words!r}.")


def scare(pond):
    pond.fox.position = pond.duck.position + (60, 0)


def fox_to_duck(view):
    agents = view.state.shown.stored.agents
    return agents["fox"].body.position.distance_to(agents["duck"].body.position)


def test_next_node_enters_the_tick_that_is_shown_and_then_the_next():
    view, seen = debug(Stub("a"), ticks=5), []
    view.seek(3)
    for _ in range(5):
        view.next_node()
        seen.append((view.at, view.state.walk is not None))
    assert seen == [(3, True), (3, False), (4, True), (4, False), (5, True)]


def test_after_a_drag_the_node_sees_the_fox_where_it_was_put():
    view = debug(Pond(), ticks=3)
    view.drag("fox", view.world.duck.position + (60, 0))
    assert walk_to(view, "`sees_fox` answers SUCCESS").tick == 4
    assert fox_to_duck(view) == pytest.approx(60)
    view.seek(4)
    walk_to(view, "`sees_fox` answers SUCCESS")
    assert fox_to_duck(view) == pytest.approx(60)


@pytest.mark.parametrize("recorded_first", [False, True])
def test_a_scripts_change_is_there_inside_the_tick(recorded_first):
    options = {"script": {10: scare}, "ticks": 12}
    view = debug(record(Pond(), **options)) if recorded_first else debug(Pond(), **options)
    view.seek(11)
    walk_to(view, "`sees_fox` answers SUCCESS")
    assert fox_to_duck(view) == pytest.approx(60)


def test_the_inspector_shows_each_nodes_own_change_and_only_the_log_so_far():
    view = debug(SHOOT, Blackboard(ammo=1), ticks=1)
    assert walk_to(view, "`has ammo` answers SUCCESS").values == {"ammo": 1}
    assert "data-changed" not in inspector_html(view.state)
    assert walk_to(view, "`fire`").values == {"ammo": 0}
    assert re.findall("1 → 0|bang", inspector_html(view.state)) == ["1 → 0"]
    view.next_node()
    assert "1 → 0" not in inspector_html(view.state)
    assert "<th>tick 1</th><td>bang" in inspector_html(view.state)


def test_a_node_sees_what_the_world_and_earlier_sprites_did_in_the_same_tick():
    class Fair(World):
        def update(self):
            self.blackboard.cakes = 3

    def take(sprite):
        sprite.world.blackboard.cakes -= 1

    world = Fair()
    for name in "ann", "bob", "cy":
        world.add(Sprite(name=name), Sequence(Effect(take)))
    view, cakes = debug(world, ticks=1), []
    view.show("bob")
    for _ in range(3):
        view.next_node()
        cakes.append(view.state.frame.blackboard["cakes"])
    assert cakes == [2, 1, 1]


def test_the_state_diagram_moves_when_the_machine_does():
    tired = Transition("up", "down", when=lambda agent: agent.tired)
    machine = StateMachine({"up": Stub("fly", "R"), "down": Stub("rest", "R")}, tired)
    view = debug(Sequence(Stub("look"), machine), Blackboard(tired=False), ticks=2)
    view.set("tired", True)

    def live():
        agent = view.state.frame.agent_state._replace(trace=view.state.walk.trace_so_far)
        return [each.live for each in machines_of(agent)]

    walk_to(view, "`look` answers")
    assert live() == ["up"]
    walk_to(view, "`rest` starts")
    assert live() == ["down"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(forests())
def test_each_leaf_is_shown_with_the_calls_made_up_to_its_own(trees):
    view = debug(trees, Blackboard(log=[]), ticks=4)
    for tick in range(1, 5):
        view.seek(tick)
        logs = [view.recording[tick - 1].values["log"]]
        for step in view.recording[tick].steps:
            view.next_node()
            assert not view.state.walk.doubt
            logs.append(log := view.state.frame.values["log"])
            assert log[: len(logs[-2])] == logs[-2]
            node = view.state.trace.node(step.path)
            if node.type == "Condition":
                assert log[-1] == [node.name, "Y" if step.state == "success" else "N"]


def test_going_through_a_tick_changes_nothing(capsys):
    view = debug(Effect(lambda agent: print("hello")), ticks=3)
    capsys.readouterr()
    numbers = random.getstate()
    view.next_node()
    assert (capsys.readouterr().out, random.getstate()) == ("", numbers)
    assert (view.recording.ticks, len(view.runs)) == (3, 1)


def loaded(tmp_path):
    record(SHOOT, Blackboard(ammo=2), ticks=2).save(tmp_path / "gun.json")
    return debug(Recording.load(tmp_path / "gun.json"))


def followed(tmp_path):
    brain = Brain(SHOOT, Blackboard(ammo=2))
    view = debug(brain)
    brain.tick(), brain.tick()
    return view


def locked(tmp_path):
    with pytest.warns(UserWarning, match="runs the original"):
        return debug(SHOOT, Blackboard(ammo=2, lock=threading.Lock()), ticks=2)


def by_dice(tmp_path):
    dice = Set("roll", lambda gun: random.random())
    return debug(Sequence(dice, SHOOT), Blackboard(ammo=2), ticks=2)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (loaded, "cannot be run again"),
        (followed, "cannot be run again"),
        (locked, "cannot be run again"),
        (by_dice, "tick 1 goes another way"),
    ],
)
def test_where_it_is_not_known_what_a_node_saw_the_view_says_so(make, reason, tmp_path):
    view = make(tmp_path)
    view.seek(2)
    assert walk_to(view, "`fire`").values["ammo"] == 1
    assert re.search(f"not known, because .*{reason}.* after tick 1", view.state.walk.doubt)


def test_a_replay_that_is_too_slow_is_given_up(monkeypatch):
    monkeypatch.setattr(revisit, "PATIENCE", -1)
    view = debug(Action(lambda agent: RUNNING), ticks=5)
    view.next_node()
    assert "takes too long" in view.state.walk.doubt
