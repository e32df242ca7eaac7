"""What tells of a sprite or a match. Each sign is left out if it has nothing to show."""

from collections.abc import Sequence
from math import isfinite
from numbers import Real

from btlab.motion import Pen, Point, Sprite, Vector
from btlab.motion.pen import stands_for

BLUE, GREEN, ORANGE = ("#0b5fa5", "#7cc7ff"), ("#00785a", "#4ade9f"), ("#c2410c", "#ffa35c")
DOWN = 0, 1
NUMBERED = 30
"""How many waypoints have their numbers beside them."""


def gauge(pen: Pen, position: Vector, radius: float, level: object) -> None:
    """Draw a bar above a sprite, for a level from 0 to 100."""
    if not (isinstance(level, Real) and isfinite(level)):
        return
    pixel, share = pen.pixel, min(max(float(level), 0), 100) / 100
    left, top = position.x - 18 * pixel, position.y - 1.6 * radius - 10 * pixel
    whole, part = (_box(left, top, wide * pixel, 8 * pixel) for wide in (36, 36 * share))
    pen.polygon(whole, color=_paper("d9"), layer="details")
    pen.polygon(part, color=ORANGE if share < 0.2 else GREEN, layer="details")
    pen.polygon(whole, color=_ink("cc"), width=1, layer="details")


def badge(pen: Pen, position: Vector, radius: float, value: object) -> None:
    """Write a value to the right of a sprite."""
    if value:
        pen.text(value, position + (1.2 * radius, 0), size=18, towards=(1, 0), layer="details")


def name_tag(pen: Pen, position: Vector, radius: float, name: str) -> None:
    """Write a sprite's name where its running actions would be."""
    pen.text(name, position + (0, radius + pen.pixel), size=14, towards=DOWN, layer="actions")


def banner(pen: Pen, size: Point, words: object) -> None:
    """Write a line at the top of the stage."""
    if words:
        pen.text(words, (size[0] / 2, 4 * pen.pixel), size=22, towards=DOWN)


def waypoints(pen: Pen, sprite: Sprite) -> None:
    """Draw the course of a sprite that has `waypoints`, and perhaps a distance of `arrival`."""
    stands_for(pen, "waypoints")
    points = () if sprite.waypoints is None else tuple(map(tuple, sprite.waypoints))
    reach = getattr(sprite, "arrival", None)
    pen.reuse(course, points, float(reach) if isinstance(reach, Real) else None)


def course(pen: Pen, points: Sequence[Point], reach: object = None) -> None:
    """Draw numbered waypoints, each in a box that goes `reach` each way from it."""
    pixel, layer = pen.pixel, "waypoints"
    if len(points) > 1:
        pen.line(*points, color=_ink("59"), width=1.2, dashed=True, layer=layer)
    if isinstance(reach, Real) and isfinite(half := float(reach)):
        boxes = [_box(x - half, y - half, 2 * half, 2 * half) for x, y in points]
        for box in boxes:
            pen.polygon(box, color=_paper("4d"), layer=layer)
        for box in boxes:
            pen.polygon(box, color=_ink("66"), width=1, layer=layer)
    for number, (x, y) in enumerate(points):
        pen.circle((x, y), 5.5 * pixel, color=BLUE, layer=layer)
        if number < NUMBERED:
            corner = x + 4 * pixel, y - 4 * pixel
            pen.text(number, corner, color=BLUE, size=13, towards=(1, -1), layer=layer)


def _box(x: float, y: float, width: float, height: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _ink(alpha: str) -> tuple[str, str]:
    return f"#1f2933{alpha}", f"#f1f5f9{alpha}"


def _paper(alpha: str) -> tuple[str, str]:
    return f"#ffffff{alpha}", f"#10161d{alpha}"
