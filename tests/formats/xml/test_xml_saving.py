"""A robot's file is saved with the edit, and with no other difference."""

from itertools import count
from random import Random
from xml.etree import ElementTree as XML

import pytest

from btlab import Blackboard, Brain, Stub, TreeError, edit
from btlab.formats import load_xml, to_xml
from tests.formats.xml.xml_trees import NAV2, file, random_file
from tests.lab import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:.*(is loaded|is written)")

ROVER = """<?xml version="1.0"{declared}?>
<!-- Café rover -->
<root BTCPP_format = '4' main_tree_to_execute="Main" >
\t<include path="arm.xml"/>
\t<BehaviorTree ID="Main">
\t\t<Sequence>
\t\t\t<!-- <Beep/> is too loud -->
\t\t\t<Action ID="Drive"  name='go'
\t\t\t        to="{{café}}" _skipIf="a<1 && b"/>  <!-- slowly -->

\t\t\t<SubTree ID="Wave"></SubTree>
\t\t</Sequence>
\t</BehaviorTree>
\t<BehaviorTree ID="Spare"><Nap/></BehaviorTree>
</root>"""
ARM = '<root BTCPP_format="4"><BehaviorTree ID="Wave"><Lift by="2"/></BehaviorTree></root>'
TEXT = ROVER.format(declared="")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "arm.xml").write_text(ARM)
    (tmp_path / "rover.xml").write_bytes(TEXT.encode())
    return tmp_path / "rover.xml"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark", "declared"),
    [
        *(("utf-8", "", ""), ("utf-8", "\ufeff", "UTF-8"), ("utf-16-le", "\ufeff", "UTF-16")),
        *(("utf-16-be", "\ufeff", ""), ("latin-1", "", "ISO-8859-1"), ("cp1252", "", "")),
    ],
)
def test_a_file_keeps_its_encoding_and_its_line_ends(path, encoding, mark, declared, newline):
    def encoded(text):
        return (mark + text).replace("\n", newline).encode(encoding, "xmlcharrefreplace")

    text = ROVER.format(declared=declared and f' encoding="{declared}"')
    path.write_bytes(encoded(text))
    editor = edit(file=path)
    editor.set("go", name="走 é")
    editor.add(Stub("Park"), ())
    changed = text.replace("'go'", "'走 é'").replace("</SubTree>", "</SubTree>\n\t\t\t<Park/>")
    assert path.read_bytes() == encoded(changed)
    assert "[走 é" in repr(load_xml(path))
    editor.undo()
    editor.undo()
    assert path.read_bytes() == encoded(text)
    assert len([*path.parent.iterdir()]) == 2


def test_a_change_to_an_included_tree_leaves_that_file_alone(path):
    editor = edit(file=path)
    editor.set("Lift", name="up")
    assert "It now has the tree `Wave_2`" in editor.state.keeper.text
    assert path.with_name("arm.xml").read_text() == ARM
    assert '<include path="arm.xml"/>' in path.read_text("utf-8")
    assert "[up Lift, by = 2]" in repr(load_xml(path))


def test_a_copy_in_another_folder_has_the_included_trees(path):
    tree, copy = load_xml(path), path.parent / "elsewhere/copy.xml"
    edit(tree, file=copy).save()
    assert repr(load_xml(copy)) == repr(tree)
    assert "<!-- slowly -->" in copy.read_text("utf-8")


def test_a_robot_can_run_the_file_while_the_tree_is_half_built(path):
    editor = edit(file=path)
    editor.add("Retry", ())
    before, draft, _ = path.read_text("utf-8").partition("\n\t<btlab_draft")
    assert (before, bool(draft)) == (TEXT.removesuffix("\n</root>"), True)
    edit(file=path).delete("Retry")
    assert path.read_text("utf-8") == TEXT


def test_a_file_that_changed_on_disk_is_kept(path):
    editor, theirs = edit(file=path), TEXT.replace("slowly", "fast").encode()
    path.write_bytes(theirs)
    with pytest.warns(UserWarning, match="It holds other work"):
        editor.set("go", name="ours")
    assert path.read_bytes() == theirs
    editor.save()
    assert path.read_text("utf-8") == TEXT.replace("'go'", "'ours'")
    assert path.with_name("rover_copy1.xml").read_bytes() == theirs


def test_after_loading_a_changed_file_its_new_text_is_the_one_that_is_kept(path):
    editor, theirs = edit(file=path), TEXT.replace("slowly", "fast")
    path.write_bytes(theirs.encode())
    editor.load()
    editor.set("go", name="ours")
    assert path.read_text("utf-8") == theirs.replace("'go'", "'ours'")


