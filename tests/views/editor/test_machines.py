"""A state machine's states and transitions, by method and by the inspector's fields."""

from enum import Enum

import pytest

from btlab import FAILURE, SUCCESS, Action, StateMachine, Stub, Transition, TreeError, edit
from btlab.formats import to_python
from btlab.views.editor.gestures import Gestures
from btlab.views.editor.inspector import GROUPS
from btlab.worlds import Duck

SWIM, FLEE = Action(Duck.paddle), Action(Duck.flee)
STATES = {"swim": SWIM, "flee": FLEE, "done": SUCCESS}
ALARM = Transition("swim", "flee", when=Duck.sees_fox)
CALM = Transition("flee", "swim", on=SUCCESS)
MACHINE = StateMachine(STATES, ALARM, CALM)

ENTRIES = [
    (
        "name of state 2",
        "run",
        StateMachine(
            {"swim": SWIM, "run": FLEE, "done": SUCCESS},
            Transition("swim", "run", when=Duck.sees_fox),
            Transition("run", "swim", on=SUCCESS),
        ),
    ),
    ("end of state 3", "final: FAILURE", StateMachine(STATES | {"done": FAILURE}, ALARM, CALM)),
    ("start in state 2", True, StateMachine({"flee": FLEE} | STATES, ALARM, CALM)),
    ("delete state 2", True, StateMachine({"swim": SWIM, "done": SUCCESS})),
    ("raise transition 2", True, StateMachine(STATES, CALM, ALARM)),
    ("delete transition 1", True, StateMachine(STATES, CALM)),
    *(
        (key, entered, StateMachine(STATES, ALARM, *moves))
        for key, entered, *moves in [
            ("add transition", True, CALM, Transition("swim", "done", on=SUCCESS)),
            ("source of transition 2", "any state", Transition("*", "swim", on=SUCCESS)),
            ("target of transition 2", "done", Transition("flee", "done", on=SUCCESS)),
            ("cause of transition 2", "on FAILURE", Transition("flee", "swim", on=FAILURE)),
            (
                "cause of transition 2",
                "when is_hungry",
                Transition("flee", "swim", when=Duck.is_hungry),
            ),
        ]
    ),
]


@pytest.mark.parametrize(("key", "entered", "expected"), ENTRIES, ids=[e[0] for e in ENTRIES])
def test_one_field_makes_one_change(key, entered, expected):
    editor, group = edit(MACHINE, Duck), "transitions" if "transition" in key else "states"
    fields = GROUPS[group].fields(editor.state.draft, (), editor.state.palette)
    choices = next(field.shown()["choices"] for field in fields if field.setting.name == key)
    Gestures(editor).enter((), group, key, choices.index(entered) if choices else entered)
    assert to_python(editor.tree) == to_python(expected)
    editor.undo()
    assert to_python(editor.tree) == to_python(MACHINE)


@pytest.mark.parametrize("ending", ["py", "xml"])
def test_a_machine_is_built_from_nothing_and_comes_back_from_its_file(tmp_path, ending):
    editor = edit(leaves=Duck, file=(file := tmp_path / f"duck.{ending}"))
    editor.add("StateMachine")
    editor.set_state("start", name="swim")
    editor.add("paddle")
    editor.add_state("flee")
    assert editor.message == "`StateMachine` needs a child for `flee`."
    editor.add("flee")
    editor.add_state("done", final=SUCCESS)
    editor.add_transition(target="flee", when=Duck.sees_fox)
    editor.add_transition(source="flee", target="swim")
    assert to_python(editor.tree) == to_python(MACHINE)
    assert to_python(edit(leaves=Duck, file=file).tree) == to_python(MACHINE)


def test_states_that_are_not_text_keep_their_keys():
    mood = Enum("Mood", "CALM WILD")
    editor = edit(StateMachine({mood.CALM: Stub("a"), mood.WILD: Stub("b")}))
    editor.add_transition(source="WILD", target=mood.CALM)
    [move] = editor.tree.transitions
    assert (move.source, move.target) == (mood.WILD, mood.CALM)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda e: e.add_state("swim"), "already has a state 'swim'"),
        (lambda e: e.add_state("*"), "cannot be named"),
        (lambda e: e.add_state("x", final=True), "Use SUCCESS, FAILURE or None"),
        (lambda e: e.set_state("swim", name=" "), "needs a name"),
        (lambda e: e.set_state("swim", final=SUCCESS), "delete the node of `swim` first"),
        (lambda e: e.set_state("swm", index=1), "Did you mean 'swim'"),
        (lambda e: e.set_transition(2, on=FAILURE), "from 0 to 1"),
        (lambda e: e.set_transition(0, target="*"), "has no state"),
        (lambda e: e.set_transition(0, when=None), "needs either when"),
        (lambda e: e.add_transition(to="swim"), "has no setting 'to'"),
        (lambda e: e.add_state("x", "paddle"), "`paddle` is not a state machine"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(change, message):
    editor = edit(MACHINE)
    with pytest.raises(TreeError, match=message):
        change(editor)
    assert to_python(editor.tree) == to_python(MACHINE)
