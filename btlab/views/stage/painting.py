"""Painting with Pillow, for still pictures."""

from base64 import b64encode
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import Any

from PIL import Image, ImageColor, ImageDraw, ImageFont

from btlab.views.stage.shapes import Fill, Scene, Text
from btlab.views.theme import STYLES

Bundle = tuple[dict[str, Any], dict[str, Any]]

FINE = 3
"""Pillow does not smooth edges, so we paint this many times too large and then shrink."""
FONTS = ("LiberationSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf", "DejaVuSans-Bold.ttf")
WIDE_FONTS = ("NotoSansCJK-Bold.ttc", "Arial Unicode.ttf", "msyhbd.ttc", "DejaVuSans-Bold.ttf")


def paint(scene: Scene, scale: float = 1) -> Image.Image:
    """Return a picture of a scene."""
    zoom = scale * FINE
    size = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    image = Image.new("RGB", (size[0] * FINE, size[1] * FINE), "white")
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in scene.shapes:
        if isinstance(shape, Text):
            place, face = (shape.x * zoom, shape.y * zoom), font(shape.text, shape.size * zoom)
            halo: dict[str, Any] = {"stroke_width": round(1.6 * zoom), "stroke_fill": shape.halo}
            pen.text(place, shape.text, shape.color, face, "mm", **halo)
            continue
        color = (*ImageColor.getrgb(shape.color), round(255 * shape.alpha))
        zoomed = shape.points.clip(-5000, 5000) * zoom
        for points in zoomed.reshape(len(zoomed), -1).tolist():
            if isinstance(shape, Fill):
                pen.polygon(points, color)
            else:
                width = max(1, round(shape.width * zoom))
                pen.line(points + points[2:4] * (points[:2] == points[-2:]), color, width, "curve")
    return image.reduce(FINE)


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


def side_by_side(images: list[Image.Image], gap: int = 16) -> Image.Image:
    """Return the pictures in a row, each centred on the tallest."""
    height = max(image.height for image in images)
    row = Image.new("RGB", (sum(image.width + gap for image in images) - gap, height), "white")
    left = 0
    for image in images:
        row.paste(image, (left, (height - image.height) // 2))
        left += image.width + gap
    return row


def png(image: Image.Image) -> bytes:
    """Return a small PNG. Our pictures are flat colours, so a palette loses nothing that shows."""
    buffer = BytesIO()
    image.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(buffer, "png")
    return buffer.getvalue()


def still(image: Image.Image, scale: float) -> Bundle:
    """Return a picture as a notebook's output, to be shown `scale` times smaller and so sharper."""
    size = {"width": round(image.width / scale)}
    return {"image/png": b64encode(png(image)).decode()}, {"image/png": size}
