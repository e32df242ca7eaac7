"""Labelled arrows, with the labels kept on the stage, off the arrows and off one another."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from btlab.motion import Vector
from btlab.views.stage.pictures import painter
from btlab.views.stage.shapes import Fill, Shape, Stroke, Text, batch, oval
from btlab.views.theme import Inks

MAX_LABEL = 40
MAX_PLACED = 200
"""Finding room for a label takes longer the more there are, so any others stay where they are."""
SHORTEST = 4
"""An arrow that is shorter than this cannot show a direction."""
DOWN = Vector(0, 1)
RINGS = (5, 10, 16, 23, 31, 40, 52, 66, 84, 106, 134, 170, 220)
SHIFTS = np.vstack([[(0, 0)], *(oval(0, 0, radius, sides=16) for radius in RINGS)]).T.copy()
"""Where else to try a label, nearest first: a row of x and a row of y."""
DISTANCES = np.hypot(*SHIFTS)
# How far a label will go to get off an arrow, and how far it can go before it needs a pointer.
DETOUR, ASTRAY = 45, 36
Area = tuple[float, float, float, float]
"""A rectangle's middle, and half its width and height."""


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
        self._taken: list[Area] = []
        self._lines: list[Sequence[float]] = []

    @property
    def shapes(self) -> list[Shape]:
        """The arrows, and the labels, which are placed only now that every arrow is known."""
        taken = [*self._taken]
        pointers: list[Shape] = []
        texts: list[Shape] = []
        for text, half, about in self._labels[:MAX_PLACED]:
            x, y, distance = self._place(text, half, taken)
            taken.append((x, y, half.x, half.y))
            texts.append(text._replace(x=x, y=y))
            if distance > ASTRAY:
                edge = np.clip(about, Vector(x, y) - half, Vector(x, y) + half)
                pointers.append(Stroke(batch([about, edge.tolist()]), text.color, 1, 0.6))
        texts += [label.text for label in self._labels[MAX_PLACED:]]
        return [*pointers, *self._arrows, *texts]

    def _place(self, text: Text, half: Vector, taken: list[Area]) -> tuple[float, float, float]:
        """Return where a label covers least and is near and off the lines, and how far that is."""
        wide, tall = half
        left, top = wide + 2, tall + 2
        right, bottom = max(self.width - left, left), max(self.height - top, top)
        x, y = min(max(text.x, left), right), min(max(text.y, top), bottom)
        # Its own place is usually free, and plain Python is quicker at trying only that one.
        if not (
            any(abs(x - a) < w + wide and abs(y - b) < h + tall for a, b, w, h in taken)
            or any(abs(x - a) < wide + 1 and abs(y - b) < tall + 1 for a, b in self._lines)
        ):
            return x, y, 0
        a, b, w, h = np.array(taken).reshape(-1, 4).T[:, :, None]
        xs = np.minimum(np.maximum(SHIFTS[0] + text.x, left), right)
        ys = np.minimum(np.maximum(SHIFTS[1] + text.y, top), bottom)
        across, down = np.maximum(w + wide - abs(xs - a), 0), np.maximum(h + tall - abs(ys - b), 0)
        covered = (across * down).sum(axis=0)
        costs = 1000 * (covered + (covered > 0)) + DISTANCES
        # Only a place that is within a detour of the cheapest can win, so try those for lines.
        (hopeful,) = (costs <= costs.min() + DETOUR).nonzero()
        xs, ys = xs[hopeful], ys[hopeful]
        a, b = np.array(self._lines).reshape(-1, 2).T[:, :, None]
        crosses = ((abs(xs - a) < wide + 1) & (abs(ys - b) < tall + 1)).any(axis=0)
        best = (costs[hopeful] + DETOUR * crosses).argmin()
        return float(xs[best]), float(ys[best]), float(DISTANCES[hopeful[best]])

    def keep_clear(self, middle: Vector, half_size: Vector) -> None:
        """Keep labels out of a rectangle."""
        if len(self._taken) < MAX_PLACED:
            self._taken.append((middle.x, middle.y, half_size.x, half_size.y))

    def avoid(self, points: Iterable[Sequence[float]]) -> None:
        """Keep labels off the points along a line, where there is room nearby."""
        self._lines += points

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
        (x, y), gaps = start, 1 + int(vector.length / 7)
        dx, dy = vector / gaps
        self.avoid([(x + dx * index, y + dy * index) for index in range(gaps + 1)])
        if label:
            self.label(label, tip, color, towards=vector)

    def dot(self, at: Vector, color: str) -> None:
        """Mark the place of a vector that is too short to be an arrow."""
        self._arrows.append(Fill(batch(oval(*at, 4.5)), color))

    def label(
        self,
        text: str,
        at: Vector,
        color: str,
        size: float = 15,
        towards: Vector = DOWN,
        halo: str = "",
    ) -> None:
        """Write `text` just beyond `at` in one direction, or as near to there as there is room."""
        if not (-100 < at.x < self.width + 100 and -100 < at.y < self.height + 100):
            return
        text = " ".join(text.split())
        text = text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"
        half, away = half_size(text, size), towards.normalized()
        first = at + away * (abs(away.x) * half.x + abs(away.y) * half.y + 4)
        self._labels.append(
            Label(Text(text, *first, color, halo or self.inks.halo, size), half, at)
        )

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
    return Vector(painter.text_width(text, size) / 2 + 2, size * 0.56)
