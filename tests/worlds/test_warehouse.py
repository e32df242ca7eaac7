from itertools import pairwise
from random import Random

import pytest

from btlab import (
    FAILURE,
    SUCCESS,
    Action,
    Condition,
    Selector,
    Sequence,
    TreeError,
    Wait,
    debug,
    record,
)
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Fill
from btlab.views.theme import LIGHT
from btlab.worlds import Robot, Warehouse

KEY = Selector(Condition(Robot.has_key), Action(Robot.fetch_key))
DOOR = Selector(Condition(Robot.door_is_open), Sequence(KEY, Action(Robot.open_door)))
GOAL = Selector(Condition(Robot.at_goal), Sequence(DOOR, Action(Robot.go_to_goal)))


@pytest.mark.parametrize(
    ("selector_memory", "sequence_memory", "fate"),
    [
        (False, True, "passes"),
        (False, False, "chatters"),
        (True, True, "runs flat"),
        (True, False, "runs flat"),
    ],
)
def test_one_of_the_four_robots_passes(selector_memory, sequence_memory, fate):
    charge = Sequence(Condition(Robot.is_low), Action(Robot.recharge), memory=sequence_memory)
    tree = Selector(charge, Action(Robot.work), memory=selector_memory)
    rec = record(Warehouse(tree), ticks=400)
    levels = [frame.values["battery"] for frame in rec]
    working = [frame.state_of("work") == "running" for frame in rec[1:]]
    switches = sum(a != b for a, b in pairwise(working))
    seen = {
        "passes": max(levels) == 100 and min(levels) > 0 and switches == 2,
        "chatters": min(levels) > 0 and switches > 20,
        "runs flat": levels[-1] == 0 and rec[400].values["velocity"] == [0, 0],
    }
    assert [name for name, holds in seen.items() if holds] == [fate]


@pytest.mark.parametrize(("on_halt", "rolls_on"), [(None, True), (Robot.motor_off, False)])
def test_the_motor_stays_on_until_it_is_switched_off(on_halt, rolls_on):
    give_way = Sequence(Condition(Robot.sees_worker), Wait())
    rec = record(Warehouse(Selector(give_way, Action(Robot.drive, on_halt=on_halt))), ticks=80)
    halted = rec.first(lambda frame: frame.state_of("drive") == "halted")
    after = rec[halted + 5].values
    assert after["motor"] is rolls_on
    assert any(after["velocity"]) is rolls_on


@pytest.mark.parametrize("leaf", [Robot.open_door, Robot.go_to_goal])
def test_the_door_needs_the_key_and_the_goal_needs_the_door(leaf):
    assert record(Warehouse(Action(leaf)), ticks=1)[1].status is FAILURE


def test_there_is_a_way_through_on_the_tick_that_the_door_opens():
    rec = record(Warehouse(GOAL, battery=100), ticks=110)
    opened = rec.first(lambda frame: frame.state_of("open_door") == "success")
    assert rec[opened].state_of("go_to_goal") == "running"


def test_taking_the_key_away_sends_the_robot_back_for_it():
    rec = record(Warehouse(GOAL, battery=100), ticks=260)
    assert rec[60].values["carrying"] == ["key"]
    fork = rec.fork(60, lambda warehouse: setattr(warehouse.key, "position", (60, 350)))
    assert (rec[61].state_of("fetch_key"), fork[61].state_of("fetch_key")) == ("idle", "running")
    assert rec[260].status is fork[260].status is SUCCESS


@pytest.mark.parametrize("seed", range(5))
def test_the_backchained_tree_survives_disturbances(seed):
    warehouse, random = Warehouse(GOAL, robot=Robot(drain=0)), Random(seed)
    for _ in range(10):
        warehouse.door.is_open = False
        random.choice([warehouse.robot, warehouse.key]).position = (
            random.uniform(20, 440),
            random.uniform(70, 380),
        )
        for _ in range(random.randrange(40)):
            warehouse.step()
    for _ in range(250):
        warehouse.step()
    assert warehouse.robot.at_goal()


@pytest.mark.parametrize(("battery", "color"), [(75, LIGHT.green), (10, LIGHT.orange)])
def test_the_gauge_is_as_long_as_the_battery_is_full(battery, color):
    shapes = compose(debug(Warehouse(battery=battery), layers=[]).state.shown).shapes
    (bar,) = [shape for shape in shapes if isinstance(shape, Fill) and shape.color == color]
    xs = bar.points[0, :, 0]
    assert xs.max() - xs.min() == pytest.approx(36 * battery / 100)


@pytest.mark.parametrize("seed", range(10))
def test_the_robot_works_and_never_runs_flat(seed):
    warehouse = Warehouse(seed=seed)
    for _ in range(2000):
        warehouse.step()
        assert warehouse.robot.battery > 0
    assert warehouse.robot.delivered >= 10


def test_a_battery_beyond_full_is_refused():
    with pytest.raises(TreeError, match="battery"):
        Warehouse(battery=101)
