"""Neighbours and the three rules of flocking, for a whole crowd at once, with NumPy.

`grid.py` and `steering.py` do the same for one sprite, and are the place to learn how it works.
Here the numbers are added up in the same order, so that the forces come out the same.
"""

from array import array
from collections.abc import Iterable, Sequence
from math import hypot
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from btlab.motion.sprite import Sprite

Array = NDArray[Any]
"""Points and vectors have a row for x and a row for y, and a column for each sprite."""

MAX_PAIRS = 4_000_000
"""More pairs than this would take hundreds of megabytes."""
FARTHEST_CELL = 10**9


class Crowd:
    """All the sprites of a world, as they stand at one moment.

    It raises a TypeError or a ValueError if the sprites must be taken one at a time.

    Args:
        sprites: All that are in the world.
        settings: The sight, radius and top speed of each.
        flocking: Whether each can be a mate.
        most: How many mates each heeds.
    """

    def __init__(
        self,
        sprites: list[Sprite],
        settings: Iterable[Sequence[float]],
        flocking: list[bool],
        most: int,
    ) -> None:
        self.sprites = sprites
        self._points = _as_array(map(attrgetter("position"), sprites))
        self._sights, self._radii, self._speeds = _as_array(settings, 3)
        near = _nearest(self._points, self._sights, most + 1)
        is_mate = (near >= 0) & np.array(flocking)[near]
        self._mates = np.where(is_mate & (is_mate.cumsum(axis=0) <= most), near, -1)

    def mates(self, place: int) -> list[Any]:
        """Return one sprite's mates, nearest first."""
        return [self.sprites[index] for index in self._mates[:, place].tolist() if index >= 0]

    def forces(self, room: float, weights: Iterable[float]) -> list[tuple[float, ...] | None]:
        """Return each sprite's separation, alignment and cohesion, as three pairs in a row.

        A sprite gets None if it needs special care, as when it shares a spot with a mate.

        Args:
            room: How near is too near, in radii.
            weights: What the three forces are multiplied by.
        """
        points, mates = self._points, self._mates
        velocities = _as_array(map(attrgetter("velocity"), self.sprites))
        with np.errstate(all="ignore"):  # Empty places divide by zero, and are then left out.
            away = _separation(points, mates, room * self._radii)
            ways = away, _alignment(velocities, mates), _cohesion(points, mates)
            weighted = zip(ways, weights, strict=True)
            forces = np.vstack([_steer(way, velocities, self._speeds) * w for way, w in weighted])
        rows: list[tuple[float, ...] | None] = list(zip(*forces.tolist(), strict=True))
        for place in np.flatnonzero(~np.isfinite(forces).all(axis=0)):
            rows[place] = None
        return rows


def _as_array(vectors: Iterable[Sequence[float]], size: int = 2) -> Array:
    rows = list(vectors)
    # Unlike NumPy, `array` refuses a string or None in place of a number.
    return np.array([array("d", [row[axis] for row in rows]) for axis in range(size)])


def _nearest(points: Array, radii: Array, most: int) -> Array:
    """Return the indices of the `most` nearest others within each point's radius.

    There is a column for each point, nearest first, with -1 where it has too few.

    >>> _nearest(_as_array([(0, 0), (9, 0), (5, 0)]), np.array([10, 10, 1]), 2).T.tolist()
    [[2, 1], [2, 0], [-1, -1]]
    """
    if not (radii.min() >= 0 and radii.max() < np.inf):
        raise ValueError("a radius is not a length")
    one, other = close_pairs(points, max(radii.max(), 1))
    offsets = points.take(one, axis=1)
    offsets -= points.take(other, axis=1)  # In place, since new arrays of this size are slow.
    offsets *= offsets
    distances = np.sqrt(offsets[0] + offsets[1])
    seen = np.flatnonzero((distances <= radii[one]) & (one != other))
    one, other, distances = one[seen], other[seen], distances[seen]
    # One key sorts by sprite and then by distance, several times as fast as `lexsort`.
    other = other[np.argsort(one * (2 * distances.max(initial=1)) + distances, kind="stable")]
    ranks = _places_in_groups(np.bincount(one))
    found, kept = np.full((most, len(radii)), -1), ranks < most
    found[ranks[kept], one[kept]] = other[kept]
    return found


def close_pairs(points: Array, cell: float) -> tuple[Array, Array]:
    """Pair each point with all those in the nine square cells round it."""
    if abs(points).max() / cell > FARTHEST_CELL:
        raise ValueError("a point is too far out for its cell to be numbered")
    columns, rows = (points // cell).astype(np.int64)
    next_column = 4 * FARTHEST_CELL
    cells = columns * next_column + rows
    order = np.argsort(cells, kind="stable")
    # Once they are sorted, the three cells of each column lie side by side.
    middles = (cells[:, None] + (-next_column, 0, next_column)).ravel()
    starts = np.searchsorted(cells[order], middles - 1, "left")
    sizes = np.searchsorted(cells[order], middles + 1, "right") - starts
    if sizes.sum() > MAX_PAIRS:
        raise ValueError("the crowd is too dense to search all at once")
    ones = np.repeat(np.arange(len(middles)) // 3, sizes)
    return ones, order[np.repeat(starts, sizes) + _places_in_groups(sizes)]


def _places_in_groups(sizes: Array) -> Array:
    """Count from 0 within each group: sizes of 2 and 3 give 0, 1, 0, 1, 2."""
    firsts: Array = np.repeat(sizes.cumsum() - sizes, sizes)
    return np.arange(len(firsts)) - firsts


def _separation(points: Array, mates: Array, room: Array) -> Array:
    """Return the way from the mates that are within `room`."""
    away = points[:, None] - points.take(mates, axis=1)
    squared = away[0] * away[0] + away[1] * away[1]
    return _total(away / squared, (mates >= 0) & (np.sqrt(squared) < room))


def _alignment(velocities: Array, mates: Array) -> Array:
    """Return the way that the mates are going."""
    return _total(velocities.take(mates, axis=1), mates >= 0)


def _cohesion(points: Array, mates: Array) -> Array:
    """Return the way to the middle of the mates."""
    return _total(points.take(mates, axis=1) - points[:, None], mates >= 0)


def _total(vectors: Array, counted: Array) -> Array:
    return sum(np.where(counted, vectors, 0.0).swapaxes(0, 1), np.zeros(1))


def _steer(ways: Array, velocities: Array, speeds: Array) -> Array:
    """Return the forces that turn each sprite to its way at full speed, or zero for no way."""
    lengths = np.fromiter(map(hypot, *ways.tolist()), float)  # NumPy's own rounds differently.
    return np.where(lengths == 0, 0.0, ways / lengths * speeds - velocities)
