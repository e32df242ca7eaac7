"""Writing a value as Python, and keeping track of the names that this needs."""

from __future__ import annotations

import ast
import builtins
import keyword
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum
from functools import partial, reduce
from textwrap import fill, indent
from types import FunctionType
from typing import Any, NamedTuple

from btlab.formats.parts import Settings
from btlab.trees import Status
from btlab.trees.callback import same_method
from btlab.trees.labels import lambda_source

LINE = 100


class Bracketed(NamedTuple):
    """Items between brackets, which go on one line if they fit, and else on one each."""

    opening: str
    items: list[Text]
    closing: str
    spread: bool = False

    def __str__(self) -> str:
        return f"{self.opening}{', '.join(map(str, self.items))}{self.closing}"


Text = Bracketed | str


def prefixed(prefix: str, text: Text) -> Text:
    return prefix + text if isinstance(text, str) else text._replace(opening=prefix + text.opening)


def lay_out(text: Text, width: int, margin: str = "") -> str:
    flat = f"{margin}{text}"
    if isinstance(text, str) or not text.items:
        return flat
    if not text.spread and len(flat) + bool(margin) <= width:
        return flat
    lines = [f"{lay_out(item, width, margin + '    ')}," for item in text.items]
    return "\n".join([margin + text.opening, *lines, margin + text.closing.lstrip(",")])


