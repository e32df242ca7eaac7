"""Two-dimensional vectors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Real
from reprlib import repr as brief
from typing import Any, NamedTuple, Self

from btlab.trees import TreeError, positive

Point = Sequence[float]

_new = tuple.__new__


class _Coordinates(NamedTuple):
    x: float
    y: float


class Vector(_Coordinates):
    """An arrow, or the point at its tip. Any pair of numbers will do where a vector is expected.

    On screen y points down, so a positive angle turns clockwise.

    Args:
        x: How far to the right.
        y: How far down.

    >>> Vector(1, 2) + (2, 2)
    Vector(3, 4)
    >>> Vector(3, 4).length
    5.0
    """

    __slots__ = ()
    # This makes NumPy leave `np.float64(2) * vector` to us, where it would answer with an array.
    __array_priority__ = 1

    @classmethod
    def polar(
        cls, length: float, *bare: float, degrees: float | None = None, radians: float | None = None
    ) -> Vector:
        """Return the vector with this length and direction.

        Args:
            length: How long it is.
            *bare: Not allowed. It is here so that an angle without its unit gets a clear error.
            degrees: The direction, clockwise from the x axis.
            radians: The direction in radians, in place of `degrees`.
        """
        angle = _radians(bare, degrees, radians)
        return Vector(length * math.cos(angle), length * math.sin(angle))

    def __add__(self, other: Point) -> Vector:  # type: ignore[override]
        x, y = other if type(other) is Vector else _pair(other)
        return _new(Vector, (self[0] + x, self[1] + y))

    def __radd__(self, other: Point | int) -> Vector:
        # sum() begins with 0.
        return self if isinstance(other, int) and other == 0 else self + other  # type: ignore[operator]

    def __sub__(self, other: Point) -> Vector:
        x, y = other if type(other) is Vector else _pair(other)
        return _new(Vector, (self[0] - x, self[1] - y))

    def __rsub__(self, other: Point) -> Vector:
        return _pair(other) - self

    def __mul__(self, factor: float) -> Vector:  # type: ignore[override]
        if type(factor) is not float and not isinstance(factor, int | Real):
            raise TypeError(
                f"A Vector is multiplied by a number, not by {brief(factor)}. "
                "For two vectors, use a.dot(b) or a.cross(b)."
            )
        return _new(Vector, (self[0] * factor, self[1] * factor))

    __rmul__ = __mul__  # type: ignore[assignment]

    def __truediv__(self, divisor: float) -> Vector:
        return _new(Vector, (self[0] / divisor, self[1] / divisor))

    def __neg__(self) -> Vector:
        return _new(Vector, (-self[0], -self[1]))

    @property
    def length(self) -> float:
        """How long the arrow is."""
        return math.hypot(*self)

    @property
    def radians(self) -> float:
        """The direction, from -π to π. The zero vector's is 0."""
        return math.atan2(self[1] + 0.0, self[0] + 0.0)  # Adding 0.0 turns -0.0 into 0.0.

    @property
    def degrees(self) -> float:
        """The direction, from -180 to 180."""
        return math.degrees(self.radians)

    def normalized(self) -> Vector:
        """Return the vector of length 1 in this direction. Zero stays zero."""
        return self.with_length(1)

    def with_length(self, length: float) -> Vector:
        """Return the vector of this length in the same direction. Zero stays zero.

        Args:
            length: The new length. A negative one turns the vector round.
        """
        x, y = self
        now = math.hypot(x, y)
        return _new(Vector, (x / now * length, y / now * length)) if now else ZERO

    def limited(self, length: float) -> Vector:
        """Return this vector, shortened to `length` if it is longer.

        Args:
            length: The greatest length to allow.
        """
        return self.with_length(length) if math.hypot(*self) > length else self

    def distance_to(self, other: Point) -> float:
        """Return the distance between two points.

        Args:
            other: The other point.
        """
        return math.dist(self, other if type(other) is Vector else _pair(other))

    def dot(self, other: Point) -> float:
        """Return the dot product: positive if the two point the same way, 0 at a right angle.

        Args:
            other: The other vector.
        """
        x, y = _pair(other)
        return self[0] * x + self[1] * y

    def cross(self, other: Point) -> float:
        """Return the cross product: positive if a positive turn leads towards `other`.

        Args:
            other: The other vector.
        """
        x, y = _pair(other)
        return self[0] * y - self[1] * x

    def angle_to(self, other: Point) -> float:
        """Return the shortest turn to the direction of `other`, in degrees from -180 to 180.

        Args:
            other: The vector to turn to. Its length does not matter.
        """
        return Vector(self.dot(other), self.cross(other)).degrees

    def projected_on(self, other: Point) -> Vector:
        """Return the part of this vector that lies along `other`.

        Args:
            other: The direction to measure along. Its length does not matter.
        """
        direction = _pair(other).normalized()
        return direction * self.dot(direction)

    def lerp(self, other: Point, fraction: float) -> Vector:
        """Return the point this `fraction` of the way to `other`.

        Args:
            other: The point at the far end.
            fraction: 0 gives this point, 1 gives `other`, and 0.5 the point half way.
        """
        return self * (1 - fraction) + _pair(other) * fraction

    def rotated(
        self, *bare: float, degrees: float | None = None, radians: float | None = None
    ) -> Vector:
        """Return this vector turned by an angle, given as `degrees=` or `radians=`.

        Args:
            *bare: Not allowed. It is here so that an angle without its unit gets a clear error.
            degrees: The angle. A positive one turns clockwise on screen.
            radians: The angle in radians, in place of `degrees`.
        """
        angle = _radians(bare, degrees, radians)
        cos, sin = math.cos(angle), math.sin(angle)
        return Vector(self[0] * cos - self[1] * sin, self[0] * sin + self[1] * cos)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Vector({round(self[0], 9) + 0:g}, {round(self[1], 9) + 0:g})"


