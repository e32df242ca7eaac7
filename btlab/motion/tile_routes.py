"""Routes among solid tiles, and round any obstacles that stand among them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import pairwise, product
from math import ceil, dist, inf
from typing import NamedTuple, Self

from btlab.motion.bounds import Bounds
from btlab.motion.navmesh import LEAST_CLEARANCE, length
from btlab.motion.obstacles import HAIR, Polygon, contains, edges, is_clear
from btlab.motion.sight import in_the_open, is_blocked
from btlab.motion.vector import Vector, nearest_on_segment
from btlab.motion.walls import SIDES, Cell, Walls

AROUND = tuple(product((-1, 0, 1), repeat=2))
DRIFT = 0.05
"""A target may move by this share of the route's length before all of it is planned again."""


class Ground(NamedTuple):
    """All that a route depends on, other than its ends."""

    walls: Walls
    obstacles: tuple[Polygon, ...]
    clearance: float
    has_open_edges: bool


class Plan(NamedTuple):
    """A sprite's last route, and how far its target has moved since all of it was planned."""

    ground: Ground
    route: tuple[Vector, ...]
    drift: float

    def __deepcopy__(self, memo: object) -> Self:
        return self


def find_plan(
    bounds: Bounds, radius: float, start: Vector, target: Vector, last: object
) -> Plan | None:
    """Return a route to the target, which is the rest of the `last` one if that still serves."""
    walls, has_open_edges = bounds.walls, bounds.edges == "open"
    if walls is None or not (has_open_edges or bounds.holds(target)):
        return None
    # However large a sprite is, it fits through any open cell.
    clearance = min(max(radius, LEAST_CLEARANCE), walls.cell / 2)
    ground = Ground(walls, bounds.obstacles, clearance, has_open_edges)
    roadmap = _roadmap_for(ground)
    if roadmap.is_direct(start, target):
        return Plan(ground, (start, target), 0)
    if isinstance(last, Plan) and last.ground == ground:
        kept = _carried_on(roadmap, last, start, target)
        if kept is not None:
            return kept
    route = roadmap.route(start, target)
    return None if route is None else Plan(ground, tuple(route), 0)


def _carried_on(roadmap: "Roadmap", last: Plan, start: Vector, target: Vector) -> Plan | None:
    """Mend the two ends of a plan. That saves a search, and stops dithering between like ways."""
    (before, *ahead), drift = last.route, last.drift
    if dist(start, nearest_on_segment(start, before, ahead[0])) > roadmap.walls.cell:
        return None
    if target != ahead[-1]:
        drift += dist(target, ahead[-1])
        allowed = DRIFT * length(last.route)
        tail = roadmap.route(ahead[-2], target) if len(ahead) > 2 and drift < allowed else None
        if tail is None or (drift := drift + max(length(tail) - dist(*ahead[-2:]), 0)) > allowed:
            return None
        ahead[-2:] = tail
    while len(ahead) > 1 and (dist(start, ahead[0]) < HAIR or roadmap.is_wide(start, ahead[1])):
        del ahead[0]
    return Plan(last.ground, (start, *ahead), drift) if roadmap.is_free(start, ahead[0]) else None


