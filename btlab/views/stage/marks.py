"""A pen's marks as shapes. Marks in a row that are alike become one batch."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from btlab.motion import Vector
from btlab.motion.colors import lightness
from btlab.motion.drawing import PenMark
from btlab.views.stage.arrows import Overlay, half_size
from btlab.views.stage.shapes import FAR, Fill, Points, Shape, Stroke, Text, oval
from btlab.views.theme import DARK, LIGHT

SMALL, LARGE = oval(0, 0, 1), oval(0, 0, 1, sides=60)
HEAD = 11
"""How long an arrow's head is, if its shaft is of the usual width."""


def shapes_of(marks: Iterable[PenMark], scale: float, dark: bool) -> Iterator[Shape]:
    def style(mark: PenMark) -> tuple[str, str, float, bool, int]:
        kind, numbers, colors, width, _, dashed, _ = mark
        is_large = kind == "circle" and numbers[2] * scale > 20
        return kind, colors[dark], width, dashed, len(LARGE if is_large else numbers)

    for (kind, rgba, width, dashed, detail), alike in groupby(marks, style):
        color, alpha = rgba[:7], round(int(rgba[7:], 16) / 255, 2)
        if not alpha:
            continue
        if kind == "text":
            yield from (_text(mark, scale, dark) for mark in alike)
            continue
        numbers = np.array([mark.numbers for mark in alike])
        numbers = numbers.clip(-FAR / scale, FAR / scale) * scale
        if kind == "circle":
            rim = LARGE if detail == len(LARGE) else SMALL
            points = numbers[:, None, :2] + numbers[:, None, 2:] * rim
        else:
            points = numbers.reshape(len(numbers), -1, 2)
        if kind == "arrow":
            yield from _arrows(points, color, width, alpha)
        elif kind == "line" and dashed:
            yield from (Stroke(line[None], color, width, alpha).dashed() for line in points)
        elif kind == "line":
            yield Stroke(points, color, width, alpha)
        else:
            fill = Fill(points, color, alpha)
            yield fill.rim(color, width, alpha) if width else fill


def write_labels(marks: Iterable[PenMark], overlay: Overlay, scale: float, dark: bool) -> None:
    for mark in marks:
        if mark.words and not mark.colors[dark].endswith("00"):
            words, x, y, color, halo, size = _text(mark, scale, dark)
            overlay.label(words, Vector(x, y), color, size, Vector(*mark.numbers[2:]), halo)


def keep_clear_of(shapes: Iterable[Shape], overlay: Overlay) -> None:
    """Keep labels off any text among these shapes."""
    for shape in shapes:
        if isinstance(shape, Text):
            overlay.keep_clear(Vector(shape.x, shape.y), half_size(shape.text, shape.size))


def _text(mark: PenMark, scale: float, dark: bool) -> Text:
    """Return text with a halo that sets off its colour. Faint text fades into that halo."""
    *parts, alpha = bytes.fromhex(mark.colors[dark][1:])
    halo = (DARK if lightness(mark.colors[dark]) > 140 else LIGHT).halo
    pairs = zip(parts, bytes.fromhex(halo[1:]), strict=True)
    mixed = bytes((ink * alpha + behind * (255 - alpha)) // 255 for ink, behind in pairs)
    x, y = (min(max(number * scale, -5000), 5000) for number in mark.numbers[:2])
    return Text(mark.words, x, y, f"#{mixed.hex()}", halo, mark.width)


def _arrows(points: Points, color: str, width: float, alpha: float) -> Iterator[Shape]:
    tails, tips = points.view(complex)[:, :, 0].T
    tails, tips = tails[tails != tips], tips[tails != tips]
    if len(tails):
        lengths = abs(tips - tails)
        heads = (tips - tails) * np.minimum(max(HEAD, 3 * width) / lengths.clip(1e-9), 0.7)
        necks, wings = tips - heads, 0.45j * heads
        yield Stroke(_corners(tails, necks), color, width, alpha)
        yield Fill(_corners(tips, necks + wings, necks - wings), color, alpha)


def _corners(*corners: np.ndarray) -> Points:
    return np.column_stack(corners).view(float).reshape(-1, len(corners), 2)
