"""The palette, the ports and the conditions of a tree from XML."""

import re
import shutil
from pathlib import Path

import pytest

from btlab import (
    FAILURE,
    SUCCESS,
    Brain,
    Condition,
    Decorator,
    Selector,
    Sequence,
    Stub,
    TreeError,
    edit,
)
from btlab.formats import load_xml, to_xml
from btlab.formats.palette import chip
from btlab.formats.xml.attributes import CONDITIONS
from btlab.views.editor.gestures import Gestures
from btlab.views.editor.inspector import GROUPS, key_for
from tests.formats.xml.xml_trees import file
from tests.lab import ROOT

pytestmark = pytest.mark.filterwarnings("ignore")

ROVER = Path(__file__).with_name("rover.xml")
PLAN = '<PlanPath goal="{goal}" path="{path}" planner="grid"/>'


@pytest.fixture
def editor():
    return edit(load_xml(ROVER))


def fields(editor, group):
    state = editor.state
    found = GROUPS[group].fields(
        state.draft, state.draft.outer(state.draft.selected), state.palette
    )
    return {field.setting.name: field.shown() for field in found}


def enter(editor, group, key, text):
    (hand := Gestures(editor)).enter(editor.state.draft.selected, group, key, text)
    return hand


@pytest.mark.parametrize("path", [ROVER, ROOT / "notebooks/courier.xml"], ids=lambda p: p.name)
def test_opening_a_file_changes_nothing(path, tmp_path):
    assert to_xml(edit(load_xml(path)).tree) == to_xml(load_xml(path))
    edit(file=(copy := Path(shutil.copy(path, tmp_path)))).save()
    assert copy.read_bytes() == path.read_bytes()


def test_the_palette_has_the_files_model_and_its_other_trees(editor):
    shelves = {
        shelf: {entry["name"]: entry["shape"] for entry in map(chip, parts)}
        for shelf, parts in editor.state.palette.groups.items()
    }
    assert {"Vote", "TryCatch", "Switch3", "PipelineSequence"} <= shelves["Composites"].keys()
    assert {"EveryMetre", "Precondition", "LoopInt"} <= shelves["Decorators"].keys()
    leaves = [shelves["Leaves"][name] for name in ("IsCharged", "PlanPath", "Reverse", "Script")]
    assert leaves == ["condition", "action", "action", "action"]
    assert list(shelves["Subtrees"]) == ["Greet", "Unstick"]
    editor.add("Greet", "travel")
    assert '<SubTree ID="Greet" words="{words}"/>' in to_xml(editor.tree)


def test_the_palette_leaves_out_what_is_broken_or_holds_this_tree():
    more = '<BehaviorTree ID="Outer"><SubTree ID="Main"/></BehaviorTree><BehaviorTree ID="Empty"/>'
    more += '<TreeNodesModel><Control ID="BlackboardCheckInt"/><Action/></TreeNodesModel>'
    offered = edit(load_xml(file("<A/>", more))).state.palette.tags
    assert offered.keys() & {"A", "Outer", "Empty", "BlackboardCheckInt"} == {"A"}


def test_the_inspector_has_the_ports_of_the_element_and_of_its_model(editor):
    editor.select("PlanPath")
    ports = fields(editor, "ports")
    assert [(key, f["value"], f["placeholder"]) for key, f in ports.items()] == [
        ("goal", "{goal}", ""),
        ("path", "{path}", ""),
        ("planner", "grid", "any"),
        ("timeout", "", "5"),
        ("new port", "", "name=value"),
    ]
    assert ports["planner"]["about"] == "input port, Which planner to ask."


@pytest.mark.parametrize(
    ("tag", "ports"),
    [
        ("Script", {"code": "count := 0"}),
        ("Precondition", {"if": "true", "else": ""}),
        ("LoopInt", {"queue": "{key}", "value": "{item}", "if_empty": ""}),
        ("Switch2", {"variable": "{key}", "case_1": "1", "case_2": "2"}),
        ("TryCatch", {"catch_on_halt": ""}),
        ("Sequence", {}),
    ],
)
def test_a_new_built_in_node_has_its_ports(editor, tag, ports):
    editor.add(tag, "travel")
    assert {key: field["value"] for key, field in fields(editor, "ports").items()} == ports


