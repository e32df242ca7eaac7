"""No change gives a child another role. A child that had one leaves a gap."""

import pytest

from btlab import SUCCESS, IfElse, Node, Sequence, StateMachine, Stub, Transition, TreeError, edit
from btlab.formats import load_xml
from btlab.formats.parts import GAP
from btlab.views.editor.gestures import Gestures
from tests.formats.xml.xml_trees import file, quietly

A, B, C = map(Stub, "abc")


class Backup(Node):
    def __init__(self, task: Node, fallback: Node, *, name=None):
        super().__init__(task, fallback, name=name)

    def tick(self, run):
        return run.children[0].tick()


class Labelled(Node):
    """Its children have roles, though its constructor does not name them."""

    tick = Backup.tick

    def describe_node(self):
        return super().describe_node().but(roles=("try", "recover", "give up"))


def from_xml(body):
    return quietly(load_xml, file(body))


WITH_ROLES = {
    "IfElse": IfElse(A, B, C),
    "StateMachine": StateMachine(
        {"x": A, "done": SUCCESS, "y": B}, Transition("x", "y", on=SUCCESS)
    ),
    "named children": Backup(A, B),
    "described roles": Labelled(A, B, C),
    "RecoveryNode": from_xml("<RecoveryNode><a/><b/></RecoveryNode>"),
    "WhileDoElse": from_xml("<WhileDoElse><a/><b/><c/></WhileDoElse>"),
}
with_roles = pytest.mark.parametrize("tree", WITH_ROLES.values(), ids=WITH_ROLES)


def children(editor, path=()):
    return " ".join("_" if c is GAP else c.title for c in editor.state.draft.at(path).children)


@with_roles
@pytest.mark.parametrize(
    "remove",
    [
        lambda editor: editor.delete((0, 0)),
        lambda editor: editor.unwrap((0, 0)),
        lambda editor: editor.move((0, 0), ()),
        lambda editor: (editor.select((0, 0)), Gestures(editor).command("cut")),
    ],
    ids=["delete", "unwrap", "move", "cut"],
)
def test_a_removed_child_leaves_a_gap_that_can_be_filled_again(tree, remove):
    editor = edit(Sequence(tree))
    _, *others = editor.state.draft.at((0,)).children
    remove(editor)
    assert editor.state.draft.at((0,)).children == (GAP, *others)
    with pytest.raises(TreeError, match="not ready yet"):
        editor.tree  # noqa: B018
    assert "..." in editor.source
    editor.add(tree.children[0], (0, 0))
    assert repr(editor.tree.children[0]) == repr(tree)


@with_roles
@pytest.mark.parametrize(
    "change",
    [
        lambda editor: editor.add("Stub", (), 0),
        lambda editor: editor.move((1,), (), 0),
        lambda editor: editor.add(A, (), 1),
    ],
)
def test_nothing_is_pushed_in_between_children_with_roles(tree, change):
    editor = edit(tree)
    with pytest.raises(TreeError, match="no room for another child there"):
        change(editor)
    assert repr(editor.tree) == repr(tree)


@with_roles
def test_a_wrapper_takes_the_slot_and_gives_it_back_only_to_one_child(tree):
    editor = edit(tree)
    others = [child.name for child in tree.children[1:]]
    editor.wrap("Sequence", (0,))
    assert children(editor) == " ".join(["Sequence", *others])
    editor.add("Stub", (0,))
    with pytest.raises(TreeError, match="no room above"):
        editor.unwrap((0,))
    editor.delete("stub")
    editor.unwrap((0,))
    assert repr(editor.tree) == repr(tree)


def test_a_branch_of_a_switch_leaves_a_gap_and_its_test_stays():
    switch = from_xml('<Switch2 variable="v" case_1="1" case_2="2"><a/><b/><c/></Switch2>')
    editor = edit(switch)
    editor.delete("a")
    assert children(editor) == "v == 1 _ v == 2 b c"
    assert "has an empty slot" in editor.message
    editor.add(switch.children[1])
    for refused in (editor.delete, editor.unwrap, lambda path: editor.move(path, ())):
        with pytest.raises(TreeError, match="`v == 1` comes from the ports of `Switch2`"):
            refused((0,))
    with pytest.raises(TreeError, match="no room for another child there"):
        editor.add("Stub", (), 1)
    assert repr(editor.tree) == repr(switch)


