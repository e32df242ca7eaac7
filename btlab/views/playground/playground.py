"""What `playground` returns: points to drag, and the arrows and numbers that follow from them."""

import inspect
from collections.abc import Callable, Mapping
from reprlib import repr as brief

from btlab.motion import ZERO, Point, Vector
from btlab.trees import TreeError, suggest, watchdog
from btlab.views.playground.quantities import Quantity, drawable, quantities_of
from btlab.views.playground.window import BORDER, EDGE, window_round
from btlab.views.view import View, ViewState

Function = Callable[..., Mapping[str, object]]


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
        self.points = {name: drawable("playground", name, p) for name, p in points.items()}
        self.evaluate()
        self.window = self._home = window_round(self._extent, 0.56, y_up)

    @property
    def _extent(self) -> list[Vector]:
        """Every point that must be in view."""
        return [ZERO, *self.points.values(), *(p for each in self.quantities for p in each.points)]

    def move(self, point: str, to: Point) -> None:
        if point not in self.points:
            raise TreeError(f"There is no point {point!r}. {suggest(point, self.points)}")
        self.points[point] = drawable("drag", "to", to)
        self.evaluate()

    def hold(self, point: str, at: Vector) -> None:
        """Move a point that is under the pointer. The grid zooms out round it, so it stays so."""
        with self.action():
            self.move(point, at)
            self.window = self.window.widened(self._extent, at)

    def settle(self) -> None:
        """Bring everything into view, as it was at first if it fits. A good window is kept."""
        now, extent, points = self.window, self._extent, [*self.points.values()]
        home, fitted = self._home._replace(y_up=now.y_up), window_round(extent, 0.7, now.y_up)
        kept = [now] if now.scale > 0.7 * fitted.scale else []
        good = (w for w in [home, *kept] if w.holds(extent, EDGE) and w.holds(points, BORDER))
        self.window = next(good, fitted)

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
        self.quantities = quantities_of(results)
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
            try:
                self.state.move(point, to)
            finally:
                self.state.settle()

    def __repr__(self) -> str:
        lines = [f"{each.label} = {each.text}" for each in self.state.quantities]
        return "\n".join(lines) or "<Playground>"
