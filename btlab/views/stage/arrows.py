"""Labelled arrows, with the labels kept on the stage, off the arrows and off one another."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from btlab.motion import Vector
from btlab.views.stage.painting import font
from btlab.views.stage.shapes import Fill, Points, Shape, Stroke, Text, batch, oval
from btlab.views.theme import Inks

MAX_LABEL = 40
SHORTEST = 4
"""An arrow that is shorter than this cannot show a direction."""
DOWN = Vector(0, 1)
RINGS = (5, 10, 16, 23, 31, 40, 52, 66, 84, 106, 134, 170, 220)
SHIFTS = np.vstack([[(0, 0)], *(oval(0, 0, radius, sides=16) for radius in RINGS)])
"""Where else to try a label, nearest first."""
DISTANCES = np.hypot(*SHIFTS.T)
# How far a label will go to get off an arrow, and how far it can go before it needs a pointer.
DETOUR, ASTRAY = 45, 36


class Label(NamedTuple):
    text: Text
    half: Vector
    """Half its width and height."""
    about: Vector
    """The point that it names."""


class Overlay:
    """Collects what is drawn over the sprites. The labels come last, so that nothing hides them."""

    def __init__(self, width: float, height: float, inks: Inks, thickness: float = 2.5) -> None:
        self.width, self.height, self.inks, self.thickness = width, height, inks, thickness
        self._arrows: list[Shape] = []
        self._labels: list[Label] = []
        self._taken: list[tuple[float, ...]] = []
        self._lines: list[Points] = []

    @property
    def shapes(self) -> list[Shape]:
        """The arrows, and the labels, which are placed only now that every arrow is known."""
        taken, lines = [*self._taken], np.vstack([np.empty((0, 2)), *self._lines])
        pointers: list[Shape] = []
        texts: list[Shape] = []
        for text, half, about in self._labels:
            low = half + (2, 2)
            high = np.maximum(Vector(self.width, self.height) - low, low)
            places = (SHIFTS + np.array([text.x, text.y])).clip(low, high)
            best = _best(places, half, np.array(taken).reshape(-1, 4), lines)
            place = Vector(*places[best].tolist())
            taken.append((*place, *half))
            texts.append(text._replace(x=place.x, y=place.y))
            if DISTANCES[best] > ASTRAY:
                edge = np.clip(about, place - half, place + half)
                pointers.append(Stroke(batch([about, edge.tolist()]), text.color, 1, 0.6))
        return [*pointers, *self._arrows, *texts]

    def keep_clear(self, middle: Vector, half_size: Vector) -> None:
        """Keep labels out of a rectangle."""
        self._taken.append((*middle, *half_size))

    def avoid(self, points: Points) -> None:
        """Keep labels off the points along a line, where there is room nearby."""
        self._lines.append(points)

    def arrow(
        self, start: Vector, vector: Vector, color: str, label: str = "", *, dashed: bool = False
    ) -> None:
        """Draw `vector` from `start`, unless it is too short to show a direction."""
        if vector.length < SHORTEST:
            return
        vector = vector.limited(4000)
        tip, head = start + vector, vector.with_length(min(11.0, vector.length * 0.7))
        neck, wing = tip - head, Vector(-head.y, head.x) * 0.45
        shaft = Stroke(batch([start, neck]), color, self.thickness)
        self._arrows += [
            Stroke(shaft.points, self.inks.halo, 2 * shaft.width, 0.55),
            shaft.dashed(5) if dashed else shaft,
            Fill(batch([tip, neck + wing, neck - wing]), color),
        ]
        self.avoid(np.linspace(start, tip, 2 + int(vector.length / 7)))
        if label:
            self.label(label, tip, color, towards=vector)

    def dot(self, at: Vector, color: str) -> None:
        """Mark the place of a vector that is too short to be an arrow."""
        self._arrows.append(Fill(batch(oval(*at, 4.5)), color))

    def label(
        self, text: str, at: Vector, color: str, size: float = 15, towards: Vector = DOWN
    ) -> None:
        """Write `text` just beyond `at` in one direction, or as near to there as there is room."""
        if not (-100 < at.x < self.width + 100 and -100 < at.y < self.height + 100):
            return
        text = " ".join(text.split())
        text = text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"
        half, away = half_size(text, size), towards.normalized()
        first = at + away * (abs(away.x) * half.x + abs(away.y) * half.y + 4)
        self._labels.append(Label(Text(text, *first, color, self.inks.halo, size), half, at))

    def label_beside(
        self,
        text: str,
        start: Vector,
        vector: Vector,
        color: str,
        away_from: Vector,
        size: float = 15,
    ) -> None:
        """Write `text` by the middle of an arrow, on the side that is further from a point."""
        side = Vector(vector.y, -vector.x) if any(vector) else DOWN
        middle = start + vector * 0.55
        self.label(text, middle, color, size, -side if side.dot(away_from - middle) > 1 else side)


@lru_cache(maxsize=1024)
def half_size(text: str, size: float) -> Vector:
    """Return half the width and height of some text, with its halo."""
    return Vector(font(text, size).getlength(text) / 2 + 2, size * 0.56)


def _best(places: Points, half: Vector, taken: Points, lines: Points) -> int:
    """Return which place covers the least of what is taken, and then is near and off the lines."""
    for some in places[:1], places:  # The first is usually free, and trying all takes longer.
        depths = taken[:, 2:] + np.array(half)
        covered = (depths - abs(some[:, None] - taken[:, :2])).clip(0).prod(axis=2).sum(axis=1)
        xs, ys = (abs(some[:, None, axis] - lines[:, axis]) < half[axis] + 1 for axis in (0, 1))
        costs = 1000 * (covered + (covered > 0)) + DETOUR * (xs & ys).any(axis=1)
        if not costs[0]:
            return 0
    return int((costs + DISTANCES).argmin())
