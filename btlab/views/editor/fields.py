"""The editor's inspector: a node's settings as fields, and what was typed in them as values."""

import ast
from enum import Enum
from typing import Any, NamedTuple

from btlab.formats.blueprint import Setting
from btlab.formats.changes import open_settings
from btlab.formats.draft import MODIFIERS, Draft
from btlab.formats.palette import NodePalette
from btlab.formats.parts import GAP, Part
from btlab.formats.xml.rereading import tag_of
from btlab.trees import Node, Path, label

FORMS = {"flag": "check", "group": "button"} | dict.fromkeys(
    ["choice", "test", "function"], "choice"
)


class Field(NamedTuple):
    """One control, with the values that it offers if it is a choice."""

    setting: Setting
    value: Any
    choices: tuple[Any, ...] = ()
    default: str = ""
    """What an empty box stands for."""
    about: str = ""
    text: str | None = None
    """What is written beside it, or on it if it is a button, if that is not the setting's name."""
    names: tuple[str, ...] = ()
    """What to call the choices, if not by their own names."""

    def shown(self) -> dict[str, object]:
        """Return what the browser needs to draw it."""
        form, value, key = FORMS.get(self.setting.type, "text"), self.value, self.setting.name
        if form == "text":
            value = _text(value, self.setting.type == "words")
        else:
            value = self.choices.index(value) if form == "choice" else bool(value)
        names = self.names or [c if type(c) is str else title_of(c) for c in self.choices]
        return {
            **{"key": key, "form": form, "value": value, "choices": list(names)},
            **{"text": key if self.text is None else self.text},
            **{"placeholder": self.default, "about": self.about},
        }

    def read(self, entered: Any) -> object:
        """Return the value that the browser's answer stands for. None is no value."""
        if self.choices:
            return self.choices[int(entered)]
        if self.setting.type in ("flag", "group"):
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
        return value.replace("\n", " ")  # A box would drop the line's end, and join two words.
    if isinstance(value, tuple):
        return repr(tuple(value))
    return "" if value is None else title_of(value) if callable(value) else repr(value)


def setting_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    """Return the field for what a node's parent pairs it with, if anything, and then its own."""
    part, paired = draft.at(path := draft.outer(path)), draft.paired(path)
    own = _own_fields(draft.at(draft.core(path)), palette)
    if paired is None or part is GAP:
        return own
    own = [field for field in own if field.setting.name != paired.name]
    return [_field(paired, part.beside, palette, is_paired=True), *own]


def _own_fields(part: Part, palette: NodePalette) -> list[Field]:
    """Return the fields for a node's kind and settings, with its name first among those."""
    origin = tag_of(part) if palette.shows_as_xml(part) else None
    if (part.whole and not origin) or part is GAP:
        return []
    settings = sorted(part.blueprint.settings.values(), key=lambda setting: setting.name != "name")
    if origin:  # Its ports hold the settings of a built-in node.
        settings = list(open_settings(part).values()) if origin.is_robots_leaf else []
    fields = [_field(s, part.value(s.name), palette) for s in settings if s.type != "group"]
    if origin:
        fields.insert(0, Field(Setting("name", "words"), origin.attributes.get("name")))
    elif part.blueprint.keyed:
        return fields
    kind = Setting("kind", "choice", choices=tuple(palette.kinds_like(part)))
    return [_field(kind, origin.id if origin else part.kind, palette), *fields]


def modifier_fields(draft: Draft, path: Path, palette: NodePalette) -> list[Field]:
    """Return a node's modifiers. An element has conditions in their place."""
    part = draft.at(draft.outer(path))
    if part is GAP or (palette.shows_as_xml(part) and not part.modifiers):
        return []
    return [_field(s, part.modifiers.get(s.name), palette) for s in MODIFIERS.values()]


def _field(setting: Setting, value: object, palette: NodePalette, is_paired: bool = False) -> Field:
    if FORMS.get(setting.type) != "choice":
        return Field(setting, value)
    known = palette.choices_for(setting, is_paired)
    return Field(setting, value, tuple(known if value in known else [value, *known]))
