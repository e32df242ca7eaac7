"""Taking hold of things on a debugger's stage, by pointer or by keyboard."""

from collections.abc import Iterator

from btlab.motion import ZERO, Vector
from btlab.motion.obstacles import centre, contains
from btlab.motion.released_fields import waypoints_of
from btlab.tracing.live.inputs import Handle
from btlab.tracing.model import Terrain
from btlab.views.debugger.debugger import Debugger
from btlab.views.stage.scene import stage_scale

JITTER = 0.006
"""A pointer that has moved less than this share of the stage is still only clicking."""
REACH = 10
"""How far outside a thing a pointer may be and still grab it, in the stage's units."""


class StageDragging:
    """Points are fractions of the stage's width and height."""

    def __init__(self, view: Debugger) -> None:
        self.view, self.state = view, view.state
        self.picked: Handle | None = None
        self.pressed_at: Vector | None = None
        self.grip, self.dragging = ZERO, False

    def press(self, at: Vector) -> bool:
        point = self._in_world(at)
        self.picked, middle = next(self._under(point), (None, point))
        self.pressed_at, self.grip, self.dragging = at, middle - point, False
        return self.picked is not None

    def move(self, at: Vector) -> None:
        if self.picked is None or self.pressed_at is None:
            return
        self.dragging = self.dragging or at.distance_to(self.pressed_at) > JITTER
        if self.dragging:
            self.state.hold(self.picked, self._on_stage(self._in_world(at) + self.grip))

    def release(self) -> None:
        self.state.hold(None)
        if self.pressed_at is not None and not self.dragging:
            self._show_picked()
        self.pressed_at = None

    def choose_next(self) -> None:
        if order := [handle for handle, _, _ in self._handles()]:
            after = order.index(self.picked) + 1 if self.picked in order else 0
            self.picked = order[after % len(order)]
            with self.state.action():
                self._show_picked()
                self.state.notice = f"Shift and the arrow keys move {_describe(self.picked)}."

    def nudge(self, direction: Vector) -> None:
        step = direction * (self._terrain.size.x / 60)
        for handle, middle, _ in list(self._handles()):
            if handle == self.picked:
                self.view.drag(handle, self._on_stage(middle + step))

    def _handles(self) -> Iterator[tuple[Handle, Vector, float]]:
        """Yield everything that can be dragged, with its centre and its radius."""
        for name, agent in self.state.stored.agents.items():
            if agent.body:
                yield name, agent.body.position, agent.fields["radius"]
                points = waypoints_of(agent.fields)
                yield from (((name, i), point, 6) for i, point in enumerate(points))
        yield from ((i, centre(polygon), 0) for i, polygon in enumerate(self._terrain.obstacles))

    def _under(self, point: Vector) -> Iterator[tuple[Handle, Vector]]:
        """Yield what is under a point, and its centre: the nearest first, and obstacles last."""
        reach, obstacles = REACH / stage_scale(self._terrain.size), self._terrain.obstacles
        nearest = sorted(self._handles(), key=lambda each: point.distance_to(each[1]))
        for handle, middle, radius in nearest:
            if not isinstance(handle, int) and point.distance_to(middle) <= radius + reach:
                yield handle, middle
        for handle, middle, _ in nearest:
            if isinstance(handle, int) and contains(obstacles[handle], point):
                yield handle, middle

    def _show_picked(self) -> None:
        if isinstance(self.picked, str) and self.state.stored.agent(self.picked).trace:
            self.view.show(self.picked)

    @property
    def _terrain(self) -> Terrain:
        assert self.state.stored.terrain is not None
        return self.state.stored.terrain

    def _in_world(self, at: Vector) -> Vector:
        return Vector(at.x * self._terrain.size.x, at.y * self._terrain.size.y)

    def _on_stage(self, point: Vector) -> Vector:
        width, height = self._terrain.size
        return Vector(min(max(point.x, 0), width), min(max(point.y, 0), height))


def _describe(handle: Handle) -> str:
    if isinstance(handle, tuple):
        return f"waypoint {handle[1]} of {handle[0]}"
    return f"obstacle {handle}" if isinstance(handle, int) else handle
