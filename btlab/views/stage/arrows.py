"""Labelled arrows, with the labels kept on the stage, off the sprites and off one another."""

from itertools import product

from btlab.motion import Vector
from btlab.views.stage.shapes import Fill, Shape, Stroke, Text, batch
from btlab.views.theme import Inks

MAX_LABEL = 40
DOWN = Vector(0, 1)
# Where else to try a label, nearest first: steps outwards, and rows up or down.
SEARCH = sorted(product(range(4), range(-4, 5)), key=lambda step: step[0] + abs(step[1]) * 1.1)


class Overlay:
    """Collects what is drawn over the sprites. The labels come last, so that nothing hides them."""

    def __init__(self, width: float, height: float, inks: Inks, thickness: float = 2.5) -> None:
        self.width, self.height, self.inks, self.thickness = width, height, inks, thickness
        self._arrows: list[Shape] = []
        self._labels: list[Shape] = []
        self._taken: list[tuple[Vector, Vector]] = []

    @property
    def shapes(self) -> list[Shape]:
        return [*self._arrows, *self._labels]

    def keep_clear(self, middle: Vector, half_size: Vector) -> None:
        """Keep later labels out of a rectangle."""
        self._taken.append((middle, half_size))

    def arrow(
        self, start: Vector, vector: Vector, color: str, label: str = "", *, dashed: bool = False
    ) -> None:
        """Draw `vector` from `start`, unless it is too short to show a direction."""
        if vector.length < 4:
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
        if label and vector.length > 9:
            self.label(label, tip, color, towards=vector)

    def label(
        self, text: str, at: Vector, color: str, size: float = 15, towards: Vector = DOWN
    ) -> None:
        """Write `text` just beyond `at` in one direction, or as near to there as there is room."""
        if not (-100 < at.x < self.width + 100 and -100 < at.y < self.height + 100):
            return
        text = " ".join(text.split())
        text = text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"
        half, away = Vector(len(text) * size * 0.28 + 2, size * 0.52), towards.normalized()
        first = at + (away.x * (half.x + 3), away.y * (half.y + 4))
        places = (
            self._on_stage(first + away * 9 * out + (0, 8 * row), half) for out, row in SEARCH
        )
        place = next((p for p in places if self._is_free(p, half)), self._on_stage(first, half))
        self.keep_clear(place, half)
        self._labels.append(Text(text, *place, color, self.inks.halo, size))

    def _on_stage(self, place: Vector, half: Vector) -> Vector:
        x, y = min(place.x, self.width - half.x - 2), min(place.y, self.height - half.y - 3)
        return Vector(max(x, half.x + 2), max(y, half.y + 3))

    def _is_free(self, place: Vector, half: Vector) -> bool:
        return all(
            abs(place.x - middle.x) >= half.x + size.x or abs(place.y - middle.y) >= half.y + size.y
            for middle, size in self._taken
        )
