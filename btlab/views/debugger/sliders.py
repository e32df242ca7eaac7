"""Which fields are on sliders, and over what range."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import NamedTuple

from btlab.tracing import Recording
from btlab.tracing.live.inputs import locate
from btlab.trees import TreeError, finite, positive
from btlab.trees.blackboard import read


class Slider(NamedTuple):
    field: str
    low: float
    high: float
    step: float
    start: float

    def notch(self, value: float) -> float:
        """Return the nearest value that the slider can stand at."""
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        return min(self.high, float(f"{self.low + steps * self.step:.12g}"))

    @property
    def decimals(self) -> int:
        """How many decimal places it takes to tell one notch from the next."""
        return max(0, -math.floor(math.log10(self.step)))


def checked_sliders(
    ranges: Mapping[str, tuple[float, ...]] | None, recording: Recording
) -> list[Slider]:
    example = 'as in sliders={"tank.turn_rate": (0, 1)}'
    if ranges is not None and not isinstance(ranges, Mapping):
        raise TreeError(f"sliders is a dict of fields and ranges, {example}.")
    sliders = []
    for field, span in (ranges or {}).items():
        owner = f"The slider for {field!r}"
        if not isinstance(span, tuple | list) or len(span) not in (2, 3):
            raise TreeError(f"{owner} needs (low, high) or (low, high, step), {example}.")
        low = finite(owner, "low", span[0], -math.inf)
        width = positive(owner, "high - low", finite(owner, "high", span[1], -math.inf) - low)
        step = positive(owner, "step", span[2]) if len(span) == 3 else width / 100
        start = read(*locate(recording.live.simulation.target, field))
        if not isinstance(start, Real):
            raise TreeError(f"{owner} needs a number to move, and that field holds {start!r}.")
        sliders.append(Slider(field, low, float(span[1]), step, float(start)))
    return sliders
