"""Taking hold of things on a debugger's stage, by pointer or by keyboard."""

from btlab.motion.vector import ZERO, Vector
from btlab.tracing.live.inputs import Handle
from btlab.views.debugger.debugger import Debugger
from btlab.views.stage.handles import handle_at, handles

JITTER = 0.006
"""A pointer that has moved less than this share of the stage is still only clicking."""


class StageDragging:
    """Points are fractions of the stage's width and height."""

    def __init__(self, view: Debugger) -> None:
        self.view, self.state = view, view.state
        self.picked: Handle | None = None
        self.pressed_at: Vector | None = None
        self.grip = ZERO
        self.dragging = False

    def press(self, at: Vector) -> None:
        point = self._in_world(at)
        self.picked, middle = handle_at(self.state.stored, point) or (None, point)
        self.pressed_at, self.grip, self.dragging = at, middle - point, False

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
        order: list[Handle | None] = [handle for handle, _, _ in handles(self.state.stored)]
        if order:
            after = order.index(self.picked) + 1 if self.picked in order else 0
            self.picked = order[after % len(order)]
            self._show_picked()
            self.state.announce(f"Shift and the arrow keys move {_describe(self.picked)}.")

    def nudge(self, direction: Vector) -> None:
        for handle, middle, _ in handles(self.state.stored):
            if handle == self.picked:
                self.view.drag(handle, self._on_stage(middle + direction * (self._size.x / 60)))

    def _show_picked(self) -> None:
        agent = self.state.stored.agents.get(self.picked) if isinstance(self.picked, str) else None
        if agent and agent.trace:
            self.view.show(str(self.picked))

    @property
    def _size(self) -> Vector:
        terrain = self.state.stored.terrain
        assert terrain is not None
        return terrain.size

    def _in_world(self, at: Vector) -> Vector:
        return Vector(at.x * self._size.x, at.y * self._size.y)

    def _on_stage(self, point: Vector) -> Vector:
        return Vector(*(min(max(n, 0), limit) for n, limit in zip(point, self._size, strict=True)))


def _describe(handle: Handle | None) -> str:
    if isinstance(handle, tuple):
        return f"waypoint {handle[1]} of {handle[0]}"
    return f"obstacle {handle}" if isinstance(handle, int) else str(handle)
