"""Fields that draw by their names alone. Older programs and recordings have them.

The stage knows none of these names. This file turns recorded fields into ordinary calls of a pen,
with the art of the ready-made worlds. Those worlds keep the fields, which a subclass may change.
Where their own `on_draw` shows a field, it says so with `stands_for`, and nothing is drawn twice.
"""

from collections.abc import Collection, Mapping
from types import ModuleType
from typing import Any

from btlab.motion.obstacles import Polygon
from btlab.motion.pen import Pen
from btlab.motion.vector import Vector
from btlab.trees import TreeError, suggest

OF_A_SPRITE = "waypoints", "arrival", "gauge", "badge", "quiet"
NAMING = "gauge", "badge"
"""Each of these holds the name of another field, which is recorded too."""
OF_A_WORLD = ("banner",)
GROUNDS = "paper", "floor", "sand", "grass", "sky", "water"
PLAIN_LOOKS = "circle", "square", "star", "arrow", "triangle"

Fields = Mapping[str, Any]


def draw_ground(
    pen: Pen, ground: str, size: Vector, obstacles: tuple[Polygon, ...], drawn: Collection[str]
) -> None:
    """Draw a world's `ground`, unless it is among the fields that are `drawn` already."""
    if ground not in GROUNDS:
        raise TreeError(f"The world has ground={ground!r}. {suggest(ground, GROUNDS)}")
    if ground != "paper" and "ground" not in drawn:  # A stage with nothing on it is paper.
        getattr(_art(), ground)(pen, size, obstacles)


def draw_world(pen: Pen, fields: Fields, size: Vector, drawn: Collection[str]) -> None:
    if "banner" in fields and "banner" not in drawn:
        _art().banner(pen, size, fields["banner"])


def has_any(fields: Fields) -> bool:
    """Say whether `draw_sprite` might have anything to do."""
    return any(key in fields for key in OF_A_SPRITE) or fields["look"] in PLAIN_LOOKS


def draw_sprite(
    pen: Pen, name: str, fields: Fields, position: Vector, has_tree: bool, drawn: Collection[str]
) -> None:
    if fields.get("quiet"):
        pen.plain()
    if "waypoints" in fields and "waypoints" not in drawn:
        _art().course(pen, waypoints_of(fields), fields.get("arrival"))
    for key in NAMING:
        if key in fields and key not in drawn:
            getattr(_art(), key)(pen, position, fields["radius"], fields.get(str(fields[key])))
    if not has_tree and fields["look"] in PLAIN_LOOKS:
        _art().name_tag(pen, position, fields["radius"], name)


def waypoints_of(fields: Fields) -> list[Vector]:
    """Return the points in a sprite's recorded field `waypoints`, which can also be dragged."""
    points = fields.get("waypoints")
    return [
        Vector(*point)
        for point in (points if isinstance(points, list) else [])
        if isinstance(point, list) and [isinstance(n, int | float) for n in point] == [True, True]
    ]


def _art() -> ModuleType:
    from btlab.worlds import drawings  # The worlds are built on this package, so not before now.

    return drawings
