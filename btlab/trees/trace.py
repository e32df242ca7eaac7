"""What a brain writes down while someone is watching it.

A trace is one flat list: run, old status, what happened, and so on in threes. A tuple per visit
would read better, but makes the garbage collector slow a tick down several times over.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from btlab.trees.status import Status

if TYPE_CHECKING:
    from btlab.trees.engine import Node, Run

logger = logging.getLogger("btlab")

Path = tuple[int, ...]
RawTrace = list[Any]


class Note(NamedTuple):
    """Something that happened to a run and is not an answer."""

    what: str
    detail: str = ""


HALTED = Note("halted")
SKIPPED = Note("skipped")
PASSED_ON = Note("skipped", "with its children")
RAISED = Note("raised")
ASSUMED = "assumed"
"""The `what` of a note on where a node from a file could not do as the robot would."""


@lru_cache(maxsize=4096)  # A node gives the same few reasons on most ticks.
def reason(what: str, children: tuple[int, ...], phrase: str) -> Note:
    """Return the note for a phrase about some children, by their indices."""
    return Note(what, f"{' '.join(map(str, children))}:{phrase}")


class SpiedTrace(list[Any]):
    """A trace that tells of each entry as it is written. The usual list is much faster."""

    def __init__(self, look: Callable[[Run], object]) -> None:
        self.look = look

    def append(self, item: Any) -> None:
        super().append(item)
        if len(self) % 3 == 0:
            self.look(self[-3])

    def __iadd__(self, items: Iterable[Any]) -> Self:  # type: ignore[misc]
        for item in items:
            self.append(item)
        return self


class Report(NamedTuple):
    """A brain's trace of one tick, or of halts that came between ticks."""

    trace: RawTrace
    ticked: bool
    tree: str | None
    top: Run
    status: Status | None
    event: object


class Change(NamedTuple):
    """A change of one node's status. None is the status before a first visit and after a halt."""

    tick: int
    path: Path
    node: Node
    old: Status | None
    new: Status | None


def in_threes(trace: RawTrace) -> Iterator[tuple[Run, Status | None, Status | Note]]:
    """Read a trace in threes."""
    return zip(trace[::3], trace[1::3], trace[2::3], strict=True)


def changes(tick: int, trace: RawTrace) -> Iterator[Change]:
    """Yield the changes of status in a trace."""
    for run, old, new in in_threes(trace):
        if new is HALTED:
            yield Change(tick, run.path, run.node, old, None)
        elif isinstance(new, Status) and new is not old:
            yield Change(tick, run.path, run.node, old, new)


def log_change(change: Change) -> None:
    """Write a change to the `btlab` logger, at level INFO: `brain.subscribe(log_change)`.

    Args:
        change: What a brain tells its listeners.
    """
    old = "idle" if change.old is None else change.old
    new = "halted" if change.new is None else change.new
    logger.info("tick %d: %s %s %s -> %s", change.tick, change.node.name, change.path, old, new)


def blame(run: Run, error: BaseException) -> None:
    """Name the node and the tick on an exception, unless a deeper node has been named."""
    if not any(error is other for other in run.brain._blamed):
        run.brain._blamed += (error,)
        error.add_note(f"(in {run.node.name!r} on tick {run.brain.ticks})")
        run._note(RAISED)
