"""Where in a world a sprite can go."""

from typing import NamedTuple

from btlab.motion.obstacles import Obstacles, allowed_step, contains
from btlab.motion.vector import ZERO, Vector


class Bounds(NamedTuple):
    """A world's rectangle, its obstacles, and what its edges do, as they are at one time."""

    size: Vector
    obstacles: Obstacles
    edges: str

    def holds(self, point: Vector) -> bool:
        width, height = self.size
        return 0 <= point[0] <= width and 0 <= point[1] <= height

    def confine(self, start: Vector, step: Vector) -> tuple[Vector, Vector]:
        """Return where a step ends, and what the edges and the obstacles leave of it."""
        end = start + step
        if not self.obstacles and self.holds(end):
            return end, step
        if self.edges == "stop" and not self.holds(end):
            step = self._clamped(end) - start
        allowed = allowed_step(start, step, self.obstacles)
        end = start + allowed
        if self.edges == "open" or self.holds(end):
            return end, allowed
        if self.edges == "stop":
            # Only rounding, or a slide along a wall that leads out of the world, ends up here.
            return (self._clamped(end), step) if allowed is step else (start, ZERO)
        end = Vector(end.x % self.size.x, end.y % self.size.y)
        blocked = any(contains(polygon, end) for polygon in self.obstacles)
        return (start, ZERO) if blocked else (end, allowed)

    def _clamped(self, point: Vector) -> Vector:
        return Vector(min(max(point.x, 0), self.size.x), min(max(point.y, 0), self.size.y))
