"""A look made of coloured shapes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import cos, sin, tau
from reprlib import repr as brief
from typing import NamedTuple
from zlib import crc32

from btlab.motion.colors import is_color
from btlab.motion.vector import Point, finite_vector
from btlab.trees import TreeError, finite, suggest, whole

OWN, SHADE = "own", "shade"
STANCES = "turns", "flips", "still"
MAX_CORNERS = 20_000
MAX_REACH = 100

Corners = tuple[tuple[float, float], ...]


class Area(NamedTuple):
    """A polygon of one colour."""

    corners: Corners
    color: str
    outline: bool


@dataclass(frozen=True, repr=False)
class Look:
    """A picture for a sprite or a tile, made of coloured shapes.

    Draw it facing right, round (0, 0), with y pointing down. A length of 1 is the sprite's radius.
    A look never changes: each method returns a new one, with one more shape on top.

    Args:
        color: The look's own CSS colour. A sprite's `color` takes its place.
        stance: "turns" to face where the sprite heads, as if seen from above. "flips" to face left
            or right, as if seen from the side. "still" to do neither.

    >>> fish = Look("orange", "flips").polygon([(0, 0), (-1.5, -0.6), (-1.5, 0.6)], color="shade")
    >>> fish = fish.oval((0, 0), 1, 0.6).circle((0.5, -0.1), 0.1, color="black")
    >>> len(fish.areas)
    3
    """

    color: str = "#3b82c4"
    stance: str = "turns"
    areas: tuple[Area, ...] = field(default=(), init=False)

    def __post_init__(self) -> None:
        _check_color(self.color)
        if self.stance not in STANCES:
            raise TreeError(f"A Look has stance={self.stance!r}. {suggest(self.stance, STANCES)}")

    def polygon(
        self,
        corners: Iterable[Point],
        *,
        color: str = OWN,
        outline: bool = True,
        smooth: bool = False,
    ) -> Look:
        """Return this look with a polygon on top.

        Args:
            corners: Three or more points.
            color: A CSS colour, or "own" for the sprite's colour, or "shade" for a darker one.
            outline: Whether it has a thin dark line round it.
            smooth: Whether its corners are rounded. A corner that is given twice stays sharp.
        """
        given = list(corners) if isinstance(corners, Iterable) else []
        if len(given) < 3:
            raise TreeError(
                f"A Look has the polygon {brief(corners)}. Give a list of three or more corners, "
                "such as [(1, 0), (-1, 1), (-1, -1)]."
            )
        points = tuple((x, y) for x, y in (finite_vector("A Look", "corner", p) for p in given))
        area = Area(_cut(_cut(points)) if smooth else points, color, bool(outline))
        return with_areas(self, [area])

    def rectangle(
        self, corner: Point, opposite: Point, *, color: str = OWN, outline: bool = True
    ) -> Look:
        """Return this look with a rectangle on top.

        Args:
            corner: One of its corners.
            opposite: The corner across from that one.
            color: A CSS colour, or "own" for the sprite's colour, or "shade" for a darker one.
            outline: Whether it has a thin dark line round it.
        """
        left, top = finite_vector("A Look", "corner", corner)
        right, bottom = finite_vector("A Look", "opposite", opposite)
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return self.polygon(corners, color=color, outline=outline)

    def circle(
        self, centre: Point, radius: float, *, color: str = OWN, outline: bool = True
    ) -> Look:
        """Return this look with a circle on top.

        Args:
            centre: Its middle.
            radius: How far it reaches from there.
            color: A CSS colour, or "own" for the sprite's colour, or "shade" for a darker one.
            outline: Whether it has a thin dark line round it.
        """
        radius = finite("A Look", "radius", radius)
        return self.oval(centre, radius, radius, color=color, outline=outline)

    def oval(
        self,
        centre: Point,
        x_radius: float,
        y_radius: float,
        *,
        color: str = OWN,
        outline: bool = True,
        sides: int = 24,
    ) -> Look:
        """Return this look with an oval on top.

        Args:
            centre: Its middle.
            x_radius: How far it reaches to the left and to the right.
            y_radius: How far it reaches up and down.
            color: A CSS colour, or "own" for the sprite's colour, or "shade" for a darker one.
            outline: Whether it has a thin dark line round it.
            sides: How many straight sides it is drawn with. Six make a hexagon.
        """
        x, y = finite_vector("A Look", "centre", centre)
        wide, tall = finite("A Look", "x_radius", x_radius), finite("A Look", "y_radius", y_radius)
        _check_corners(whole("A Look", "sides", sides, 3))
        angles = (side * (tau / sides) for side in range(sides))
        corners = [(x + wide * cos(angle), y + tall * sin(angle)) for angle in angles]
        return self.polygon(corners, color=color, outline=outline)

    @cached_property
    def _checksum(self) -> int:
        """Tells looks apart in the inspector. It is the same on every machine."""
        areas = [([f"{x:z.6f} {y:z.6f}" for x, y in each], *rest) for each, *rest in self.areas]
        return crc32(ascii((self.color, self.stance, areas)).encode())

    def __hash__(self) -> int:
        return self._checksum

    def __repr__(self) -> str:
        return (
            f"<Look {self._checksum:08x} of {len(self.areas)} shape{'s' * (len(self.areas) != 1)}>"
        )

    def __deepcopy__(self, memo: object) -> Look:
        return self


def with_areas(look: Look, areas: Iterable[Area]) -> Look:
    """Return a look with more areas on top, if that is within the limits."""
    new, made = tuple(areas), replace(look)
    _check_corners(sum(len(area.corners) for area in look.areas + new))
    for area in new:
        if area.color not in (OWN, SHADE):
            _check_color(area.color)
        if (reach := max(abs(n) for corner in area.corners for n in corner)) > MAX_REACH:
            raise TreeError(
                f"A Look reaches {reach:g} from its middle, and the limit is {MAX_REACH}. "
                "A length of 1 is the sprite's radius, so draw it from about -1 to 1."
            )
    object.__setattr__(made, "areas", look.areas + new)
    return made


def _cut(corners: Corners) -> Corners:
    """Round a polygon by cutting off its corners (Chaikin's method)."""
    return tuple(
        (share * x + (1 - share) * next_x, share * y + (1 - share) * next_y)
        for (x, y), (next_x, next_y) in zip(corners, corners[1:] + corners[:1], strict=True)
        for share in (0.75, 0.25)
    )


def _check_corners(count: int) -> None:
    if count > MAX_CORNERS:
        raise TreeError(
            f"A Look has {count:,} corners, and the limit is {MAX_CORNERS:,}. "
            "Use fewer shapes, or an image file."
        )


def _check_color(color: str) -> None:
    if not isinstance(color, str):
        raise TreeError(
            f'A Look has color={brief(color)}. Use a CSS colour, as in Look("gold"), and then '
            'add shapes to it: Look("gold").circle((0, 0), 1).'
        )
    if not is_color(color):
        raise TreeError(
            f'A Look has color={brief(color)}. Use a CSS colour, such as "gold" or "#3b82c4". '
            'A shape may also have "own" or "shade".'
        )
