"""What a stage has where its world draws nothing: squared paper, and grey obstacles."""

from collections.abc import Iterable
from typing import NamedTuple

from btlab.motion import Pen, Vector
from btlab.motion.obstacles import Polygon


class Paper(NamedTuple):
    base: str
    pattern: str
    obstacle: str
    rim: str


PAPERS = (
    Paper("#f8fafc", "#e2e8f0", "#b9c3cf", "#8793a1"),
    Paper("#1b222b", "#29333f", "#46525f", "#6b7989"),
)
"""By day and by night."""
PAPER, RULES, OBSTACLE, RIM = zip(*PAPERS, strict=True)


def draw_paper(pen: Pen, size: Vector) -> None:
    (width, height), pixel = size, pen.pixel
    pen.polygon([(0, 0), (width, 0), size, (0, height)], color=PAPER)
    for x in range(50, int(width / pixel), 50):
        pen.line((x * pixel, 0), (x * pixel, height), color=RULES, width=1)
    for y in range(50, int(height / pixel), 50):
        pen.line((0, y * pixel), (width, y * pixel), color=RULES, width=1)


def draw_obstacles(pen: Pen, obstacles: Iterable[Polygon]) -> None:
    for polygon in obstacles:
        pen.polygon(polygon, color=OBSTACLE)
        pen.polygon(polygon, color=RIM, width=2)
