"""One random edit changes one element, and the edited tree runs as its file does."""

from copy import deepcopy
from random import Random
from xml.etree import ElementTree as XML

import pytest

from btlab import Brain, Stub, TreeError, edit
from btlab.formats import load_xml, to_xml
from btlab.formats.xml.attributes import CONDITIONS
from btlab.formats.xml.comparing import fingerprint
from btlab.formats.xml.rereading import is_gate, places_of_tests
from btlab.views.editor.fields import setting_fields
from btlab.views.editor.gestures import Gestures

pytestmark = pytest.mark.filterwarnings("ignore")

ENUMS = {"FEW": 2}
START = {"n": 0, "limit": 2, "key": 1, "item": 0}
LEAVES = [
    '<Go to="{key}" speed="2"/>',
    '<Action ID="Lift" name="up"/>',
    "<IsNear/>",
    '<Script code="n += 1"/>',
    '<ScriptCondition code="n &lt; FEW"/>',
    '<SetBlackboard output_key="key" value="2"/>',
    '<Sleep msec="{limit}"/>',
    '<WasEntryUpdated entry="n"/>',
]
PARENTS = {
    **dict.fromkeys(["Sequence", "ReactiveFallback", "PipelineSequence", "TryCatch"], (2, 3)),
    **dict.fromkeys(['Parallel success_count="1"', 'Vote quorum="2"', "IfThenElse"], (2, 3)),
    **dict.fromkeys(["Inverter", 'Repeat num_cycles="{limit}"', 'Brake at="1"', "RunOnce"], (1, 1)),
    **dict.fromkeys(['LoopInt queue="1;2" value="{item}"', 'Precondition if="n != FEW"'], (1, 1)),
    'RecoveryNode number_of_retries="2"': (2, 2),
    'Switch2 variable="{n}" case_1="1" case_2="FEW"': (3, 3),
}
LISTS = ("Sequence", "ReactiveFallback", "PipelineSequence")
MODEL = """<TreeNodesModel>
  <Action ID="Go"><input_port name="to"/><input_port name="speed" default="1"/></Action>
  <Condition ID="IsNear"/> <Action ID="Unused"><output_port name="result"/></Action>
</TreeNodesModel>"""
OFFERED = {"Go": Stub("Go", "RSRF" * 9), "IsNear": lambda agent: agent["n"] % 2 == 0}
SUPPLIED = OFFERED | {"Brake": lambda agent, at: agent["n"] != int(at)}


def script_for(key):
    return "n += FEW" if key.startswith(("_on", "_post")) else "n > FEW"


def random_robot(random):
    """Return a file with comments, a model, scripts, a subtree, and a tree that is not used."""

    def node(depth):
        if depth == 0 or random.random() < 0.2:
            element = XML.fromstring(random.choice(LEAVES))
        else:
            element = XML.fromstring(f"<{(head := random.choice(list(PARENTS)))}/>")
            element.extend([node(depth - 1) for _ in range(random.randint(*PARENTS[head]))])
        for key in random.sample(CONDITIONS, random.choice([0, 0, 0, 1, 2])):
            element.set(key, script_for(key))
        return element

    first, second, inner = (XML.tostring(node(depth), "unicode") for depth in (2, 1, 1))
    return f"""<root BTCPP_format="4" main_tree_to_execute="Main">
<!-- the mission -->
<BehaviorTree ID="Main"><Sequence>{first}<SubTree ID="Inner" _autoremap="true"/>{second}
</Sequence></BehaviorTree>
<BehaviorTree ID="Inner">{inner}</BehaviorTree>
<!-- for later -->
<BehaviorTree ID="Spare"><Go to="dock"/></BehaviorTree>
{MODEL}</root>"""


def opened(text):
    return edit(load_xml(text, SUPPLIED, enums=ENUMS), OFFERED)


def places(editor, root):
    """Return the path in the editor of each element of the main tree and of its subtree."""
    trees, found = {tree.get("ID"): tree for tree in root.iter("BehaviorTree")}, {}

    def visit(element, path):
        while is_gate(part := editor.state.draft.at(path)):
            path = (*path, 1)
        found[element] = path
        inner = (at for at in range(len(part.children)) if at not in places_of_tests(part))
        below = trees[element.get("ID")] if element.tag == "SubTree" else element
        for child, at in zip(below, inner, strict=False):
            visit(child, (*path, at))

    visit(trees["Main"][0], ())
    return found