class Roadmap:
    """Spots where a sprite may stand, and the links between them, worked out as they are needed.

    The spots are the centres of cells, and points along the outside of each obstacle.
    """

    def __init__(self, ground: Ground) -> None:
        self.walls, self.obstacles, self.clearance, has_open_edges = ground
        self._rim = 1 if has_open_edges else 0
        """How many cells outside the map a route may use."""
        self._beside: dict[Cell, list[Vector]] = defaultdict(list)
        """The spots along obstacles. Every cell that is near an obstacle has a list."""
        for polygon in self.obstacles:
            for spot in _spots_round(polygon, self.clearance, self.walls.cell):
                column, row = cell = self.walls.cell_at(spot)
                for x, y in product(range(-2, 3), repeat=2):
                    self._beside.setdefault((column + x, row + y), [])
                if self._has(cell) and self.is_wide(spot, spot):
                    self._beside[cell].append(spot)
        self._links: dict[Vector, list[Vector]] = {}
        self._centre_of = cache(self.walls.centre_of)
        self._dead_end: set[Vector] = set()
        """All that the last failed search reached, so that it need not fail on every tick."""
        self._is_shortcut = lru_cache(maxsize=10_000)(self.is_wide)

    def is_wide(self, start: Vector, end: Vector) -> bool:
        """Say whether a line keeps its clearance all the way."""
        return not is_blocked(start, end, self.obstacles, self.walls, self.clearance - HAIR)

    def is_free(self, start: Vector, end: Vector) -> bool:
        """Say whether a sprite's centre can go along a line."""
        a, b = in_the_open(start, (), self.walls), in_the_open(end, (), self.walls)
        if a is None or b is None or self.walls.touch(a, b):
            return False
        return is_clear(start, end, self.obstacles)

    def is_direct(self, start: Vector, end: Vector) -> bool:
        is_near = dist(start, end) <= 2 * self.clearance
        return self.is_free(start, end) if is_near else self.is_wide(start, end)

    def route(self, start: Vector, target: Vector) -> list[Vector] | None:
        """Return the corners of a short way, with both ends, or None."""
        if in_the_open(target, self.obstacles, self.walls) is None:
            return None
        spots = self._search(start, self._ways_on(start), target, set(self._ways_on(target)))
        if spots is None:
            return None
        # Cutting from one end leaves some corners that cutting from the other can take out.
        return self._cut(self._cut([start, *spots, target])[::-1])[::-1]

    def _cut(self, points: list[Vector]) -> list[Vector]:
        """Leave out each point that the way can go straight past."""
        corners = [points[0]]
        for point, following in pairwise(points[1:]):
            is_repeat = point in (corners[-1], following)
            if not is_repeat and not self._is_shortcut(corners[-1], following):
                corners.append(point)
        return [*corners, points[-1]]

    def _search(
        self, start: Vector, firsts: list[Vector], target: Vector, lasts: set[Vector]
    ) -> list[Vector] | None:
        """A* from any of the first spots to any of the last."""
        if not lasts or (self._dead_end.issuperset(firsts) and self._dead_end.isdisjoint(lasts)):
            return None
        costs = {spot: dist(start, spot) for spot in firsts}
        came_from: dict[Vector, Vector] = {}
        waiting = sorted((cost + dist(spot, target), cost, spot) for spot, cost in costs.items())
        while waiting:
            _, cost, spot = heappop(waiting)
            if spot in lasts:
                way = [spot]
                while way[-1] in came_from:
                    way.append(came_from[way[-1]])
                return way[::-1]
            if cost > costs[spot]:
                continue
            if spot not in self._links:
                self._links[spot] = self._linked(spot)
            for other in self._links[spot]:
                if (so_far := cost + dist(spot, other)) < costs.get(other, inf) - HAIR:
                    costs[other], came_from[other] = so_far, spot
                    heappush(waiting, (so_far + dist(other, target), so_far, other))
        self._dead_end = set(costs)
        return None

    def _linked(self, spot: Vector) -> list[Vector]:
        walls = self.walls
        column, row = cell = walls.cell_at(spot)
        if walls.is_solid(cell):
            return self._ways_out(spot, cell)
        if cell in self._beside:
            return [other for other in self._spots_near(cell) if self.is_wide(spot, other)]
        free = walls.neighbours(cell)
        if self._rim:
            sides = [(column + x, row + y) for x, y in SIDES]
            free += [side for side in sides if self._has(side) and not walls.has(side)]
        corners = [(x, y) for x, _ in free if x != column for _, y in free if y != row]
        return [self._centre_of(each) for each in free + corners if not walls.is_solid(each)]

    def _ways_on(self, point: Vector) -> list[Vector]:
        """Return the spots that join a point to the roadmap."""
        walls, rim = self.walls, self._rim
        if walls.is_solid(cell := walls.standing_in(point)):
            return self._ways_out(point, cell)
        column = min(max(cell[0], -rim), len(walls.rows[0]) - 1 + rim)
        near = self._spots_near((column, min(max(cell[1], -rim), len(walls.rows) - 1 + rim)))
        if wide := [spot for spot in near if self.is_wide(point, spot)]:
            return wide
        if any(contains(polygon, point) for polygon in self.obstacles):
            near += [spot for spots in self._beside.values() for spot in spots]
        near.sort(key=point.distance_to)
        usable = (spot for spot in near if self.is_wide(spot, spot) and self.is_free(point, spot))
        return [nearest] if (nearest := next(usable, None)) else []

    def _ways_out(self, point: Vector, cell: Cell) -> list[Vector]:
        """Return the spots to which a sprite can walk from inside a solid tile."""
        sides = [(cell[0] + x, cell[1] + y) for x, y in SIDES]
        passable = [side for side in sides if self._has(side) and self.walls.lets_pass(cell, side)]
        centres = map(self.walls.centre_of, passable)
        return [centre for centre in centres if is_clear(point, centre, self.obstacles)]

    def _spots_near(self, cell: Cell) -> list[Vector]:
        cells = [(cell[0] + x, cell[1] + y) for x, y in AROUND]
        return [
            spot
            for each in cells
            if self._has(each) and not self.walls.is_solid(each)
            for spot in (self.walls.centre_of(each), *self._beside.get(each, ()))
        ]

    def _has(self, cell: Cell) -> bool:
        rows, rim = self.walls.rows, self._rim
        return -rim <= cell[0] < len(rows[0]) + rim and -rim <= cell[1] < len(rows) + rim


_roadmap_for = lru_cache(maxsize=8)(Roadmap)
"""Sprites of one size share a roadmap, until a wall or an obstacle changes."""


def _spots_round(polygon: Polygon, clearance: float, spacing: float) -> Iterator[Vector]:
    """Yield points on both sides of each edge, which go on past its ends to get round corners."""
    for a, b in edges(polygon):
        along = (b - a).with_length(clearance) if a != b else Vector(clearance, 0.0)
        aside, first, last = Vector(-along.y, along.x), a - along, b + along
        count = ceil(dist(first, last) / spacing)
        for step in range(count + 1):
            point = first.lerp(last, step / count)
            yield from (point + aside, point - aside)
