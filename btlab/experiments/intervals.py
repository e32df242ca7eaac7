"""A mean and its 95% confidence interval. A browser has no SciPy, so the tests compare with it."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, mean, stdev
from typing import NamedTuple

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    n: int
    mean: float
    interval: tuple[float, float] | None
    """One number alone says nothing of the spread, and so has none."""


def of_mean(values: Sequence[float]) -> Estimate:
    """Estimate a mean, with Student's t interval."""
    n, middle = len(values), float(mean(values))
    if n == 1:
        return Estimate(n, middle, None)
    margin = critical_t(n - 1) * stdev(values) / math.sqrt(n)
    return Estimate(n, middle, (middle - margin, middle + margin))


def of_share(values: Sequence[float]) -> Estimate:
    """Estimate the chance of True, with Wilson's interval, which stays between 0 and 1."""
    n, share = len(values), sum(values) / len(values)
    middle = (n * share + Z**2 / 2) / (n + Z**2)
    margin = Z * math.sqrt(n * share * (1 - share) + Z**2 / 4) / (n + Z**2)
    return Estimate(
        n, share, (middle - margin if share else 0, middle + margin if share < 1 else 1)
    )


def of_change_in_share(changes: Sequence[float]) -> Estimate:
    """Estimate a difference of two chances from paired results, each -1, 0 or 1.

    This is Agresti and Min's interval. It adds half a pair of each of the four kinds, so that it
    has a width even if no pair differs.
    """
    n, net, differing = len(changes), sum(changes), sum(map(abs, changes))
    middle, margin = net / (n + 2), Z * math.sqrt(differing + 1 - net**2 / (n + 2)) / (n + 2)
    return Estimate(n, net / n, (max(middle - margin, -1), min(middle + margin, 1)))


@cache
def critical_t(freedom: int) -> float:
    """Return the t for which Student's distribution has 95% of its weight between -t and t.

    >>> round(critical_t(4), 3)
    2.776
    """
    if freedom > 1000:  # The exact sum grows long, and this is then within 0.00001 of it.
        return Z + (Z**3 + Z) / (4 * freedom)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _weight(angle, freedom) < CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _weight(angle: float, freedom: int) -> float:
    """Return the weight between -t and t, where t = sqrt(freedom) * tan(angle)."""
    is_odd, cos = freedom % 2, math.cos(angle)
    total, term = 0.0, math.sin(angle) * cos**is_odd
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cos**2 * (power + 1) / (power + 2)
    return (angle + total) * 2 / math.pi if is_odd else total
