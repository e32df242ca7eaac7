"""The pen that `on_draw` is given. It paints nothing, but checks each call and notes it down."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from reprlib import repr as brief

from btlab.motion.colors import rgba
from btlab.motion.drawing import (
    LAYERS,
    LIMITS,
    MAX_NUMBERS,
    MAX_SHAPES,
    Load,
    PenDrawing,
    PenMark,
    Sheet,
)
from btlab.motion.vector import Point, finite_vector
from btlab.trees import TreeError, finite, suggest

Color = str | tuple[str, str] | None
INK = "#1f2933", "#f1f5f9"
"""The colour of the stage's own words, in the light theme and in the dark one."""
MAX_WORDS, SHEET = 200, 32


class Pen:
    """What `on_draw(self, pen)` draws with. Its points are in the world's coordinates.

    Each colour is CSS, such as "gold" or "#ff000055", or a pair of those: one for the light theme
    and one for the dark. Widths and the size of text are in pixels, so they suit any world.

    A world's shapes lie under the sprites, and a sprite's over them, unless `layer` says otherwise.
    It may be "under", "over", "details" or one of a view's layers, such as "ranges".

    Args:
        size: The world's width and height.
        layer: Where a shape lies unless its call says otherwise.

    >>> from btlab import Sprite
    >>> class Lamp(Sprite):
    ...     def on_draw(self, pen):
    ...         pen.circle(self.position, 30, color="#ffd70055", layer="under")
    """

    def __init__(self, size: Point, layer: str = "under") -> None:
        self.pixel = max(size[0] / 600, size[1] / 400)
        """How long one pixel of a full-size stage is, in the world's coordinates."""
        self._size, self._layer = size, layer
        self._sheets: list[Sheet] = []
        self._marks: list[PenMark] = []
        self._shapes = self._numbers = 0
        self._is_plain = False
        self._stands_for: tuple[str, ...] = ()
        self._reusable: dict[Hashable, PenDrawing] = {}
        self._reused: dict[Hashable, PenDrawing] = {}

    def circle(
        self,
        centre: Point,
        radius: float,
        *,
        color: Color = None,
        width: float | None = None,
        layer: str | None = None,
    ) -> None:
        """Draw a disc, or a ring if it is given a `width`.

        Args:
            centre: Its middle.
            radius: Half its size.
            color: Its colour. The default is that of the stage's words.
            width: The width of the ring's line.
            layer: Where it lies.
        """
        call = "pen.circle"
        numbers = *finite_vector(call, "centre", centre), finite(call, "radius", radius)
        self._add("circle", numbers, color, 0 if width is None else _width(call, width), layer)

    def polygon(
        self,
        corners: Iterable[Point],
        *,
        color: Color = None,
        width: float | None = None,
        layer: str | None = None,
    ) -> None:
        """Draw a filled polygon, or its outline if it is given a `width`.

        Args:
            corners: Three or more points.
            color: Its colour. The default is that of the stage's words.
            width: The width of the outline.
            layer: Where it lies.
        """
        call = "pen.polygon"
        numbers = _flat(call, "corner", corners) if isinstance(corners, Iterable) else ()
        if len(numbers) < 6:
            raise TreeError(
                f"{call} has corners={brief(corners)}. "
                "Give a list of three or more points: [(0, 0), (40, 0), (0, 40)]."
            )
        self._add("polygon", numbers, color, 0 if width is None else _width(call, width), layer)

    def line(
        self,
        start: Point,
        end: Point,
        *onward: Point,
        color: Color = None,
        width: float = 2,
        dashed: bool = False,
        layer: str | None = None,
    ) -> None:
        """Draw a line between two points, or through more: `pen.line(*points)`.

        Args:
            start: Where it begins.
            end: Where it goes.
            *onward: Where it goes after that.
            color: Its colour. The default is that of the stage's words.
            width: Its width.
            dashed: Whether it is in dashes.
            layer: Where it lies.
        """
        numbers = _flat("pen.line", "point", (start, end, *onward))
        self._add("line", numbers, color, _width("pen.line", width), layer, bool(dashed))

    def arrow(
        self,
        start: Point,
        end: Point,
        *,
        color: Color = None,
        width: float = 2.5,
        layer: str | None = None,
    ) -> None:
        """Draw an arrow from one point to another.

        Args:
            start: Its tail.
            end: Its tip.
            color: Its colour. The default is that of the stage's words.
            width: The width of its shaft.
            layer: Where it lies.
        """
        numbers = _flat("pen.arrow", "point", (start, end))
        self._add("arrow", numbers, color, _width("pen.arrow", width), layer)

    def text(
        self,
        words: object,
        at: Point,
        *,
        color: Color = None,
        size: float = 15,
        towards: Point | None = None,
        layer: str | None = None,
    ) -> None:
        """Write one line of text, with its middle at a point.

        Args:
            words: A string, or any value to write as `print` would.
            at: Where to write it.
            color: Its colour. The default is that of the stage's words.
            size: The height of its letters.
            towards: A direction, which makes the text a label. A label is written on that side of
                the point and above everything, and it moves aside for sprites and other labels.
            layer: Where it lies.
        """
        call, line = "pen.text", " ".join(str(words).split())
        line = line if len(line) <= MAX_WORDS else line[: MAX_WORDS - 1] + "…"
        side = () if towards is None else finite_vector(call, "towards", towards)
        numbers = *finite_vector(call, "at", at), *side
        self._add("text", numbers, color, finite(call, "size", size, 4, 200), layer, words=line)

    def reuse(self, draw: Callable[..., object], *values: Hashable) -> None:
        """Draw what `draw(pen, *values)` draws, but call it again only when the values change.

        Args:
            draw: A function that draws from the values alone.
            *values: Numbers, strings, vectors, or tuples of those.
        """
        key = draw, values, self.pixel
        try:
            drawing = self._reusable.get(key)
        except TypeError:
            raise TreeError(
                f"pen.reuse was given {brief(values)}. Give values that cannot change, "
                "such as a tuple in place of a list."
            ) from None
        if drawing is None:
            pen = Pen(self._size, self._layer)
            draw(pen, *values)
            drawing = drawing_of(pen)
        self._reused[key] = drawing
        self._count(*drawing.load)
        self._turn_sheet()
        self._sheets += drawing.sheets
        self._is_plain |= drawing.is_plain

    def plain(self) -> None:
        """Leave out this sprite's trail, arrows, range and caption, unless its tree is shown."""
        self._is_plain = True

    def _add(
        self,
        kind: str,
        numbers: tuple[float, ...],
        color: Color,
        width: float,
        layer: str | None,
        dashed: bool = False,
        words: str = "",
    ) -> None:
        layer = self._layer if layer is None else layer
        if layer not in LAYERS:
            raise TreeError(f"pen.{kind} has layer={brief(layer)}. {suggest(layer, LAYERS)}")
        mark = PenMark(kind, numbers, _colors(kind, color), width, layer, dashed, words)
        self._count(1, len(numbers))
        self._marks.append(mark)
        if len(self._marks) == SHEET:
            self._turn_sheet()

    def _count(self, shapes: int, numbers: int) -> None:
        self._shapes, self._numbers = self._shapes + shapes, self._numbers + numbers
        if self._shapes > MAX_SHAPES or self._numbers > MAX_NUMBERS:
            raise TreeError(f"The pen has passed the limit of {LIMITS}. Draw fewer.")

    def _turn_sheet(self) -> None:
        if self._marks:
            self._sheets.append(tuple(self._marks))
            self._marks.clear()