ZERO = Vector(0.0, 0.0)


def nearest_on_segment(point: Vector, start: Vector, end: Vector) -> Vector:
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    share = ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy or 1)
    return start if share <= 0 else end if share >= 1 else Vector(x + dx * share, y + dy * share)


def _pair(point: Any) -> Vector:
    try:
        x, y = point
    except (TypeError, ValueError):
        hint = " For a sprite, use its .position." if hasattr(point, "position") else ""
        raise TypeError(f"{brief(point)} is not a Vector or a pair of numbers.{hint}") from None
    return _new(Vector, (x, y))


def _radians(bare: tuple[float, ...], degrees: float | None, radians: float | None) -> float:
    if not bare and radians is None and degrees is not None:
        return math.radians(degrees)
    if not bare and degrees is None and radians is not None:
        return radians
    raise TypeError("Give the angle once, with its unit: degrees=90 or radians=math.pi / 2.")


def finite_vector(owner: object, setting: str, value: Any) -> Vector:
    """Return `value` as a Vector of plain floats, if it is a pair of finite numbers."""
    if type(value) is Vector:  # Nearly every value is ready, and a crowd has thousands.
        x, y = value.x, value.y
        if type(x) is float and type(y) is float and math.isfinite(x + y):
            return value
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return _new(Vector, (float(x), float(y)))
        hint = "; a nan or an inf often comes from dividing by a length of zero"
    except (TypeError, ValueError):
        hint = ". For a sprite, use its .position" if hasattr(value, "position") else ""
    raise TreeError(
        f"{owner} has {setting}={brief(value)}. "
        f"Use a pair of finite numbers, such as (100, 50){hint}."
    )


def positive_size(owner: object, size: Point) -> Vector:
    """Return a width and a height as a Vector, if both are above zero."""
    width, height = checked = finite_vector(owner, "size", size)
    if width > 0 and height > 0:
        return checked
    return Vector(positive(f"{owner}", "width", width), positive(f"{owner}", "height", height))
