"""The editor's inspector: a node's settings as fields, and what was typed in them as values."""

import ast
from enum import Enum
from typing import Any, NamedTuple

from btlab.formats.blueprint import Setting
from btlab.formats.draft import MODIFIERS, Draft
from btlab.formats.palette import NodePalette
from btlab.formats.parts import GAP, Part
from btlab.trees import Node, Path, label

FORMS = {"flag": "check", "choice": "choice", "test": "choice", "function": "choice"}


class Field(NamedTuple):
    """One control, with the values that it offers if it is a choice."""

    setting: Setting
    value: Any
    choices: tuple[Any, ...] = ()

    def shown(self) -> dict[str, object]:
        """Return what the browser needs to draw it."""
        form, value = FORMS.get(self.setting.type, "text"), self.value
        if form == "text":
            value = _text(value, self.setting.type == "words")
        else:
            value = self.choices.index(value) if form == "choice" else bool(value)
        names = [choice if type(choice) is str else title_of(choice) for choice in self.choices]
        return {"key": self.setting.name, "form": form, "value": value, "choices": names}

    def read(self, entered: Any) -> object:
        """Return the value that the browser's answer stands for. None is no value."""
        if self.choices:
            return self.choices[int(entered)]
        if self.setting.type == "flag":
            return bool(entered)
        if not entered.strip():
            return None
        return entered if self.setting.type == "words" else _literal(entered)


def title_of(value: object) -> str:
    return value.name if isinstance(value, Node | Enum) else "–" if value is None else label(value)


def _literal(text: str) -> object:
    """Read a number, a tuple or the like, and take anything else as words. Nothing is run."""
    try:
        return text if text.strip() == "..." else ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return text


def _text(value: object, words: bool) -> str:
    if isinstance(value, str) and (words or _literal(value) == value):
        return value
    if isinstance(value, tuple):
        return repr(tuple(value))
    return "" if value is None else title_of(value) if callable(value) else repr(value)


def setting_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    """Return the field for what a node's parent pairs it with, if anything, and then its own."""
    part, paired = draft.at(path), draft.paired(path)
    if paired is None or part is GAP:
        return _own_fields(part, palette)
    own = [field for field in _own_fields(part, palette) if field.setting.name != paired.name]
    return [_field(paired, part.beside, palette, is_paired=True), *own]


def _own_fields(part: Part, palette: NodePalette) -> list[Field]:
    """Return the fields for a node's kind and settings, with its name first among those."""
    if part.whole or part is GAP:
        return []
    kind = Setting("kind", "choice", choices=tuple(palette.kinds_like(part)))
    settings = sorted(part.blueprint.settings.values(), key=lambda setting: setting.name != "name")
    fields = [_field(s, part.value(s.name), palette) for s in settings if s.type != "group"]
    return fields if part.blueprint.keyed else [_field(kind, part.kind, palette), *fields]


def modifier_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    part = draft.at(path)
    settings = () if part is GAP else MODIFIERS.values()
    return [_field(setting, part.modifiers.get(setting.name), palette) for setting in settings]


def _field(setting: Setting, value: object, palette: NodePalette, is_paired: bool = False) -> Field:
    if FORMS.get(setting.type) != "choice":
        return Field(setting, value)
    known = palette.choices_for(setting, is_paired)
    return Field(setting, value, tuple(known if value in known else [value, *known]))


FIELDS = {"settings": setting_fields, "modifiers": modifier_fields}
