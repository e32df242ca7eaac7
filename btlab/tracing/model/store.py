"""The frames that a recording holds."""

import operator
from collections import deque
from collections.abc import Iterable, Iterator

from btlab.tracing.model.stored import AgentState, StoredFrame
from btlab.trees import TreeError


class NoSuchTick(TreeError, IndexError):
    """A tick that a recording does not have."""


class Store:
    """Stored frames by tick. With `keep`, it holds only that many of the newest."""

    def __init__(self, frames: Iterable[StoredFrame], keep: int | None = None) -> None:
        self.frames, self.keep = deque(frames, keep), keep
        self.found: set[tuple[str, str]] = set()
        """The nodes, by agent, that a search has shown to be in some frame."""
        self.diagnoses: dict[str, object] = {}
        """How far the search for each agent's warnings has got, so that it can carry on."""

    @property
    def oldest(self) -> int:
        return self.frames[0].tick

    @property
    def newest(self) -> int:
        return self.frames[-1].tick

    @property
    def pace(self) -> float:
        """How many ticks a second to play at first."""
        terrain = self.frames[0].terrain
        return terrain.pace if terrain else 2

    def __getitem__(self, tick: int) -> StoredFrame:
        oldest, newest = self.oldest, self.newest
        if not hasattr(tick, "__index__"):
            raise NoSuchTick(f"{tick!r} is not a tick. Use a whole number up to {newest}.")
        index = operator.index(tick) + (newest + 1 if tick < 0 else 0) - oldest
        if not 0 <= index < len(self.frames):
            dropped = " A live view keeps only its newest frames; raise keep=." * bool(oldest)
            raise NoSuchTick(
                f"There is no tick {tick}: this recording has {oldest} to {newest}.{dropped}"
            )
        return self.frames[index]

    def __iter__(self) -> Iterator[StoredFrame]:
        return iter(tuple(self.frames))  # A live recording may grow while it is read.

    def has_agent(self, name: str) -> bool:
        return any(name in stored.agents for stored in reversed(self.frames))

    def history(self, name: str, ticks: Iterable[int]) -> Iterator[tuple[int, AgentState]]:
        """Yield each tick with how one agent stood after it."""
        return ((tick, self[tick].agent(name)) for tick in ticks)
