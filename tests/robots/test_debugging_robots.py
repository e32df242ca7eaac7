"""What "why", the inspector, What if and the diagram say of a robot's data."""

import json
import re
from random import Random

import pytest

from btlab import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Blackboard,
    Recording,
    Sprite,
    Stub,
    TreeError,
    World,
    debug,
    draw,
    record,
)
from btlab.formats import load_xml
from btlab.views.debugger.answers import next_answers, switch
from btlab.views.debugger.inspector import inspector_html
from btlab.views.debugger.what_if import set_typed
from btlab.views.tree.diagram import paint_data
from tests.formats.xml.xml_trees import file, quietly
from tests.robots.data_trees import START, DataFile

GO = '<BehaviorTree ID="Go"><Drive to="{target}"/></BehaviorTree>'
LEAVES = {"Drive": lambda robot, ports: SUCCESS if ports.get("to") == 64 else FAILURE}
WHY = {
    '<Dock _skipIf="battery > 20"/>': (
        "`Dock` was skipped because `battery > 20` was true, with battery = 64."
    ),
    '<Inverter><Dock _while="battery &lt; low"/></Inverter>': (
        "`Inverter` was skipped because `battery < low` was false, with battery = 64 and low = 9.5."
    ),
    '<Dock _failureIf="battery > 20"/>': (
        "`Dock` did not run: `_failureIf` found that `battery > 20` was true, with battery = 64."
    ),
    '<Switch2 variable="{battery}" case_1="1" case_2="64"><Dock/><A/><B/></Switch2>': (
        "`Dock` did not run: `Switch2` chose `A` when `{battery} == 64` was true, "
        "with battery = 64."
    ),
    '<KeepRunningUntilFailure><A _skipIf="true"/></KeepRunningUntilFailure>': (
        "`KeepRunningUntilFailure` is running because `true` was true, so `A` was skipped, and it "
        "will run that again."
    ),
    '<ScriptCondition name="ok" code="batery > 20"/>': (
        "`ok` succeeded: it was taken to be true, as `batery` has no value "
        "(did you mean 'battery'?)."
    ),
    '<Repeat num_cycles="{n}"><A/></Repeat>': (
        "`Repeat` succeeded because `A` succeeded. It ran with num_cycles = 1, as `num_cycles` "
        "leads to `n`, which has no value."
    ),
    '<SubTree ID="Go" target="{low}"/>': "`Drive` failed, with to = 9.5 (from `low`).",
    '<SubTree ID="Go" target="{batery}"/>': (
        "`Drive` failed, and `to` leads to `batery`, which has no value (did you mean 'battery'?)."
    ),
    '<Dock _skipIf="batery > 20"/>': (
        "`Dock` ran and succeeded. `batery > 20` was taken to be false, as `batery` has no value "
        "(did you mean 'battery'?)."
    ),
    '<Dock _post="batery = 5; x := True"/>': (
        "`Dock` ran and succeeded. It made a new entry, which needs `:=` on a robot, as `batery` "
        "has no value (did you mean 'battery'?). It left out a statement, as `True` has no value "
        "(write `true`)."
    ),
    '<Sequence><SubTree ID="Go" target="64"/><Drive name="back" to="{spot}"/></Sequence>': (
        "`back` failed, and `to` leads to `spot`, which has no value."
    ),
    '<SubTree ID="Go"/>': (
        "`Drive` failed, and `to` leads to `target`, which has no value (outside it has one: add "
        'target="{target}" to the SubTree).'
    ),
}


@pytest.mark.parametrize("body", WHY)
def test_why_quotes_the_values(body):
    tree = quietly(load_xml, file(body, GO), LEAVES)
    rec = record(tree, Blackboard(battery=64, low=9.5, target=1), ticks=1)
    assert rec.why(WHY[body].split("`")[1], 1) == WHY[body]


def test_a_catch_that_runs_in_a_halt_does_not_hide_the_halts_cause():
    tried = '<TryCatch catch_on_halt="true"><A/><C/></TryCatch>'
    body = f"<ReactiveSequence><G/>{tried}</ReactiveSequence>"
    rec = record(load_xml(file(body), {"G": Stub("G", "SF"), "A": Stub("A", "R")}), ticks=2)
    assert rec.why("A", 2) == "`A` was halted: `ReactiveSequence` stopped when `G` failed."
    assert rec[2].state_of("C") == "success"


def test_a_saved_recording_has_the_same_blackboards_and_reasons(tmp_path):
    for seed in range(15):
        rec = record(load_xml(DataFile(Random(seed)).text), Blackboard(**START), ticks=4)
        rec.save(tmp_path / "run.json")
        again = Recording.load(tmp_path / "run.json")
        for tick in range(1, 5):
            assert rec[tick].agent_state.boards == again[tick].agent_state.boards
            for path, _ in rec[tick].trace.walk():
                assert rec.why(path, tick) == again.why(path, tick)
                assert not re.search("did not tick|was left out", rec.why(path, tick))


