"""What `playground` returns: points to drag, and the arrows and numbers that follow from them."""

import inspect
import math
from collections.abc import Callable, Mapping
from numbers import Real
from reprlib import repr as brief
from typing import Any, NamedTuple

from btlab.motion import ZERO, Point, Vector, finite_vector
from btlab.trees import TreeError, suggest, watchdog
from btlab.views.view import View, ViewState

STAGE = Vector(600, 400)
Function = Callable[..., Mapping[str, object]]


class Quantity(NamedTuple):
    """One thing that the function returned: its text, and its arrow if it is a vector."""

    label: str
    text: str
    arrow: tuple[Vector, Vector] | None


class Window(NamedTuple):
    """The part of the plane that is on the stage."""

    middle: Vector
    scale: float
    y_up: bool

    @property
    def spacing(self) -> float:
        """A round distance between grid lines."""
        least = 36 / self.scale
        power = 10.0 ** math.floor(math.log10(least))
        return next(power * n for n in (1, 2, 5, 10, 20) if power * n >= least)

    def to_stage(self, point: Point) -> Vector:
        x, y = (point - self.middle) * self.scale
        return STAGE / 2 + (x, -y if self.y_up else y)

    def from_stage(self, point: Vector) -> Vector:
        x, y = (point - STAGE / 2) / self.scale
        return self.middle + (x, -y if self.y_up else y)


class PlaygroundState(ViewState):
    def __init__(self, fn: Function, points: Mapping[str, Point], y_up: bool) -> None:
        super().__init__()
        try:
            inspect.signature(fn).bind(**points)
        except TypeError as error:
            raise TreeError(
                f"playground cannot call its function with those points: {error}. Give one point "
                "for each parameter, as in playground(lambda a, b: {...}, a=(3, 1), b=(1, 2))."
            ) from None
        self._fn = fn
        self.points = {name: finite_vector("playground", name, p) for name, p in points.items()}
        self.evaluate()
        arrows = [quantity.arrow for quantity in self.quantities if quantity.arrow]
        ends = [point for start, vector in arrows for point in (start, start + vector)]
        xs, ys = zip(ZERO, *self.points.values(), *ends, strict=True)
        low, high = Vector(min(xs), min(ys)), Vector(max(xs), max(ys))
        extent = max((high - low).x / STAGE.x, (high - low).y / STAGE.y) or 0.01
        self.window = Window(low.lerp(high, 0.4), 0.5 / extent, y_up)

    def evaluate(self) -> None:
        self.results: Mapping[str, object] = {}
        self.quantities: list[Quantity] = []
        with watchdog.watched():
            results = self._fn(**self.points)
        if not isinstance(results, Mapping):
            raise TreeError(
                f"The playground's function returned {brief(results)}. "
                'Return a dict of labels, such as {"sum": a + b}.'
            )
        self.quantities = [_quantity(str(label), value) for label, value in results.items()]
        self.results = results


class Playground(View[PlaygroundState]):
    """A grid that redraws a function of some points as they move. Use `playground` to make one.

    Args:
        state: The function and its points.
    """

    @property
    def points(self) -> dict[str, Vector]:
        """Where the points are."""
        return dict(self.state.points)

    @property
    def results(self) -> dict[str, object]:
        """What the function returned for them."""
        return dict(self.state.results)

    @property
    def y_up(self) -> bool:
        """Whether y points up, as in maths, or down, as on a screen."""
        return self.state.window.y_up

    @y_up.setter
    def y_up(self, up: bool) -> None:
        with self.state.action():
            self.state.window = self.state.window._replace(y_up=up)

    def drag(self, point: str, to: Point) -> None:
        """Move a point, and call the function again.

        Args:
            point: The point's name.
            to: Where to put it, in the grid's coordinates.
        """
        with self.state.action():
            if point not in self.state.points:
                raise TreeError(f"There is no point {point!r}. {suggest(point, self.points)}")
            self.state.points[point] = finite_vector("drag", "to", to)
            self.state.evaluate()

    def __repr__(self) -> str:
        lines = [f"{label} = {text}" for label, text, _ in self.state.quantities]
        return "\n".join(lines) or "<Playground>"


def _quantity(label: str, value: Any) -> Quantity:
    if isinstance(value, bool | str) or value is None:
        return Quantity(label, str(value), None)
    if isinstance(value, Real):
        return Quantity(label, number_text(float(value)), None)
    anchored = isinstance(value, tuple | list) and len(value) == 2 and hasattr(value[0], "__len__")
    parts = value if anchored else (ZERO, value)
    start, vector = (finite_vector("The playground", label, part) for part in parts)
    return Quantity(label, vector_text(vector), (start, vector))


def number_text(number: float) -> str:
    return f"{round(number, 9) + 0:.4g}" if abs(number) < 1000 else f"{number:.0f}"


def vector_text(vector: Vector) -> str:
    return f"({number_text(vector.x)}, {number_text(vector.y)})"
