"""A frame as a view shows it: with the trail that led to it, and the layers that are on."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from btlab.motion.drawing import SWITCHES
from btlab.motion.walls import Cell
from btlab.tracing import Recording
from btlab.tracing.model import AgentState, StoredFrame, Trace
from btlab.views.view import checked_names

TRAIL = 60
LAYERS = SWITCHES
USUAL = frozenset(LAYERS) - {"mesh"}
MOTION = frozenset({"velocity", "steering", "forces", "route"})
"""The layers that show what a tick asked for."""


class ShownFrame(NamedTuple):
    stored: StoredFrame
    past: Sequence[StoredFrame]
    """The frames before, for trails."""
    chosen: str
    """The agent whose tree is shown."""
    layers: Collection[str]
    coming: StoredFrame | None = None
    """The tick that has yet to be run, if the arrows show that one."""
    cursor: Cell | None = None
    """The cell that is marked, while walls are being built."""

    @property
    def trace(self) -> Trace | None:
        return self.stored.agent(self.chosen).trace

    @property
    def title(self) -> str:
        """Whose tree is shown, if that is a sprite, and which of its trees, if they have names."""
        owner = self.chosen if self.stored.terrain else None
        return " · ".join(filter(None, [owner, self.trace.tree if self.trace else None]))

    @property
    def deciders(self) -> list[AgentState]:
        """The agents whose state machines go with the tree that is shown."""
        return [self.stored.agent(name) for name in [self.chosen, *self.above]]

    @property
    def above(self) -> list[str]:
        """The world's own brains, such as a pond's `decider`, unless they steer another sprite."""
        return [
            name
            for name, agent in self.stored.agents.items()
            if not agent.body and name != self.chosen
            if agent.fields.get("sprite", self.chosen) == self.chosen
        ]


def checked_layers(layers: Iterable[str] | None) -> frozenset[str]:
    """Return the layers to show: the usual ones, unless others are named."""
    return USUAL if layers is None else checked_names("layer", layers, LAYERS)


def shown_frame(recording: Recording, tick: int, layers: Collection[str] = USUAL) -> ShownFrame:
    stored = recording.store[tick]
    earliest = max(recording.store.oldest, tick - TRAIL) if stored.terrain else tick
    past = [recording.store[earlier] for earlier in range(earliest, tick)]
    return ShownFrame(stored, past, recording.focus, layers)
