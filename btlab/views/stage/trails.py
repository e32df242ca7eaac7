"""The lines that sprites leave behind them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from btlab.tracing.model import StoredFrame
from btlab.views.stage.shapes import Points


class Move(NamedTuple):
    time: float
    """How long it would have taken at the sprite's speed."""
    line: bytes
    """Its two ends, as NumPy reads them fastest."""


class Trails:
    """Remembers the frames that it was last given, so that a step need read only the new one."""

    def __init__(self) -> None:
        self._newest: StoredFrame | None = None
        self._moves: dict[str, list[Move | None]] = {}

    def of(self, names: Iterable[str], frames: Sequence[StoredFrame]) -> dict[str, Points]:
        """Return the lines between one frame and the next, for each sprite that has any."""
        known = self._moves if len(frames) > 2 and frames[-2] is self._newest else {}
        self._newest, self._moves, trails = frames[-1], {}, {}
        for name in names:
            old = known.get(name, [])[2 - len(frames) :]
            old = old if len(old) == len(frames) - 2 else []
            self._moves[name] = [*old, *_moves(name, frames[len(old) :])]
            if lines := _lines([*filter(None, self._moves[name])]):
                trails[name] = np.frombuffer(lines).reshape(-1, 2, 2)
        return trails


def _moves(name: str, frames: Sequence[StoredFrame]) -> Iterator[Move | None]:
    for before, after in pairwise(stored.agent(name).body for stored in frames):
        if before and after and (speed := math.hypot(*after.numbers[2:4])):
            start, end = before.numbers[:2], after.numbers[:2]
            yield Move(math.dist(start, end) / speed, (start + end).tobytes())
        else:
            yield None


def _lines(moves: list[Move]) -> bytes:
    """A sprite that was dragged, or that wrapped round an edge, leaves no line for the jump."""
    longest = 1.5 * median([time for time, _ in moves]) if moves else 0
    return b"".join([line for time, line in moves if 0 < time <= longest])
