"""What a player answers when a node is clicked: on every tick, whether the node is there or not."""

from collections.abc import Callable, Iterator, Mapping

from btlab.tracing.analysis.explain import explain, explain_absence
from btlab.tracing.model import Trace, path_text
from btlab.trees import Path
from btlab.views.tree.diagram import boxes_of

Share = Callable[[object], int]
"""Stores some data once, and returns its number."""
Sightings = dict[int, tuple[int, Trace, Path]]
"""For each node's number, a tick on which it is in the tree, with the trace and its path."""


def shape_of(trace: Trace | None) -> object:
    """Return a key that is equal for traces whose trees are laid out alike."""
    return trace and (trace.tree, *((path, repr(node)) for path, node in trace.spawned.items()))


class Answers:
    """Numbers the nodes that can be clicked in one recording, since their paths do not last.

    Args:
        traces: The trace of each tick that has one, in order.
        share: Where to put the sentences.
    """

    def __init__(self, traces: Mapping[int, Trace], share: Share) -> None:
        self._traces, self._share = traces, share
        self._shapes = {tick: shape_of(trace) for tick, trace in traces.items()}
        samples = {self._shapes[tick]: trace for tick, trace in traces.items()}
        drawn = (each.identity(box.path) for each in samples.values() for box in boxes_of(each))
        self._numbers = {node: number for number, node in enumerate(dict.fromkeys(drawn))}
        self._nodes = {shape: dict(self._nodes_in(trace)) for shape, trace in samples.items()}

    def _nodes_in(self, trace: Trace) -> Iterator[tuple[Path, int]]:
        nodes = ((p, trace.identity(p)) for p, _ in trace.walk())
        return ((path, self._numbers[node]) for path, node in nodes if node in self._numbers)

    def on(self, tick: int) -> dict[str, object]:
        """Return each node's number and path, and by path its sentence and whom that blames."""
        trace, nodes, why = self._traces[tick], self._nodes[self._shapes[tick]], {}
        for path in nodes:
            text = explain(trace, path)
            blamed = None if text.blames is None else path_text(text.blames)
            why[path_text(path)] = self._share(str(text)), blamed
        return {"nodes": self._share([(n, path_text(p)) for p, n in nodes.items()]), "why": why}

    def absences(self) -> list[list[tuple[int, int]]]:
        """Return by node the sentences on why it is not there, each with the tick it begins on."""
        said: list[list[tuple[int, int]]] = [[] for _ in self._numbers]
        seen: Sightings = {}  # Where each node last was, or else where it will first be.
        for tick in reversed(list(self._traces)):
            seen |= self._sightings(tick)
        before, tree = Sightings(), object()
        for tick, trace in self._traces.items():
            here = self._sightings(tick)
            # A sentence changes only when its node leaves, or when the brain changes trees.
            for node in sorted((before if trace.tree == tree else seen).keys() - here.keys()):
                text = explain_absence(trace, tick, *seen[node])
                said[node].append((tick, self._share(str(text))))
            seen |= here
            before, tree = here, trace.tree
        return said

    def _sightings(self, tick: int) -> Sightings:
        nodes = reversed(self._nodes[self._shapes[tick]].items())
        return {node: (tick, self._traces[tick], path) for path, node in nodes}
