"""From Python source back to parts. The source is parsed, and never run."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from enum import EnumType
from functools import partial
from inspect import Parameter
from textwrap import shorten
from typing import Any

from btlab.formats.blueprint import REQUIRED, Setting, blueprint, is_kind
from btlab.formats.draft import MODIFIERS
from btlab.formats.parts import GAP, Part, check_settings
from btlab.formats.taking_apart import take_apart
from btlab.formats.xml.building import ON_PARTS
from btlab.trees import MAX_NODES, Node, TreeError, label, suggest
from btlab.trees.decorators import modify
from btlab.trees.leaves import Condition
from btlab.trees.machine import Transition

NEVER_RUN = "the editor reads a file without running it"


class SourceError(TreeError):
    """A fault in the source, whose message already says where it is."""


def read_python(source: str, title: str, meanings: Mapping[str, object]) -> Part:
    """Return the parts that a file called `title` names `tree`. `...` is a gap."""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        line = f", line {number}" if (number := getattr(error, "lineno", 0)) else ""
        raise TreeError(
            f"{title}{line}: this is not Python ({getattr(error, 'msg', error)}). "
            "Check the brackets, commas and quotes."
        ) from None
    reader = PythonReader(meanings, lambda code: f"{title}, line {code.lineno}")
    for statement in module.body:
        reader.take(statement)
    if "tree" not in reader.variables:
        raise TreeError(f"{title} has no tree. Its last statement should begin with `tree =`.")
    with reader.at(module.body[-1]):
        return _child(reader.variables["tree"], "`tree` is")


class PythonReader:
    """Works out the values of the few kinds of expression that a tree is written with."""

    def __init__(self, meanings: Mapping[str, object], place: Callable[[Any], str]) -> None:
        self.meanings, self.place = meanings, place
        self.variables: dict[str, object] = {}
        self._imported: dict[str, str] = {}
        """The real name of each import. That of a module is empty."""
        self._sizes: dict[str, int] = {}

    @contextmanager
    def at(self, code: ast.AST) -> Iterator[None]:
        """Put the place of `code` in front of any error, unless code inside it is to blame."""
        try:
            yield
        except (SourceError, RecursionError):
            raise
        except Exception as error:  # Someone's own class may raise anything.
            raise SourceError(f"{self.place(code)}: {str(error).rstrip('.')}.") from None

    def take(self, statement: ast.stmt) -> None:
        with self.at(statement):
            match statement:
                case ast.Import(names):
                    self._imported |= {alias.asname or alias.name: "" for alias in names}
                case ast.ImportFrom(_, names):
                    self._imported |= {alias.asname: alias.name for alias in names if alias.asname}
                case ast.Assign([ast.Name(name)], code) | ast.AnnAssign(
                    ast.Name(name), _, code
                ) if code:
                    words = (getattr(word, "id", "") for word in ast.walk(code))
                    self._sizes[name] = size = sum(self._sizes.get(word, 1) for word in words)
                    if size > MAX_NODES:
                        raise TreeError(f"`{name}` is too large for the editor")
                    self.variables[name] = self.value(code)
                case ast.Expr(ast.Constant() | ast.Name()):
                    pass
                case _:
                    raise TreeError(
                        f"{NEVER_RUN}, so it cannot use `{_quoted(statement)}`. Keep only imports "
                        "and lines such as `tree = ...` here, and move the rest to the notebook"
                    )

    def part(self, code: ast.expr) -> Part:
        with self.at(code):
            return _child(self.value(code), "this is")

    def value(self, code: ast.expr) -> Any:
        with self.at(code):
            match code:
                case ast.Name(name) if name in self.variables:
                    return self.variables[name]
                case ast.Name() | ast.Attribute() | ast.Lambda():
                    return self._meaning(code)
                case ast.List(items):
                    return [*map(self.value, items)]
                case ast.Tuple(items):
                    return tuple(map(self.value, items))
                case ast.Set(items):
                    return {*map(self.value, items)}
                case ast.Dict(keys, values) if all(keys):
                    pairs = zip(filter(None, keys), values, strict=True)
                    return {self.value(key): self.value(item) for key, item in pairs}
                case ast.Call(fn, given, named) if all(word.arg for word in named):
                    keywords = {str(word.arg): self.value(word.value) for word in named}
                    if len(keywords) < len(named):
                        raise TreeError(f"`{_quoted(fn)}` is given one setting twice. Delete one")
                    return _called(self.value(fn), [*map(self.value, given)], keywords)
            with suppress(ValueError):
                return ast.literal_eval(code)
            raise TreeError(f"{NEVER_RUN}, so it cannot work out `{_quoted(code)}`. Write it out")

    def _meaning(self, code: ast.expr) -> object:
        text = ast.unparse(code)
        for alias, real in self._imported.items():
            if f"{text}.".startswith(f"{alias}."):
                text = (real + text.removeprefix(alias)).lstrip(".")
                break
        if text in self.meanings:
            return self.meanings[text]
        owner, _, member = text.rpartition(".")
        members: Mapping[str, object] = {}
        if isinstance(enum := self.meanings.get(owner), EnumType):
            members = enum.__members__
        if member in members:
            return members[member]
        near = [name for name in self.meanings if name.rpartition(".")[0] == owner]
        hint = suggest(text, near).partition("?")
        raise TreeError(
            f"the palette does not offer `{_quoted(code)}`. {hint[0] + '? ' if hint[1] else ''}"
            "Define it in the notebook and add it to `leaves=`, or change this line"
        )


def _quoted(code: ast.AST) -> str:
    return shorten(ast.unparse(code).partition("\n")[0], 70, placeholder=" …")


def _called(fn: Any, given: list[Any], named: dict[str, Any]) -> object:
    """Return what a call stands for. Only plain data is made: a class of node gives a part."""
    if is_kind(fn):
        return _part(fn, given, named)
    if fn is modify:
        modifiers = inspect.signature(modify).bind(*given, **named).arguments
        if (part := _child(modifiers.pop("node"), "`modify` is given")) is GAP:
            raise TreeError("`modify` needs a node in place of `...`")
        part = take_apart(part.node) if part.modifiers else part
        kept = {key: _built(modifiers[key]) for key in MODIFIERS if modifiers.get(key) is not None}
        return replace(part, modifiers=kept)
    if fn in [*ON_PARTS]:
        parts = [_child(value, "") if _is_child(value) else value for value in given]
        return ON_PARTS[fn](*parts, **_built(named))
    if fn in (Transition, partial, float, set) or (isinstance(fn, type) and issubclass(fn, tuple)):
        return fn(*_built(given), **_built(named))
    raise TreeError(f"{NEVER_RUN}, so it cannot call `{label(fn)}`. Leave out the brackets")


def _part(kind: type[Node], given: list[Any], named: dict[str, Any]) -> Part:
    """Undo `Part.arguments`."""
    plan, owner = blueprint(kind), f"`{kind.__name__}`"
    starred = [k for k, p in plan.parameters.items() if p.kind is Parameter.VAR_POSITIONAL]
    check_settings(owner, named, {k: p for k, p in plan.parameters.items() if k not in starred})
    for key, parameter in plan.parameters.items():
        if key in starred and key in plan.settings:
            named[key] = tuple(value for value in given if not _is_child(value))
            given = [*filter(_is_child, given)]
        elif key in starred:
            named[key], given = given, []
        elif given and parameter.kind < Parameter.KEYWORD_ONLY:
            if key in named and not _is_child(given[0]):
                raise TreeError(f"{owner} is given one setting twice, `{key}`. Delete one")
            if key in named or (key in plan.settings and _is_spare(given[0], plan.settings[key])):
                break
            named[key] = given.pop(0)
    children = [named.pop(slot.name, None) or ... for slot in plan.slots]
    if isinstance(held := named.get(plan.keyed), dict):
        children += [end for end in held.values() if _is_child(end)]
        named[plan.keyed] = {key: None if _is_child(end) else end for key, end in held.items()}
    rest = named.pop(plan.rest, ())
    children += [*(map(_from_pair, rest) if plan.paired else rest), *given]
    settings = {key: _built(value) for key, value in named.items() if value is not ...}
    settings = {k: v for k, v in settings.items() if v is not plan.settings[k].default}
    parts = [_child(child, f"{owner} is given") for child in children]
    part = Part(kind, settings, tuple(parts))
    with suppress(Exception):  # It may be unfinished. If not, a leaf may name itself.
        return part if part.room or parts else replace(part, leaf=part.node)
    return part


def _from_pair(pair: object) -> object:
    """Return the child of a pair, with the other half beside it."""
    match pair:
        case [first, second] if _is_child(second):
            if _is_child(first) and first is not ...:
                raise TreeError("a pair has two nodes. Only its second half is a node")
            return _child(second, "").paired_with(None if first is ... else _built(first))
        case [first, _] if _is_child(first):
            raise TreeError("a pair is the wrong way round. Put the node second")
    return pair


def _is_child(value: object) -> bool:
    return value is ... or isinstance(value, Part | Node)


def _is_spare(value: object, setting: Setting) -> bool:
    """Say whether an argument in a setting's place is really a child that has no slot."""
    is_test = setting.type == "test" and isinstance(value, Part) and value.kind is Condition
    return _is_child(value) and setting.default is not REQUIRED and not is_test


def _child(value: object, subject: str) -> Part:
    if not _is_child(value):
        what = f"a {type(value).__name__}" if type(value) in (dict, list, tuple) else label(value)
        raise TreeError(
            f"{subject} {what}, which is not a node. Use a node, such as "
            "Action(a_function), or `...` for an empty slot"
        )
    if isinstance(value, Node):
        return take_apart(value)
    return value if isinstance(value, Part) else GAP


def _built(value: Any) -> Any:
    """Return a setting's value, with a node for each part in it."""
    if type(value) is dict:
        return {key: _built(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_built, value))
    return value.node if isinstance(value, Part) else value
