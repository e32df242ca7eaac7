"""Moving a playground's points, by pointer or by keyboard."""

from btlab.motion import Vector
from btlab.views.playground.playground import STAGE, Playground

REACH = 24


class PointDragging:
    """Moves the points, in tenths of a grid square so that the numbers stay short."""

    def __init__(self, view: Playground) -> None:
        self.view, self.picked = view, ""

    def press(self, at: Vector) -> bool:
        window, pointer = self.view.state.window, _on_stage(at)
        near = [(window.to_stage(p).distance_to(pointer), n) for n, p in self.view.points.items()]
        distance, name = min(near, default=(0, ""))
        self.picked = name if distance < REACH else ""
        return bool(self.picked)

    def move(self, at: Vector) -> None:
        if self.picked:
            window = self.view.state.window
            point, step = window.from_stage(_on_stage(at)), window.spacing / 10
            self.view.drag(self.picked, [round(round(n / step) * step, 12) for n in point])

    def release(self) -> None:
        pass

    def choose_next(self) -> None:
        names = list(self.view.points) or [""]
        self.picked = names[(names.index(self.picked) + 1) % len(names) if self.picked else 0]

    def nudge(self, direction: Vector) -> None:
        if self.picked:
            window = self.view.state.window
            place = window.to_stage(self.view.points[self.picked])
            x, y = place + direction * (window.spacing * window.scale / 2)
            self.move(Vector(x / STAGE.x, y / STAGE.y))


def _on_stage(at: Vector) -> Vector:
    return Vector(min(max(at.x, 0.01), 0.99) * STAGE.x, min(max(at.y, 0.01), 0.99) * STAGE.y)
