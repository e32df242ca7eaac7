"""What `to_xml` writes means what its tree means, here and in BehaviorTree.CPP."""

from xml.etree import ElementTree as XML

import pytest

import btlab as bt
from btlab import Stub, TreeError, edit
from btlab.formats import load_xml, to_xml
from tests.formats.xml.xml_trees import file
from tests.trees.test_peers import peer

pytestmark = pytest.mark.filterwarnings("ignore")

KEEP = '<BehaviorTree ID="Keep"><Script code="@kept := given"/></BehaviorTree>'
SILENT = 'main_tree_to_execute="Main"'
FILES = {
    "a literal, with no format": file('<SubTree ID="Keep" given="slow"/>', KEEP, SILENT),
    "a literal that is also a key": file(
        """<Sequence><SetBlackboard output_key="gait" value="run"/>
        <SubTree ID="Copy" given="gait"/></Sequence>""",
        '<BehaviorTree ID="Copy"><Switch2 variable="{given}" case_1="gait" case_2="run">'
        "<A/><AlwaysFailure/><AlwaysSuccess/></Switch2></BehaviorTree>",
        SILENT,
    ),
    "a default": file(
        '<SubTree ID="Keep"/>',
        KEEP + '<TreeNodesModel><SubTree ID="Keep"><input_port name="given" default="x"/></SubTree>'
        "</TreeNodesModel>",
    ),
    "a tree and a leaf with one ID": file(
        '<Sequence><SubTree ID="Keep" given="y"/><Action ID="A"/></Sequence>',
        KEEP + '<TreeNodesModel><SubTree ID="Keep"/><Action ID="Keep"/></TreeNodesModel>',
    ),
    "a tree defined twice": file(
        '<SubTree ID="Keep" given="z"/>', '<BehaviorTree ID="Keep"><A/></BehaviorTree>' + KEEP
    ),
    "no ID": '<root BTCPP_format="4"><BehaviorTree><A/></BehaviorTree></root>',
    "a rule of dashes": file("<!-- ---- a -- b ---><A/>"),
    "loose XML": file("""<Script code="a := 1 < 2 && 1;\n b := 'R&D'" name='say "hi"'/>"""),
}


def run_there(make):
    """Return the answer of one tick in BehaviorTree.CPP, its visits and its blackboard."""
    cpp, visits = peer("behaviortreepy"), []
    factory = cpp.BehaviorTreeFactory()
    factory.register_simple_action("A", lambda node: visits.append("A") or cpp.NodeStatus.SUCCESS)
    tree = make(factory)
    answer, board = tree.tick_exactly_once(), tree.root_blackboard()
    return answer, visits, {key: board.get_string(key) for key in board.get_keys()}


def run_text_there(text):
    return run_there(lambda factory: factory.create_tree_from_text(text))


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_a_written_file_runs_as_the_original(text):
    written = to_xml(tree := load_xml(text))
    XML.fromstring(written)
    assert repr(load_xml(written)) == repr(tree)
    assert run_text_there(written) == run_text_there(text)


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_a_tree_means_the_same_inside_another(text):
    tree = bt.Sequence(load_xml(text), memory=True)
    again = load_xml(to_xml(tree))
    assert repr(again.children[0]) == repr(tree.children[0])
    ours, theirs = bt.Brain(again, bt.Blackboard()), bt.Brain(tree, bt.Blackboard())
    assert (ours.tick(), vars(ours.agent)) == (theirs.tick(), vars(theirs.agent))


def test_a_file_whose_format_is_a_guess_stays_as_it_is():
    text = file("<RoundRobin><A/></RoundRobin>", root=SILENT)
    assert to_xml(load_xml(text)) == text + "\n"


def test_a_guessed_format_is_upgraded_once_an_edit_takes_away_its_sign():
    editor = edit(load_xml(FILES["a literal that is also a key"]))
    editor.set((), _skipIf="done")
    root = XML.fromstring(to_xml(editor.tree))
    assert (root.get("BTCPP_format"), root.find(".//SubTree").get("given")) == ("4", "{gait}")


