"""A warning, and what the watchers share."""

from collections.abc import Hashable
from typing import Self

from btlab.tracing.model import Outline, Trace
from btlab.trees import Path


class Finding(str):
    """A sentence on what was seen, and one of advice. It has a `kind`, and the `tick` it began."""

    kind: str
    tick: int

    def __new__(cls, text: str, kind: str = "", tick: int = 0) -> Self:
        self = super().__new__(cls, text)
        self.kind, self.tick = kind, tick
        return self


def key_of(trace: Trace, path: Path) -> Hashable:
    """Return what tells a branch from others on any tick. Many spawned ones have one title."""
    if any(top == path[: len(top)] for top in trace.spawned):
        return trace.identity(path), *(node.title for _, node in trace.node(path).walk())
    return trace.identity(path)


def has_test(branch: Outline) -> bool:
    """Say whether anything in a branch is there to decide if it should run."""
    return any(node.shape == "condition" or node.gate for _, node in branch.walk())
