"""Moving a playground's points, by pointer or by keyboard."""

from btlab.motion import ZERO, Vector
from btlab.views.playground.playground import Playground
from btlab.views.playground.window import BORDER, STAGE, Window, inside

REACH = 24


class PointDragging:
    """Moves the points, in tenths of a grid square so that the numbers stay short."""

    def __init__(self, view: Playground) -> None:
        self.view, self.state, self.picked, self.grip = view, view.state, "", ZERO
        self.left: Window | None = None
        """While the pointer is past the border, the window as it was when the pointer crossed."""

    def press(self, at: Vector) -> bool:
        grips = {
            name: self.state.window.to_stage(point) - _on_stage(at)
            for name, point in self.state.points.items()
        }
        near = [name for name in grips if grips[name].length < REACH]
        self.picked = min(near, key=lambda name: grips[name].length, default="")
        self.grip = grips.get(self.picked, ZERO)
        return bool(self.picked)

    def move(self, at: Vector) -> None:
        if not self.picked:
            return
        place = _on_stage(at) + self.grip
        window = self.state.window = self.left or self.state.window
        point = self._point_at(place)
        self.left = None if inside(place, BORDER) == place else window
        if self.left:
            self.state.window = window.widened([point], window.middle, BORDER)
        self.state.hold(self.picked, point)

    def release(self) -> None:
        error, self.left = self.state.error, None
        with self.state.action():
            self.state.settle()
            self.state.error = error  # The point is still where it caused this.

    def choose_next(self) -> None:
        names = list(self.view.points) or [""]
        self.picked = names[(names.index(self.picked) + 1) % len(names) if self.picked else 0]

    def nudge(self, direction: Vector) -> None:
        if self.picked:
            window = self.state.window
            place = window.to_stage(self.view.points[self.picked])
            step = direction * (window.spacing * window.scale / 2)
            self.view.drag(self.picked, self._point_at(place + step))

    def _point_at(self, place: Vector) -> Vector:
        window = self.state.window
        step = window.spacing / 10
        return Vector(*(float(f"{round(n / step) * step:.12g}") for n in window.from_stage(place)))


def _on_stage(at: Vector) -> Vector:
    return Vector(at.x * STAGE.x, at.y * STAGE.y)