@pytest.mark.parametrize("text", [TEXT[:-9], TEXT.replace("a<1", "a<"), "<root><Other/></root>"])
def test_a_file_that_cannot_be_read_is_not_written(path, text):
    path.write_bytes(text.encode())
    editor = edit(Stub("a"), file=path)
    with pytest.raises(TreeError, match="was not opened"):
        editor.tree  # noqa: B018
    with pytest.warns(UserWarning, match="Not saved"):
        editor.set(name="b")
    assert path.read_bytes() == text.encode()


def test_a_tree_keeps_its_functions_and_enums_when_its_own_file_is_picked_up(tmp_path):
    def paint(agent, ports, coats):
        agent.painted = ports["colour"], coats
        return True

    body = '<Sequence><Script code="c := RED"/><Paint colour="{c}" coats="1"/>'
    body += '<Paint colour="{c}" coats="2"/></Sequence>'
    (path := tmp_path / "t.xml").write_text(file(body))
    editor = edit(load_xml(path, {"Paint": paint}, enums={"RED": 3}), file=path)
    Brain(editor.tree, agent := Blackboard()).tick()
    assert agent.painted == (3, "2")
    editor.set((2,), name="again")
    assert path.read_text() == file(body.replace('"2"', '"2" name="again"'))


def test_the_courier_is_written_as_it_was_read():
    tree = load_xml(courier := ROOT / "notebooks/courier.xml")
    assert to_xml(edit(tree).tree) == to_xml(tree) == courier.read_text()


def commented_file(random):
    """Return a file in which each node has a name of its own, and some have a comment."""
    root, numbers = XML.fromstring(random_file(random, also=NAV2)[0]), count()
    XML.SubElement(XML.SubElement(root, "BehaviorTree", ID="Spare"), "Nap")
    trees = [root[0]]
    for tree in trees:  # It grows, by each tree that is used.
        trees += [root.find(f"*[@ID='{use.get('ID')}']") for use in tree.iter("SubTree")]
    for above in [element for tree in trees for element in tree.iter()]:
        for node in list(above):
            node.set("name", f"node{next(numbers)}")
            if not len(node):
                node.set("goal", "{goal}")
            if random.random() < 0.3:
                above.insert([*above].index(node), XML.Comment(f" On {node.get('name')} "))
    return root


def text_of(root):
    XML.indent(root, "    ")
    return XML.tostring(root, "unicode") + "\n"


def edit_both(editor, root, random):
    """Make one random edit in the editor, and the same in the file's elements."""
    parents = {node: above for above in root.iter() for node in above if node.get("name")}
    how = random.choice(["rename", "port", "condition", "wrap", "add", "delete", "move"])
    lists = [node for node in parents if node.tag.endswith(("Sequence", "Fallback"))]
    in_lists = [node for node, above in parents.items() if above in lists]
    leaves = [node for node in parents if node.get("goal") and node.tag != "SubTree"]
    spare = [n for n in in_lists if n in leaves and len(parents[n].findall("*[@name]")) > 1]
    choices = {"port": leaves, "add": lists, "delete": spare, "move": in_lists}
    if not (nodes := choices.get(how, [*parents])):
        return edit_both(editor, root, random)
    node = random.choice(nodes)
    name, above = node.get("name"), parents[node]
    at = [*above].index(node)
    own = slice(at - (at > 0 and above[at - 1].tag is XML.Comment), at + 1)  # With its comment.
    changes = {"rename": {"name": "a & b"}, "port": {"goal": "{dock}"}}
    if change := (changes | {"condition": {"_successIf": "n < 2"}}).get(how):
        editor.set(name, **change)
        node.attrib.update(change)
    elif how == "wrap":
        editor.wrap("Invert", name)
        (inverter := XML.Element("Inverter")).extend(above[own])
        above[own] = [inverter]
    elif how == "add":
        editor.add(Stub("New"), name)
        XML.SubElement(node, "New")
    elif how == "delete":
        editor.delete(name)
        above.remove(node)
    else:
        editor.move(name, above.get("name"), 0)
        moved, above[own] = above[own], []
        above[:0] = moved
    return how


def test_one_random_edit_is_the_only_difference(tmp_path):
    made = set()
    for seed in range(70):
        root, path = commented_file(random := Random(seed)), tmp_path / f"{seed}.xml"
        path.write_text(text_of(root))
        made.add(edit_both(editor := edit(file=path), root, random))
        assert path.read_text() == to_xml(editor.tree) == text_of(root), seed
    assert len(made) == 7
