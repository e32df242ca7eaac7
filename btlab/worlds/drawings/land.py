"""The sand of the siege, the warehouse's floor, the flock's sky, and two worlds' grass."""

from collections.abc import Callable, Iterable, Sequence
from math import cos, sin, tau

from btlab.motion import Pen, Point, Vector, World
from btlab.motion.obstacles import Polygon
from btlab.motion.pen import Color, stands_for
from btlab.motion.world import bounds_of

TUFT = (-4, -5), (-1, 0), (0, -7), (1, 0), (4, -5)


def ground(pen: Pen, world: World, art: Callable[[Pen, Vector, Sequence[Polygon]], None]) -> None:
    """Draw a world's ground and its obstacles, unless its field `ground` names other art."""
    if world.ground == art.__name__:
        stands_for(pen, "ground")
        size, obstacles, *_ = bounds_of(world)
        pen.reuse(art, size, obstacles)


def grass(pen: Pen, size: Vector, obstacles: Sequence[Polygon]) -> None:
    lawn(pen, size, ("#cfe6b4", "#1f3323"), ("#b3d393", "#2c4630"))
    rocks(pen, obstacles, ("#aab1b5", "#505a60"), ("#757d82", "#78848b"))


def sand(pen: Pen, size: Vector, obstacles: Sequence[Polygon]) -> None:
    cover(pen, size, ("#f0e3c0", "#3a3427"))
    for pebble in copies(pen, oval(0, 0, 2.6, 1.4, 8), scattered(70, size)):
        pen.polygon(pebble, color=("#dfcd9f", "#4a4231"))
    rocks(pen, obstacles, ("#a89f91", "#655f55"), ("#776f62", "#8d8578"))


def sky(pen: Pen, size: Vector, obstacles: Sequence[Polygon]) -> None:
    cover(pen, size, ("#dcefff", "#14213a"))
    for puff in oval(0, 0, 46, 13), oval(-12, -9, 20, 14), oval(12, -12, 22, 17):
        for cloud in copies(pen, puff, scattered(5, size)):
            pen.polygon(cloud, color=("#f3faff", "#1c2c4a"))
    rocks(pen, obstacles, ("#aab8c6", "#3d4c66"), ("#7d8c9b", "#61728f"))


def floor(pen: Pen, size: Vector, obstacles: Sequence[Polygon]) -> None:
    cover(pen, size, ("#eceae4", "#23272d"))
    joint = "#dcd9d0", "#2f343c"
    for x in range(50, int(size.x / pen.pixel), 50):
        pen.line((x * pen.pixel, 0), (x * pen.pixel, size.y), color=joint, width=1)
    for y in range(50, int(size.y / pen.pixel), 50):
        pen.line((0, y * pen.pixel), (size.x, y * pen.pixel), color=joint, width=1)
    rocks(pen, obstacles, ("#9aa5b1", "#4b5561"), ("#66717e", "#74808e"))


def cover(pen: Pen, size: Vector, color: Color) -> None:
    pen.polygon([(0, 0), (size.x, 0), size, (0, size.y)], color=color)


def lawn(pen: Pen, size: Vector, color: Color, blades: Color) -> None:
    cover(pen, size, color)
    for tuft in copies(pen, TUFT, scattered(70, size)):
        pen.line(*tuft, color=blades, width=1.5)


def rocks(
    pen: Pen, obstacles: Sequence[Polygon], color: Color, rim: Color, width: float = 2
) -> None:
    for rock in obstacles:
        pen.polygon(rock, color=color)
        pen.polygon(rock, color=rim, width=width)


def oval(x: float, y: float, wide: float, tall: float, sides: int = 24) -> list[Point]:
    """Return a polygon round a centre, given its two radii."""
    angles = [tau * side / sides for side in range(sides)]
    return [(x + wide * cos(angle), y + tall * sin(angle)) for angle in angles]


def scattered(count: int, size: Point) -> list[Point]:
    """Return points that fill a rectangle evenly but without a grid (Roberts' sequence)."""
    return [
        ((0.5 + n * 0.7548776662) % 1 * size[0], (0.5 + n * 0.5698402910) % 1 * size[1])
        for n in range(1, count + 1)
    ]


def copies(pen: Pen, shape: Sequence[Point], places: Iterable[Point]) -> list[list[Point]]:
    """Return a copy at each place of a shape that is measured in pixels."""
    pixel = pen.pixel
    return [[(x + dx * pixel, y + dy * pixel) for dx, dy in shape] for x, y in places]
