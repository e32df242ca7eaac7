"""A frame as a view shows it: with the trail that led to it, and the layers that are on."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from btlab.tracing.model.stored import StoredFrame
from btlab.tracing.model.trace import Trace
from btlab.tracing.recording import Recording

TRAIL = 60


class ShownFrame(NamedTuple):
    stored: StoredFrame
    past: Sequence[StoredFrame]
    """The frames before, for trails."""
    chosen: str
    """The agent whose tree is shown."""
    layers: Collection[str]

    @property
    def trace(self) -> Trace | None:
        agent = self.stored.agents.get(self.chosen)
        return agent.trace if agent else None


def shown_frame(recording: Recording, tick: int, layers: Collection[str]) -> ShownFrame:
    stored = recording.store[tick]
    earliest = max(recording.store.oldest, tick - TRAIL) if stored.terrain else tick
    past = [recording.store[earlier] for earlier in range(earliest, tick)]
    return ShownFrame(stored, past, recording.focus, layers)
