"""A tree as the Python source that builds it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import tostring

from btlab.formats.origin import Origin
from btlab.formats.parts import GAP, Part, Settings
from btlab.formats.spelling import LINE, Bracketed, Speller, Text, lay_out, prefixed
from btlab.formats.taking_apart import given_as, take_apart
from btlab.formats.xml.building import with_origin, xml_node, xml_tree
from btlab.formats.xml.recipes import Recipe, is_implied, recipe_for
from btlab.formats.xml.writing import USUAL_ID, file_of, library_of
from btlab.trees import Brain, Node, Trees, check_child
from btlab.trees.decorators import modify
from btlab.trees.machine import Transition
from btlab.trees.taps import trees_of

MAX_NESTING = 12
FACTS = ("tests", "gate", "is_robots_leaf", "caveat")


def to_python(tree: Trees) -> str:
    """Return source that builds a tree, or a dict of trees, and names it `tree`.

    Args:
        tree: A tree, or a dict of trees by name as a `Brain` takes. What came from XML keeps
            its ports, conditions and subtrees, and the text of its file for `to_xml`.

    >>> from btlab import Retry, Stub
    >>> print(to_python(Retry(Stub("knock", "FS"), 3)))
    from btlab import Retry, Stub
    <BLANKLINE>
    tree = Retry(Stub("knock", script="FS"), attempts=3)
    """
    if isinstance(tree, Mapping):
        tops = {name: take_apart(top) for name, top in trees_of(Brain(tree)).items()}
        return TreeSpeller([*tops.values()], with_files=True).source(tops)
    check_child(None, tree, Node, "to_python was given")
    return TreeSpeller([top := take_apart(tree)], with_files=True).source(top)


def source_of(top: Part, width: int = LINE) -> str:
    """Return the source for parts, with `...` for each child that they still lack."""
    return TreeSpeller([top]).source(top, width)


class TreeSpeller(Speller):
    """Spells trees too. A subtree that is shared, or lies very deep, gets a variable."""

    def __init__(self, tops: list[Part], with_files: bool = False) -> None:
        super().__init__()
        self.with_files = {*tops} if with_files else set()
        """The parts to spell with the text of the XML file that they came from."""
        self._needy: dict[Part, bool] = {}
        self._shared: dict[str, Text] = {}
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
        origin = part.origin if self._needs_origin(part) else None
        recipe = recipe_for(part) if origin else None
        children = (
            [child for child in recipe.children if child is not GAP] if recipe else part.filled
        )
        self.level += 1
        # Spelling the children here, and not inside `call`, keeps the stack shallow.
        below = [self.spell(child) for child in children]
        self.level -= 1
        branches = len(below) > 1 and any(child.filled for child in children)
        spread = branches or any(isinstance(child, Bracketed) and child.spread for child in below)
        text: Text
        if origin and recipe:
            text = self._element(origin, recipe)._replace(spread=spread)
        elif part.whole is not None:
            text = self.stand_in(part.whole, part.title.lower())
        else:
            slots = [None if child is GAP else child for child in part.children]
            text = self.call(part.kind, *part.arguments(slots, part.besides))._replace(
                spread=spread
            )
        if origin and not recipe and (origin.tag or origin.attributes):
            facts = {key: value for key in FACTS if (value := getattr(origin, key))}
            given = [origin.tag, origin.attributes]
            text = _around(text, self._with_context(self.call(with_origin, given, facts), origin))
        if part.modifiers:
            text = _around(text, self.call(modify, [], part.modifiers))
        tree_id = str(part.origin.tree_id) if part.origin else ""
        if tree_id and (origin or tree_id != USUAL_ID or part in self.with_files):
            text = _around(text, self._tree(part, tree_id), index=1)
        too_deep = self.level and self.level % MAX_NESTING == 0
        if children and (self.uses[part] > 1 or too_deep):
            return self.variable(part.title.lower(), text)
        return text

    def _needs_origin(self, part: Part) -> bool:
        """Say whether a part from a file has anything at or below it that plain Python lacks."""
        if part.origin and part not in self._needy:
            self._needy[part] = not is_implied(part) or any(map(self._needs_origin, part.filled))
        return self._needy.get(part, False)

    def variable(self, hint: str, text: Text) -> Text:
        """Give an expression a statement of its own, and return its name."""
        name = self.new_name(hint, text)
        self.statements.append(prefixed(f"{name} = ", text))
        return name

    def _element(self, origin: Origin, recipe: Recipe) -> Bracketed:
        given = (
            [origin.attributes, *recipe.children] if origin.attributes or recipe.children else []
        )
        leaves = {"leaves": recipe.leaves} if recipe.leaves else {}
        return self._with_context(self.call(xml_node, [origin.tag, *given], leaves), origin)

    def _with_context(self, call: Bracketed, origin: Origin) -> Bracketed:
        """Add to a call what its element shares with the others of its file."""
        context: dict[str, tuple[str, Text]] = {}
        if origin.enums:
            context["enums"] = "enums", self.spell(dict(origin.enums))
        if origin.model is not None:
            model = tostring(origin.model, "unicode")
            context["model"] = f"{origin.id.lower()}_model", self.spell(model)
        for key, (hint, text) in context.items():
            if str(text) not in self._shared:
                self._shared[str(text)] = self.variable(hint, text)
            call.items.append(prefixed(f"{key}=", self._shared[str(text)]))
        return call

    def _tree(self, top: Part, tree_id: str) -> Bracketed:
        call = self.call(xml_tree, [tree_id], {})
        if top in self.with_files and (library := library_of(top)):
            call.items.append(f"file={_lines(file_of(top, library))}")
        return call


def _around(text: Text, call: Bracketed, index: int = 0) -> Bracketed:
    """Make a text one more argument of a call."""
    items = [*call.items[:index], text, *call.items[index:]]
    is_long = any("\n" in item for item in call.items if isinstance(item, str))
    return call._replace(items=items, spread=is_long or getattr(text, "spread", False))


def _lines(text: str) -> str:
    """Spell a text of several lines as it reads."""
    escaped = "".join(c if c in "\n\t\"'" else repr(c)[1:-1] for c in text)
    return '"""\\\n' + escaped.replace('"""', r'""\"') + '"""'
