"""Looks that suit any world, and the colours and outlines that the worlds' art shares."""

from math import cos, pi, sin

from btlab.motion import Look

DARK, WHITE, STEEL, WOOD = "#2b2622", "#fffaf0", "#59636e", "#8a5a2b"
GOLD, RED, FLAME = "#f5b921", "#d9482b", "#ffb020"
Corners = list[tuple[float, float]]


def pairs(*numbers: float) -> Corners:
    """Return corners, given as x, y, x, y and so on."""
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def mirrored(*numbers: float) -> Corners:
    """Return a symmetrical polygon, given its upper half."""
    half = pairs(*numbers)
    return half + [(x, -y) for x, y in reversed(half)]


def star(points: int, inner: float) -> Corners:
    """Return a star with one point upwards. `inner` is how far out the dips are, from 0 to 1."""
    spokes = [(n * (pi / points), inner if n % 2 else 1) for n in range(2 * points)]
    return [(1.15 * sin(angle) * out, -1.15 * cos(angle) * out) for angle, out in spokes]


def flower() -> Look:
    look = Look("#e879b9", "still")
    for petal in range(6):
        look = look.circle((0.62 * cos(petal * (pi / 3)), 0.62 * sin(petal * (pi / 3))), 0.46)
    return look.circle((0, 0), 0.38, color=GOLD)


LOOKS = {
    "arrow": Look().polygon([(1.2, 0), (-0.9, 0.75), (-0.45, 0), (-0.9, -0.75)]),
    "triangle": Look().polygon([(1.1, 0), (-0.7, 0.85), (-0.7, -0.85)]),
    "circle": Look(stance="still").oval((0, 0), 1, 1, sides=36),
    "square": Look(stance="still").rectangle((-1, -1), (1, 1)),
    "star": Look(GOLD, "still").polygon(star(5, 0.45)),
    "target": Look(RED, "still")
    .circle((0, 0), 1)
    .circle((0, 0), 0.66, color=WHITE, outline=False)
    .circle((0, 0), 0.33, outline=False),
    "flower": flower(),
    "flag": Look(RED, "still")
    .polygon([(-0.4, -1.2), (1.1, -0.65), (-0.4, -0.1)])
    .rectangle((-0.55, -1.25), (-0.4, 1), color=STEEL),
}
