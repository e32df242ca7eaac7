from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import btlab as bt
from btlab import SUCCESS, Blackboard, Sequence, Stub, TreeError, edit, record
from btlab.formats.parts import GAP
from btlab.views.editor.fields import modifier_fields, setting_fields
from btlab.views.editor.gestures import Gestures
from btlab.worlds import Duck, Pond
from btlab.worlds.pond import SWIM
from tests.random_trees import trees

MOVES = [f"move {way}" for way in ("left", "right", "up", "down")]
COMMANDS = [*MOVES, "go up", "go down", "go right", "delete", "unwrap", "cut", "paste", "run"]


def shape(editor):
    def text(part):
        inside = " ".join(map(text, part.children))
        return f"{part.title}({inside})" if inside else part.title

    return "" if editor.state.draft.top is GAP else text(editor.state.draft.top)


def letters():
    inner = Sequence(Stub("b"), Stub("c"), name="in")
    return edit(Sequence(Stub("a"), inner, Stub("d"), name="top"))


def test_the_duck_is_built_from_nothing_and_run():
    editor = edit(world=Pond)
    editor.add("Selector")
    for name, test, action in [("escape", "sees_fox", "flee"), ("feed", "is_hungry", "eat")]:
        editor.add("Sequence", parent=())
        editor.set(name=name)
        editor.add(test)
        editor.add(action)
    editor.add("paddle", parent=())
    assert repr(editor.tree) == repr(SWIM)
    view = editor.run()
    view.step(20)
    assert view.recording == record(Pond(SWIM), ticks=20)


def test_it_runs_on_a_copy_of_an_agent():
    agent = Blackboard(x=0)
    view = edit(bt.Set("x", 1), agent=agent).run()
    view.step()
    assert (view.agent.x, agent.x) == (1, 0)


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (("a", "top"), "top(in(b c) d a)"),
        (("a", "top", 2), "top(in(b c) a d)"),
        (("d", "top", 0), "top(d a in(b c))"),
        (("a", "in", 1), "top(in(b a c) d)"),
        (("d", "in"), "top(a in(b c d))"),
        (("b", "top", 1), "top(a b in(c) d)"),
        (("b", "top", 2), "top(a in(c) b d)"),
        (("a", "top", 1), "top(a in(b c) d)"),
    ],
)
def test_a_moved_node_lands_where_it_was_put_and_is_followed(move, expected):
    editor = letters()
    editor.move(*move)
    assert shape(editor) == expected
    draft = editor.state.draft
    assert not editor.state.past or draft.at(draft.selected).title == move[0]


@pytest.mark.parametrize(
    ("start", "commands", "expected"),
    [
        ("a", ["move right"], "top(in(b c) a d)"),
        ("a", ["move left", "move up"], "top(a in(b c) d)"),
        ("a", ["move down"], "top(in(a b c) d)"),
        ("d", ["move down"], "top(a in(b c d))"),
        ("b", ["move up"], "top(a in(c) b d)"),
        ("top", ["go down", "go right", "unwrap"], "top(a b c d)"),
        ("c", ["delete", "delete", "delete"], "top(a d)"),
        ("a", ["cut", "go down", "paste"], "top(in(b a c) d)"),
        ("top", ["delete"], ""),
        ("in", ["delete", "undo", "redo", "undo", "undo"], "top(a in(b c) d)"),
    ],
)
def test_keys(start, commands, expected):
    editor = letters()
    editor.select(start)
    hand = Gestures(editor)
    for command in commands:
        hand.command(command)
    assert shape(editor) == expected


def test_a_half_built_tree_says_what_it_lacks_and_keeps_the_rest():
    editor = edit(bt.modify(Stub("knock"), times=3), leaves=[Duck.sees_fox])
    editor.delete("knock")
    assert editor.message == "`Repeat` needs a child."
    assert editor.source.endswith("tree = Repeat(..., times=3)")
    with pytest.raises(TreeError, match=r"not ready yet\. `Repeat` needs a child"):
        editor.tree  # noqa: B018
    Gestures(editor).command("run")
    assert (editor.state.notice, editor.state.error) == (
        "It cannot run yet. `Repeat` needs a child.",
        None,
    )
    editor.add("Guard")
    editor.add("knock")
    assert editor.message == "`Guard` needs a value for `when`."
    editor.set("Guard", when=Duck.sees_fox)
    assert repr(editor.tree) == repr(bt.Repeat(bt.Guard(Stub("knock"), Duck.sees_fox), 3))


