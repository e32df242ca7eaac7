"""Going through a tree: of nodes, or of anything else that has children."""

from collections.abc import Iterator, Sequence
from typing import Protocol, Self, TypeVar


class Branching(Protocol):
    @property
    def children(self) -> Sequence[Self]: ...


T = TypeVar("T", bound=Branching)


def walk(top: T, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], T]]:
    """Yield `top` and all that is below it with their paths, parents first."""
    waiting = [(path, top)]
    while waiting:
        path, node = waiting.pop()
        yield path, node
        waiting += reversed([((*path, i), child) for i, child in enumerate(node.children)])


def distinct(top: T) -> Iterator[T]:
    """Yield each distinct node of a tree once, parents first."""
    seen, waiting = set(), [top]
    while waiting:
        node = waiting.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            waiting += reversed(node.children)