@pytest.mark.parametrize(
    ("group", "key", "text", "expected"),
    [
        ("ports", "planner", "{chosen}", PLAN.replace("grid", "{chosen}")),
        ("ports", "planner", " ", PLAN.replace(' planner="grid"', "")),
        ("ports", "timeout", "2.50", PLAN.replace("/>", ' timeout="2.50"/>')),
        ("ports", "new port", 'via = "a b"', PLAN.replace("/>", ' via="a b"/>')),
        ("ports", "new port", "via", PLAN.replace("/>", ' via="{via}"/>')),
        ("settings", "name", "plan", PLAN.replace("/>", ' name="plan"/>')),
        *(("conditions", k, "n == 1", PLAN.replace("/>", f' {k}="n == 1"/>')) for k in CONDITIONS),
    ],
)
def test_one_entry_changes_one_attribute(editor, group, key, text, expected):
    editor.select("PlanPath")
    enter(editor, group, key, text)
    assert to_xml(editor.tree) == ROVER.read_text().replace(PLAN, expected)


@pytest.mark.parametrize(
    ("node", "group", "key", "text", "message"),
    [
        ("PlanPath", "conditions", "_while", "n >", "`n >` of 'PlanPath', at character 4, ends"),
        ("PlanPath", "conditions", "_post", "n := 5 % 2", "Scripts have no remainder."),
        ("TrackPath", "conditions", "_skipIf", "{docked}", "In a script, a key has no braces."),
        ("PlanPath", "ports", "new port", "2nd=1", "A port's name is a letter"),
        ("PlanPath", "settings", "script", "go", "Use one or more of the letters S, F and R"),
        ("arrive", "ports", "number_of_retries", "many", "Use a whole number"),
        ("count := 0", "ports", "code", "count :=", "ends too early"),
        ("count := 0", "ports", "code", "", "needs a value for `code`"),
    ],
)
def test_a_bad_entry_is_explained_and_changes_nothing(editor, node, group, key, text, message):
    editor.add("Script", "travel")
    editor.select(node)
    before = to_xml(editor.tree)
    assert enter(editor, group, key, text).refused == (group, key, text)
    assert message in editor.state.notice
    assert to_xml(editor.tree) == before


def test_a_click_on_a_test_shows_the_field_that_holds_its_text(editor):
    editor.select("docked")
    assert key_for(editor.state.draft, editor.state.draft.selected) == "_skipIf"
    assert fields(editor, "conditions")["_skipIf"]["value"] == "docked"


def test_a_script_of_several_lines_is_shown_with_its_statements_apart():
    editor = edit(load_xml(file('<Script code="a := b&#10;c := 2"/>')))
    assert fields(editor, "ports")["code"]["value"] == "a := b c := 2"


def test_a_count_that_the_children_no_longer_reach_is_reported():
    editor = edit(load_xml(file('<Parallel success_count="2"><A/><B/></Parallel>')))
    editor.delete("B")
    assert "success_count=2" in editor.message
    editor.set((), success_count=1)
    assert editor.message == ""


def test_a_new_top_node_is_of_the_same_tree_and_file(editor):
    editor.delete(())
    editor.add("IsCharged")
    assert all(kept in to_xml(editor.tree) for kept in ['ID="Drive"', "<Say", "<!-- A rover"])


def test_a_node_that_is_added_knows_the_enums():
    editor = edit(load_xml(file("<Sequence><A/></Sequence>"), enums={"RED": 3}))
    editor.add("Script")
    editor.set(code="colour := RED")
    editor.add(Stub("b"))
    editor.set(_post="other := RED + 1")
    Brain(editor.tree, agent := {}).tick()
    assert agent == {"colour": 3, "other": 4}


class Never(Decorator):
    def tick(self, run):
        return FAILURE


