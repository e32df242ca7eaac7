"""What `to_xml` keeps, and what it refuses."""

from functools import partial
from random import Random
from xml.etree import ElementTree as XML

import pytest

import btlab as bt
from btlab import FAILURE, RUNNING, SUCCESS, Stub, TreeError
from btlab.formats import load_xml, to_xml
from tests.formats.xml.xml_trees import (
    NAV2,
    SCRIPTS,
    TESTS,
    TICKS,
    file,
    quietly,
    random_file,
    trace,
)
from tests.trees.traces import Tracer

A = Stub("A")
MAKERS = [
    *((kind, 3) for kind in (bt.Sequence, bt.Selector, bt.IfElse)),
    *((partial(kind, memory=True), 3) for kind in (bt.Sequence, bt.Selector, bt.IfElse)),
    *((partial(bt.Parallel, **need), 3) for need in ({}, {"need": 1}, {"percent": 50})),
    *((maker, 1) for maker in (bt.Invert, bt.Once, bt.Repeat, bt.Retry)),
    (partial(bt.Repeat, times=2), 1), (partial(bt.Retry, attempts=2), 1),
    (partial(bt.Force, status=FAILURE), 1), (partial(bt.Swap, old=FAILURE, new=SUCCESS), 1),
    (partial(bt.Timeout, seconds=1.5), 1),
    (partial(bt.Guard, when=bt.Condition(TESTS["early"], name="early")), 1),
    (partial(bt.Guard, when=bt.Condition(TESTS["odd"], name="odd"), memory=True), 1),
    (partial(bt.Wait, 2), 0), (partial(bt.Always, RUNNING), 0), (bt.Selector, 0),
    (partial(Stub, "stub", "RFS"), 0),
]  # fmt: skip


def random_tree(random, tracer, scripts, depth=4):
    if depth == 0 or random.random() < 0.15:
        scripts[name := f"n{len(scripts)}"] = random.choice(SCRIPTS) * TICKS
        return tracer.leaf(name, scripts[name])
    maker, size = random.choice(MAKERS)
    return maker(*[random_tree(random, tracer, scripts, depth - 1) for _ in range(size)])


def test_a_tree_keeps_its_trace_through_xml():
    for seed in range(200):
        tracer, scripts = Tracer(), {}
        tree = random_tree(Random(seed), tracer, scripts)
        assert trace(quietly(to_xml, tree), scripts, **TESTS) == tracer.run(bt.Brain(tree), TICKS)


def test_a_file_keeps_its_trace_through_btlab():
    for seed in range(100):
        text, scripts = random_file(Random(seed), also=NAV2)
        written = to_xml(quietly(load_xml, text))
        assert trace(written, scripts, **TESTS) == trace(text, scripts, **TESTS)


def test_ports_scripts_models_and_unknown_nodes_survive():
    body = """<Mystery depth="{d}" _while="a &amp;&amp; b">
        <Script code="x := 'a &lt; b';&#10;y := 2" _description="both"/>
        <Riddle><Say text="" _post="n += 1"/></Riddle>
        <SubTree ID="T" to="{goal}"/><SubTree ID="T" _autoremap="true"/>
    </Mystery>"""
    more = """<BehaviorTree ID="T"><Nap for="3"/></BehaviorTree><TreeNodesModel>
        <Control ID="Mystery"><output_port name="depth" type="int">How deep.</output_port></Control>
        <Decorator ID="Riddle"/><Action ID="Say"><input_port name="text"/></Action>
        <SubTree ID="T"><input_port name="to" default="home"/></SubTree>
        <Action ID="Nap"><input_port name="for"/></Action>
    </TreeNodesModel>"""
    text = file(body, more)
    written = to_xml(quietly(load_xml, text, {"Say": bool, "Nap": bt.Sequence(bt.Wait(3))}))
    ours, theirs = (
        [(e.tag, e.attrib, (e.text or "").strip()) for e in XML.fromstring(xml).iter()]
        for xml in (written, text)
    )
    assert sorted(ours, key=repr) == sorted(theirs, key=repr)
    assert ours[:10] == theirs[:10]


def test_two_different_subtrees_with_one_id_stay_apart():
    def using(leaf):
        return load_xml(file('<SubTree ID="T"/>', f'<BehaviorTree ID="T">{leaf}</BehaviorTree>'))

    tree = load_xml(to_xml(bt.Sequence(using("<A/>"), using("<B/>"))))
    assert [subtree.children[0].name for subtree in tree.children] == ["A", "B"]


def test_names_stay_text():
    name = "a \"b\" <c> & 'd'\n→"
    tree = load_xml(to_xml(bt.Invert(Stub(name), name=name)))
    assert tree.name == tree.children[0].name == name


def test_every_leaf_gets_a_tag_of_its_own_and_keeps_its_name():
    names = ["go", "x > 1", "x < 1", "Sleep", "走", "go"]
    written = to_xml(bt.Sequence(*map(Stub, names)))
    tags = [leaf.tag for leaf in XML.fromstring(written)[0][0]]
    assert tags == ["go", "x_1", "x_1_2", "Sleep_2", "Leaf", "go"]
    assert [leaf.name for leaf in load_xml(written).children] == names


def test_a_near_equivalent_is_announced_both_ways():
    with pytest.warns(UserWarning, match="in the same tick: 'knock'"):
        written = to_xml(bt.Retry(A, 3, name="knock"))
    with pytest.warns(UserWarning, match="RetryUntilSuccessful as Retry"):
        assert type(load_xml(written)) is bt.Retry


class Contrary(bt.Sequence):
    def tick(self, run):
        return FAILURE


@pytest.mark.parametrize(
    "node",
    [
        *(bt.Cooldown(A, 1), bt.Sequence(A, shuffle=True, name="mix"), bt.Repeat(A, until=bool)),
        *(bt.Wait((1, 2)), bt.Wait(0.0001), bt.Timeout(A, 0), bt.Set("x", [1]), bt.Root(A)),
        *(bt.Skip(A, bool), bt.Spawn(bool), bt.StateMachine({"a": A}), Contrary(A)),
        Stub("bell\a"),
    ],
    ids=lambda node: type(node).__name__,
)
def test_a_node_with_no_equivalent_is_refused_by_name(node):
    with pytest.raises(TreeError) as error:
        to_xml(bt.Sequence(node))
    assert repr(node.name) in str(error.value)


def test_two_different_leaves_cannot_share_a_name():
    with pytest.raises(TreeError, match="Two different leaves are called 'go'"):
        to_xml(bt.Sequence(bt.Action(bool, name="go"), bt.Action(callable, name="go")))