PLAN = (
    '<Sequence><Script name="plan" code="goal := 64"/><SubTree ID="Go" target="{%s}"/></Sequence>'
)


def test_damaged_blackboards_in_a_file_are_refused(tmp_path):
    record(load_xml(file(PLAN % "goal", GO)), ticks=1).save(path := tmp_path / "run.json")
    document = json.loads(path.read_text())
    document["values"][document["frames"][1]["agents"]["agent"][4]] = {"Go": 3}
    path.write_text(json.dumps(document))
    with pytest.raises(TreeError, match="is damaged"):
        Recording.load(path)


def words_of(view):
    return " ".join(re.sub("<[^>]*>", " ", inspector_html(view.state)).split())


def test_the_inspector_shows_each_blackboard_and_who_wrote_each_entry():
    view = debug(load_xml(file(PLAN % "goal", GO)), Blackboard(battery=3))
    assert "battery 3 goal no value ⊞ Go target no value from goal" in words_of(view)
    view.step(2)
    assert "goal 64 set by plan, tick 2 ⊞ Go target 64 from goal, set by plan," in words_of(view)


def test_node_by_node_shows_each_write_when_it_is_made():
    count = '<BehaviorTree ID="T"><Sequence><Script code="n := 1"/><A/></Sequence></BehaviorTree>'
    view = debug(load_xml(file('<SubTree ID="T"/>', count)))
    view.step()
    seen = []
    for _ in range(4):
        view.next_node()
        seen.append(words_of(view).partition("⊞ T n ")[2].partition(" set by")[0][:12])
    assert seen == ["no value eve", "no value eve", "no value → 1", "1"]


def test_a_field_that_a_leaf_sets_itself_is_credited_to_it():
    tree = load_xml(file('<Sequence><Charge/><A p="{n}"/></Sequence>'), {"Charge": charge})
    view = debug(tree, Blackboard(n=0))
    view.step()
    assert "n 0 → 1 set by Charge, tick 1" in words_of(view)


def charge(robot):
    robot.n += 1
    return SUCCESS


@pytest.mark.parametrize("field", ["Go.target", "gaol"])
def test_what_if_sets_an_entry_and_a_fork_replays_it(field):
    view = debug(load_xml(file(PLAN % "gaol", GO), LEAVES))
    view.step(2)
    set_typed(view, field, "64")
    view.step(2)
    assert [frame.status for frame in view.recording][1:] == [FAILURE, FAILURE, SUCCESS, SUCCESS]
    assert "target 64 from gaol, set by hand" in words_of(view)
    assert view.recording.fork(3)[4].blackboards == {"Go": {"target": 64}}
    with pytest.raises(TreeError, match=r"Did you mean 'Go\.target'"):
        view.set("Go.targte", 1)


def test_a_sprites_blackboards_are_recorded_set_and_charted():
    count = '<BehaviorTree ID="T"><Script code="n += 1"/></BehaviorTree>'
    world = World()
    world.add(Sprite((9, 9), name="rover"), load_xml(file('<SubTree ID="T" n="0"/>', count)))
    view = debug(world, plot="rover.T.n")
    view.step()
    view.set("rover.T.n", 10)
    view.step()
    assert view.recording[2].blackboards == {"T": {"n": 11}}
    assert "11" in repr(view.recording.table("T.n"))


def test_a_robots_decorator_has_a_switch():
    view = debug(quietly(load_xml, file("<SpeedController><A/></SpeedController>")))
    seen = []
    for _ in range(5):
        view.step()
        frame = view.recording[view.at]
        seen.append((next_answers(view.state)[()], frame.status, frame.state_of("A")))
        switch(view.state, ())
    own, forced = (None, SUCCESS, "success"), [RUNNING, FAILURE, SUCCESS]
    assert seen == [own, *((status, status, "idle") for status in forced), own]


@pytest.mark.filterwarnings("error")
def test_only_nodes_that_differ_from_the_robots_are_marked():
    body = """<Sequence><RoundRobin><A _skipIf="known"/><A _skipIf="unknown"/></RoundRobin>
        <GoalUpdater><A/></GoalUpdater></Sequence>"""
    tree = load_xml(file(body))  # Neither changes the run so as to need a warning.
    assert re.findall(r'data-path="([\d.]*)"[^>]*data-caveat', draw(tree).svg) == ["0", "1"]
    rec = record(tree, Blackboard(known=True), ticks=1)
    assert paint_data(rec[1].trace)["assumed"] == {
        "0.1.0": "It was taken to be false, as `unknown` has no value (did you mean 'known'?)."
    }