def test_the_inspector_sets_settings_and_modifiers():
    editor = edit(Sequence(bt.Wait(1)), leaves=Duck)
    enter = Gestures(editor).enter
    enter((0,), "settings", "seconds", "soon")
    assert "seconds='soon'" in editor.message
    enter((0,), "settings", "seconds", "2, 4")
    enter((0,), "settings", "name", "12")
    enter((0,), "modifiers", "precondition", "2")
    enter((0,), "modifiers", "result", "1")
    enter((), "settings", "memory", True)
    editor.set((), kind="Selector")
    wait = bt.modify(bt.Wait((2, 4), name="12"), Duck.is_hungry, result=SUCCESS)
    scope = {}
    exec(editor.source, scope)
    assert repr(editor.tree) == repr(scope["tree"]) == repr(bt.Selector(wait, memory=True))
    enter((0,), "settings", "name", "")
    enter((0,), "modifiers", "precondition", "0")
    assert "modify(Wait((2, 4)), result=SUCCESS)" in editor.source


def test_the_palette_tells_questions_from_actions():
    def is_wet(agent):
        return True

    def offered(leaves):
        return [repr(part.node) for part in edit(leaves=leaves).state.palette.groups["Leaves"][:-3]]

    actions = ["flee", "eat", "paddle", "sleep", "panic"]
    assert offered(Duck) == ["(sees_fox)", "(is_hungry)", *map("[{}]".format, actions)]
    assert offered([is_wet, bt.Action(Duck.sees_fox)]) == ["(is_wet)", "[sees_fox]"]
    assert offered({"run": Duck.flee}) == ["[run]"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: edit(world=Pond()), "without calling it"),
        (lambda: edit(world=Pond, agent=Duck()), "either world= or agent="),
        (lambda: edit(leaves=["flee"]), "cannot make a node of 'flee'"),
        (lambda: edit(Duck.flee), "Wrap it"),
        (lambda: edit(Sequence(*[Stub("a")] * 1000)), "1,000 nodes"),
        (lambda: edit().delete(), "empty"),
        (lambda: letters().add("Sequense"), "Did you mean 'Sequence'"),
        (lambda: letters().add("Stub", "a"), "`a` is a leaf"),
        (lambda: letters().move("in", "in"), "inside itself"),
        (lambda: letters().move("a", "in", 5), "from 0 to 2"),
        (lambda: letters().unwrap("top"), "no room"),
        (lambda: letters().set(memry=True), "Did you mean 'memory'"),
        (lambda: letters().select((7,)), "no node"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(TreeError, match=message):
        mistake()


@settings(max_examples=30)
@given(trees(depth=3), st.randoms(use_true_random=False))
def test_no_gesture_breaks_the_editor_and_all_can_be_undone(tree, random):
    editor = edit(tree, leaves=Duck)
    hand, first, state = Gestures(editor), editor.source, editor.state
    assert repr(editor.tree) == repr(tree)
    for _ in range(12):
        parts = dict(state.draft.top.walk())
        one, other = random.choice(list(parts)), random.choice(list(parts))
        entry = random.randrange(len(state.palette.entries))
        match random.randrange(4) if parts[()] is not GAP else 0:
            case 0:
                hand.pick(entry, wrap=random.random() < 0.3)
            case 1:
                hand.command(random.choice(COMMANDS))
            case 2:
                hand.drop(one, other, random.choice(["before", "after"]) if other else "inside")
                after = Counter(part.title for _, part in state.draft.top.walk() if part is not GAP)
                assert after == Counter(part.title for part in parts.values() if part is not GAP)
            case 3 if parts[one] is not GAP:
                group, fields = random.choice(
                    [("settings", setting_fields), ("modifiers", modifier_fields)]
                )
                field = random.choice(fields(state.draft, one, state.palette))
                texts = range(len(field.choices)) or ["", "2", "-1", "[", "x y"]
                field.shown()
                hand.enter(one, group, field.setting.name, str(random.choice(texts)))
        compile(editor.source, "source", "exec")
    assert state.draft.top is GAP or state.diagram.svg
    last, changes = editor.source, len(state.past)
    for travel, expected in [(editor.undo, first), (editor.redo, last)]:
        for _ in range(changes):
            travel()
        assert editor.source == expected


@pytest.mark.parametrize(
    "tree",
    [
        Sequence(Stub("a"), memory=True, shuffle=True, name="go"),
        bt.Timeout(Stub("a"), 3),
        bt.Retry(Stub("a"), attempts=7, name="again"),
        Stub("a", "RRF"),
        bt.Wait(4),
        bt.Action(Duck.flee, on_halt=Duck.paddle),
    ],
    ids=lambda tree: type(tree).__name__,
)
def test_arrowing_through_the_kinds_and_back_loses_no_setting(tree):
    editor = edit(tree, Duck)
    source, kinds = editor.source, editor.state.palette.kinds_like(editor.state.draft.top)
    for kind in [*kinds, *reversed(kinds), type(tree)]:
        Gestures(editor).enter((), "settings", "kind", kinds.index(kind))
        assert editor.state.draft.top.kind is kind
    assert editor.source == source
