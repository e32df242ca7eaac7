"""What a view shows of one run at one time."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from btlab.tracing.model.stored import StoredFrame
from btlab.tracing.model.trace import Trace
from btlab.tracing.recording import Recording

TRAIL = 60


class Shot(NamedTuple):
    stored: StoredFrame
    past: Sequence[StoredFrame]
    """The moments before, for trails."""
    chosen: str
    """The agent whose tree is shown."""
    layers: Collection[str]

    @property
    def trace(self) -> Trace | None:
        agent = self.stored.agents.get(self.chosen)
        return agent.trace if agent else None


def shot_of(recording: Recording, tick: int, layers: Collection[str]) -> Shot:
    stored = recording.store[tick]
    earliest = max(recording.store.oldest, tick - TRAIL) if stored.terrain else tick
    past = [recording.store[earlier] for earlier in range(earliest, tick)]
    return Shot(stored, past, recording.focus, layers)