# The rest of btlab reaches a pen's notes through these functions, so that `pen.` offers only calls.


def drawing_of(pen: Pen) -> PenDrawing:
    pen._turn_sheet()
    load = Load(pen._shapes, pen._numbers)
    return PenDrawing(tuple(pen._sheets), load, pen._is_plain, pen._stands_for)


def hand_on(last: Pen, pen: Pen) -> None:
    """Let a pen reuse what the one of the frame before did."""
    pen._reusable = last._reused


def stands_for(pen: Pen, field: str) -> None:
    """Note that this drawing shows a field that released_fields.py would otherwise draw."""
    pen._stands_for += (field,)


def _flat(call: str, setting: str, points: Iterable[Point]) -> tuple[float, ...]:
    numbers: list[float] = []
    for point in points:
        numbers.extend(finite_vector(call, setting, point))
        if len(numbers) > MAX_NUMBERS:  # The points may never end.
            break
    return tuple(numbers)


def _width(call: str, width: float) -> float:
    return finite(call, "width", width, 0.1, 200)


def _colors(kind: str, color: Color) -> tuple[str, str]:
    match INK if color is None else (color, color) if isinstance(color, str) else color:
        case (str(light), str(dark)):
            with suppress(ValueError):
                return rgba(light), rgba(dark)
    raise TreeError(
        f'pen.{kind} has color={brief(color)}. Use a CSS colour, such as "gold" or "#ff000055", '
        'or one for each theme: ("navy", "skyblue").'
    )