def edit_both(editor, root, random):
    """Make one edit in the editor, and the same one in the plain XML. Return what it was."""
    paths = places(editor, root)
    lists = [element for element in paths if element.tag in LISTS]
    element, holder = random.choice(list(paths)), random.choice(lists)
    child, path = random.choice(list(holder)), paths[element]
    match what := random.choice(["name", "port", "condition", "kind", "delete", "insert", "move"]):
        case "name":
            editor.set(path, name="renamed")
            element.set("name", "renamed")
        case "port":
            ports = [(e, key) for e in paths for key in e.attrib if key[0] != "_" and key != "ID"]
            element, key = random.choice(ports or [(element, "name")])
            element.set(key, "1" if key != "value" else "{limit}")
            editor.set(paths[element], ports={key: element.get(key)})
        case "condition":
            key = random.choice([*CONDITIONS, *(k for k in element.attrib if k in CONDITIONS)])
            editor.set(path, **{key: None if key in element.attrib else script_for(key)})
            if element.attrib.pop(key, None) is None:
                element.set(key, script_for(key))
        case "kind":
            holder.tag = random.choice(["Fallback", "ParallelAll", "RoundRobin", "AsyncSequence"])
            editor.set(paths[holder], kind=holder.tag)
        case "delete":
            editor.delete(paths[child])
            holder.remove(child)
        case "insert":
            tag, index = random.choice(["Unused", "Go", "IsNear"]), random.randint(0, len(holder))
            editor.add(tag, paths[holder], index)
            holder.insert(index, XML.Element(tag))
        case "move":
            inside = paths[child]
            target = random.choice([e for e in lists if paths[e][: len(inside)] != inside])
            editor.move(inside, paths[target], 0)
            holder.remove(child)
            target.insert(0, child)
    return what


def trees_in(root):
    """Return what each tree says. `<Action ID="X"/>` and `<X/>` say the same."""
    for action in root.findall("BehaviorTree//Action"):
        action.tag = action.attrib.pop("ID")
    return [(tree.get("ID"), fingerprint(tree)) for tree in root.iter("BehaviorTree")]


def history(tree):
    """Return each tick's answer and blackboard, up to the first error."""
    brain, seen = Brain(tree, agent := dict(START)), []
    try:
        for _ in range(10):
            seen.append((brain.tick(), deepcopy(agent)))
    except TreeError as error:
        seen.append(str(error))
    return seen


def assert_runs_as_its_file(editor):
    assert history(editor.tree) == history(load_xml(to_xml(editor.tree), SUPPLIED, enums=ENUMS))


@pytest.mark.parametrize("seed", range(60))
def test_one_random_edit_is_the_only_difference(seed):
    editor = opened(text := random_robot(random := Random(seed)))
    before = to_xml(load_xml(text))
    assert to_xml(editor.tree) == before
    what = edit_both(editor, expected := XML.fromstring(before), random)
    after = to_xml(editor.tree)
    assert trees_in(XML.fromstring(after)) == trees_in(expected), what
    assert all(kept in after for kept in ["<!-- the mission -->", "<!-- for later -->", "Unused"])
    assert_runs_as_its_file(editor)
    editor.undo()
    assert to_xml(editor.tree) == before


@pytest.mark.parametrize("seed", range(12))
def test_arrowing_through_the_kinds_and_back_loses_nothing(seed):
    editor = opened(random_robot(random := Random(seed)))
    before, ran, state = to_xml(editor.tree), history(editor.tree), editor.state
    path = state.draft.outer(random.choice(list(places(editor, XML.fromstring(before)).values())))
    menu = setting_fields(state.draft, path, state.palette)[0]
    for choice in [*menu.choices, menu.value]:
        Gestures(editor).enter(path, "settings", "kind", menu.choices.index(choice))
        now = setting_fields(state.draft, path, state.palette)[0]
        assert (now.value, now.choices, state.notice) == (choice, menu.choices, "")
        if not editor.message and random.random() < 0.2:
            assert_runs_as_its_file(editor)
    assert (to_xml(editor.tree), history(editor.tree)) == (before, ran)


def test_each_entry_of_the_palette_makes_a_file_that_loads_and_runs_alike():
    editor = opened(random_robot(Random(0)))
    for entry in editor.state.palette.entries:
        editor.add(entry, (), 0)
        for _ in range(7):
            if editor.message:
                editor.add("Go", (0,))
        editor.set((0,), _post="n += FEW")
        assert_runs_as_its_file(editor)
        editor.delete((0,))