def test_included_trees_and_their_models_are_written_out(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/keep.xml").write_text(FILES["a default"].replace("Main", "Unused"))
    main = tmp_path / "main.xml"
    main.write_text(file('<SubTree ID="Keep"/>', '<!-- Why --><include path="parts/keep.xml"/>'))
    written = to_xml(load_xml(main))
    assert "<!-- Why -->" in written
    assert repr(load_xml(written)) == repr(load_xml(main))
    original = run_there(lambda factory: factory.create_tree_from_file(str(main)))
    assert run_text_there(written) == original
    assert original[2] == {"kept": "x"}


def test_an_include_that_was_not_found_stays_even_from_an_included_file(tmp_path):
    (tmp_path / "more.xml").write_text('<root><include ros_pkg="arm" path="grip.xml"/></root>')
    (tmp_path / "main.xml").write_text(file('<SubTree ID="Grip"/>', '<include path="more.xml"/>'))
    includes = XML.fromstring(to_xml(load_xml(tmp_path / "main.xml"))).findall("include")
    assert [include.attrib for include in includes] == [{"ros_pkg": "arm", "path": "grip.xml"}]


def test_no_tree_takes_the_id_of_a_subtree_that_was_not_found():
    tree = bt.Sequence(load_xml(file('<SubTree ID="MainTree"/>')))
    assert load_xml(to_xml(tree)).children[0].children == ()


def test_one_tree_with_two_sets_of_defaults_is_written_twice():
    texts = FILES["a default"], FILES["a default"].replace('"x"', '"other"')
    for first, last, kept in [(*texts, "other"), (*reversed(texts), "x")]:
        written = to_xml(bt.Sequence(load_xml(first), load_xml(last)))
        assert run_text_there(written)[2] == {"kept": kept}


def test_the_tree_that_was_chosen_is_the_main_one():
    written = to_xml(load_xml(FILES["a default"], tree="Keep"))
    assert written == FILES["a default"].replace(SILENT, SILENT.replace("Main", "Keep")) + "\n"


def test_a_leaf_does_not_take_the_id_of_a_tree():
    tree = bt.Sequence(Stub("MainTree"), Stub("Keep"), load_xml(FILES["a default"]))
    tags = [leaf.tag for leaf in XML.fromstring(to_xml(tree))[0][0]]
    assert tags == ["MainTree_2", "Keep_2", "SubTree"]


def test_behaviortree_cpp_runs_the_last_whole_tree_of_a_half_built_file(tmp_path):
    (path := tmp_path / "t.xml").write_text(text := FILES["a tree and a leaf with one ID"])
    edit(file=path).add("Retry", ())
    assert "<btlab_draft" in path.read_text()
    assert run_text_there(path.read_text()) == run_text_there(text)


def test_a_new_leaf_in_format_3_is_not_taken_for_the_tree_of_its_name(tmp_path):
    path = tmp_path / "old.xml"
    path.write_text(file("<SequenceStar><A/></SequenceStar>", KEEP, SILENT))
    edit(file=path).add(Stub("Keep"), ())
    assert load_xml(path).children[1].children == ()


def test_an_element_that_its_file_would_read_as_another_is_refused():
    editor = edit(load_xml(file("<RoundRobin><A/></RoundRobin>", root=SILENT)))
    editor.add(load_xml(file("<RoundRobin><B/></RoundRobin>")), ())
    with pytest.raises(TreeError, match=r'would mean <RoundRobin wrap_around="true" />'):
        to_xml(editor.tree)


@pytest.mark.filterwarnings("error")
def test_a_skip_that_would_go_further_in_the_file_is_warned_of():
    skipped = load_xml(file('<A _skipIf="true"/>'))
    to_xml(bt.Sequence(skipped, bt.Stub("B")))  # It would be an error to warn.
    with pytest.warns(UserWarning, match="pass a child's SKIPPED on: 'Invert'"):
        to_xml(bt.Sequence(bt.Invert(skipped), bt.Stub("B")))
