"""What lies under the sprites: the ground, and the obstacles on it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from btlab.trees import TreeError, suggest
from btlab.views.stage.shapes import Fill, Points, Shape, Stroke, batch, oval, rectangle, smooth


class GroundColors(NamedTuple):
    base: str
    pattern: str
    obstacle: str
    rim: str


# By day and by night.
PALETTES = {
    "paper": ("#f8fafc #e2e8f0 #b9c3cf #8793a1", "#1b222b #29333f #46525f #6b7989"),
    "floor": ("#eceae4 #dcd9d0 #9aa5b1 #66717e", "#23272d #2f343c #4b5561 #74808e"),
    "sand": ("#f0e3c0 #dfcd9f #a89f91 #776f62", "#3a3427 #4a4231 #655f55 #8d8578"),
    "grass": ("#cfe6b4 #b3d393 #aab1b5 #757d82", "#1f3323 #2c4630 #505a60 #78848b"),
    "sky": ("#dcefff #f3faff #aab8c6 #7d8c9b", "#14213a #1c2c4a #3d4c66 #61728f"),
    "water": ("#a9d183 #8dbd66 #a9d183 #ecdfb2", "#27452c #345a38 #2f5234 #6b6547"),
}
WATER = (("#b5e0f2", "#a2d6ee", "#e3f5fc"), ("#1b4560", "#173c56", "#2f6484"))


def palette(ground: str, dark: bool) -> GroundColors:
    if ground not in PALETTES:
        raise TreeError(f"The world has ground={ground!r}. {suggest(ground, PALETTES)}")
    return GroundColors(*PALETTES[ground][dark].split())


@lru_cache(maxsize=32)
def backdrop(ground: str, width: float, height: float, dark: bool) -> list[Shape]:
    """Return the ground's shapes. They are the same every time."""
    colors = palette(ground, dark)
    shapes: list[Shape] = [Fill(batch(rectangle(0, 0, width, height)), colors.base)]
    spots = _scattered(70) * (width, height)
    if ground in ("paper", "floor"):
        down = [[(x, 0), (x, height)] for x in range(50, int(width), 50)]
        across = [[(0, y), (width, y)] for y in range(50, int(height), 50)]
        shapes += [Stroke(batch(*down, *across), colors.pattern)] if down or across else []
    elif ground == "sky":
        puffs = [oval(0, 0, 46, 13), oval(-12, -9, 20, 14), oval(12, -12, 22, 17)]
        shapes += [Fill(_at(spots[:5], puff), colors.pattern) for puff in puffs]
    elif ground == "sand":
        shapes.append(Fill(_at(spots, oval(0, 0, 2.6, 1.4, 8)), colors.pattern))
    else:
        tuft = np.array([(-4.0, -5), (-1, 0), (0, -7), (1, 0), (4, -5)])
        shapes.append(Stroke(_at(spots, tuft), colors.pattern, 1.5))
    return [*shapes, *_pond(width, height, dark)] if ground == "water" else shapes


def _pond(width: float, height: float, dark: bool) -> Iterator[Shape]:
    shallows, deep, ripple = WATER[dark]
    size = np.array([width, height])
    shore = smooth([
        (0.02, 0.3), (0.08, 0.05), (0.35, 0.03), (0.6, 0.07), (0.78, 0.08), (0.84, 0.26),
        (0.98, 0.36), (0.98, 0.75), (0.88, 0.98), (0.55, 0.95), (0.25, 0.99), (0.03, 0.88),
    ], 3) * size  # fmt: skip
    water = Fill(batch(shore), shallows)
    yield from (water.rim(palette("water", dark).rim, 12), water)
    yield Fill(batch((shore - size / 2) * (0.88, 0.82) + size / 2), deep)
    wave = np.column_stack([np.linspace(-11, 11, 9), 1.6 * np.cos(np.linspace(0, 4 * np.pi, 9))])
    yield Stroke(_at((_scattered(14) * 0.68 + (0.12, 0.2)) * size, wave), ripple, 1.5)
    pads = np.array([(0.1, 0.72), (0.135, 0.79), (0.09, 0.81), (0.9, 0.56), (0.92, 0.63)]) * size
    pad = np.vstack([oval(0, 0, 11, 8)[2:], [(0, 0)]])
    yield Fill(_at(pads, pad), "#3c7a4e" if dark else "#6fb772")
    roots = np.array([(18, 62), (26, 56), (34, 50), (556, 378), (565, 371), (574, 362)])
    reeds = roots * size / (600, 400)
    yield Stroke(_at(reeds, np.array([(0.0, 0), (1, -30)])), "#4f7f3a", 2)
    yield Fill(_at(reeds, oval(1, -26, 2.6, 7, 12)), "#7a4e2a")


def obstacle(corners: Points, ground: str, dark: bool) -> Iterator[Shape]:
    colors = palette(ground, dark)
    solid = Fill(batch(corners), colors.obstacle)
    yield from (solid, solid.rim(colors.rim, 7 if ground == "water" else 2))
    if ground == "water":
        bush = corners.mean(axis=0) + np.array([(-9, 2), (1, -4), (10, 3)])
        yield Fill(_at(bush, oval(0, 0, 10, 8)), "#3f7045" if dark else "#6fae58")


def _scattered(count: int) -> Points:
    """Return points that fill the unit square evenly but without a grid (Roberts' sequence)."""
    return (0.5 + np.outer(np.arange(1.0, count + 1), (0.7548776662, 0.5698402910))) % 1


def _at(places: Points, corners: Points) -> Points:
    """Return a batch with a copy of `corners` at each place."""
    return places[:, None, :] + corners
