"""The part of the plane that a playground shows, and how it follows the arrows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from btlab.motion import Point, Vector

STAGE = Vector(600, 400)
EDGE = 14
"""How near to the stage's edge an arrow may end."""
BORDER = 44
"""How near to it a dragged point may come. The arrows that lead on from the point need the rest."""


class Window(NamedTuple):
    middle: Vector
    scale: float
    y_up: bool

    @property
    def spacing(self) -> float:
        """A round distance between grid lines."""
        least = 32 / self.scale
        power = 10.0 ** math.floor(math.log10(least))
        return next(power * n for n in (1, 2, 5, 10, 20) if power * n >= least)

    def to_stage(self, point: Point) -> Vector:
        x, y = (point - self.middle) * self.scale
        return STAGE / 2 + (x, -y if self.y_up else y)

    def from_stage(self, point: Vector) -> Vector:
        x, y = (point - STAGE / 2) / self.scale
        return self.middle + (x, -y if self.y_up else y)

    def holds(self, points: Sequence[Vector], margin: float) -> bool:
        return all(inside(place, margin) == place for place in map(self.to_stage, points))

    def widened(self, points: Sequence[Vector], pivot: Vector, margin: float = EDGE) -> "Window":
        """Return the window zoomed out just enough to show `points`, with `pivot` kept in place."""
        fixed, share = self.to_stage(pivot), 1.0
        for place in map(self.to_stage, points):
            for at, wanted, allowed in zip(fixed, place, inside(place, margin), strict=True):
                if wanted != allowed and (allowed - at) * (wanted - at) > 0:
                    share = min(share, (allowed - at) / (wanted - at))
        return self._replace(middle=pivot + (self.middle - pivot) / share, scale=self.scale * share)


def window_round(points: Sequence[Vector], share: float, y_up: bool) -> Window:
    """Return a window in whose middle the points fill a share of the width or of the height."""
    xs, ys = zip(*points, strict=True)
    low, high = Vector(min(xs), min(ys)), Vector(max(xs), max(ys))
    extent = max((high - low).x / STAGE.x, (high - low).y / STAGE.y)
    return Window(low.lerp(high, 0.5), share / (extent if extent > 1e-12 else 0.01), y_up)


def inside(place: Vector, margin: float) -> Vector:
    """Return the nearest place on the stage that is a margin away from its edges."""
    return Vector(
        *(min(max(n, margin), side - margin) for n, side in zip(place, STAGE, strict=True))
    )
