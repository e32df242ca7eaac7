"""Where a sprite can go: inside the world's edges, and not through obstacles or solid tiles."""

from itertools import pairwise
from typing import NamedTuple

from btlab.motion.obstacles import Obstacles, allowed_step, contains
from btlab.motion.sight import in_the_open
from btlab.motion.vector import ZERO, Vector
from btlab.motion.walls import Walls


class Bounds(NamedTuple):
    """A world's rectangle, its obstacles, what its edges do and its solid tiles, at one time."""

    size: Vector
    obstacles: Obstacles
    edges: str
    walls: Walls | None = None

    def holds(self, point: Vector) -> bool:
        width, height = self.size
        return 0 <= point[0] <= width and 0 <= point[1] <= height

    def trouble_at(self, point: Vector) -> str:
        """Say why no sprite can get to a point, or return ""."""
        if self.edges != "open" and not self.holds(point):
            return "outside the world"
        is_on_solid_tile = self.walls and self.walls.is_solid(self.walls.standing_in(point))
        is_inside = is_on_solid_tile or in_the_open(point, self.obstacles, self.walls) is None
        return "inside a wall" if is_inside else ""

    def confine(self, start: Vector, step: Vector) -> tuple[Vector, Vector]:
        """Return where a step ends, and what the edges and the obstacles leave of it."""
        x, y, size = start[0] + step[0], start[1] + step[1], self.size
        end = tuple.__new__(Vector, (x, y))
        if not self.obstacles and not self.walls and 0.0 <= x <= size.x and 0.0 <= y <= size.y:
            return end, step  # Most steps end here.
        if self.edges == "stop" and not self.holds(end):
            step = self._clamped(end) - start
        allowed = allowed_step(start, step, self.obstacles)
        end = start + allowed
        if self.walls and (turns := self.walls.slide(start, allowed, self.edges == "wrap")):
            end = self._last_reached([start, *turns])
            allowed = end - start
        if self.edges == "open" or self.holds(end):
            return end, allowed
        if self.edges == "stop":
            # Only rounding, or a slide along a wall that leads out of the world, ends up here.
            return (self._clamped(end), step) if allowed is step else (start, ZERO)
        end = Vector(end.x % self.size.x, end.y % self.size.y)
        blocked = any(contains(polygon, end) for polygon in self.obstacles)
        return (start, ZERO) if blocked else (end, allowed)

    def _last_reached(self, points: list[Vector]) -> Vector:
        """Return how far a slide along tiles gets before an obstacle is in its way."""
        for start, end in pairwise(points):
            if allowed_step(start, leg := end - start, self.obstacles) is not leg:
                return start
        return points[-1]

    def _clamped(self, point: Vector) -> Vector:
        return Vector(min(max(point.x, 0), self.size.x), min(max(point.y, 0), self.size.y))
