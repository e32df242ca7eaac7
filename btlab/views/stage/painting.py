"""Painting with Pillow, for still pictures on the desktop. svg_painting.py is its twin."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import Any, TypeAlias

from PIL import Image, ImageColor, ImageDraw, ImageFont

from btlab.views.layout import render
from btlab.views.stage.shapes import Blocks, Fill, Layer, Scene, Shape, Stamps, Text
from btlab.views.stage.stamping import stamp
from btlab.views.theme import INK, STYLES

Picture: TypeAlias = Image.Image

MIME = "image/png"
FINE = 3
"""Pillow does not smooth edges, so we paint this many times too large and then shrink."""
FONTS = ("LiberationSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf", "DejaVuSans-Bold.ttf")
WIDE_FONTS = ("NotoSansCJK-Bold.ttc", "Arial Unicode.ttf", "msyhbd.ttc", "DejaVuSans-Bold.ttf")
_last_map = deque[tuple[object, float, Layer, Image.Image]](maxlen=1)


def paint(scene: Scene, scale: float = 1) -> Image.Image:
    """Return a picture of a scene."""
    size = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    image = Image.new("RGB", (size[0] * FINE, size[1] * FINE), "white")
    if scene.tiles:
        _draw(image, scene.ground, scale * FINE)
        _lay_tiles(image, scene.ground, scene.tiles, scale * FINE)
        scene = scene._replace(ground=(), tiles=None)
    _draw(image, scene.shapes, scale * FINE)
    return image.reduce(FINE)


def _lay_tiles(image: Image.Image, ground: object, tiles: Layer, zoom: float) -> None:
    """Put tiles on a picture of the ground. Most are copied from the last picture that had any."""
    old_ground, old_zoom, old_tiles, old = _last_map[0] if _last_map else [None] * 4
    repaint = tiles.since(old_tiles if old_ground is ground and old_zoom == zoom else None)
    if repaint:
        _draw(image, repaint.shapes, zoom)
    if old and not (repaint and repaint.boxes is None):
        is_old = Image.new("1", image.size, 1)
        for box in repaint.boxes or () if repaint else ():
            _block(ImageDraw.Draw(is_old), [side * zoom for side in box], 0)
        image.paste(old, mask=is_old)
    _last_map.append((ground, zoom, tiles, image.copy()))


def _draw(image: Image.Image, shapes: Iterable[Shape], zoom: float) -> None:
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in shapes:
        if isinstance(shape, Stamps):
            stamp(image, shape, zoom, _draw)
            continue
        if isinstance(shape, Text):
            place, face = (shape.x * zoom, shape.y * zoom), font(shape.text, shape.size * zoom)
            halo: dict[str, Any] = {"stroke_width": round(1.6 * zoom), "stroke_fill": shape.halo}
            pen.text(place, shape.text, shape.color, face, "mm", **halo)
            continue
        color = (*ImageColor.getrgb(shape.color), round(255 * shape.alpha))
        zoomed = shape.points.clip(-5000, 5000) * zoom
        for points in zoomed.reshape(len(zoomed), -1).tolist():
            if isinstance(shape, Blocks):
                _block(pen, points[:2] + points[4:6], color)
            elif isinstance(shape, Fill):
                pen.polygon(points, color)
            else:
                width = max(1, round(shape.width * zoom))
                pen.line(points + points[2:4] * (points[:2] == points[-2:]), color, width, "curve")


def _block(pen: ImageDraw.ImageDraw, box: list[float], color: int | tuple[int, ...]) -> None:
    """Fill a box, without the pixels of its right and bottom sides, which are its neighbours'."""
    left, top, right, bottom = map(round, box)
    if left < right and top < bottom:
        pen.rectangle((left, top, right - 1, bottom - 1), color)


def graph(dot: str, scale: float) -> Image.Image:
    """Return a Graphviz graph on white, with `scale` pixels to a point."""
    settings = f'graph [dpi={72 * scale:.3f} bgcolor="#ffffff"]'
    source = f"{dot.rstrip().removesuffix('}')}{settings}}}"
    return Image.open(BytesIO(render(source, "png"))).convert("RGB")


@lru_cache(maxsize=32)
def badge(state: str, pixels: int) -> Image.Image:
    """Return a state's mark on its disc."""
    image = Image.new("RGBA", (128, 128), STYLES[state].color + "00")
    pen = ImageDraw.Draw(image)
    pen.ellipse((0, 0, 127, 127), STYLES[state].color)
    for line in STYLES[state].mark:
        pen.line([(64 + 8 * x, 64 + 8 * y) for x, y in line], "white", 16, "curve")
    return image.resize((pixels, pixels), Image.Resampling.LANCZOS)


def font(text: str, size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return _font(WIDE_FONTS + FONTS if max(text, default="") > "\u2100" else FONTS, round(size))


@lru_cache(maxsize=32)
def _font(names: tuple[str, ...], size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in names:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)


def heading(text: str, scale: float) -> Image.Image:
    """Return one line of small text."""
    face = font(text, 12 * scale)
    image = Image.new("RGB", (round(face.getlength(text)) + 4, round(18 * scale)), "white")
    ImageDraw.Draw(image).text((image.width / 2, image.height / 2), text, INK, face, "mm")
    return image


def caption(text: str, scale: float) -> Image.Image:
    """Return some lines of text, with a margin round them."""
    face, margin = font(text.partition("\n")[0], 15 * scale), round(10 * scale)
    ruler = ImageDraw.Draw(Image.new("1", (1, 1)))
    *_, right, bottom = ruler.textbbox((margin, margin), text, face, spacing=margin)
    image = Image.new("RGB", (round(right) + margin, round(bottom) + margin), "white")
    ImageDraw.Draw(image).text((margin, margin), text, INK, face, spacing=margin)
    return image


def pasted(width: int, height: int, parts: Iterable[tuple[Image.Image, int, int]]) -> Image.Image:
    """Return pictures on a white sheet, each with its top left corner at the given place."""
    sheet = Image.new("RGB", (width, height), "white")
    for part, left, top in parts:
        sheet.paste(part, (left, top), part if part.mode == "RGBA" else None)
    return sheet


def file_of(image: Image.Image) -> bytes:
    """Return a small PNG. Our pictures are flat colours, so a palette loses nothing that shows."""
    buffer = BytesIO()
    image.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(buffer, "png")
    return buffer.getvalue()


def text_width(text: str, size: float) -> float:
    return font(text, size).getlength(text)


def rgb(color: str) -> tuple[int, ...]:
    """Return a CSS colour's red, green and blue, or raise ValueError."""
    return ImageColor.getrgb(color)[:3]
