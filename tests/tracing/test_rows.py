"""A recording as rows for pandas."""

import math

import pandas as pd
import pytest

from btlab import Blackboard, Effect, Recording, Stub, TreeError, record
from btlab.worlds import Pond


def test_there_is_a_row_for_each_frame_and_a_typed_column_for_each_field(tmp_path):
    rec = record(Pond(), ticks=5)
    table = pd.DataFrame(rec.rows())
    kinds = {"tick": "i", "position.x": "f", "hunger": "f", "meals": "i", "wary": "b", "dt": "f"}
    assert {name: table[name].dtype.kind for name in kinds} == kinds
    assert list(table.hunger) == [0, 0.5, 1, 1.5, 2, 2.5]
    assert list(table["position.y"]) == [frame.values["position"][1] for frame in rec]
    assert list(table.status.dropna()) == ["running"] * 5
    assert rec.of("nest").rows()[1]["position.x"] == 70
    rec.save(tmp_path / "pond.json")
    assert Recording.load(tmp_path / "pond.json").rows() == rec.rows()


def test_columns_are_chosen_as_the_rows_of_a_table_are():
    rec = record(Pond(), ticks=1)
    row = {"tick": 1, "paddle": "running", "nest.position.x": 70, "nest.position.y": 190}
    assert rec.rows("tick", "paddle", "nest.position")[1] == row
    with pytest.raises(TreeError, match="Did you mean 'paddle'"):
        rec.rows("padle")


def test_a_field_that_comes_late_or_is_not_finite_is_still_a_number():
    def change(agent):
        agent.gap, agent.late = 2.5, 1

    table = pd.DataFrame(record(Effect(change), Blackboard(gap=math.inf), ticks=1).rows())
    assert list(table.gap) == [math.inf, 2.5]
    assert table.late.dtype.kind == "f" and list(table.late.isna()) == [True, False]


def test_no_field_is_lost_or_changed():
    agent = Blackboard(tick=9, status="ill", bag={"keys": 2}, pair=[1, 2], empty={})
    assert record(Stub("wait", "R"), agent, ticks=1).rows()[1] == {
        **{"tick": 1, "status": "running", "agent.tick": 9, "agent.status": "ill"},
        **{"bag.keys": 2, "pair": [1, 2], "empty": {}},
    }


def test_a_worlds_own_field_is_in_the_frame_and_is_offered_for_a_misspelt_name():
    pond = Pond()
    pond.is_frozen = False
    rec = record(pond, ticks=2, script={1: lambda pond: setattr(pond, "is_frozen", True)})
    assert [rec[tick].world["is_frozen"] for tick in (0, 2)] == [False, True]
    for typed, meant in ("is_frozn", "is_frozen"), ("duck.hungr", "duck.hunger"):
        with pytest.raises(TreeError, match=f"the field '{meant}'"):
            rec.rows(typed)
