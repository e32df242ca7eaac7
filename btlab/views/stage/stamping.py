"""Painting `Stamps` with Pillow: the art once, and then a copy of it at each place."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image

from btlab.views.stage.shapes import Art, Fill, Stamps, Stroke

Draw = Callable[[Image.Image, Iterable[Fill | Stroke], float], None]
MAX_SIDE = 2048


def stamp(image: Image.Image, stamps: Stamps, zoom: float, draw: Draw) -> None:
    """Put the copies on an image. `draw` paints plain shapes, given their zoom."""
    left, top, width, height = stamps.art.box
    sheet = _sheet(stamps.art, min(zoom, MAX_SIDE / max(width, height)), draw)
    to_art = np.array([[width / sheet.width, 0, left], [0, height / sheet.height, top], [0, 0, 1]])
    corners = np.array([[0, sheet.width] * 2, [0, 0, sheet.height, sheet.height], [1] * 4])
    blocky = stamps.art.image and stamps.art.image.is_blocky
    smoothing = Image.Resampling.NEAREST if blocky else Image.Resampling.BILINEAR

    @lru_cache(maxsize=16)  # The tiles of a map are all alike.
    def copy(size: tuple[int, int], source: tuple[float, ...]) -> Image.Image:
        return sheet.transform(size, Image.Transform.AFFINE, source, smoothing).convert("RGBA")

    for a, b, c, d, x, y in (stamps.placings * zoom).tolist():
        placing = np.array([[a, c, 0], [b, d, 0], [0, 0, 1]]) @ to_art
        middle, reached = np.array([round(x), round(y)]), (placing @ corners)[:2]
        start = np.maximum(np.floor(reached.min(1)), -middle)
        size = np.minimum(np.ceil(reached.max(1)), image.size - middle) - start
        if size.min() > 0:
            placing[:2, 2] -= start
            part = copy(tuple(map(int, size)), tuple(np.linalg.inv(placing)[:2].flat))
            image.paste(part, tuple((middle + start).astype(int).tolist()), part)


@lru_cache(maxsize=32)
def _sheet(art: Art, zoom: float, draw: Draw) -> Image.Image:
    """Return art alone, with its colours multiplied by their opacity."""
    left, top, width, height = art.box
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    if art.image:
        picture = Image.open(BytesIO(art.image.content)).convert("RGBa")
        is_sharp = art.image.is_blocky and size[0] >= picture.width
        return picture if is_sharp else picture.resize(size, Image.Resampling.LANCZOS)
    # Pillow blends only on an opaque picture, so the colours and their cover are painted apart.
    colors, cover = Image.new("RGB", size), Image.new("RGB", size)
    moved = [shape._replace(points=shape.points - (left, top)) for shape in art.shapes]
    draw(colors, moved, zoom)
    draw(cover, [shape._replace(color="white") for shape in moved], zoom)
    return Image.merge("RGBa", [*colors.split(), cover.getchannel(0)])
