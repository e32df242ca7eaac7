import pytest

from btlab import (
    RUNNING,
    Action,
    Blackboard,
    Condition,
    Effect,
    Selector,
    Sequence,
    Stub,
    TreeError,
    compare,
    record,
)
from btlab.worlds import Pond

DUCK = Selector(Sequence(Stub("sees_fox", "FFSSF"), Stub("flee", "R")), Stub("paddle", "R"))


def drain(agent):
    agent.battery -= agent.rate
    return RUNNING


def guarded(memory):
    tree = Sequence(Condition(lambda a: a.battery > 7, name="ok"), Action(drain), memory=memory)
    return record(tree, Blackboard(battery=10, rate=1))


def test_a_comparison_finds_where_behaviour_parts_and_not_where_questions_do():
    view = compare({"reactive": guarded(False), "memory": guarded(True)})
    assert view.difference == (
        "On tick 4, `drain` was halted in “reactive” but was running in “memory”. "
        "In “reactive” it was halted: its Sequence stopped when `ok` failed."
    )
    view.jump()
    assert view.at == view.first_difference == 4


def test_the_setting_that_is_compared_is_not_itself_the_difference():
    runs = {rate: record(Action(drain), Blackboard(battery=9, rate=rate)) for rate in (1, 2)}
    assert compare(runs).difference == "On tick 1, `battery` is 8 in “1” but 7 in “2”."


def test_equal_runs_have_no_difference():
    view = compare({"a": Pond(), "b": Pond(), "c": record(Pond(), ticks=30)}, ticks=40)
    assert (view.first_difference, view.difference) == (
        None,
        "The same things happen up to tick 30. There “c” ends, but “b” goes on to tick 40.",
    )


def test_in_a_world_leaves_differ_by_what_they_do_and_only_then_by_name():
    def pond(name, speed):
        return Pond(Effect(lambda duck: duck.move((min(speed, duck.world.ticks), 0)), name=name))

    assert compare({"a": pond("x", 2), "b": pond("y", 3)}).difference.startswith(
        "On tick 3, `position`"
    )
    assert compare({"a": pond("x", 2), "b": pond("y", 2)}).difference.startswith("On tick 1, `x`")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: compare({"only": DUCK}), "two to four"),
    ],
)
def test_a_mistake_is_told_its_fix(attempt, message):
    with pytest.raises(TreeError, match=message):
        attempt()
