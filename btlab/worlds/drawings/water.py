"""The pond: its bank, its water, its reeds and its islands."""

from collections.abc import Iterable, Sequence
from math import cos, pi

from btlab.motion import Pen, Point, Vector
from btlab.motion.obstacles import Polygon
from btlab.worlds.drawings.land import copies, lawn, oval, rocks, scattered

BANK, BEACH = ("#a9d183", "#27452c"), ("#ecdfb2", "#6b6547")
# These places are shares of the world's width and height.
SHORE = [
    (0.02, 0.3), (0.08, 0.05), (0.35, 0.03), (0.6, 0.07), (0.78, 0.08), (0.84, 0.26),
    (0.98, 0.36), (0.98, 0.75), (0.88, 0.98), (0.55, 0.95), (0.25, 0.99), (0.03, 0.88),
]  # fmt: skip
PADS = (0.1, 0.72), (0.135, 0.79), (0.09, 0.81), (0.9, 0.56), (0.92, 0.63)
REEDS = (0.03, 0.155), (0.043, 0.14), (0.057, 0.125), (0.927, 0.945), (0.942, 0.928), (0.957, 0.905)
RIPPLE = [(2.75 * step, 1.6 * cos(step * pi / 2)) for step in range(-4, 5)]


def water(pen: Pen, size: Vector, obstacles: Sequence[Polygon]) -> None:
    def placed(shares: Iterable[Point]) -> list[Point]:
        return [(x * size.x, y * size.y) for x, y in shares]

    lawn(pen, size, BANK, ("#8dbd66", "#345a38"))
    shore = _rounded(_rounded(_rounded(SHORE)))
    deep = [(0.5 + 0.88 * (x - 0.5), 0.5 + 0.82 * (y - 0.5)) for x, y in shore]
    pen.polygon(placed(shore), color=BEACH, width=12)
    pen.polygon(placed(shore), color=("#b5e0f2", "#1b4560"))
    pen.polygon(placed(deep), color=("#a2d6ee", "#173c56"))
    ripples = placed((0.12 + x, 0.2 + y) for x, y in scattered(14, (0.68, 0.68)))
    for ripple in copies(pen, RIPPLE, ripples):
        pen.line(*ripple, color=("#e3f5fc", "#2f6484"), width=1.5)
    for pad in copies(pen, [*oval(0, 0, 11, 8)[2:], (0, 0)], placed(PADS)):
        pen.polygon(pad, color=("#6fb772", "#3c7a4e"))
    for stem in copies(pen, [(0, 0), (1, -30)], placed(REEDS)):
        pen.line(*stem, color="#4f7f3a")
    for head in copies(pen, oval(1, -26, 2.6, 7, 12), placed(REEDS)):
        pen.polygon(head, color="#7a4e2a")
    for island in obstacles:
        rocks(pen, [island], ("#a9d183", "#2f5234"), BEACH, 7)
        middle = sum(island, Vector(0, 0)) / len(island)
        for x, y in (-9, 2), (1, -4), (10, 3):
            pen.polygon(*copies(pen, oval(x, y, 10, 8), [middle]), color=("#6fae58", "#3f7045"))


def _rounded(corners: Sequence[Point]) -> list[Point]:
    """Return a polygon with its corners cut off (Chaikin's method)."""
    return [
        (x + share * (next_x - x), y + share * (next_y - y))
        for (x, y), (next_x, next_y) in zip(corners, [*corners[1:], corners[0]], strict=True)
        for share in (0.25, 0.75)
    ]
