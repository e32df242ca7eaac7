"""What happens when a reader does as the text of a case study says."""

import re

import joblib
import nbformat
import pandas as pd
import pytest

from btlab import SUCCESS, debug, sweep
from btlab.formats import load_xml
from btlab.views.debugger.answers import switch
from btlab.worlds import Patrol
from tests.course.lesson_cells import STUDIES, defined


def test_the_tank_turns_its_corner_wider_at_a_lower_turn_rate():
    names, widths = defined("tank", "def drive"), []
    for rate in [0.05, 0.3, 1]:
        world = names["battlefield"](names["Action"](names["drive"]))
        view = debug(world, ticks=20, sliders={"tank.turn_rate": (0.05, 1)})
        view.reset()
        view.set("tank.turn_rate", rate)
        view.step(45)
        widths.append(max(frame.values["position"][0] for frame in view.recording))
    assert widths[0] > widths[1] > widths[2]


def test_the_tank_finishes_and_says_why_it_no_longer_aims():
    names = defined("tank", "Swap(")
    view = debug(names["battlefield"](names["tree"]), ticks=names["hit"] - 3)
    assert "shell" in view.world
    view.step(40)
    view.select("aim")
    assert view.recording[-1].status is SUCCESS
    assert "`go in` has priority" in view.caption


@pytest.mark.parametrize("tick", [40, 55, 70])
def test_the_first_patrol_goes_back_to_post_0_after_a_dragged_intruder(tick):
    view = debug(Patrol(defined("patrol", "restart =")["restart"]), ticks=tick)
    hits = view.agent.hits
    view.drag("intruder", view.agent.position + (0, 60))
    view.step(20)
    shot = view.recording.first(lambda frame: frame.values["hits"] > hits)
    assert view.recording[shot + 1].state_of("post 0") == "running"


def test_one_click_makes_the_couriers_drive_fail_and_a_recovery_run():
    view = debug(load_xml(STUDIES / "courier.xml"))
    switch(view.state, view.recording[0].path_of("Drive"))
    view.step()
    frame = view.recording[1]
    assert [frame.state_of(leaf) for leaf in ["Drive", "ClearMap"]] == ["failure", "success"]


def test_the_projects_example_answer_holds_on_other_seeds():
    names = defined("project", "def trial")
    with joblib.parallel_config(n_jobs=1):
        rows = sweep(names["trial"], 10, design=names["designs"], wasp_speed=[1, 2, 4])
    means = pd.DataFrame(rows).groupby(["design", "wasp_speed"])[["honey", "stings"]].mean()
    assert (means.loc["careful"] < means.loc["bold"]).all(axis=None)


def test_the_projects_replay_shows_the_counts_in_its_explanation(capsys):
    cells = nbformat.read(STUDIES / "project.ipynb", as_version=4).cells
    (index,) = (i for i, cell in enumerate(cells) if "compare(runs)" in cell.source)
    worst = {"design": "careful", "wasp_speed": 4, "seed": 125, "honey": 0}
    exec(cells[index].source, defined("project", "def trial") | {"results": [worst]})
    printed = capsys.readouterr().out
    assert printed == cells[index].outputs[0].text
    assert "bold: halts 0, stings 13, loads lost 8, honey 3" in printed
    assert re.search("careful: halts 37, .* honey 0", printed)
    assert re.search("37 times.*13 stings.*8 loads.*3 loads", cells[index + 1].source)


def test_the_stealth_game_takes_under_80_lines_and_no_private_name():
    cells = nbformat.read(STUDIES / "stealth.ipynb", as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    game, found, _ = code.partition("debug(Vault(")
    assert found
    assert len(game.splitlines()) < 80
    assert re.findall(r"\b_(?!_init__)\w+|btlab\.\w+", code) == []


def test_rewinding_the_stealth_game_brings_back_the_key_and_the_door():
    names = defined("stealth", "bold =")
    view = debug(names["Vault"](names["bold"]), ticks=60)
    assert view.world.tiles.find("KD") == []
    view.back(50)
    view.fork()
    assert view.world.tiles.find("KD") == [(14, 3), (1, 7)]


def test_why_finds_the_errands_planted_mistake(monkeypatch):
    monkeypatch.chdir(STUDIES)
    lost = defined("robots", "def read_label")["lost"]
    assert 'inside `TakeOrder` it has one: add address="{address}"' in lost.why("errand", tick=1)
