"""What a file said of its nodes stays with them, and stays true, in a table and in the editor."""

from pathlib import Path
from random import Random
from xml.etree import ElementTree as XML

import pytest

import btlab as bt
from btlab import Stub, TreeError, edit
from btlab.formats import NodeTable, load_xml, to_xml
from tests.formats.xml.xml_trees import NAV2, file, quietly, random_file

pytestmark = pytest.mark.filterwarnings("ignore")


def body_of(tree):
    """Return the XML of the main tree, on one line."""
    main = XML.fromstring(to_xml(tree))[0]
    assert main.get("ID") == "Main"
    return "".join(map(str.strip, XML.tostring(main[0], "unicode").splitlines())).replace(" /", "/")


def test_a_tree_that_is_only_opened_is_written_as_before():
    for seed in range(60):
        tree = quietly(load_xml, random_file(Random(seed), also=NAV2)[0])
        assert (
            to_xml(edit(tree).tree) == to_xml(NodeTable.from_tree(tree).to_tree()) == to_xml(tree)
        )


def test_a_subtree_that_is_used_twice_stays_one_until_a_copy_is_changed():
    body = '<Sequence><SubTree ID="T" to="{a}"/><SubTree ID="T"/></Sequence>'
    more = '<BehaviorTree ID="T"><Inverter><A/></Inverter></BehaviorTree>'
    editor = edit(load_xml(file(body, more)))
    assert body_of(editor.tree) == body
    editor.set((1, 0), name="other")
    assert body_of(editor.tree) == body.replace('"T"/>', '"T_2"/>')


def test_a_condition_with_no_text_is_written_back():
    body = '<Precondition if="" else="FAILURE"><A/></Precondition>'
    assert body_of(load_xml(file(body))) == body


RECOVERY = '<RecoveryNode number_of_retries="{}"><A x="1"/><B/></RecoveryNode>'
SWITCH = '<Switch2 variable="v" case_1="1" case_2="2"><A/><B/><{}/></Switch2>'
PARALLEL = '<Parallel success_count="1" failure_count="{}" _btlab="Parallel">{}</Parallel>'


@pytest.mark.parametrize(
    ("body", "change", "expected"),
    [
        ('<Go to="{a}"/>', lambda e: e.set(name="home"), '<Go to="{a}" name="home"/>'),
        ('<Go to="a"/>', lambda e: e.set(script="RS"), '<Go to="a" _btlab_script="RS"/>'),
        ('<Go to="a"/>', lambda e: e.wrap("Invert"), '<Inverter><Go to="a"/></Inverter>'),
        ('<Go to="a"/>', lambda e: e.modify(result="invert"), '<Inverter><Go to="a"/></Inverter>'),
        ('<Go to="a"/>', lambda e: e.set(kind="Wait", name=None), '<Sleep msec="10000"/>'),
        ('<Sleep msec="5"/>', lambda e: e.set(seconds=2), '<Sleep msec="2000"/>'),
        (RECOVERY.format(2), lambda e: e.set(retries=5), RECOVERY.format(5)),
        ('<Odd x="1"><A/><B/></Odd>', lambda e: e.move("A", ()), '<Odd x="1"><B/><A/></Odd>'),
        (
            '<Parallel success_count="{n}"><A/></Parallel>',
            lambda e: e.set(failures=-1),
            '<Parallel success_count="{n}" failure_count="-1"><A/></Parallel>',
        ),
        (
            '<Sequence name="s" _post="n=1"><A/></Sequence>',
            lambda e: e.set(memory=False),
            '<ReactiveSequence name="s" _post="n=1"><A/></ReactiveSequence>',
        ),
        (
            '<Inverter name="i" _skipIf="x"><A/></Inverter>',
            lambda e: e.set("i", kind="Force"),
            '<ForceSuccess name="i" _skipIf="x"><A/></ForceSuccess>',
        ),
        ('<A _skipIf="x" y="1"/>', lambda e: e.delete("x"), '<A y="1"/>'),
        ('<A _skipIf="x" y="1"/>', lambda e: e.unwrap(()), '<A y="1"/>'),
        (
            '<A _skipIf="x"/>',
            lambda e: e.wrap("Invert", "A"),
            '<Inverter><A _skipIf="x"/></Inverter>',
        ),
        ('<A _skipIf="x"/>', lambda e: e.set("x", _skipIf="y"), '<A _skipIf="y"/>'),
        (
            '<A _skipIf="x"/>',
            lambda e: (e.delete("A"), e.add(load_xml(file('<B _skipIf="y"/>')))),
            '<B _skipIf="y"/>',
        ),
        (SWITCH.format("C"), lambda e: (e.delete("C"), e.add(Stub("D"))), SWITCH.format("D")),
        (PARALLEL.format(1, "<A/>"), lambda e: e.add(Stub("B")), PARALLEL.format(2, "<A/><B/>")),
    ],
)
def test_one_edit_changes_only_what_it_must(body, change, expected):
    editor = edit(load_xml(file(body)))
    change(editor)
    assert body_of(editor.tree) == expected


def test_the_picture_shows_the_port_as_it_has_been_set():
    editor = edit(load_xml(file(RECOVERY.format(2))))
    editor.set(retries=5)
    assert "number_of_retries = 5" in repr(editor.tree)


@pytest.mark.parametrize(
    ("body", "change", "message"),
    [
        ('<A _skipIf="x"/>', lambda e: e.set("x", name="y"), "`x` comes from `_skipIf` of `A`"),
        ('<A _skipIf="x"/>', lambda e: e.set(reactive=True), "no setting or port 'reactive'"),
        (SWITCH.format("C"), lambda e: e.wrap("Invert", (0,)), "comes from the ports of"),
        (SWITCH.format("C"), lambda e: (e.delete("C"), e.delete()), "That slot is empty"),
        ("<Sequence><A/></Sequence>", lambda e: e.set(shuffle=True), "no equivalent"),
    ],
)
def test_an_edit_that_the_file_cannot_say_is_refused(body, change, message):
    editor = edit(load_xml(file(body)))
    with pytest.raises(TreeError, match=message):
        to_xml(change(editor) or editor.tree)


def test_a_file_that_an_earlier_release_wrote_opens_whole():
    path = Path(__file__).with_name("written-by-0.1.xml")
    tree = load_xml(path)
    assert to_xml(tree) == to_xml(edit(tree).tree) == path.read_text()
    parallel, choice, retry, _, star = tree.children
    _, repeat, ringing = choice.children
    assert [type(node) for node in (parallel, choice, repeat, ringing, retry)] == [
        *(bt.Parallel, bt.IfElse, bt.Repeat, bt.Retry, bt.Retry)
    ]
    assert (parallel.need, repeat.times, ringing.attempts, retry.attempts) == (2, 3, 2, None)
    assert (parallel.children[0].name, parallel.children[0].script) == ("look round", "RS")
    assert (type(star).__name__, choice.memory) == ("SequenceStar", False)
