"""`replace` on trees that came from XML or from py_trees."""

import py_trees
import pytest
from py_trees.behaviours import StatusQueue
from py_trees.common import ParallelPolicy
from py_trees.common import Status as Theirs

from btlab import RUNNING, Action, Brain, Stub, TreeError, record
from btlab.formats import from_py_trees, load_xml, to_xml

pytestmark = pytest.mark.filterwarnings("ignore:.*(is loaded|is written)")
LETTERS = {"S": Theirs.SUCCESS, "F": Theirs.FAILURE, "R": Theirs.RUNNING}
OLD, NEW, OTHER = '<Old goal="{dock}"/>', '<New speed="2"/>', '<Other _post="n += 1"/>'


def xml(text):
    return load_xml(f'<root BTCPP_format="4"><BehaviorTree ID="Go">{text}</BehaviorTree></root>')


def path_of(tree, name):
    return next(path for path, node in tree.walk() if node.name == name)


@pytest.mark.parametrize(
    ("text", "may_go"),
    [
        (f'<Sequence name="both" _skipIf="done">{OTHER}@</Sequence>', True),
        (f'<Parallel success_count="1" failure_count="-1">@{OTHER}</Parallel>', True),
        (f'<Parallel success_count="2">@{OTHER}</Parallel>', False),
        (f'<ParallelAll max_failures="2">@{OTHER}</ParallelAll>', False),
        (f'<RoundRobin wrap_around="true">@{OTHER}</RoundRobin>', True),
        ("<RoundRobin>@</RoundRobin>", False),
        ("<SequenceWithMemory>@</SequenceWithMemory>", False),
        ("<PipelineSequence>@</PipelineSequence>", False),
        (f'<RecoveryNode number_of_retries="6">{OTHER}@</RecoveryNode>', False),
        (f"<WhileDoElse>{OTHER}{OTHER}@</WhileDoElse>", True),
        (f"<WhileDoElse>{OTHER}@{OTHER}</WhileDoElse>", False),
        (f"<WhileDoElse>{OTHER}@</WhileDoElse>", False),
        (f'<Switch2 variable="v" case_1="1" case_2="2">@{OTHER}{OTHER}</Switch2>', False),
        ('<Precondition if="ok" else="SUCCESS">@</Precondition>', False),
        ('<Repeat num_cycles="{laps}">@</Repeat>', False),
        ('<RateController hz="2">@</RateController>', False),
        (f'<Mine mode="fast">{OTHER}@{OTHER}</Mine>', True),
    ],
)
def test_the_xml_is_what_an_edited_file_would_give(text, may_go):
    tree = xml(text.replace("@", OLD))
    path, new = path_of(tree, "Old"), xml(f"<Inverter>{NEW}</Inverter>").children[0]
    changed, expected = tree.replace(path, new), xml(text.replace("@", NEW))
    assert (repr(changed), to_xml(changed)) == (repr(expected), to_xml(expected))
    if may_go:
        assert to_xml(tree.replace(path, None)) == to_xml(xml(text.replace("@", "")))
    else:
        with pytest.raises(TreeError, match="Cannot remove 'Old'"):
            tree.replace(path, None)


def test_one_use_of_a_subtree_changes_and_the_other_does_not():
    tree = load_xml(
        '<root BTCPP_format="4" main_tree_to_execute="Go"><BehaviorTree ID="Go"><Sequence>'
        '<SubTree ID="Part" at="1"/><SubTree ID="Part" at="2"/></Sequence></BehaviorTree>'
        f'<BehaviorTree ID="Part"><Inverter>{OLD}</Inverter></BehaviorTree></root>'
    )
    again = load_xml(to_xml(tree.replace((1, 0, 0), Stub("New"))))
    assert [node.name for _, node in again.walk() if not node.children] == ["Old", "New"]
    assert "at = 2" in repr(again)


def leaf(name, script):
    queue = [LETTERS[letter] for letter in script]
    return StatusQueue(name, queue, eventually=queue[-1])


def theirs(kind, *middle):
    children = [leaf("first", "SSFS"), *middle, leaf("last", "RS")]
    setting = ParallelPolicy.SuccessOnAll() if kind == "Parallel" else kind == "Selector"
    inner = getattr(py_trees.composites, kind)("inner", setting, children)
    return from_py_trees(py_trees.decorators.Retry("again", inner, 3))


def history(tree):
    brain, changes = Brain(tree), []
    brain.subscribe(lambda tick, path, node, old, new: changes.append((tick, path, node.name, new)))
    return [brain.tick() for _ in range(8)], changes


@pytest.mark.parametrize("kind", ["Sequence", "Selector", "Parallel"])
def test_a_py_trees_tree_runs_the_new_child(kind):
    tree, expected = theirs(kind, leaf("old", "F")), theirs(kind, leaf("new", "RRRFS"))
    before = history(tree)
    for new in Stub("new", "RRRFS"), from_py_trees(leaf("new", "RRRFS")):
        assert history(tree.replace((0, 1), new)) == history(expected) != before
    assert history(tree.replace((0, 1), None)) == history(theirs(kind))
    assert history(tree) == before


def test_a_py_trees_parent_halts_the_new_child_once():
    halts = []
    new = Action(lambda agent: RUNNING, on_halt=halts.append, name="new")
    tree = theirs("Sequence", leaf("old", "F")).replace((0, 1), new)
    assert "`new`" in record(tree, ticks=1).why("inner", tick=1)
    halts.clear()
    brain = Brain(tree)
    for _ in range(3):
        brain.tick()
    assert halts == [brain.agent]


def test_a_py_trees_node_keeps_the_children_that_it_needs():
    needed, spare = leaf("needed", "F"), leaf("spare", "R")
    policy = ParallelPolicy.SuccessOnSelected([needed])
    parallel = py_trees.composites.Parallel("all", policy, [spare, needed])
    tree = from_py_trees(py_trees.decorators.Inverter("not", parallel))
    assert Brain(tree.replace((0, 0), None).replace((0, 0), Stub("new"))).tick().name == "FAILURE"
    with pytest.raises(TreeError, match="its policy waits for 'needed'"):
        tree.replace((0, 1), None)
    with pytest.raises(TreeError, match="'not' needs a child"):
        tree.replace((0,), None)
