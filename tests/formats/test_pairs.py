"""Children that come in pairs, as Utility's do, in each format and in the editor."""

from runpy import run_path
from typing import Annotated

import pytest

from btlab import (
    RUNNING,
    Action,
    Blackboard,
    Brain,
    Node,
    Sequence,
    Stub,
    TreeError,
    Utility,
    edit,
)
from btlab.formats import NodeTable, to_py_trees, to_python, to_xml
from btlab.tracing.model.outline import outline
from btlab.views.editor.fields import setting_fields
from btlab.views.editor.gestures import Gestures


def fear(duck):
    return duck.fear


def hunger(duck):
    return duck.hunger


def sleepiness(duck):
    return 0


FLEE, EAT, NAP = Stub("flee", "R"), Stub("eat", "R"), Stub("nap", "R")
MOOD = Utility((fear, FLEE), (hunger, Sequence(EAT, name="feed")), stickiness=0.5, name="mood")


class Lottery(Node):
    def __init__(self, *tickets: tuple[Annotated[float, "weight"], Node], name=None):
        super().__init__(*[child for _, child in tickets], name=name)
        self.tickets = tickets

    def tick(self, run):
        return RUNNING


class Moody(Utility):
    def __init__(self, *options, **settings):
        super().__init__(*options, **settings)


def pairs(tree):
    return [(score.name, child.name) for score, child in tree.options]


@pytest.mark.parametrize(
    "tree",
    [
        MOOD,
        Utility(),
        Utility((lambda duck: 1 - duck.fear, MOOD), (fear, MOOD)),
        Moody((fear, FLEE), (hunger, FLEE), stickiness=2),
        Lottery((0, FLEE), (2.5, MOOD)),
    ],
    ids=lambda tree: tree.name,
)
def test_python_tables_and_the_editors_files_give_the_tree_again(tree, tmp_path):
    (tmp_path / "built.py").write_text(source := to_python(tree))
    names = run_path(tmp_path / "built.py")
    assert "Define these first" not in source
    assert "stickiness=0," not in source
    for rebuilt in names["tree"], NodeTable.from_tree(tree).to_tree():
        assert outline(rebuilt) == outline(tree)
    for file in tmp_path / "tree.py", tmp_path / "tree.xml":
        edit(tree, file=file).set((), name="saved")
        again = edit(tree, file=file)
        assert again.tree.name == "saved"
        again.set((), name=tree.name)
        assert outline(again.tree) == outline(tree)


def test_a_subtree_that_two_pairs_share_is_written_once():
    assert to_python(Utility((fear, MOOD), (hunger, MOOD))).count('name="mood"') == 1


def test_a_row_takes_its_score_as_a_setting():
    table = NodeTable()
    root = table.add("utility", stickiness=1)
    row = table.add("Stub", root, name="flee", score=fear)
    assert table[row].settings == {"name": "flee", "score": fear}
    assert pairs(table.to_tree()) == [("fear", "flee")]
    table.add("Stub", root, name="eat")
    with pytest.raises(TreeError, match="Row 0: `Utility` needs a `score` for `eat`"):
        table.to_tree()


def test_py_trees_ticks_it_as_a_brain_does():
    def build(log):
        def task(name):
            return Action(lambda duck: log.append(name) or RUNNING, name=name)

        return Utility((fear, task("flee")), (hunger, task("eat")), stickiness=1)

    ours, theirs, duck = [], [], Blackboard(fear=2)
    brain, root = Brain(build(ours), duck), to_py_trees(build(theirs), duck)
    for duck.hunger in 1, 2.5, 4, 1.5, 0:
        brain.tick()
        root.tick_once()
    assert ours == theirs == ["flee", "flee", "eat", "eat", "flee"]


def test_xml_refuses_it():
    with pytest.raises(TreeError, match=r"'mood'.*no equivalent of this Utility"):
        to_xml(MOOD)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda e: e.move("flee", "mood"), [("hunger", "feed"), ("fear", "flee")]),
        (lambda e: e.move("feed", "mood", 0), [("hunger", "feed"), ("fear", "flee")]),
        (lambda e: e.delete("flee"), [("hunger", "feed")]),
        (lambda e: e.wrap("Invert", "flee"), [("fear", "Invert"), ("hunger", "feed")]),
        (lambda e: e.unwrap("feed"), [("fear", "flee"), ("hunger", "eat")]),
        (lambda e: e.set("flee", score=hunger, name="go"), [("hunger", "go"), ("hunger", "feed")]),
        (lambda e: e.set("feed", kind="Selector"), [("fear", "flee"), ("hunger", "feed")]),
        (lambda e: e.modify("flee", times=2), [("fear", "Repeat"), ("hunger", "feed")]),
        (lambda e: [e.move("flee", "feed"), e.move("flee", "mood", 0)], pairs(MOOD)),
        (lambda e: [e.set((), kind=kind) for kind in ("Selector", "Utility")], pairs(MOOD)),
        (lambda e: [e.delete("flee"), e.undo()], pairs(MOOD)),
        (
            lambda e: [e.add(NAP, "mood", 1), e.set(score=sleepiness)],
            [("fear", "flee"), ("sleepiness", "nap"), ("hunger", "feed")],
        ),
    ],
)
def test_the_editor_keeps_each_score_with_its_child(change, expected):
    change(editor := edit(MOOD))
    assert pairs(editor.tree) == expected


def test_cut_and_paste_keep_the_score():
    hand = Gestures(editor := edit(MOOD))
    editor.select("flee")
    hand.command("cut")
    editor.select("mood")
    hand.command("paste")
    assert pairs(editor.tree) == [("hunger", "feed"), ("fear", "flee")]


def test_a_new_child_waits_for_its_score_even_in_the_file(tmp_path):
    def opened():
        return edit(MOOD, leaves=[NAP, sleepiness], file=tmp_path / "tree.py")

    opened().add("nap", "mood")
    editor = opened()
    assert editor.message == "`mood` needs a `score` for `nap`."
    assert '(..., Stub("nap", script="R"))' in editor.source
    field = setting_fields(editor.state.draft, (2,), editor.state.palette)[0].shown()
    assert field["choices"] == ["–", "fear", "hunger", "sleepiness"]
    Gestures(editor).enter((2,), "settings", "score", "3")
    assert pairs(opened().tree)[2] == ("sleepiness", "nap")


def test_a_file_with_a_pair_the_wrong_way_round_is_refused(tmp_path):
    (file := tmp_path / "tree.py").write_text('tree = Utility((Stub("flee"), fear))\n')
    with pytest.raises(TreeError, match=r"line 1: a pair is the wrong way round"):
        edit(MOOD, file=file).tree  # noqa: B018


def test_a_node_of_ones_own_names_the_other_half_of_its_pairs():
    editor = edit(Lottery((1, FLEE), (2, EAT)))
    Gestures(editor).enter((0,), "settings", "weight", "0.5")
    editor.move("flee", ())
    assert editor.tree.tickets == ((2, EAT), (0.5, FLEE))
