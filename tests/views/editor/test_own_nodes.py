"""A class of the user's own opens in the editor as a built-in one does."""

from enum import Enum
from typing import Literal

import pytest

from btlab import FAILURE, SUCCESS, Decorator, Guard, Node, Selector, Status, Stub, edit
from btlab.formats import NodeTable, to_python
from btlab.trees.taps import attributes_of
from btlab.views.editor.fields import setting_fields
from btlab.views.editor.gestures import Gestures
from btlab.worlds import Duck
from tests.manual import vote_cell

A, B, C = map(Stub, "abc")
Mood = Enum("Mood", "calm wild")


class BestOf(Node):
    """Succeed if enough children do."""

    def __init__(self, *children, need: int = 2, name=None):
        super().__init__(*children, name=name)
        self.need = need

    def tick(self, run):
        answers = [child.tick() for child in run.children]
        return SUCCESS if answers.count(SUCCESS) >= self.need else FAILURE


class Careful(Selector):
    def __init__(self, *children, need=2, **options):
        super().__init__(*children, **options)
        self.need = need


class CountFirst(BestOf):
    def __init__(self, need, *children):
        super().__init__(*children, need=need)


class Listed(BestOf):
    def __init__(self, children, need=2):
        super().__init__(*children, need=need)


class Routine(Node):
    tick = Decorator.tick

    def __init__(self, work: "Node", before: Node | None = None, after: Node | None = None):
        super().__init__(*filter(None, [before, work, after]))
        self.work, self.before, self.after = work, before, after


class Modes(Node):
    tick = Decorator.tick

    def __init__(self, modes: dict[str, Node], *, last_resort: Node):
        super().__init__(*modes.values(), last_resort)
        self.modes, self.last_resort = modes, last_resort


class Typed(Guard):
    def __init__(
        self,
        child,
        when,
        mood: Mood = Mood.calm,
        side: Literal["left", "right"] = "left",
        answer: Status | None = None,
        motto: str = "",
        loud=False,
        rate: float = 1.0,
        other: "NotImported" = 0,  # noqa: F821
    ):
        super().__init__(child, when)
        vars(self).update(mood=mood, side=side, answer=answer, motto=motto)
        vars(self).update(loud=loud, rate=rate, other=other)


def rebuilt(source):
    scope = dict(globals())
    exec(source, scope)
    return scope["tree"]


@pytest.mark.parametrize(
    "tree",
    [BestOf(A, B), Careful(A, B, memory=True), CountFirst(2, A, B), Listed([A, B])],
    ids=lambda tree: type(tree).__name__,
)
def test_its_children_and_settings_are_edited_and_rebuilt(tree):
    editor = edit(tree)
    editor.add(C, ())
    editor.move("c", (), 0)
    editor.delete("a")
    Gestures(editor).enter((), "settings", "need", "1")
    for result in (editor.tree, rebuilt(editor.source)):
        assert (type(result), result.need, result.symbol) == (type(tree), 1, tree.symbol)
        assert [child.name for child in result.children] == ["c", "b"]


@pytest.mark.parametrize(
    ("tree", "source"),
    [
        (Routine(A, after=B), 'Routine(Stub("a"), after=Stub("b"))'),
        (Routine(A, B, C), 'Routine(Stub("a"), Stub("b"), Stub("c"))'),
        (Modes({"x": A}, last_resort=B), 'Modes(modes={"x": Stub("a")}, last_resort=Stub("b"))'),
    ],
)
def test_each_child_is_found_in_its_own_slot(tree, source):
    assert to_python(tree).endswith(f"tree = {source}")
    for result in (edit(tree).tree, NodeTable.from_tree(tree).to_tree()):
        assert result is not tree
        assert vars(result).keys() == vars(tree).keys()
        assert all(getattr(result, key) == value for key, value in attributes_of(tree).items())


def test_each_setting_gets_a_field_of_its_type():
    state = edit(Typed(A, Duck.sees_fox), leaves=Duck).state
    fields = [field.shown() for field in setting_fields(state.draft, (), state.palette)[1:]]
    assert {f["key"]: f["choices"] or f["form"] for f in fields} == {
        "when": ["–", "sees_fox", "is_hungry"],
        "mood": ["calm", "wild"],
        "side": ["left", "right"],
        "answer": ["–", "SUCCESS", "FAILURE", "RUNNING"],
        **{"motto": "text", "loud": "check", "rate": "text", "other": "text"},
    }


def test_what_is_typed_is_read_by_the_settings_type():
    editor = edit(Typed(A, Duck.sees_fox))
    for key, text in {"mood": "1", "motto": "12", "rate": "12"}.items():
        Gestures(editor).enter((), "settings", key, text)
    assert (editor.tree.mood, editor.tree.motto, editor.tree.rate) == (Mood.wild, "12", 12)


@pytest.mark.parametrize("options", [{"leaves": [BestOf]}, {"tree": Selector(BestOf(A, B))}])
def test_the_palette_offers_it_among_the_composites(options):
    editor = edit(**options)
    assert editor.state.palette.groups["Composites"][-1].title == "BestOf"
    editor.add("Sequence")
    editor.set(kind="BestOf", name="outer")
    editor.add("BestOf")
    editor.add(C)
    outer = editor.tree.children[-1] if "tree" in options else editor.tree
    assert repr(outer) == repr(BestOf(BestOf(C), name="outer"))


def test_the_manuals_composite_is_drawn_changed_and_run_as_a_built_in_one_is():
    cell = {}
    exec(vote_cell(), cell)
    editor = edit(cell["fly"])
    top, *children = (box.node for box in editor.state.diagram.boxes)
    assert (top.symbol, top.name, top.detail) == ("✓", "fly south", "needs 2")
    assert [child.name for child in children] == ["cold", "hungry", "restless"]
    fields = setting_fields(editor.state.draft, (), editor.state.palette)
    assert [(field.setting.name, field.value) for field in fields] == [
        *(("kind", cell["Vote"]), ("name", "fly south"), ("need", 2))
    ]
    Gestures(editor).enter((), "settings", "need", "1")
    editor.delete("cold")
    editor.add("Vote")
    editor.add(A)
    vote = cell["Vote"]
    expected = vote(*cell["fly"].children[1:2], vote(A), Stub("restless"), need=1, name="fly south")
    exec(editor.source, cell)
    assert repr(editor.tree) == repr(cell["tree"]) == repr(expected)
    view = editor.run()
    view.step()
    why = view.recording.why("restless", tick=1)
    assert why == "`restless` did not run: `fly south` already had enough votes."


def test_a_leaf_that_names_itself_is_found_by_the_name_that_is_drawn():
    class Quack(Stub):
        def __init__(self):
            super().__init__("quack")

    editor = edit(Selector(Quack(), A))
    editor.delete("quack")
    assert editor.tree.children == (A,)
