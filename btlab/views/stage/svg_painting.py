"""Painting as SVG, for still pictures in a browser. It has the same functions as painting.py."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.etree import ElementTree as XML

from markupsafe import Markup
from tinycss2.color3 import RGBA, parse_color

from btlab.templates import render
from btlab.views.layout import parse_svg
from btlab.views.stage.shapes import Fill, Scene, Shape, Stamps, Text
from btlab.views.theme import FONT, INK, MARKS, STYLES

MIME = "image/svg+xml"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LETTER_WIDTHS = {"iljI.,:;!|' ": 0.28, "ftr()[]-": 0.35, "mwMW%@": 0.89}
"""Roughly, in bold Helvetica of size 1. Python cannot ask the browser's fonts."""


class Picture(NamedTuple):
    svg: Markup
    width: int
    height: int


def paint(scene: Scene, scale: float = 1) -> Picture:
    """Return a picture of a scene."""
    shapes = scene.shapes
    arts = {shape.art: _outlined(shape.art.shapes) for shape in shapes if isinstance(shape, Stamps)}
    # Scenes may be pasted into one picture, where an id must mean one thing.
    ids = {art: f"art{hash((art.box, art.image, repr(each))):x}" for art, each in arts.items()}
    parts = {"shapes": _outlined(shapes), "arts": arts, "ids": ids}
    return _picture("scene", scene.width, scene.height, scale, **parts)


def _outlined(shapes: Iterable[Shape]) -> list[tuple[str, Shape, object]]:
    return [(type(shape).__name__, shape, _outline(shape)) for shape in shapes]


def _outline(shape: Shape) -> str | list[str]:
    """Return the path of a stroke, the path of each polygon, or the matrix of each stamp."""
    if isinstance(shape, Text):
        return ""
    if isinstance(shape, Stamps):
        return [" ".join(f"{number:.5g}" for number in each) for each in shape.placings.tolist()]
    lines = shape.points.clip(-5000, 5000)
    numbers = (" ".join(f"{number:.1f}" for number in line.flat) for line in lines)
    if type(shape) is Fill:  # In one path, polygons that overlap could cancel out.
        return [f"M{each}Z" for each in numbers]
    return "".join(f"M{each}" for each in numbers)


def graph(dot: str, scale: float) -> Picture:
    """Return a Graphviz graph on white, with `scale` pixels to a point."""
    document, _ = parse_svg(dot)
    width, height = (float(document.attrib[side]) for side in ("width", "height"))
    drawn = Markup(XML.tostring(document, encoding="unicode"))
    return _picture("graph", width, height, scale, graph=drawn)


def badge(state: str, pixels: int) -> Picture:
    """Return a state's mark on its disc."""
    return _picture("badge", 16, 16, pixels / 16, color=STYLES[state].color, mark=MARKS[state])


def heading(text: str, scale: float) -> Picture:
    """Return one line of small text."""
    return _picture("text", text_width(text, 12) + 4, 18, scale, lines=[(text, 2, 13)], size=12)


def caption(text: str, scale: float) -> Picture:
    """Return some lines of text, with a margin round them."""
    lines = [(line, 10, 24 * number) for number, line in enumerate(text.split("\n"), 1)]
    width = max(text_width(line, 15) for line, *_ in lines) + 20
    return _picture("text", width, 24 * len(lines) + 14, scale, lines=lines, size=15)


def pasted(width: int, height: int, parts: Iterable[tuple[Picture, int, int]]) -> Picture:
    """Return pictures on a white sheet, each with its top left corner at the given place."""
    return _picture("sheet", width, height, 1, parts=parts)


def file_of(picture: Picture) -> bytes:
    return picture.svg.encode(errors="replace")


def text_width(text: str, size: float) -> float:
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    usual = 1 if east_asian_width(letter) in "WF" else 0.72 if letter.isupper() else 0.6
    return next((width for letters, width in LETTER_WIDTHS.items() if letter in letters), usual)


def rgb(color: str) -> tuple[int, ...]:
    """Return a CSS colour's red, green and blue, or raise ValueError."""
    if not isinstance(parsed := parse_color(color), RGBA):
        raise ValueError(color)
    return tuple(max(0, round(255 * part)) for part in parsed[:3])


def _picture(kind: str, width: float, height: float, scale: float, /, **values: object) -> Picture:
    pixels = max(1, round(width * scale)), max(1, round(height * scale))
    frame = {"kind": kind, "pixels": pixels, "box": (width, height), "font": FONT, "ink": INK}
    svg = render("views/stage/picture.html", **frame, **values)
    return Picture(Markup(NOT_XML.sub("\ufffd", svg)), *pixels)
