"""Lines and tags that were probably meant to hide something, and that btlab does not honour."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from btlab.course.publishing.marks import (
    AUTOTEST,
    HIDDEN_TESTS,
    KINDS,
    QUOTED,
    SOLUTION,
    kept_back,
    kinds_in,
)
from btlab.trees import TreeError

USE_MARKS = (
    "Put ### BEGIN SOLUTION and ### END SOLUTION round an answer, and ### BEGIN HIDDEN TESTS and "
    "### END HIDDEN TESTS round what students must not see."
)
NEAR_AUTOTEST = re.compile(r"\W*([A-Z]+\W+)?(AUTO[ _-]?TESTS?|(hashed )?autotest)\b")
OTTER = re.compile(
    r"(BEGIN|END) (QUESTION|PROMPT|TESTS|TEST CONFIG|ASSIGNMENT)\b.*|ASSIGNMENT CONFIG"
    r"|SOLUTION\b.*|HIDDEN( TESTS?)?|TEST|SEED|IGNORE"
)
BOLD_SOLUTION = re.compile(r"\s*(\*\*|__|<strong>|<b>)solution:?(\*\*|__|</strong>|</b>)", re.I)
LABELS = {
    SOLUTION: re.compile(r"(?<![a-z])solution|^answer$", re.I),
    HIDDEN_TESTS: re.compile(r"^(hidden|hide)[\s_-]*tests?$|^hidden$", re.I),
}
EDGES = {"begin", "begins", "start", "starts", "end", "ends", "stop"}
SECRETS = ["solution", "answer", "hidden", "markscheme"]
SPELLINGS = [edge + kind.replace(" ", "") for edge in ("begin", "end") for kind in KINDS.values()]


def refuse_lookalikes(source: str, *, is_code: bool) -> None:
    """Raise an error if a line that students would get looks like a mark, and is none."""
    lines = source.split("\n")
    secret = kept_back(lines)
    for index, line in enumerate(lines):
        if index in secret:
            continue
        if AUTOTEST.match(line):
            raise TreeError(
                f"line {index + 1} asks for nbgrader's AUTOTEST outside a test cell. Move it to a "
                "code cell that has nbgrader's flag `grade`, or write the test out as an `assert`."
            )
        if _looks_like_a_mark(line, is_code):
            raise TreeError(
                f"line {index + 1} looks like a mark, and btlab does not know it: "
                f"{line.strip()[:80]!r}. {USE_MARKS} If it is no mark, reword it."
            )


def refuse_labels(metadata: Mapping[str, Any], source: str) -> None:
    """Raise an error if a tag or a key suggests a secret, and the cell has no such marks."""
    keys, marked = [key for key, value in metadata.items() if value], kinds_in(source)
    for label in map(str, [*keys, *(metadata.get("tags") or ())]):
        if any(kind not in marked and it.search(label) for kind, it in LABELS.items()):
            raise TreeError(
                f"the tag or metadata {label!r} may mean that the cell is secret, and btlab does "
                f"not know it. {USE_MARKS} If the cell is no secret, take {label!r} off it."
            )


def _looks_like_a_mark(line: str, is_code: bool) -> bool:
    if is_code:  # Otter's prompts begin in a string, as in """ # BEGIN PROMPT
        comments = QUOTED.sub("x", re.sub("\"\"\"|'''", "", line)).split("#")[1:]
        if any(map(NEAR_AUTOTEST.match, comments)):
            return True
        return any(OTTER.fullmatch(it.strip()) or _is_near(it) for it in comments)
    if BOLD_SOLUTION.match(line) or (line.startswith("#") and OTTER.fullmatch(line.strip("# "))):
        return True
    if comments := re.findall(r"(?:<!--|^\s*==)(.*?)(?:-->|$)", line):
        return any(map(_is_near, comments))
    # In prose, a heading such as "Solution" or "Start your answer" is no mark.
    text = re.sub("`[^`]+`", "x", line)
    return _is_near(text) if text.isupper() else _is_misspelt(text)


def _is_near(text: str) -> bool:
    """Say whether a comment is near to a mark, as "solution" and "START OF ANSWER" are."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    if " ".join(words) in ("solution", "solutions", "hidden test", "hidden tests", "mark scheme"):
        return True
    if len(words) > (8 if text.isupper() else 3):
        return False
    pairs = map("".join, pairwise(words))
    has_secret = any(get_close_matches(word, SECRETS, 1, 0.8) for word in [*words, *pairs])
    return (has_secret and not EDGES.isdisjoint(words)) or _is_misspelt(text)


def _is_misspelt(text: str) -> bool:
    letters = re.sub(r"[\W_]", "", text.lower())
    # "Second solution" has as many of a mark's letters as a misspelling has.
    could_be = text.isupper() or letters.startswith(("b", "e"))
    return could_be and bool(get_close_matches(letters, SPELLINGS, 1, 0.85))
