"""Running a script's syntax tree on a blackboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from btlab.robots import values
from btlab.robots.boards import NoValue, Visit
from btlab.robots.syntax import (
    WORDS,
    Phrase,
    Script,
    ScriptError,
    Word,
    fault,
    located,
)


class Evaluation:
    """One run of a script. A name with no value raises NoValue, and any other fault a TreeError."""

    def __init__(self, script: Script, owner: str, visit: Visit, enums: values.Enums) -> None:
        self.script, self.owner, self.visit, self.enums = script, owner, visit, enums

    def perform(self) -> None:
        """Run each statement that has the values it needs."""
        with self._naming_faults():
            for statement in self.script.statements:
                try:
                    self.value(statement)
                except NoValue as lack:
                    self.visit.assume(f"left out a statement, as {lack}")

    def holds(self) -> bool:
        """Run every statement, and say whether the last one is true."""
        with self._naming_faults():
            *_, last = map(self.value, self.script.statements)
            try:
                return values.truth(last)
            except ValueError as error:
                code = self.script.statements[-1]
                if isinstance(code, Phrase) and code.rule == "assignment":
                    raise fault(code.parts[1].start, "assigns. To compare, write `==`.") from None
                raise fault(_first_word(code).start, str(error)) from None

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except ScriptError as error:
            raise located(error, self.script.text, self.owner) from None

    def value(self, code: Word | Phrase) -> Any:
        match code:
            case Word():
                return self._word(code)
            case Phrase("group", [inner]):
                return self.value(inner)
            case Phrase("assignment", [name, sign, right]):
                return self._assign(name, sign, self.value(right))
            case Phrase("prefix", [sign, operand]):
                with _at(sign):
                    return values.prefixed(sign.text, self.value(operand))
            case Phrase("choice", [test, sign, then, otherwise]):
                with _at(sign):
                    if isinstance(size := self.value(test), str):
                        size = size if (spelt := values.as_number(size)) is None else spelt
                    return self.value(then if values.number(size, "?") else otherwise)
        left = self.value(code.parts[0])
        for sign, operand in zip(code.parts[1::2], code.parts[2::2], strict=True):
            right = self.value(operand)
            with _at(sign):
                if code.rule != "comparison":
                    right = values.combined(left, sign.text, right)
                elif not values.compared(left, sign.text, right, self.enums):
                    return 0.0
            left = right
        return 1.0 if code.rule == "comparison" else left

    def _word(self, word: Word) -> object:
        kind, text, _ = word
        if kind == "NAME":
            constant = WORDS.get(text, self.enums.get(text))
            return self.visit.read(text) if constant is None else float(constant)
        if kind == "INTEGER":
            base = 16 if "x" in text.lower() else 10
            if len(text) > 100 or int(text, base) >= values.LARGEST:
                raise fault(word.start, "has an integer of over 64 bits. Add .0 to it.")
            return int(text, base)
        return float(text) if kind == "REAL" else text[1:-1]

    def _assign(self, name: Word, sign: Word, value: object) -> object:
        key, visit = name.text, self.visit
        if key in WORDS or key in self.enums:
            raise fault(name.start, f"cannot change the constant `{key}`. Use another name.")
        with _at(sign):
            if sign.text == "=" and visit.board.get(key) is None:
                visit.assume(f"made a new entry, which needs `:=` on a robot, as {visit.lack(key)}")
            elif sign.text not in ("=", ":="):
                value = values.combined(visit.read(key), sign.text[0], value)
            return visit.write(key, value, declares=False)


@contextmanager
def _at(word: Word) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise fault(word.start, str(error)) from None


def _first_word(code: Word | Phrase) -> Word:
    return code if isinstance(code, Word) else _first_word(code.parts[0])
