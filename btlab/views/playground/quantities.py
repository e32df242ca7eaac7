"""What a playground's function may return: numbers, arrows, and figures built on those arrows."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from numbers import Real
from reprlib import repr as brief
from typing import Any, NamedTuple

from btlab.motion import ZERO, Vector, finite_vector
from btlab.trees import TreeError, suggest

LARGEST = 1e100


class Arrow(NamedTuple):
    label: str
    start: Vector
    vector: Vector

    @property
    def tip(self) -> Vector:
        return self.start + self.vector


class Arc(NamedTuple):
    """A turn round a point, from one direction, in degrees."""

    centre: Vector
    begins: float
    turn: float


class Quantity(NamedTuple):
    """One thing that the function returned: its text, and whatever is drawn for it."""

    label: str
    text: str
    arrow: Arrow | None = None
    moved: tuple[Arrow, ...] = ()
    """Earlier arrows, drawn again in another place."""
    arc: Arc | None = None
    region: tuple[Vector, ...] = ()

    @property
    def points(self) -> list[Vector]:
        """The points that must be in view for all of it to show."""
        arrows = filter(None, [self.arrow, *self.moved])
        return [*(end for each in arrows for end in (each.start, each.tip)), *self.region]


def _sum(label: str, *arrows: Arrow) -> Quantity:
    starts = list(accumulate((each.vector for each in arrows), initial=arrows[0].start))
    total = sum((each.vector for each in arrows), ZERO)
    moved = _moved(arrows, starts[:-1])
    return Quantity(label, vector_text(total), Arrow(label, starts[0], total), moved)


def _angle(label: str, first: Arrow, second: Arrow | None = None) -> Quantity:
    begin, end = (first.vector, second.vector) if second else (Vector(1, 0), first.vector)
    if not (any(begin) and any(end)):
        return Quantity(label, "no angle: a length is 0")
    turn, moved = begin.angle_to(end), _moved((second,), [first.start]) if second else ()
    arc = Arc(first.start, begin.degrees, turn)
    return Quantity(label, f"{number_text(turn)}°", moved=moved, arc=arc)


def _area(label: str, first: Arrow, second: Arrow) -> Quantity:
    corners = first.start, first.tip, first.tip + second.vector, first.start + second.vector
    text = number_text(first.vector.cross(second.vector))
    return Quantity(label, text, moved=_moved((second,), [first.start]), region=corners)


def _moved(arrows: tuple[Arrow, ...], starts: list[Vector]) -> tuple[Arrow, ...]:
    """Return the arrows at new starts, leaving out any that is there already."""
    return tuple(
        arrow._replace(start=start)
        for arrow, start in zip(arrows, starts, strict=True)
        if start.distance_to(arrow.start) > 1e-9 * arrow.vector.length
    )


class Figure(NamedTuple):
    build: Callable[..., Quantity]
    counts: range
    """How many arrows it takes."""
    takes: str


FIGURES = {
    "sum": Figure(_sum, range(2, 1000), "two or more arrows"),
    "angle": Figure(_angle, range(1, 3), "one or two arrows"),
    "area": Figure(_area, range(2, 3), "two arrows"),
}


def quantities_of(results: Mapping[str, object]) -> list[Quantity]:
    quantities: list[Quantity] = []
    for label, value in results.items():
        arrows = {each.label: each.arrow for each in quantities if each.arrow}
        quantities.append(_quantity(str(label), value, arrows))
    return quantities


def _quantity(label: str, value: Any, arrows: Mapping[str, Arrow]) -> Quantity:
    if isinstance(value, bool | str) or value is None:
        return Quantity(label, str(value))
    if isinstance(value, Real):
        return Quantity(label, number_text(float(value)))
    if isinstance(value, tuple | list) and value and isinstance(value[0], str):
        return _figure(label, value[0], list(value[1:]), arrows)
    anchored = isinstance(value, tuple | list) and len(value) == 2 and hasattr(value[0], "__len__")
    parts = value if anchored else (ZERO, value)
    start, vector = (drawable("The playground", label, part) for part in parts)
    return Quantity(label, vector_text(vector), Arrow(label, start, vector))


def _figure(label: str, kind: str, names: list[object], arrows: Mapping[str, Arrow]) -> Quantity:
    owner = f"The playground's {label!r}"
    if kind not in FIGURES:
        raise TreeError(f"{owner} asks for the figure {kind!r}. {suggest(kind, FIGURES)}")
    build, counts, takes = FIGURES[kind]
    example = f'as in {{"a": a, "b": b, "{label}": ("{kind}", "a", "b")}}'
    if len(names) not in counts:
        raise TreeError(f"{owner} needs the labels of {takes}, {example}.")
    for name in names:
        if not isinstance(name, str) or name not in arrows:
            raise TreeError(
                f"{owner} is built on {brief(name)}, which is not the label of an earlier arrow. "
                f"Return each arrow first, and then give its label, {example}."
            )
    return build(label, *(arrows[str(name)] for name in names))


def drawable(owner: str, name: str, value: object) -> Vector:
    """Return `value` as a vector, if a grid can be made large enough for it."""
    vector = finite_vector(owner, name, value)
    if vector.length > LARGEST:
        raise TreeError(f"{owner} has {name}={vector}, which is too long to draw. Scale it down.")
    return vector


def number_text(number: float) -> str:
    return f"{number:.0f}" if 1000 <= abs(number) < 1e9 else f"{round(number, 9) + 0:.4g}"


def vector_text(vector: Vector) -> str:
    return f"({number_text(vector.x)}, {number_text(vector.y)})"
