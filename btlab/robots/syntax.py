"""From a script's text to its syntax tree."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from textwrap import shorten
from typing import Any, NamedTuple

from btlab.trees import TreeError

MAX_LENGTH, MAX_NESTING = 10_000, 50
WORDS = {"true": 1.0, "false": 0.0}
PYTHONS = {"and": "&&", "or": "||", "not": "!"}
ADVICE = {
    "#": "Scripts have no comments.",
    "%": "Scripts have no remainder.",
    "{": "In a script, a key has no braces.",
    "'": "Close the text with another '.",
    ".": "Write 0.5 and not .5, and join texts with `..`. A name has no dots.",
}


class Word(NamedTuple):
    """A name, a literal or an operator, and where it starts in the text."""

    kind: str
    text: str
    start: int


class Phrase(NamedTuple):
    """One rule of the grammar, with its operands and operators in the order written."""

    rule: str
    parts: tuple[Any, ...]


class ScriptError(Exception):
    """What is wrong at one place in a script. Its text follows "the script"."""

    start = 0


@dataclass(frozen=True)
class Script:
    text: str
    statements: tuple[Word | Phrase, ...]
    names: tuple[str, ...]
    """Those that it reads or writes."""
    needs_4_8: bool
    """Whether it has a form that later releases refuse."""


def parse(text: str, owner: str) -> Script:
    """Return a script, or raise a TreeError that names its `owner`."""
    try:
        return _parsed(text)
    except ScriptError as error:
        raise located(error, text, owner) from None


def located(error: ScriptError, text: str, owner: str) -> TreeError:
    line, column = (
        text.count("\n", 0, error.start) + 1,
        error.start - text.rfind("\n", 0, error.start),
    )
    place = f"line {line}, character {column}" if "\n" in text else f"character {column}"
    shown = shorten(text[: MAX_LENGTH + 1], 200, placeholder=" …")
    return TreeError(f"The script `{shown}` of {owner}, at {place}, {error}")


def fault(start: int, problem: str) -> ScriptError:
    error = ScriptError(problem)
    error.start = start
    return error


@cache
def _parser() -> Any:
    from lark import Lark

    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="script", parser="lalr", lexer="basic", propagate_positions=True)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Script:
    from lark import UnexpectedInput

    if len(text) > MAX_LENGTH:
        raise fault(MAX_LENGTH, f"passes the limit of {MAX_LENGTH:,} characters. Split it up.")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        found = str(getattr(error, "token", None) or getattr(error, "char", ""))
        if not found:
            raise fault(len(text), "ends too early. Add the missing value or bracket.") from None
        advice = ADVICE.get(found, "Check the operators and brackets there.")
        raise fault(error.pos_in_stream or 0, f"cannot have `{found}`. {advice}") from None
    words: list[Word] = []
    statements = _phrase(tree, 0, words).parts
    _refuse_python(text, words)
    names = [word.text for word in words if word.kind == "NAME" and word.text not in WORDS]
    old = any(word.text[0] == '"' for word in words)
    old = old or any(prefix.children[0] == "+" for prefix in tree.find_data("prefix"))
    return Script(text, statements, tuple(dict.fromkeys(names)), old)


def _refuse_python(text: str, words: list[Word]) -> None:
    """The `;` may be left out, so `a and b` or `abs(a)` would pass for several statements."""
    for kind, name, start in words:
        if kind == "NAME" and name in PYTHONS:
            raise fault(start, f"cannot have `{name}`. Write `{PYTHONS[name]}`.")
        if kind == "NAME" and text.startswith("(", start + len(name)):
            raise fault(start, f"cannot call `{name}`. Scripts have no functions.")


def _phrase(tree: Any, depth: int, words: list[Word]) -> Phrase:
    if depth > MAX_NESTING:
        problem = f"passes the limit of {MAX_NESTING} levels of nesting. Split it into statements."
        raise fault(tree.meta.start_pos, problem)
    parts: list[Word | Phrase] = []
    for child in tree.children:
        if isinstance(child, str):
            token: Any = child
            words.append(Word(token.type, str(token), token.start_pos))
            parts.append(words[-1])
        else:
            parts.append(_phrase(child, depth + 1, words))
    return Phrase(str(tree.data), tuple(parts))
