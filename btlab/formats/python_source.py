"""A tree as the Python source that builds it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from btlab.formats.parts import GAP, Part, Settings
from btlab.formats.spelling import LINE, Bracketed, Speller, Text, lay_out, prefixed
from btlab.formats.taking_apart import given_as, take_apart
from btlab.trees import Brain, Node, Trees, check_child
from btlab.trees.decorators import modify
from btlab.trees.machine import Transition
from btlab.trees.taps import trees_of

MAX_NESTING = 12


def to_python(tree: Trees) -> str:
    """Return source that builds a tree, or a dict of trees, and names it `tree`.

    Args:
        tree: A tree, or a dict of trees by name as a `Brain` takes.

    >>> from btlab import Retry, Stub
    >>> print(to_python(Retry(Stub("knock", "FS"), 3)))
    from btlab import Retry, Stub
    <BLANKLINE>
    tree = Retry(Stub("knock", script="FS"), attempts=3)
    """
    if isinstance(tree, Mapping):
        return source_of({name: take_apart(top) for name, top in trees_of(Brain(tree)).items()})
    check_child(None, tree, Node, "to_python was given")
    return source_of(take_apart(tree))


def source_of(top: Part | dict[Any, Part], width: int = LINE) -> str:
    """Return the source for parts, with `...` for each child that they still lack."""
    return TreeSpeller([top] if isinstance(top, Part) else list(top.values())).source(top, width)


class TreeSpeller(Speller):
    """Spells trees too. A subtree that is shared, or lies very deep, gets a variable."""

    def __init__(self, tops: list[Part]) -> None:
        super().__init__()
        self.statements: list[Text] = []
        self.spelt: dict[Part, Text] = {GAP: "..."}
        self.level = 0
        self.uses = Counter[Part]()
        while tops:
            self.uses[part := tops.pop().original] += 1
            tops += part.filled if self.uses[part] == 1 else ()

    def source(self, top: Part | dict[Any, Part], width: int = LINE) -> str:
        self.statements.append(prefixed("tree = ", self.spell(top)))
        body = "\n".join(lay_out(statement, width) for statement in self.statements)
        return "\n\n".join([*self.heading(width), body])

    def spell(self, value: Any) -> Text:
        if isinstance(value, Node):
            value = take_apart(value)
        if isinstance(value, Part):
            value = value.original
            if value not in self.spelt:
                self.spelt[value] = self._part(value)
            return self.spelt[value]
        if isinstance(value, Transition):
            cause: Settings = {"when": given_as(value.when)} if value.when else {"on": value.on}
            return self.call(Transition, [value.source, value.target], cause)
        return super().spell(value)

    def _part(self, part: Part) -> Text:
        self.level += 1
        # Spelling the children here, and not inside `call`, keeps the stack shallow.
        below = [self.spell(child) for child in part.filled]
        self.level -= 1
        branches = len(below) > 1 and any(child.filled for child in part.filled)
        spread = branches or any(isinstance(child, Bracketed) and child.spread for child in below)
        text: Text
        if part.whole is not None:
            text = self.stand_in(part.whole, part.title.lower())
        else:
            children = [None if child is GAP else child for child in part.children]
            arguments = part.arguments(children, part.besides)
            text = self.call(part.kind, *arguments)._replace(spread=spread)
        if part.modifiers:
            outer = self.call(modify, [], part.modifiers)
            text = outer._replace(items=[text, *outer.items], spread=spread)
        too_deep = self.level and self.level % MAX_NESTING == 0
        if part.filled and (self.uses[part] > 1 or too_deep):
            name = self.new_name(part.title.lower(), part)
            self.statements.append(prefixed(f"{name} = ", text))
            return name
        return text
