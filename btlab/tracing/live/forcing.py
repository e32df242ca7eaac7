"""Making leaves give fixed answers."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from btlab.tracing.frame import Frame, NodeKey, Place, place_of
from btlab.tracing.live.simulation import Simulation, brains_of
from btlab.tracing.model.outline import outline
from btlab.tracing.model.trace import Identity, Trace
from btlab.trees import Node, Note, Path, Run, TreeError, taps
from btlab.trees.status import RUNNING, Status, one_of


@dataclass(frozen=True)
class ForcedAnswer:
    """Make a leaf give one answer from now on, or with None let it answer for itself again.

    A spawned leaf gives that answer each time that it is spawned.
    """

    agent: str
    leaf: Identity
    status: Status | None

    @classmethod
    def on(cls, frame: Frame, node: NodeKey | Place, status: Status | None) -> ForcedAnswer:
        trace, path = place_of(frame, node)
        leaf = trace.node(path)
        if not leaf.can_be_forced:
            raise TreeError(f"{leaf.name!r} is not a leaf. Force one of the leaves under it.")
        if status is not None:
            one_of(repr(leaf.name), "force", status)
        return cls(frame.recording.focus, trace.identity(path), status)

    @property
    def key(self) -> Hashable:
        return "force", self.agent, self.leaf

    def __call__(self, simulation: Simulation) -> None:
        brain = brains_of(simulation.subject).get(self.agent)
        if brain is None or self.leaf.tree not in taps.trees_of(brain):
            return
        top = taps.top_run(brain, self.leaf.tree)
        if self.leaf.path is not None:
            self._force(run_at(top, self.leaf.path))
            return
        taps.watch_spawns(brain, self.leaf, self._force_within)
        for spawned in _spawned_under(top):
            self._force_within(spawned)

    def _force_within(self, spawned: Run) -> None:
        top = spawned
        while top.parent is not None:
            top = top.parent
        if top is taps.top_run(top.brain, self.leaf.tree):
            trace = Trace({self.leaf.tree: outline(top.node)}, self.leaf.tree)
            for path, identity in trace.identities_in(spawned.path, outline(spawned.node)):
                if identity == self.leaf:
                    self._force(run_at(spawned, path))

    def _force(self, run: Run | None) -> None:
        if run is not None:
            taps.force(run, None if self.status is None else self._answer)

    def _answer(self, node: Node, run: Run) -> Status:
        assert self.status is not None
        if run.status is RUNNING and self.status is not RUNNING:
            node.halt(run)  # Its real work was cut short.
        taps.note(run, Note("forced"))
        return self.status


def run_at(top: Run, path: Path) -> Run | None:
    """Return the run at a path below another, unless it was spawned and has been forgotten."""
    run = top
    for index in path:
        if index < len(run.node.children):
            run = run.children[index]
        elif spawned := [child for child in run.children if child.index == index]:
            run = spawned[0]
        else:
            return None
    return run


def _spawned_under(run: Run) -> Iterator[Run]:
    for child in run.children:
        if child.index >= len(run.node.children):
            yield child
        yield from _spawned_under(child)
