"""What the editor writes, as Python or as XML, is read back as it was."""

import shutil
from enum import Enum
from functools import partial
from pathlib import Path
from xml.etree import ElementTree as XML

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import btlab as bt
from btlab import Action, Sequence, Stub, TreeError, edit
from btlab.formats import load_xml, to_xml
from btlab.formats.blueprint import KINDS
from btlab.formats.parts import GAP
from btlab.formats.xml.comparing import fingerprint
from btlab.views.editor.gestures import Gestures
from btlab.views.editor.inspector import GROUPS
from btlab.worlds import Duck, Pond
from btlab.worlds.pond import SWIM
from tests.lab import ROOT
from tests.random_trees import trees

ENDINGS = ["py", "xml"]
COMMANDS = ["move left", "move up", "move down", "delete", "unwrap", "cut", "paste", "undo", "redo"]
TYPED = ["", "2", "-1", "[", "x y", "(1, 2.5)", "1e999", "1j", "...", "{1: [2]}", "<é&\"'\x01"]


@pytest.fixture(params=ENDINGS)
def file(request, tmp_path):
    return tmp_path / f"tree.{request.param}"


def facts(editor):
    parts = editor.state.draft.top.walk()
    return editor.source, editor.state.problems, [(path, p.kind, p.title) for path, p in parts]


def assert_comes_back(editor, make):
    again = make()
    assert again.state.keeper.text.startswith("Picked up"), again.state.keeper.text
    assert facts(again) == facts(editor)
    assert not again.state.keeper.wants_copy
    return again


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=12, phases=[Phase.generate])
@given(tree=trees(depth=3), random=st.randoms(use_true_random=False))
def test_whatever_is_done_to_any_tree_comes_back(tmp_path_factory, ending, tree, random):
    make = partial(edit, tree, Duck, file=tmp_path_factory.mktemp("work") / f"tree.{ending}")
    editor = make()
    editor.save()
    hand, state = Gestures(editor), editor.state
    for _ in range(8):
        path, part = random.choice(list(state.draft.top.walk()))
        if part is not GAP:
            editor.select(path)
        group = random.choice(list(GROUPS))
        fields = GROUPS[group].fields(state.draft, path, state.palette)
        if random.random() < 0.5 and fields:
            field = random.choice(fields)
            entered = random.choice(range(len(field.choices)) or TYPED)
            hand.enter(path, group, field.setting.name, str(entered))
        elif random.random() < 0.5:
            hand.pick(random.randrange(len(state.palette.entries)), random.random() < 0.3)
        else:
            hand.command(random.choice(COMMANDS))
        assert_comes_back(editor, make)


@pytest.mark.parametrize("children", [0, 4])
def test_each_kind_comes_back_with_too_few_children_and_too_many(file, children):
    make = partial(edit, Sequence(*[Action(Duck.flee)] * children), file=file)
    editor = make()
    for kind in KINDS:
        editor.set((), kind=kind)
        assert_comes_back(editor, make)
        editor.undo()


def test_functions_with_no_name_of_their_own_come_back_in_any_order_of_the_palette(file):
    def go(place):
        return lambda agent: place.append(agent)

    def stay(place):
        def walk(agent):
            return place

        return walk

    leaves = {"left": stay(1), "right": stay(2), "rest": go([]), "tired": lambda duck: duck.x > 3}
    editor = edit(Sequence(), leaves, file=file)
    for name in reversed(leaves):
        editor.add(name)
    again = edit(Sequence(), dict(reversed(leaves.items())), file=file)
    assert [leaf.call.fn for leaf in again.tree.children] == [*reversed(leaves.values())]


def test_a_class_of_ones_own_comes_back_with_its_slots_and_choices(file):
    mood = Enum("Mood", "calm cross")

    class Backup(bt.Node):
        def __init__(
            self, task: bt.Node, *, fallback: bt.Node | None = None, how: mood = mood.calm
        ):
            super().__init__(*filter(None, [task, fallback]))
            self.task, self.fallback, self.how = task, fallback, how

        def tick(self, run):
            return run.children[0].tick()

    make = partial(edit, Backup(Stub("a"), fallback=Stub("b")), file=file)
    editor = make()
    editor.set((), how=mood.cross)
    editor.delete("a")
    assert assert_comes_back(editor, make).state.draft.top.settings == {"how": mood.cross}