@pytest.mark.parametrize(
    ("body", "leaves"),
    [
        ('<Go to="a"/>', {"Go": lambda agent, to: SUCCESS if to == "a" else FAILURE}),
        ('<Go to="a"/>', {"Go": lambda agent, ports: SUCCESS if ports["to"] == "a" else FAILURE}),
        ('<Go to="a"/>', {"Go": Condition(lambda agent: False)}),
        ('<Go to="a"/>', {"Go": Sequence(Stub("a"), Stub("b", "F"))}),
        ('<Go to="a" _failureIf="is it dark?"/>', {"is it dark?": lambda agent: True}),
        ('<Odd to="a"><A/></Odd>', {"Odd": lambda agent, to: SUCCESS if to == "a" else FAILURE}),
        ('<Odd to="a"><A/></Odd>', {"Odd": Stub("Odd", "F")}),
        ('<Odd to="a"><A/></Odd>', {"Odd": Never}),
        ('<Odd to="a"><Inverter><A/></Inverter><AlwaysFailure/></Odd>', {"Odd": Selector}),
    ],
)
def test_what_leaves_gave_stays_with_an_element_and_gets_its_new_port(body, leaves):
    editor = edit(tree := load_xml(file(body), leaves))
    editor.set((), to="b", name="other")
    assert Brain(editor.tree, {}).tick() is FAILURE
    assert type(editor.tree) is type(tree)
    assert "other" in editor.source
    assert repr(editor.tree) == repr(load_xml(to_xml(editor.tree), leaves))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"planer": "a"}, "Did you mean 'planner'"),
        ({"goal": [1, 2]}, "Give a number, True or False, or printable text"),
        ({"goal": "a\0"}, "printable text"),
        ({"ports": "goal"}, "is not a dict"),
        ({"ports": {"_skipif": "a"}}, "Did you mean '_skipIf'"),
        ({"kind": "PlanPth"}, "Did you mean 'PlanPath'"),
    ],
)
def test_set_names_the_mistake(editor, changes, message):
    with pytest.raises(TreeError, match=message):
        editor.set("PlanPath", **changes)


def test_a_half_built_tree_comes_back_from_a_robots_file(tmp_path):
    editor = edit(file=(copy := shutil.copy(ROVER, tmp_path)))
    editor.set("PlanPath", _skipIf="tired")
    editor.add("Switch2", "travel")
    again = edit(file=copy)
    assert again.message == editor.message != ""
    assert not again.state.keeper.wants_copy
    assert again.state.palette.tags.keys() == editor.state.palette.tags.keys()


def test_a_leaf_with_a_function_and_no_ports_keeps_its_tag_in_a_robots_file(tmp_path):
    (path := tmp_path / "robot.xml").write_text(text := file("<Sequence><Near/><Go/></Sequence>"))
    editor = edit(load_xml(path, {"Near": lambda agent: SUCCESS}), file=path)
    editor.set("Near", name="close", ports={"within": 2})
    assert path.read_text() == text.replace("<Near/>", '<Near name="close" within="2"/>')


def test_a_name_that_is_both_btlabs_and_a_tag_means_btlabs_node_in_code():
    editor = edit(load_xml("<BehaviorTree><Fallback><A/></Fallback></BehaviorTree>"))
    for name in "Sequence", "<Sequence>":
        editor.wrap(name, "A")
    editor.wrap("Timeout", "A")
    editor.set("Timeout", seconds=2)
    editor.set((), kind="Sequence")
    tags = re.findall(r"<(\w+)", to_xml(editor.tree))[2:]
    assert tags == ["Sequence", "ReactiveSequence", "Sequence", "Timeout", "A"]


def robots_file(folder, body):
    text = f'<root BTCPP_format="4"><!-- ours --><BehaviorTree ID="M">{body}</BehaviorTree></root>'
    (path := folder / "robot.xml").write_text(text)
    return path


def test_an_emptied_fallback_is_kept_as_a_draft_and_not_as_a_leaf(tmp_path):
    body = '<Sequence><A/><Fallback name="f"><C/></Fallback></Sequence>'
    editor = edit(file=(path := robots_file(tmp_path, body)))
    editor.delete("C")
    assert body in path.read_text() and "`f` needs a child" in editor.state.keeper.text
    editor = edit(file=path)
    editor.add("A", "f")
    assert body.replace("<C/>", "<A/>") in path.read_text()
    assert "btlab_draft" not in path.read_text()


def test_a_draft_that_a_text_edit_has_overtaken_is_named(tmp_path):
    path = robots_file(tmp_path, '<Inverter><A n="1"/></Inverter>')
    edit(file=path).delete("A")
    path.write_text(path.read_text().replace('<A n="1"', '<A n="2"'))
    assert "unfinished draft in it is not shown" in edit(file=path).state.keeper.text


def test_a_file_of_only_built_in_tags_gets_the_xmls_palette(tmp_path):
    editor = edit(file=(path := robots_file(tmp_path, "<AlwaysSuccess/>")))
    editor.wrap("<Inverter>")
    assert "<Inverter><AlwaysSuccess/></Inverter>" in path.read_text()


def test_a_new_leaf_cannot_take_a_built_in_id(tmp_path):
    editor = edit(file=robots_file(tmp_path, "<Sequence><A/></Sequence>"))
    editor.add("NewAction")
    with pytest.raises(TreeError, match="<Timeout> is built in"):
        editor.set(ID="Timeout")
