"""A warning states what was seen, comes only where the tree looks wrong, and goes again."""

import pytest
from hypothesis import given

from btlab import (
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Condition,
    Cooldown,
    Force,
    IfElse,
    Parallel,
    Recording,
    Selector,
    Sequence,
    SetTree,
    Spawn,
    Sprite,
    StateMachine,
    Stub,
    Timeout,
    Transition,
    Wait,
    World,
    debug,
    record,
    steering,
    worlds,
)
from btlab.tracing.analysis.patterns.seesaw import Seesaws
from btlab.tracing.recording import warnings_on
from tests.random_trees import forests, trees


def ticks_warned(rec):
    return [frame.tick for frame in rec if warnings_on(rec, frame.tick)]


def charge(robot):
    robot.battery += 3
    return RUNNING


def work(robot):
    robot.battery -= 1
    return RUNNING


def is_low(robot):
    return robot.battery < 20


def on_ticks(name, test):
    """Return a condition that holds on the ticks that pass a test, if it is asked on each."""

    def holds(agent):
        agent.tick += 1
        return test(agent.tick)

    return Condition(holds, name=name)


def busy(name):
    return Stub(name, "R")


ONE_THRESHOLD = Selector(Sequence(Condition(is_low), Action(charge)), Action(work))


@pytest.mark.parametrize(
    "tree",
    [
        ONE_THRESHOLD,
        IfElse(Condition(is_low), Action(charge), Action(work)),
        StateMachine(
            {"low": Action(charge), "high": Action(work)},
            Transition("high", "low", when=is_low),
            Transition("low", "high", when=lambda robot: not is_low(robot)),
        ),
    ],
)
def test_one_threshold_chatters(tree):
    (warning,) = record(tree, Blackboard(battery=25)).warnings
    assert warning.startswith("`charge` and `work` chatter: from tick 7 ")
    assert warning.endswith("Use two thresholds, one to start and a further one to stop.")
    assert (warning.kind, warning.tick) == ("chatter", 7)


def test_a_warning_of_chatter_goes_when_the_chatter_has():
    script = {40: lambda robot: setattr(robot, "battery", 100)}
    rec = record(ONE_THRESHOLD, Blackboard(battery=25), ticks=100, script=script)
    assert ticks_warned(rec) == list(range(19, 53))


def test_a_branch_behind_one_that_never_ends_is_starved():
    assert record(Selector(busy("eat"), Stub("flee"))).warnings == [
        "`flee` is starved: from tick 1 it has had no turn, because `eat` comes first and has not "
        "failed. If it is more than a fallback, give `eat` a condition that can fail."
    ]


def test_a_branch_with_a_test_is_starved_behind_one_that_has_none():
    escape = Sequence(Condition(is_low), Stub("flee"))
    (warning,) = record(Selector(Sequence(Stub("walk", "RS"), Stub("eat")), escape)).warnings
    assert warning.startswith("The Sequence with `is_low` is starved")
    assert warning.endswith("move it ahead of the Sequence with `walk`.")


@pytest.mark.parametrize("ending", "SF")
def test_a_warning_of_starving_goes_on_the_tick_that_the_first_branch_ends(ending):
    rec = record(Selector(Stub("eat", "R" * 45 + ending + "R"), Stub("flee")), ticks=120)
    assert ticks_warned(rec) == list(range(40, 46))


def steps(agent):
    yield
    yield


@pytest.mark.parametrize("pair", [(Wait(1), Wait(1)), (Action(steps), Action(steps, name="b"))])
def test_two_slow_actions_in_a_row_need_memory(pair):
    (warning,) = record(Sequence(*pair), ticks=10).warnings
    assert "keeps being halted" in warning
    assert warning.endswith("should be done only once, give the Sequence memory=True.")
    assert record(Sequence(*pair, memory=True)).warnings == []


def test_a_warning_tells_namesakes_apart():
    (warning,) = record(Sequence(Wait(1), Wait(1)), ticks=10).warnings
    assert warning.startswith(
        "`Wait 1 s` (2nd of 2) keeps being halted: from tick 2, `Sequence` has gone back to "
        "`Wait 1 s` (1st of 2) soon after each start."
    )


@pytest.mark.parametrize(("later", "last"), [("R", 10), ("RRRRS", 8)])
def test_a_warning_of_restarts_goes_when_the_step_runs_on_or_finishes(later, last):
    rec = record(Sequence(Stub("a", "RSRSRSRS"), Stub("b", later)))
    assert ticks_warned(rec) == list(range(5, last + 1))


def test_the_advice_does_not_stop_a_guard_from_being_asked():
    (warning,) = record(Sequence(Condition(lambda _: True), Wait(1), Wait(2))).warnings
    assert warning.endswith("put the steps in a Sequence of their own, with memory=True.")


def test_memory_is_not_advised_where_a_step_undoes_a_need():
    charged = Selector(Condition(lambda robot: robot.battery > 20), Action(charge))
    (warning,) = record(Sequence(charged, Action(work)), Blackboard(battery=20)).warnings
    assert warning.endswith("Does `work` undo what `charge` has just done?")


def sailing(steer, ticks=400, script=None):
    def home(ship):
        offset = (300, 260) - ship.position
        if offset.length < 10:
            return SUCCESS
        steer(ship, offset)
        return RUNNING

    world = World(edges="open")
    world.add(Sprite((300, 200), (10, 0), name="ship", rate=0.1), Action(home), loop=False)
    return record(world, ticks=ticks, script=script)


def at_full_speed(ship, offset):
    ship.move(steering.set_course((0, 0), ship.velocity, offset, 10, ship.rate))