def test_the_python_file_is_the_source_on_show_and_can_be_run(tmp_path):
    editor, scope = edit(SWIM, file=tmp_path / "tree.py"), {}
    editor.delete("paddle")
    assert (tmp_path / "tree.py").read_text() == editor.source + "\n"
    exec((tmp_path / "tree.py").read_text(), scope)
    assert repr(scope["tree"]) == repr(editor.tree)


def read(tmp_path, text):
    (tmp_path / "t.py").write_bytes(text if isinstance(text, bytes) else text.encode())
    return edit(world=Pond, file=tmp_path / "t.py")


@pytest.mark.parametrize(
    "text",
    [
        "tree = Guard(Action(Duck.flee), Duck.sees_fox)",
        "\ufeff# Mine\r\ntree = Guard(\r\n\tAction(Duck.flee),  # é\r\n\twhen=Duck.sees_fox,\r\n)",
        "import btlab as bt\ntree = bt.Guard(child=bt.Action(fn=Duck.flee), when=Duck.sees_fox)",
        "from btlab.worlds import Duck as D\ntree = Guard(Action(D.flee), D.sees_fox)\ntree",
        '"""A duck."""\nrun = Action(Duck.flee)\ntree: Node = Guard(run, Condition(Duck.sees_fox))',
    ],
)
def test_python_is_read_as_a_person_writes_it(tmp_path, text):
    assert repr(read(tmp_path, text).tree) == repr(bt.Guard(Action(Duck.flee), Duck.sees_fox))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "tree = Sequence(\n  Action(Duck.flea))",
            "line 2: .* `Duck.flea`. Did you mean 'Duck.flee'",
        ),
        ("tree = Sequence(\n", "line 1: this is not Python"),
        ("tree = Wait(1)".encode("utf-16"), "not UTF-8 text. Save it as UTF-8"),
        ("duck = Sequence()", "has no tree"),
        ("tree = 3", "`tree` is 3, which is not a node"),
        ("tree = Sequence(Duck.flee)", "flee, which is not a node"),
        ("tree = Sequence(None)", "None, which is not a node"),
        ("tree = Sequence(memry=True)", "Did you mean 'memory'"),
        ("tree = Wait(1, seconds=2)", "one setting twice"),
        ("tree = Wait(seconds=1, seconds=2)", "one setting twice"),
        ("tree = Wait(2 * 3)", r"cannot work out `2 \* 3`"),
        ("tree = Action(Duck.flee())", "cannot call `flee`"),
        ("tree = Condition(lambda duck: True)", "does not offer `lambda duck: True`"),
        ("def f(duck):\n  pass\ntree = Action(f)", r"line 1: .* cannot use `def f\(duck\):`"),
        ("tree = Sequence(*[Wait()])", "cannot work out"),
        ("a = Wait()\n" + "a = Sequence(a, a)\n" * 60 + "tree = a", "too large"),
        ("a = Wait()\n" + "a = Invert(a)\n" * 2000 + "tree = a", "200 levels"),
        ("tree = Sequence(" + "Wait()," * 1000 + ")", "1,000 nodes"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_python_that_cannot_be_read_gets_a_line_and_a_cause(tmp_path, text, message):
    with pytest.raises(TreeError, match=f"(?s)`t.py` was not opened.*{message}"):
        read(tmp_path, text).tree  # noqa: B018


@pytest.mark.parametrize(
    "text", ["open({!r}, 'w')\ntree = Wait()", "tree = Wait(open({!r}, 'w'))", "import maker"]
)
def test_the_file_is_never_run(tmp_path, monkeypatch, text):
    made = tmp_path / "made"
    (tmp_path / "maker.py").write_text(f"open({str(made)!r}, 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    assert read(tmp_path, text.format(str(made))).state.keeper.choices
    assert not made.exists()


ROBOT = """<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main"><RecoveryNode number_of_retries="2" _skipIf="a &lt; 1">
    <Sequence><SubTree ID="Go" to="a"/><SubTree ID="Go" to="b"/></Sequence><BackUp metres="0.3"/>
  </RecoveryNode></BehaviorTree>
  <BehaviorTree ID="Go"><Inverter><Drive to="{to}"/></Inverter></BehaviorTree>
  <TreeNodesModel>
    <Action ID="Drive"><input_port name="to">Where</input_port></Action>
  </TreeNodesModel>
</root>"""


@pytest.mark.filterwarnings("ignore:.*(is loaded|is written)")
@pytest.mark.parametrize("text", [ROBOT, (ROOT / "notebooks/courier.xml").read_text()], ids=len)
def test_a_robots_file_keeps_its_ports_through_a_half_built_state(tmp_path, text):
    file = tmp_path / "robot.xml"
    file.write_text(text)
    editor = edit(file=file)
    editor.add("Retry", next(p for p, part in editor.state.draft.top.walk() if part.has_room()))
    with pytest.raises(TreeError, match="the editor's draft"):
        load_xml(file)
    assert_comes_back(editor, partial(edit, file=file)).delete("Retry")
    assert file.read_text() == text
    assert list(tmp_path.iterdir()) == [file]


def test_a_change_to_the_xmls_own_elements_wins_over_the_draft(tmp_path):
    file = tmp_path / "duck.xml"
    edit(SWIM, file=file).modify("paddle", result="invert")
    assert load_xml(file).children[2].name == "Inverter"
    file.write_text(file.read_text().replace("<eat />", "<paddle />"))
    editor = edit(SWIM, file=file)
    assert "Condition(Duck.is_hungry), Action(Duck.paddle)" in editor.source
    editor.set((1, 1), fn=Duck.flee)
    assert load_xml(file).children[1].children[1].name == "flee"


def test_an_xml_leaf_that_the_palette_does_not_offer_is_named(tmp_path):
    (tmp_path / "t.xml").write_text(
        "<BehaviorTree><Sequence><eat/><dive/></Sequence></BehaviorTree>"
    )
    assert "does not offer `dive`" in edit(world=Pond, file=tmp_path / "t.xml").state.keeper.text


def test_the_editor_says_what_a_format_cannot_hold(tmp_path):
    editor = edit(Stub("a"), file=tmp_path / "t.xml")
    editor.wrap("Cooldown")
    assert "Only the editor can open it. Cannot write 'Cooldown'" in editor.state.keeper.text
    editor = edit(file=tmp_path / "u.py")
    editor.add(Duck.flee)
    assert "could not open it again" in editor.state.keeper.text


def stored(name, file):
    """Open a copy of a file that the first version of the format wrote. Never write those again."""
    shutil.copy(Path(__file__).with_name(f"editor-v1-{name}.txt"), file)
    return edit(world=Pond, file=file)


def test_a_half_built_tree_from_the_first_version_opens_whole(file):
    editor = stored(file.suffix[1:], file)
    assert editor.source.splitlines()[3:] == [
        "tree = Selector(",
        '    Sequence(Condition(Duck.sees_fox), Action(Duck.flee), name="escape"),',
        '    Sequence(Condition(Duck.is_hungry), Action(Duck.eat), name="feed"),',
        '    modify(Action(Duck.paddle), result="invert"),',
        "    IfElse(..., ...),",
        '    Timeout(..., 2.5, name="été"),',
        ")",
    ]


@pytest.mark.filterwarnings("ignore:.*(is loaded|is written)")
def test_a_robots_half_built_tree_from_the_first_version_keeps_its_ports(tmp_path):
    editor = stored("robot", tmp_path / "robot.xml")
    editor.delete("Retry")
    # That draft has the elements, but not the layout of their file.
    ours, theirs = XML.fromstring(to_xml(editor.tree)), XML.fromstring(ROBOT)
    assert ours.attrib == theirs.attrib
    for path in ("BehaviorTree", "TreeNodesModel/*[@ID='Drive']"):
        assert [*map(fingerprint, ours.findall(path))] == [*map(fingerprint, theirs.findall(path))]
    assert ours.findtext(".//input_port[@name='to']") == "Where"