def test_the_message_the_source_and_the_picture_name_the_empty_slot():
    editor = edit(Backup(A, B))
    editor.delete("a")
    assert editor.message == "`Backup` needs a child for `task`."
    assert editor.source.endswith('tree = Backup(..., Stub("b"))')
    assert [(box.role, box.node.name) for box in editor.state.diagram.boxes[1:]] == [
        ("task", "empty"),
        ("fallback", "b"),
    ]
    assert repr(editor) == "<Editor with 2 nodes>"
    for refused in (editor.delete, editor.unwrap, editor.set, editor.modify):
        with pytest.raises(TreeError, match="That slot is empty"):
            refused()


def test_an_optional_slot_may_stay_empty():
    editor = edit(IfElse(A, B, C))
    editor.delete("c")
    assert repr(editor.tree) == repr(IfElse(A, B))
    assert editor.source.endswith('tree = IfElse(Stub("a"), Stub("b"))')


def test_the_keys_move_a_child_into_a_gap_and_never_past_a_sibling():
    editor = edit(IfElse(A, B))
    editor.select("b")
    for way, expected in [("right", "a _ b"), ("left", "a b _"), ("left", "a b _")]:
        Gestures(editor).command(f"move {way}")
        assert children(editor) == expected
    assert "Use an empty slot" in editor.state.notice


@pytest.mark.parametrize(
    ("tree", "deleted", "kinds", "expected", "is_ready"),
    [
        (IfElse(A, B, C), None, ["Sequence"], "a b c", True),
        (IfElse(A, B), None, ["Sequence"], "a b", True),
        (Sequence(A, B), None, ["IfElse"], "a b _", True),
        (Sequence(A, B, C, A), None, ["IfElse"], "a b c a", False),
        (IfElse(A, B, C), "a", ["Sequence"], "_ b c", False),
        (IfElse(A, B, C), "a", ["Sequence", "IfElse"], "_ b c", False),
        (IfElse(A, B), None, [Backup], "_ _ a b", False),
        (IfElse(A, B, C), None, [Backup, "IfElse"], "a b c", True),
        (Backup(A, B), "a", ["Invert"], "_ _ b", False),
    ],
)
def test_another_kind_gives_no_child_another_role(tree, deleted, kinds, expected, is_ready):
    editor = edit(tree)
    if deleted:
        editor.delete(deleted)
    for kind in kinds:
        editor.set((), kind=kind)
    assert (children(editor), not editor.message) == (expected, is_ready)


@pytest.mark.parametrize(
    ("states", "expected"), [("yx", "b a"), ("xz", "a b"), ("wxy", "_ a b"), ("y", "b a")]
)
def test_a_child_stays_with_its_state_when_the_states_change(states, expected):
    editor = edit(StateMachine({"x": A, "y": B}))
    editor.set(states=dict.fromkeys(states))
    assert children(editor) == expected
    assert bool(editor.message) == (len(states) != 2)


@pytest.mark.parametrize(("index", "left"), [(0, "b c"), (1, "a c"), (2, "a b")])
def test_an_empty_slot_among_any_number_of_children_can_be_deleted(index, left):
    class Shifts(Sequence):
        def describe_node(self):
            return super().describe_node().but(roles=("early", "late", "night"))

    editor = edit(Shifts(A, B, C))
    editor.delete((index,))
    assert editor.message == "`Shifts` has an empty slot. Fill it, or delete it."
    editor.delete((index,))
    assert (children(editor), editor.message) == (left, "")


def test_a_class_that_hides_its_settings_is_told_where_to_keep_them():
    class Hidden(Sequence):
        def __init__(self, *children, need=1):
            super().__init__(*children)
            self.n = need

    with pytest.raises(TreeError, match="keep each in an attribute of the same name"):
        edit(Hidden(A, B, need=2)).set((), need=1)