def at_half_speed(ship, offset):
    ship.move(steering.set_course((0, 0), ship.velocity, offset, 5, ship.rate), desired=offset)


@pytest.mark.parametrize("steer", [at_full_speed, at_half_speed])
def test_a_sprite_that_circles_its_target_is_orbiting_until_it_stops(steer):
    rec = sailing(steer, script={300: lambda world: setattr(world["ship"], "rate", 1)})
    assert warnings_on(rec, 300)[0].startswith("`ship` is orbiting")
    assert 300 <= ticks_warned(rec)[-1] < rec.first(lambda frame: frame.status is SUCCESS)


def test_a_spiral_that_arrives_is_no_orbit():
    def spiral(ship, offset):
        ship.max_speed = 3
        ship.move(offset.rotated(degrees=80).with_length(3))

    rec = sailing(spiral)
    assert (rec[-1].status, ticks_warned(rec)) == (SUCCESS, [])


def test_a_stroll_round_a_circle_is_no_orbit():
    rec = sailing(lambda ship, _: ship.move(ship.velocity.rotated(degrees=-8).with_length(4)))
    assert (rec[-1].status, ticks_warned(rec)) == (RUNNING, [])


SENSIBLE = {
    "a fallback that is not needed": Selector(Stub("deliver", "RRRS" * 60), Stub("call for help")),
    "plans to fall back on": Selector(Stub("plan A", "F"), busy("plan B"), busy("plan C")),
    "a goal that holds": Sequence(Selector(Condition(lambda _: True), Stub("fetch")), busy("walk")),
    "a quack now and then": Selector(Cooldown(Stub("quack"), 8), busy("paddle")),
    "a slow, paced shot": Selector(Cooldown(Timeout(busy("aim"), 2), 3), busy("chase")),
    "a wander and a rest": Sequence(Force(Timeout(busy("go"), 5), SUCCESS), Wait(3), memory=True),
    "a race": Parallel(busy("play music"), Stub("walk", "RRRRS" * 50), need=1),
    "a load that is dropped at once": Selector(
        Sequence(on_ticks("full", lambda tick: tick % 5 == 0), Stub("unload")), busy("gather")
    ),
    "shifts": Selector(Sequence(on_ticks("day", lambda t: t % 20 < 10), busy("work")), busy("nap")),
    "a need that is met now and then": Sequence(
        Selector(on_ticks("fed", lambda tick: tick % 8), busy("eat")), busy("work")
    ),
    "a traffic light": Parallel(
        Action(lambda agent: setattr(agent, "tick", agent.tick + 1) or RUNNING),
        StateMachine(
            {"red": busy("stop"), "green": busy("go")},
            Transition("red", "green", when=lambda agent: agent.tick % 10 == 5),
            Transition("green", "red", when=lambda agent: agent.tick % 10 == 0),
        ),
    ),
}


@pytest.mark.parametrize("name", SENSIBLE)
def test_a_sensible_tree_raises_none_on_any_tick(name):
    assert ticks_warned(record(SENSIBLE[name], Blackboard(tick=0), ticks=200)) == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["Pond", "Siege", "Patrol", "Warehouse", "Flock", "Maze"])
def test_the_default_worlds_raise_none(name, seed):
    world = getattr(worlds, name)(seed=seed, **{"count": 8} if name == "Flock" else {})
    rec = record(world, ticks=1500)
    for sprite in (sprite for sprite in world.sprites if sprite.brain):
        assert ticks_warned(rec.of(sprite.name)) == []


def test_nodes_at_one_path_of_two_trees_are_not_added_up():
    def shift(action, then):
        return Parallel(Selector(busy(action), Stub("idle")), Sequence(Wait(30), SetTree(then)))

    rec = record({"day": shift("work", "night"), "night": shift("sleep", "day")}, ticks=100)
    assert ticks_warned(rec)[0] > 62
    for tick in ticks_warned(rec):
        (warning,) = warnings_on(rec, tick)
        assert {"day": "`work`", "night": "`sleep`"}[rec[tick].tree] in warning


def test_spawned_trees_are_added_up_only_if_they_are_alike():
    def job(name):
        return Timeout(Spawn(lambda agent: Selector(busy(name(agent)), Stub("idle"))), 9)

    def new_name(agent):
        agent.jobs += 1
        return f"job {agent.jobs}"

    assert ticks_warned(record(job(new_name), Blackboard(jobs=0), ticks=99)) == []
    assert "`job` comes first" in record(job(lambda _: "job"), ticks=99).warnings[0]


@given(trees() | forests())
def test_the_warnings_on_a_tick_are_those_of_a_recording_that_ends_there(tree):
    rec = record(Parallel(tree, Sequence(Wait(1), Wait(1))) if not isinstance(tree, dict) else tree)
    for tick in 50, 4, 41, 13:
        assert warnings_on(rec, tick) == Recording(list(rec.store)[: tick + 1]).warnings


def test_the_view_shows_the_warnings_of_the_tick_that_is_shown():
    view, shown = debug(Selector(Stub("eat", "R" * 45 + "F"), Stub("flee")), ticks=60), []
    for tick in 60, 39, 40, 45, 46:
        view.seek(tick)
        shown.append(len(view.state.warnings))
    assert shown == [0, 0, 1, 1, 0]


def test_a_playing_view_reads_each_tick_once_even_as_it_drops_frames(monkeypatch):
    read, see = [], Seesaws.see
    monkeypatch.setattr(Seesaws, "see", lambda *given: read.append(given[1]) or see(*given))
    view = debug(Selector(busy("eat"), Stub("flee")), keep=10)
    for tick in range(1, 61):
        view.step()
        assert bool(view.state.warnings) == (tick >= 40)
    assert read == list(range(61))
