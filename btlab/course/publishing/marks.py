"""The marks that set solutions, hidden tests and mark schemes apart. They are nbgrader's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from btlab.trees import TreeError

SOLUTION, HIDDEN_TESTS, MARK_SCHEME = "solution", "hidden tests", "mark scheme"
KINDS = {"s": SOLUTION, "h": HIDDEN_TESTS, "m": MARK_SCHEME}
# Generous, because a mark that went unnoticed would publish a solution.
WORDS = re.compile(
    r"(?<![^\W_])(BEGIN|END)[\s_-]*(SOLUTION|HIDDEN[\s_-]*TEST|MARK(?:ING)?[\s_-]*SCHEME)S?(?![^\W_])",
    re.I,
)
AUTOTEST = re.compile(r"\s*#[#\s]*(?P<hashed>HASHED\s+)?AUTOTEST\b(?P<snippets>.*)")
COMMENT_SIGN = re.compile(r"(#|<!--|==)[\W_]*$")
QUOTED = re.compile(r"""`[^`]+`|"[^"]+"|(?<!\w)'[^']+'""")
LETTER = re.compile(r"[^\W_]")


class Mark(NamedTuple):
    """A line that begins or ends a region. `line` counts from 0."""

    line: int
    kind: str
    begins: bool
    has_own_line: bool


def marks_in(lines: list[str]) -> Iterator[Mark]:
    """Yield each mark. One that a sentence or a statement only quotes is none.

    >>> list(marks_in(["Type `### BEGIN SOLUTION`.", "# end hidden tests"]))
    [Mark(line=1, kind='hidden tests', begins=False, has_own_line=True)]
    """
    for index, line in enumerate(lines):
        found = list(WORDS.finditer(line))
        for words in found:
            before, after = line[: words.start()], line[words.end() :]
            is_alone = not LETTER.search(before + after)
            is_quoted = any(it.start() < words.start() < it.end() for it in QUOTED.finditer(line))
            is_name = words[0].isidentifier() and not COMMENT_SIGN.search(before)
            stands_out = COMMENT_SIGN.search(before) or words[0].isupper()
            if is_alone or (stands_out and not is_quoted and not is_name):
                has_own_line = len(found) == 1 and not re.search(r"[^\W_]|[(){},]", before)
                kind = KINDS[words[2][0].lower()]
                yield Mark(index, kind, words[1].upper() == "BEGIN", has_own_line)


def kinds_in(source: str) -> set[str]:
    return {mark.kind for mark in marks_in(source.split("\n"))}


def regions(lines: list[str], kind: str) -> list[range]:
    """Return the lines of each region of one kind, with its marks, which must be in pairs."""
    found, begin = [], None
    for mark in marks_in(lines):
        if mark.kind != kind:
            continue
        if not mark.has_own_line:
            raise TreeError(
                f"line {mark.line + 1} has more than a mark. Give the mark its own line, or put "
                "it in `backticks` if you only speak of it."
            )
        if begin is None and not mark.begins:
            raise TreeError(
                f"line {mark.line + 1} ends no {kind}. Add ### BEGIN {kind.upper()} above it, or "
                "mend its spelling."
            )
        if begin is None:
            begin = mark.line
        elif mark.begins:
            break
        else:
            found.append(range(begin, mark.line + 1))
            begin = None
    if begin is not None:
        what = "block of hidden tests" if kind == HIDDEN_TESTS else kind
        raise TreeError(f"the {what} at line {begin + 1} never ends. Add ### END {kind.upper()}.")
    return found


def kept_back(lines: list[str]) -> set[int]:
    """Return the lines, from 0, that are in a region of any kind."""
    return {index for kind in KINDS.values() for it in regions(lines, kind) for index in it}
