"""The four shapes that a stage is made of, and the geometry to build them from.

Every painter draws just these. Each holds a batch, so a flock is one shape and not two hundred.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from btlab.motion.look_image import Image

Points = NDArray[np.float64]
Placings = Sequence[Sequence[float]] | Points
"""Six numbers for each sprite: where its x axis points, where its y axis does, and its middle."""
FAR = 1e9
RIM = 1.1
"""The width of the line round a part of a sprite."""


class Stroke(NamedTuple):
    """Lines with round ends, as an array of lines by corners by (x, y)."""

    points: Points
    color: str
    width: float = 1
    alpha: float = 1

    def dashed(self, length: float = 6) -> "Stroke":
        """Return a stroke of one line as a stroke of dashes."""
        (line,) = self.points
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
        stops = np.linspace(0, along[-1], 2 * int(min(along[-1] / length / 2, 400)) + 2)
        ends = [np.interp(stops, along, line[:, axis]) for axis in (0, 1)]
        return self._replace(points=np.column_stack(ends).reshape(-1, 2, 2))


class Fill(NamedTuple):
    """Filled polygons, as an array of polygons by corners by (x, y)."""

    points: Points
    color: str
    alpha: float = 1

    def rim(self, color: str, width: float = 1, alpha: float = 1) -> Stroke:
        """Return a line round each polygon."""
        return Stroke(np.concatenate([self.points, self.points[:, :1]], 1), color, width, alpha)


class Blocks(Fill):
    """Upright rectangles that meet others. Smoothing their edges would leave seams."""


class Text(NamedTuple):
    """Words centred on a point, with a halo to lift them off the ground."""

    text: str
    x: float
    y: float
    color: str
    halo: str
    size: float = 15


@dataclass(frozen=True, eq=False)
class Art:
    """Shapes or an image, round (0, 0). It is the very same object on every frame."""

    box: tuple[float, ...]
    """Its left, top, width and height."""
    shapes: Sequence[Fill | Stroke] = ()
    image: Image | None = None


class Stamps(NamedTuple):
    """Copies of one piece of art. A painter keeps the art, and need only place it."""

    art: Art
    placings: Points


Shape = Fill | Stroke | Text | Stamps


class Patch(NamedTuple):
    """One polygon of a look, for a sprite of radius 1 that faces right."""

    corners: Points
    color: str
    rim: str | None
    alpha: float


@dataclass(frozen=True, eq=False)
class Patches:
    """A look in one colour. Those of a built-in look are the very same object on every frame."""

    each: Sequence[Patch]
    built_in: bool


class Figures(NamedTuple):
    """Sprites that look alike. A painter may keep the patches, and need only move them."""

    patches: Patches
    placings: Placings

    @property
    def shapes(self) -> list[Fill | Stroke]:
        shapes: list[Fill | Stroke] = []
        across, down, middle = np.array(self.placings).clip(-FAR, FAR).view(complex).T[:, :, None]
        for corners, color, rim, alpha in self.patches.each:
            placed = across * corners[:, 0] + down * corners[:, 1] + middle
            fill = Fill(placed.view(float).reshape(len(placed), -1, 2), color, alpha)
            shapes += [fill, fill.rim(rim, RIM, alpha)] if rim else [fill]
        return shapes


class Repaint(NamedTuple):
    """Clear some boxes, and paint the shapes inside those alone."""

    boxes: list[list[float]] | None
    """The left, top, right and bottom of each. None is the whole stage."""
    shapes: Sequence[Shape]


class Layer(Protocol):
    """Many shapes, of which few change. A painter keeps a picture of them, and mends it."""

    @property
    def shapes(self) -> Sequence[Shape]: ...
    def since(self, earlier: object) -> Repaint | None: ...


class Scene(NamedTuple):
    width: float
    height: float
    parts: Sequence[Shape | Figures]
    ground: Sequence[Shape] = ()
    """What lies under the parts. While it does not change, it is the very same object."""
    tiles: Layer | None = None
    """What lies on the ground."""
    cover: Sequence[Shape] = ()
    """What lies still on the tiles. Like the ground, it is the same object until it changes."""

    @property
    def moving(self) -> list[Shape]:
        """The shapes of the parts alone, without the layers that a painter keeps."""
        return Scene(self.width, self.height, self.parts).shapes

    @property
    def shapes(self) -> list[Shape]:
        """Everything, from the ground up."""
        spelt_out = (it.shapes if isinstance(it, Figures) else [it] for it in self.parts)
        still = [*self.ground, *(self.tiles.shapes if self.tiles else ()), *self.cover]
        return [*still, *(shape for shapes in spelt_out for shape in shapes)]


def batch(*polygons: ArrayLike) -> Points:
    return np.array(polygons, dtype=float)


def oval(x: float, y: float, width: float, height: float | None = None, sides: int = 24) -> Points:
    """Return a polygon round a centre, given its two radii."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    tall = width if height is None else height
    return np.column_stack([x + width * np.cos(angles), y + tall * np.sin(angles)])


def rectangle(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], dtype=float)


def smooth(corners: ArrayLike, rounds: int = 2) -> Points:
    """Round a polygon by cutting its corners (Chaikin's method). A doubled corner stays sharp."""
    points = np.array(corners, dtype=float)
    for _ in range(rounds):
        following = np.roll(points, -1, axis=0)
        cuts = [0.75 * points + 0.25 * following, 0.25 * points + 0.75 * following]
        points = np.stack(cuts, axis=1).reshape(-1, 2)
    return points