class Speller:
    """Spells values. One that has no spelling gets a name, for the reader to define."""

    def __init__(self) -> None:
        self.names: dict[str, object] = {"tree": self}
        self.imports: dict[str, set[str]] = defaultdict(set)
        self.undefined: dict[int, str] = {}
        self.agreed: dict[int, str] = {}
        """The names that values with no spelling have been given already."""
        self.notebook = vars(sys.modules["__main__"])

    def spell(self, value: Any) -> Text:
        kind = type(value)
        if value is ...:
            return "..."
        if kind is str:
            return repr(value) if '"' in value else f'"{repr(value)[1:-1]}"'
        if kind is float and not math.isfinite(value):
            return f'float("{value}")'
        if value is None or kind in (bool, int, float, complex, bytes):
            return repr(value)
        if isinstance(value, Status):
            return self.reach("btlab", value.name, value) or self.stand_in(value)
        if isinstance(value, Enum) and str(value.name).isidentifier():
            return f"{self.spell(kind)}.{value.name}"
        if kind is dict:
            pairs = [prefixed(f"{self.spell(k)}: ", self.spell(v)) for k, v in value.items()]
            return Bracketed("{", pairs, "}")
        if kind is list:
            return Bracketed("[", [self.spell(item) for item in value], "]")
        if kind is tuple:
            return Bracketed("(", [self.spell(item) for item in value], ",)"[len(value) != 1 :])
        if kind is set:
            members = sorted(map(self.spell, value), key=str)
            return Bracketed("{", members, "}") if members else "set()"
        if hasattr(kind, "_fields"):
            return self.call(kind, value, {})
        if kind is partial:
            return self.call(partial, [value.func, *value.args], value.keywords)
        if kind is FunctionType and value.__name__ == "<lambda>":
            return self._lambda(value) or self.stand_in(value)
        return self._named(value)

    def _named(self, value: object, hint: str = "") -> str:
        """Return the name that a value can be imported by, or else a new one."""
        home, dotted = getattr(value, "__module__", ""), getattr(value, "__qualname__", "")
        return self.reach(home, dotted, value) or self.stand_in(value, hint)

    def call(self, fn: object, positional: Iterable[object], keywords: Settings) -> Bracketed:
        items = [self.spell(value) for value in positional]
        items += [prefixed(f"{key}=", self.spell(value)) for key, value in keywords.items()]
        return Bracketed(f"{self.spell(fn)}(", items, ")")

    def reach(self, module: str, dotted: str, value: Any) -> str:
        """Return `dotted` if it leads to `value` once its first name is imported, or else ""."""
        first, *rest = dotted.split(".")
        top = getattr(sys.modules.get(module), first, None)
        found: Any = reduce(lambda owner, key: getattr(owner, key, None), rest, top)
        if not same_method(value, found) or self.names.setdefault(first, top) is not top:
            return ""
        if module not in ("__main__", "builtins"):
            steps = module.split(".")
            packages = (".".join(steps[:end]) for end in range(1, len(steps) + 1))
            home = next(p for p in packages if getattr(sys.modules.get(p), first, None) is top)
            self.imports[home].add(first)
        return dotted

    def stand_in(self, value: object, hint: str = "") -> str:
        if id(value) not in self.undefined:
            hint = hint or getattr(value, "__name__", None) or type(value).__name__.lower()
            self.undefined[id(value)] = self.agreed.get(id(value)) or self.new_name(hint, value)
        return self.undefined[id(value)]

    def new_name(self, hint: str, value: object) -> str:
        """Return an unused identifier that looks like `hint`."""
        name = stem = re.sub(r"\W+|^(?=\d)", "_", hint.strip("<> "), flags=re.ASCII) or "_"
        number = 1
        while (
            name in self.names
            or keyword.iskeyword(name)
            or hasattr(builtins, name)
            or self.notebook.get(name, value) is not value
        ):
            number += 1
            name = f"{stem}_{number}"
        self.names[name] = value
        return name

    def _lambda(self, fn: FunctionType) -> str:
        """Return a lambda's source, with the values that it captured written in."""
        code = fn.__code__
        if not (source := lambda_source(code)[0]):
            return ""
        tree: Any = ast.parse(f"({source})", mode="eval").body
        cells = zip(code.co_freevars, fn.__closure__ or (), strict=True)
        captured = {name: cell.cell_contents for name, cell in cells}
        words = [node for node in ast.walk(tree.body) if isinstance(node, ast.Name)]
        bound = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        bound |= {word.id for word in words if isinstance(word.ctx, ast.Store)}
        if bound & captured.keys() or fn.__kwdefaults__:
            return ""
        changed = "\n" in source or bool(fn.__defaults__)
        for word in words:
            name = word.id
            if name in captured:
                word.id = self._held(name, captured[name])
            elif name not in bound and name in fn.__globals__:
                value = fn.__globals__[name]
                word.id = self.reach(fn.__module__, name, value) or self._held(name, value)
            changed |= word.id != name
        if fn.__defaults__:
            defaults = zip(tree.args.args[::-1], fn.__defaults__[::-1], strict=False)
            tree.args.defaults = [ast.Name(self._held(p.arg, v)) for p, v in defaults][::-1]
        return ast.unparse(tree) if changed else source

    def _held(self, name: str, value: object) -> str:
        """Spell what a lambda holds. A copy of something that can change would not do."""
        if not isinstance(value, str | int | float | Enum | None):
            return self._named(value, name)
        text = str(self.spell(value))
        return f"({text})" if text.startswith("-") else text

    def heading(self, width: int) -> list[str]:
        """Return the paragraphs that must come before what has been spelt."""
        standard, others = list[str](), list[str]()
        for module, names in sorted(self.imports.items()):
            is_standard = module.partition(".")[0] in sys.stdlib_module_names
            (standard if is_standard else others).append(_import(module, names, width))
        missing = ", ".join(self.undefined.values())
        comment = [f"# Define these first: {missing}"] if missing else []
        return ["\n".join(lines) for lines in (standard, others, comment) if lines]


def _import(module: str, names: set[str], width: int) -> str:
    listed = ", ".join(sorted(names, key=lambda name: (not name.isupper(), name)))
    if len(line := f"from {module} import {listed}") <= LINE:
        return line
    packed = fill(f"{listed},", width - 4, break_long_words=False)
    return f"from {module} import (\n{indent(packed, '    ')}\n)"
