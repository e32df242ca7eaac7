"""The names that an editor's file may use: btlab's own, and those of what the palette offers."""

import ast
from collections.abc import Iterable
from functools import partial
from typing import Any

from btlab.formats.blueprint import KINDS, is_kind
from btlab.formats.parts import Part
from btlab.formats.python_source import TreeSpeller
from btlab.formats.spelling import Text
from btlab.formats.xml import board_nodes, controls, decorators, leaves, nav2, scripted
from btlab.formats.xml.building import ON_PARTS
from btlab.formats.xml.recipes import recipe_for
from btlab.motion import Vector
from btlab.trees import Node, Status
from btlab.trees.decorators import modify
from btlab.trees.machine import Transition

BUILT_IN: dict[str, object] = {
    **{
        name: kind
        for module in (board_nodes, controls, decorators, leaves, nav2, scripted)
        for name, kind in vars(module).items()
        if is_kind(kind) and kind.__module__ == module.__name__
    },
    **KINDS,
    **{call.__name__: call for call in ON_PARTS},
    **Status.__members__,
    **{
        known.__name__: known for known in (Status, Transition, Vector, modify, partial, float, set)
    },
}


def tidied(expression: object) -> str:
    """Return an expression with Python's own spacing and quotes, so that two can be compared."""
    return ast.unparse(ast.parse(f"({expression})", mode="eval"))


class Vocabulary(TreeSpeller):
    """Learns what names mean by spelling some parts, so that reading is the reverse of writing."""

    def __init__(self, offered: Iterable[Part]) -> None:
        super().__init__([])
        self.meanings = dict(BUILT_IN)
        """The value of each name, dotted name and lambda."""
        self.notebook = {}  # A name must mean the same tomorrow, whichever cells have been run.
        tops = list(offered)
        parts = [part for top in tops for _, part in top.walk()]
        self.leaves = {
            part.title: part for part in reversed(parts) if "fn" in part.settings and not part.room
        }
        """The leaves that call a function, by name."""
        origins = [part.origin for part in parts if part.origin]
        self.enums = {name: value for origin in origins for name, value in origin.enums.items()}
        """The constants that `load_xml` was given, for which a file has no place."""
        recipes = filter(None, map(recipe_for, parts))
        self.given = {name: leaf for recipe in recipes for name, leaf in recipe.leaves.items()}
        """The same for its `leaves`."""
        self.titles = {part.title for part in parts}
        self._hints = {id(part.settings["fn"]): name for name, part in self.leaves.items()}
        for top in tops:
            self.spell(top)
        for part in parts:
            self.spell([setting.choices for setting in part.blueprint.settings.values()])

    def spell(self, value: Any) -> Text:
        text = super().spell(value)
        if callable(value) and isinstance(text, str) and not isinstance(value, Node):
            self.meanings[tidied(text)] = value
        return text

    def variable(self, hint: str, text: Text) -> Text:
        return text  # Only a file's own statements may use up names.

    def stand_in(self, value: object, hint: str = "") -> str:
        # Functions that one factory made share a __name__, and their leaves' names tell them apart.
        name = super().stand_in(value, self._hints.get(id(value), hint))
        self.meanings[name] = value
        return name

    def speller(self, top: Part) -> TreeSpeller:
        """Return a speller for a tree, which calls each thing as this vocabulary does."""
        speller = TreeSpeller([top], with_files=True)
        speller.names, speller.agreed = dict(self.names), self.undefined
        speller.notebook = self.notebook
        return speller
