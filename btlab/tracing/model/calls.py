"""A tick's flat list of entries, nested again into who called whom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from btlab.trees import Path

ANSWERS = ("success", "failure", "running")
REASONS = ("because", "passed_over", "assumed")
"""The notes that only put what happened into words."""


class Entry(NamedTuple):
    """A node's answer or halt, or a note that it made. A parent's comes after its children's."""

    path: Path
    what: str
    detail: str
    fresh: bool
    """The node was not RUNNING before."""


@dataclass(eq=False)
class Call:
    """An entry, with all that happened inside it: its notes, and its children's ticks and halts."""

    path: Path
    what: str
    detail: str
    fresh: bool
    inside: list[Call]
    outer: Call | None = None

    @property
    def ticked(self) -> list[Call]:
        """The children's ticks, in order."""
        return [call for call in self.inside if call.what in ANSWERS]

    def notes(self, what: str) -> list[str]:
        return [call.detail for call in self.inside if call.what == what and call.path == self.path]

    @property
    def because(self) -> tuple[str, str] | None:
        """What the node last told `run.because`: a child's index, or "", and the phrase."""
        notes = (note.partition(":") for note in reversed(self.notes("because")))
        return next(((index, phrase) for index, _, phrase in notes), None)

    @property
    def decided_by(self) -> Call | None:
        """The child's tick that the node named as the cause of its answer."""
        index, _ = self.because or ("", "")
        return next((c for c in reversed(self.ticked) if str(c.path[-1]) == index), None)

    @property
    def passed_over(self) -> dict[int, str]:
        """What the node last told `run.passed_over` of each child, by the child's index."""
        notes = (note.partition(":") for note in self.notes("passed_over"))
        return {int(i): phrase for indices, _, phrase in notes for i in indices.split()}


def nest(entries: Iterable[Entry]) -> list[Call]:
    """Return the outermost calls."""
    done: list[Call] = []
    for entry in entries:
        call, start = Call(*entry, inside=[]), len(done)
        while start and _belongs(done[start - 1], call):
            start -= 1
        call.inside, done[start:] = done[start:], [call]
        for inner in call.inside:
            inner.outer = call
    return done


def _belongs(earlier: Call, call: Call) -> bool:
    if earlier.path[: len(call.path)] != call.path:
        return False
    below = len(earlier.path) > len(call.path)
    if call.what == "halted":
        return below and earlier.what in (*ANSWERS, "halted")  # A halt may tick a child.
    return call.what in ANSWERS and (below or earlier.what not in (*ANSWERS, "halted"))


def flatten(calls: Iterable[Call]) -> Iterator[Call]:
    """Yield calls and everything inside them, in the order that they ended."""
    for call in calls:
        yield from flatten(call.inside)
        yield call
