"""Which fields are on sliders, and over what range."""

import math
from collections.abc import Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import NamedTuple

from btlab.tracing import Recording
from btlab.tracing.analysis.readings import reading
from btlab.tracing.live.inputs import locate
from btlab.tracing.model import StoredFrame, plain, show
from btlab.trees import TreeError, finite, positive
from btlab.trees.blackboard import is_declared_float, read

UNKNOWN = object()
"""The value, on a past tick, of a field that is not recorded."""


class Slider(NamedTuple):
    field: str
    low: float
    high: float
    step: float
    whole: bool
    """Whether the field is only ever given whole numbers."""
    default: object
    """The value in the class, which is not recorded until the field is set."""

    def notch(self, value: float) -> float:
        """Return the nearest value that the slider can stand at."""
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        nearest = min(self.high, float(f"{self.low + steps * self.step:.15g}"))
        # What is left of adding up steps such as 0.1 is rounded away, also near 0.
        return round(nearest) if self.whole else round(nearest, 9 - _magnitude(self.step))

    def typed(self, text: str) -> float:
        """Return the number that a person typed, which need not be at a notch."""
        with suppress(ValueError):
            if self.low <= (value := int(text) if self.whole else float(text)) <= self.high:
                return value
        raise TreeError(
            f"{self.field!r} cannot be {text!r}. Type a {'whole ' * self.whole}number "
            f"from {readout(self.low)} to {readout(self.high)}."
        )

    def value_in(self, stored: StoredFrame, recording: Recording, is_now: bool) -> object:
        """Return the field's value in a frame. If that `is_now`, the agent itself can be asked."""
        value = reading(stored, recording.focus, self.field, UNKNOWN)
        if value is not UNKNOWN or not is_now:
            return self.default if value is UNKNOWN else value
        with suppress(TreeError):  # Its sprite may have left the world.
            return plain(read(*locate(recording.live.simulation, self.field)))
        return UNKNOWN

    def place_of(self, value: object) -> float | None:
        """Return where to put the slider for a value, if that is a number."""
        return min(max(value, self.low), self.high) if isinstance(value, int | float) else None


def readout(value: object) -> str:
    """Write a value for the box beside a slider.

    >>> [readout(value) for value in (0.3, 0.1 + 0.2, 12345678, 110.0, 1 / 3, None)]
    ['0.3', '0.3', '12345678', '110', '0.3333333', 'None']
    """
    if isinstance(value, float):
        return f"{value:.{max(7, min(15, 3 + _magnitude(value)))}g}"
    return "unknown" if value is UNKNOWN else show(value, 20)


def _magnitude(number: float) -> int:
    return math.floor(math.log10(abs(number))) if number else 0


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
        step = positive(owner, "step", span[2]) if len(span) == 3 else None
        holder, key = locate(recording.live.simulation, field)
        if not isinstance(start := read(holder, key), Real):
            raise TreeError(f"{owner} needs a number to move, and that field holds {start!r}.")
        # People write 1 for 1.0, so a whole number alone does not show that a field counts.
        counts = isinstance(start, Integral) and not is_declared_float(holder, key)
        whole = counts and all(float(n).is_integer() for n in span) and bool(step or width > 1)
        default = getattr(type(holder), key, UNKNOWN)
        default = plain(default) if isinstance(default, Real) else UNKNOWN
        step = step or (1 if whole else width / 100)
        sliders.append(Slider(field, low, float(span[1]), step, whole, default))
    return sliders
