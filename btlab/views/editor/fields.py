"""The editor's inspector: a node's settings as fields, and what was typed in them as values."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from btlab.formats.parts import Part, parameters, room_of
from btlab.trees.leaves import Condition
from btlab.trees.status import FAILURE, SUCCESS, Status
from btlab.views.editor.draft import title_of
from btlab.views.editor.palette import ALL_KINDS

MODIFIERS = ("precondition", "times", "until", "result")
TESTS = ("when", "until", "unless", "precondition")
FUNCTIONS = ("fn", "on_start", "on_halt", "on_finish")
WORDS = ("name", "script", "key", "text", "tree", "stored_in")
NOT_EDITABLE = ("states", "transitions")


class Field(NamedTuple):
    """One control. Its `form` is "check", "choice" or "text"."""

    key: str
    form: str
    value: Any
    choices: tuple[Any, ...] = ()

    def shown(self) -> dict[str, object]:
        """Return what the browser needs to draw it."""
        value = self.value
        if self.form == "choice":
            value = self.choices.index(value)
        elif self.form == "text":
            value = _text(value, self.key in WORDS)
        names = [
            "–" if c is None else c if isinstance(c, str) else title_of(c) for c in self.choices
        ]
        return {"key": self.key, "form": self.form, "value": value, "choices": names}

    def read(self, entered: Any) -> object:
        """Return the value that the browser's answer stands for. None is no value."""
        if self.form == "choice":
            return self.choices[int(entered)]
        if self.form == "check":
            return bool(entered)
        if not entered.strip():
            return None
        return entered if self.key in WORDS else _literal(entered)


def _literal(text: str) -> object:
    """Read a number, a tuple or the like, and take anything else as words. Nothing is run."""
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return text


def _text(value: object, words: bool) -> str:
    if isinstance(value, str) and (words or _literal(value) == value):
        return value
    if isinstance(value, tuple):
        return repr(tuple(value))
    return "" if value is None else title_of(value) if callable(value) else repr(value)


def setting_fields(part: Part, leaves: Iterable[Part]) -> list[Field]:
    """Return the fields for a node's kind and settings. `leaves` has the functions to offer."""
    if part.whole is not None:
        return []
    most = part.room[1]
    alike = [
        kind
        for name, kind in ALL_KINDS.items()
        if name != "StateMachine" and min(room_of(kind)[1], 2) == min(most, 2)
    ]
    fields = [] if "states" in part.settings else [_choice("kind", part.kind, alike)]
    for key, parameter in sorted(parameters(part.kind).items(), key=lambda item: item[0] != "name"):
        if key not in NOT_EDITABLE:
            default = None if parameter.default is parameter.empty else parameter.default
            fields.append(_field(key, part.settings.get(key, default), default, leaves))
    return fields


def modifier_fields(part: Part, leaves: Iterable[Part]) -> list[Field]:
    return [_field(key, part.modifiers.get(key), None, leaves) for key in MODIFIERS]


def _field(key: str, value: object, default: object, leaves: Iterable[Part]) -> Field:
    if isinstance(default, bool):
        return Field(key, "check", bool(value))
    if key == "result":
        return _choice(key, value, [None, SUCCESS, FAILURE, "invert"])
    if key in ("status", "old", "new"):
        return _choice(key, value, Status)
    if key in (*TESTS, *FUNCTIONS):
        usable = [leaf for leaf in leaves if key in FUNCTIONS or leaf.kind is Condition]
        functions = [leaf.settings["fn"] for leaf in usable if "fn" in leaf.settings]
        return _choice(key, value, [None, *functions])
    return Field(key, "text", value)


def _choice(key: str, value: object, choices: Iterable[object]) -> Field:
    known = list(choices)
    return Field(key, "choice", value, tuple(known if value in known else [value, *known]))
