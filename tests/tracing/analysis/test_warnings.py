import pytest

from btlab import (
    RUNNING,
    SUCCESS,
    Action,
    Blackboard,
    Condition,
    Cooldown,
    Selector,
    Sequence,
    Sprite,
    Stub,
    Timeout,
    Wait,
    World,
    debug,
    record,
    steering,
    worlds,
)


def charge(robot):
    robot.battery += 3
    return RUNNING


def work(robot):
    robot.battery -= 1
    return RUNNING


def test_one_threshold_chatters():
    low = Condition(lambda robot: robot.battery < 20)
    tree = Selector(Sequence(low, Action(charge)), Action(work))
    (warning,) = record(tree, Blackboard(battery=25)).warnings
    assert warning.startswith("`charge` and `work` chatter: from tick 7 ")
    assert warning.endswith("Use two thresholds, one to start and a further one to stop.")
    assert (warning.kind, warning.tick) == ("chatter", 7)


def test_a_branch_behind_one_that_never_fails_is_starved():
    (warning,) = record(Selector(Stub("eat", "R"), Stub("flee"))).warnings
    assert warning.startswith("`flee` is starved: `eat` comes first and never fails.")


def steps(agent):
    yield
    yield


@pytest.mark.parametrize("pair", [(Wait(1), Wait(1)), (Action(steps), Action(steps, name="b"))])
def test_two_slow_actions_in_a_row_need_memory(pair):
    (warning,) = record(Sequence(*pair), ticks=10).warnings
    assert "is restarted and never finishes" in warning
    assert "memory=True" in warning
    assert record(Sequence(*pair, memory=True)).warnings == []


def test_an_action_that_is_always_cut_short_is_restarted():
    (warning,) = record(Timeout(Wait(5, name="boil"), 3)).warnings
    assert warning.startswith("`boil` is restarted 12 times and never finishes.")


def homing(turn_rate):
    def home(ship):
        if ship.position.distance_to((300, 260)) < 10:
            return SUCCESS
        ship.move(steering.set_course(ship.position, ship.velocity, (300, 260), 10, turn_rate))
        return RUNNING

    world = World()
    world.add(Sprite((300, 200), (10, 0), name="ship"), Action(home))
    return record(world, ticks=200).warnings


def test_a_sprite_that_circles_its_target_is_orbiting():
    (warning,) = homing(turn_rate=0.1)
    assert warning.startswith("`ship` is orbiting")
    assert homing(turn_rate=1) == []


def test_interruptions_that_a_cooldown_paces_are_not_chatter():
    tree = Selector(Cooldown(Stub("shoot"), 3), Stub("chase", "RRS" * 30))
    assert [warning.kind for warning in record(tree).warnings] == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["Pond", "Siege", "Patrol", "Warehouse", "Flock"])
def test_the_default_worlds_raise_none(name, seed):
    world = getattr(worlds, name)(seed=seed, **{"count": 8} if name == "Flock" else {})
    view = debug(world)
    for ticks in (40, 120, 240, 1100):
        view.step(ticks)
        thinkers = [sprite.name for sprite in world.sprites if sprite.brain]
        assert [w for sprite in thinkers for w in view.recording.of(sprite).warnings] == []
