"""The inspector's groups of fields: which a node has, and the method that each one calls."""

from collections.abc import Callable
from typing import Any, NamedTuple

from btlab.formats.blueprint import Setting
from btlab.formats.draft import Draft
from btlab.formats.machines import is_machine, is_same_test, states_of, transitions_of
from btlab.formats.palette import NodePalette
from btlab.formats.xml.attributes import CONDITIONS, ports_of, takes_any_port
from btlab.formats.xml.rereading import attributes_of
from btlab.trees import FAILURE, SUCCESS, Path, Status, TreeError
from btlab.trees.machine import ANY, state_name
from btlab.views.editor.editor import Editor
from btlab.views.editor.fields import Field, modifier_fields, setting_fields, title_of

NEW_PORT = "new port"


class Group(NamedTuple):
    fields: Callable[[Draft, Path, NodePalette], list[Field]]
    enter: Callable[[Editor, Path, str, Any], None]
    """Given the key of a field, and its new value."""


def enter_setting(editor: Editor, path: Path, key: str, value: object) -> None:
    is_tag = key == "kind" and isinstance(value, str)
    editor.set(path, **{key: f"<{value}>" if is_tag else value})


def port_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    core = draft.at(draft.core(path))
    if not (core.origin and core.origin.tag and palette.shows_as_xml(core)):
        return []
    fields = [
        Field(Setting(key, "words"), core.origin.attributes.get(key), (), port.default, port.about)
        for key, port in ports_of(core.origin).items()
    ]
    about = "Type a name, or a name and a value such as goal={dock}."
    new = Field(Setting(NEW_PORT, "words"), None, (), "name=value", about)
    return fields + [new] * takes_any_port(core.origin)


def condition_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    if not palette.shows_as_xml(draft.at(draft.core(path))):
        return []
    attributes = attributes_of(draft.at(draft.outer(path)))
    return [Field(Setting(key, "words"), attributes.get(key)) for key in CONDITIONS]


def enter_attribute(editor: Editor, path: Path, key: str, text: str | None) -> None:
    if key == NEW_PORT:
        if text is None:
            return
        key, _, text = (piece.strip() for piece in text.partition("="))
        draft = editor.state.draft
        if key == "name" or key in attributes_of(draft.at(draft.outer(path))):
            raise TreeError(f"`{key}` is not new. Change it in its own box.")
        is_quoted = len(text) > 1 and text[0] == text[-1] == '"'
        text = text[1:-1] if is_quoted else text or f"{{{key}}}"
    editor.set(path, ports={key: text})


def state_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    if not is_machine(part := draft.at(path)):
        return []
    fields = []
    for row, (key, content) in enumerate(states_of(part), 1):
        final = content if isinstance(content, Status) else None
        answers = tuple(dict.fromkeys([None, SUCCESS, FAILURE, final]))
        names = ("runs a node", *(f"final: {title_of(answer)}" for answer in answers[1:]))
        fields += [
            Field(Setting(f"name of state {row}", "words"), state_name(key), text=""),
            Field(Setting(f"end of state {row}", "choice"), final, answers, text="", names=names),
            _button(f"start in state {row}", "starts" if row == 1 else "start here", row == 1),
            _button(f"delete state {row}", "✕"),
        ]
    return [*fields, _button("add state", "Add state")]


def enter_state(editor: Editor, path: Path, key: str, value: Any) -> None:
    what, *_, row = key.split()
    if what == "add":
        return editor.add_state(machine=path)
    state = states_of(editor.state.draft.at(path))[int(row) - 1].key
    if what == "delete":
        return editor.delete_state(state, path)
    changes = {"name": {"name": value}, "end": {"final": value}, "start": {"index": 0}}
    return editor.set_state(state, path, **changes[what])


def transition_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    if not is_machine(part := draft.at(path)):
        return []
    fields, keys = [], tuple(state.key for state in states_of(part))
    for row, move in enumerate(transitions_of(part), 1):
        causes = (SUCCESS, FAILURE, *palette.tests(part))
        words = (f"{'on' if isinstance(c, Status) else 'when'} {title_of(c)}" for c in causes)
        asked = (test for test in causes[2:] if is_same_test(test, move["when"]))
        cause = next(asked) if move["on"] is None else move["on"]
        fields += [
            _state_menu(f"source of transition {row}", move["source"], (*keys, ANY), ""),
            _state_menu(f"target of transition {row}", move["target"], keys, "→"),
            Field(
                Setting(f"cause of transition {row}", "choice"),
                cause,
                causes,
                text="",
                names=tuple(words),
            ),
            _button(f"raise transition {row}", "↑", row == 1),
            _button(f"delete transition {row}", "✕"),
        ]
    return [*fields, _button("add transition", "Add transition")]


def enter_transition(editor: Editor, path: Path, key: str, value: Any) -> None:
    what, *_, row = key.split()
    if what == "add":
        editor.add_transition(machine=path)
    elif what == "delete":
        editor.delete_transition(int(row) - 1, path)
    elif what == "raise":
        editor.set_transition(int(row) - 1, path, index=max(int(row) - 2, 0))
    else:
        what = what if what != "cause" else "on" if isinstance(value, Status) else "when"
        editor.set_transition(int(row) - 1, path, **{what: value})


def _state_menu(key: str, state: object, states: tuple[object, ...], text: str) -> Field:
    states = tuple(dict.fromkeys([*states, state]))
    names = tuple("any state" if state == ANY else state_name(state) for state in states)
    return Field(Setting(key, "choice"), state, states, text=text, names=names)


def _button(key: str, text: str, is_off: bool = False) -> Field:
    return Field(Setting(key, "group"), is_off, text=text)


GROUPS = {
    "settings": Group(setting_fields, enter_setting),
    "ports": Group(port_fields, enter_attribute),
    "conditions": Group(condition_fields, enter_attribute),
    "states": Group(state_fields, enter_state),
    "transitions": Group(transition_fields, enter_transition),
    "modifiers": Group(modifier_fields, lambda editor, at, k, new: editor.modify(at, **{k: new})),
}


def key_for(draft: Draft, path: Path) -> str:
    """Return the key of the field that holds the text of a gate or a test, or ""."""
    if (key := draft.condition(path)) or not draft.is_test(path):
        return key
    origin = draft.at(path[:-1]).origin
    ports = ports_of(origin) if origin else {}
    return next((key for key in (f"case_{path[-1] // 2 + 1}", "if", "value_A") if key in ports), "")
