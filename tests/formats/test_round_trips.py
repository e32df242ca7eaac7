"""A tree does the same after a trip through py_trees, a node table or Python source."""

from functools import partial

import pytest
from hypothesis import given, settings

from btlab import Blackboard, Brain, record
from btlab.formats import NodeTable, from_py_trees, load_xml, to_py_trees, to_python
from btlab.formats.python_source import TreeSpeller
from btlab.formats.taking_apart import take_apart
from tests.random_trees import forests, trees

TICKS = 12
NATIVE = ("Action", "Generator", "Condition", "Always", "Wait", "Sequence", "Selector", "Parallel")
NATIVE += ("Invert", "Force", "Swap", "Repeat", "Retry", "Once", "Guard")

thorough = partial(settings, max_examples=max(200, settings().max_examples))


def history(tree):
    brain = Brain(tree, Blackboard(log=[]))
    return [brain.tick() for _ in range(TICKS)], brain.halt(), vars(brain.agent)


def steps(tree):
    return [frame.trace.entries for frame in record(tree, ticks=TICKS)]


def assert_alike(one, other):
    assert repr(one) == repr(other)
    assert history(one) == history(other)
    assert steps(one) == steps(other)


@given(trees())
def test_a_node_table_keeps_the_trace(tree):
    assert_alike(NodeTable.from_tree(tree).to_tree(), tree)


@given(trees(kinds=(*NATIVE, "IfElse", "StateMachine", "Skip", "MapEvent", "Set", "Spawn")))
def test_the_rows_are_enough_to_fill_another_table(tree):
    rows, table = list(NodeTable.from_tree(tree)), NodeTable()
    parents = {child: index for index, row in enumerate(rows) for child in row.children}
    for index, row in enumerate(rows):
        assert table.add(row.kind, parents.get(index), row.fn, **row.settings) == index
    assert_alike(table.to_tree(), tree)


@given(trees() | forests())
def test_python_source_keeps_the_trace(tree):
    # The random functions are local, so the source asks for them by name.
    tops = (
        {k: take_apart(v) for k, v in tree.items()} if isinstance(tree, dict) else take_apart(tree)
    )
    writer = TreeSpeller(list(tops.values()) if isinstance(tops, dict) else [tops])
    writer.spell(tops)
    scope = {name: writer.names[name] for name in writer.undefined.values()}
    assert not any(hasattr(value, "children") for value in scope.values())
    exec(to_python(tree), scope)
    assert_alike(scope["tree"], tree)


def test_a_tree_from_xml_is_taken_apart_too():
    tree = load_xml("""<root BTCPP_format="4"><BehaviorTree ID="main">
        <RecoveryNode><ForceFailure><Go to="a"/></ForceFailure><BackUp/></RecoveryNode>
    </BehaviorTree></root>""")
    table, scope = NodeTable.from_tree(tree), {}
    exec(to_python(tree), scope)
    assert len(table) == 4
    assert repr(table.to_tree().children[0]) == repr(tree.children[0])
    assert steps(table.to_tree()) == steps(scope["tree"]) == steps(tree)


@thorough()
@given(trees() | trees(kinds=NATIVE))
def test_py_trees_runs_an_exported_tree_as_we_do(tree):
    invalid = pytest.importorskip("py_trees").common.Status.INVALID
    agent, answers = Blackboard(log=[]), []
    root = to_py_trees(tree, agent)
    for _ in range(TICKS):
        root.tick_once()
        answers.append(root.status.name)
    root.stop(invalid)
    statuses, _, fields = history(tree)
    assert (answers, vars(agent)) == ([status.name for status in statuses], fields)


@given(trees() | trees(kinds=NATIVE))
def test_a_trip_through_py_trees_keeps_the_trace(tree):
    pytest.importorskip("py_trees")
    agent = Blackboard(log=[])
    assert history(from_py_trees(to_py_trees(tree, agent), agent)) == history(tree)
