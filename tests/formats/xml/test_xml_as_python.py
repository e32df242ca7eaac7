"""The Python for a tree from XML builds a tree that runs alike, and is written alike."""

from functools import partial
from random import Random

import pytest

import btlab as bt
from btlab import Blackboard, Brain, Stub, TreeError, edit
from btlab.formats import load_xml, to_python, to_xml
from btlab.formats.xml.building import xml_node, xml_tree
from tests.formats.xml.xml_trees import NAV2, file, random_file

pytestmark = pytest.mark.filterwarnings("ignore")

ERRAND = file(
    """<Sequence>
    <!-- Quotes \"\"\" and a backslash \\n stay as they are. -->
    <Script code="colour := RED; trips := 0"/>
    <SubTree ID="Go" count="{trips}" _post="done := true"/>
    <SubTree ID="Go" count="{trips}" step="10"/>
    <Switch2 variable="{colour}" case_1="BLUE" case_2="RED">
      <AlwaysFailure/><Report what="{trips}" label="so far" _skipIf="!done"/><AlwaysFailure/>
    </Switch2>
  </Sequence>""",
    """<BehaviorTree ID="Go"><Script code="count += step; own := 1"/></BehaviorTree>
  <BehaviorTree ID="Spare"><Nap/></BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="Go"><inout_port name="count"/><input_port name="step" default="1"/></SubTree>
  </TreeNodesModel>""",
)
ENUMS = {"RED": 3, "BLUE": 4}


def report(agent, ports, label):
    agent.said = f"{ports['what']:g} {label}"
    return bt.SUCCESS


def rebuilt(source):
    exec(source, scope := {})
    return scope["tree"]


def history(tree, ticks=8):
    brain = Brain(tree, Blackboard(odd=True, early=False, third=True, phase=1))
    return [(brain.tick(), repr(brain.agent)) for _ in range(ticks)]


def errand():
    return load_xml(ERRAND, {"Report": report}, enums=ENUMS)


def test_ports_blackboards_models_enums_and_functions_all_come_back():
    tree = rebuilt(source := to_python(errand()))
    brain = Brain(tree, agent := Blackboard())
    assert (brain.tick(), agent.said, "own" in vars(agent)) == (bt.SUCCESS, "11 so far", False)
    assert to_xml(tree) == ERRAND + "\n"
    assert to_python(tree) == source


def test_a_port_that_is_changed_in_the_python_changes_the_run_and_the_xml():
    tree = rebuilt(to_python(errand()).replace('"label": "so far"', '"label": "in all"'))
    Brain(tree, agent := Blackboard()).tick()
    assert agent.said == "11 in all"
    assert to_xml(tree) == ERRAND.replace("so far", "in all") + "\n"


def test_random_files_come_back():
    for seed in range(40):
        text, scripts = random_file(Random(seed), also=NAV2)
        tree = load_xml(text, {name: Stub(name, script[:6]) for name, script in scripts.items()})
        again = rebuilt(source := to_python(tree))
        assert "with_origin" not in source
        assert (repr(again), to_xml(again)) == (repr(tree), to_xml(tree))
        assert history(again) == history(tree)


@pytest.mark.parametrize(
    "leaves",
    [
        {"A": bt.Sequence(bt.Wait(2), Stub("inner", "F"))},
        {"A": bt.Action(bool)},
        {"x > 1": callable},
        {"x > 1": bt.Condition(callable)},
        {"Odd": Stub("Odd", "RS")},
        {"Odd": bt.Invert},
    ],
    ids=repr,
)
def test_whatever_leaves_gave_comes_back(leaves):
    body = '<Odd k="1" _post="n := 1"><A to="{b}" _successIf="x > 1" _onFailure="m := 2"/></Odd>'
    tree = load_xml(file(body), leaves)
    again = rebuilt(to_python(tree))
    assert (repr(again), to_xml(again), history(again)) == (repr(tree), to_xml(tree), history(tree))


def test_a_node_that_xml_has_not_keeps_the_ports_round_it():
    editor = edit(errand())
    editor.wrap("Cooldown", (1,))
    tree = editor.tree
    assert history(rebuilt(to_python(tree))) == history(rebuilt(editor.source)) == history(tree)


def test_a_node_that_no_element_gives_keeps_its_conditions(tmp_path):
    text = file('<Inverter _skipIf="early" _post="n := 1"><A to="{b}"/></Inverter>')
    editor = edit(load_xml(text), file=tmp_path / "t.py")
    editor.set((), kind="Cooldown", seconds=2)
    assert "with_origin(" in editor.source
    expected = history(editor.tree)
    assert "n=1" in expected[0][1]
    assert history(rebuilt(editor.source)) == history(edit(file=tmp_path / "t.py").tree) == expected


def test_only_what_plain_python_lacks_is_spelt_as_an_element():
    body = '<Repeat num_cycles="2"><Sequence><Sleep msec="500"/></Sequence></Repeat>'
    source = to_python(tree := load_xml(file(body)))
    assert source.count("xml_node(") == 1
    assert 'Sequence(Wait(0.5, name="Sleep"), memory=True)' in source
    assert (repr(rebuilt(source)), to_xml(rebuilt(source))) == (repr(tree), to_xml(tree))


def test_a_tree_inside_a_python_one_keeps_its_ports():
    tree = bt.Selector(Stub("rest", "F"), errand())
    again = rebuilt(to_python(tree))
    assert (to_xml(again), history(again)) == (to_xml(tree), history(tree))


def test_a_python_file_keeps_a_robots_tree_through_a_half_built_state(tmp_path):
    opened = partial(edit, errand(), file=tmp_path / "errand.py")
    editor = opened()
    editor.add("Retry", ())
    editor.delete((3, 4))
    again = opened()
    assert (again.source, again.state.keeper.wants_copy) == (editor.source, False)
    again.delete("Retry")
    again.add(xml_node("AlwaysFailure"), (3,))
    assert to_xml(opened().tree) == ERRAND + "\n"
    assert history(opened().tree) == history(errand())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xml_node("Inverter", Stub("a")), "a dict and then any children"),
        (lambda: xml_node("Go", {"speed": 2}), "`speed` of <Go> is 2. Put it in quotes"),
        (lambda: xml_node("Go", {"top speed": "2"}), "a name of one word"),
        (lambda: xml_node("Go there"), "a tag of one word"),
        (lambda: xml_node("Action"), "does not say which one"),
        (lambda: xml_node("Inverter", {}, "a"), "An element was given"),
        (lambda: xml_node("Go", model="<Action>"), "The model of <Go>, line 1"),
        (lambda: xml_tree(3, Stub("a")), "takes an ID"),
        (lambda: xml_tree("Main", Stub("a"), file="<root/>"), "holds no tree"),
    ],
)
def test_a_wrong_call_says_what_to_give(call, message):
    with pytest.raises(TreeError, match=message):
        call()
