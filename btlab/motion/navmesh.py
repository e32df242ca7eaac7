"""A navigation mesh: triangles over the free space, and a search across them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, pairwise
from math import dist

from btlab.motion.bounds import Bounds
from btlab.motion.funnel import Gate, taut, turn
from btlab.motion.obstacles import HAIR, Polygon, as_polygons, edges, is_clear
from btlab.motion.vector import Point, Vector, finite_vector, nearest_on_segment, positive_size
from btlab.trees import finite
from btlab.trees.browser import IN_BROWSER, wasm

Triangle = tuple[Vector, Vector, Vector]
Corners = Sequence[Sequence[float]]
Corridor = tuple[int, ...]
"""The indices of triangles, each of which shares an edge with the next."""
Kept = tuple[object, Corridor]
"""A sprite's last corridor, after the layout of the mesh that it belongs to."""

MITRE_LIMIT = 2
"""A sharp corner grows by at most this many times the clearance."""
LEAST_CLEARANCE = 0.001
"""Even a sprite with no radius keeps off the walls, which would stop it."""


class NavMesh:
    """The part of a rectangle that lies at least `clearance` from every obstacle, as triangles.

    Args:
        size: The rectangle's width and height.
        obstacles: Polygons, each a list of three or more corners. They may overlap.
        clearance: How far a route keeps from the obstacles, such as a sprite's radius.

    >>> wall = [(40, 0), (60, 0), (60, 70), (40, 70)]
    >>> NavMesh((100, 100), [wall], clearance=5).route((10, 10), (90, 10))
    [Vector(10, 10), Vector(35, 75), Vector(65, 75), Vector(90, 10)]
    """

    def __init__(
        self, size: Point, obstacles: Iterable[Iterable[Point]], clearance: float = 0
    ) -> None:
        self.size = positive_size("NavMesh", size)
        self.obstacles = as_polygons("NavMesh", obstacles)
        self.clearance = finite("NavMesh", "clearance", clearance)
        self.triangles = tuple(sorted(_triangulate(self.size, self.obstacles, self.clearance)))
        """The triangles of the free space, each as three corners."""
        owners = {edge: i for i, triangle in enumerate(self.triangles) for edge in edges(triangle)}
        # All triangles wind the same way, so a neighbour has the shared edge back to front.
        self._gates: list[dict[int, Gate]] = [
            {owners[b, a]: (a, b) for a, b in edges(triangle) if (b, a) in owners}
            for triangle in self.triangles
        ]
        self._outline = [(a, b) for a, b in owners if (b, a) not in owners]

    def route(self, start: Point, goal: Point) -> list[Vector] | None:
        """Return the corners of a short path, ends included, or None if the mesh holds none.

        Args:
            start: The point where the path begins.
            goal: The point where it ends.
        """
        start = finite_vector("The route", "start", start)
        goal = finite_vector("The route", "goal", goal)
        corridor = self._corridor(start, goal)
        return self._taut(start, corridor, goal) if corridor else None

    def _corridor(self, start: Vector, goal: Vector, last: Corridor = ()) -> Corridor:
        """Return the triangles that lead from `start` to `goal`: the rest of `last`, if it does."""
        if last and _holds(self.triangles[last[-1]], goal):
            for index in reversed(range(len(last))):
                if _holds(self.triangles[last[index]], start):
                    return last[index:]
        firsts, lasts = self._under(start), self._under(goal)
        there = self._search(start, firsts, goal, lasts) if lasts else ()
        if not there:
            return ()
        # The search only estimates lengths, and errs differently from each end.
        back = self._search(goal, lasts, start, firsts)[::-1]
        return min(there, back, key=lambda way: length(self._taut(start, way, goal)))

    def _search(self, start: Vector, firsts: list[int], goal: Vector, lasts: list[int]) -> Corridor:
        """A* across the triangles, which crosses each gate at its point nearest the one before."""
        order = count()
        waiting: list[tuple[float, int, float, Vector, Corridor]]
        waiting = [(0, next(order), 0, start, (first,)) for first in firsts]
        crossed = set()
        while waiting:
            _, _, cost, point, corridor = heappop(waiting)
            if corridor[-1] in lasts:
                return corridor
            if corridor[-2:] in crossed:
                continue
            crossed.add(corridor[-2:])
            for beyond, gate in self._gates[corridor[-1]].items():
                if beyond not in firsts and beyond not in corridor:
                    entry = nearest_on_segment(point, *gate)
                    so_far = cost + dist(point, entry)
                    estimate = so_far + dist(entry, goal)
                    heappush(waiting, (estimate, next(order), so_far, entry, (*corridor, beyond)))
        return ()

    def _taut(self, start: Vector, corridor: Corridor, goal: Vector) -> list[Vector]:
        return taut(start, [self._gates[a][b] for a, b in pairwise(corridor)], goal)

    def _under(self, point: Vector) -> list[int]:
        """Return the triangles that hold a point: several, if it is on an edge or a corner."""
        return [i for i, triangle in enumerate(self.triangles) if _holds(triangle, point)]

    def _ways_on(self, point: Vector) -> list[Vector]:
        """Return the point if it is on the mesh, or else places on the outline, nearest first."""
        if any(_holds(triangle, point) for triangle in self.triangles):
            return [point]
        places = [nearest_on_segment(point, *edge) for edge in self._outline]
        return sorted(places, key=point.distance_to)

    def __repr__(self) -> str:
        return f"<NavMesh of {len(self.triangles)} triangles>"


mesh_for = lru_cache(maxsize=32)(NavMesh)
"""The mesh of a world, which sprites of one size share until an obstacle moves."""


def find_route(
    bounds: Bounds, radius: float, start: Vector, target: Vector, kept: Kept
) -> tuple[list[Vector] | None, Kept]:
    """Return a sprite's corners to its target, or None, and what to keep for the next search.

    The route may begin or end nearer to an obstacle than the mesh reaches.
    """
    inside = bounds.holds(target)
    if not inside and bounds.edges != "open":
        return None, kept
    obstacles, clearance = bounds.obstacles, max(radius, LEAST_CLEARANCE)
    # The last leg may leave the mesh, but not so far that a sprite squeezes down a narrow gap.
    reach = MITRE_LIMIT * clearance
    near = start.distance_to(target) <= reach or not inside
    if not obstacles or (near and is_clear(start, target, obstacles)):
        return [start, target], kept

    layout = bounds.size, obstacles, clearance
    mesh = mesh_for(*layout)
    exits = (p for p in mesh._ways_on(target) if p.distance_to(target) <= reach or not inside)
    off = next((point for point in exits if is_clear(point, target, obstacles)), None)
    on = next((point for point in mesh._ways_on(start) if is_clear(start, point, obstacles)), None)
    if on is None or off is None:
        return None, kept

    # Keeping to the last corridor saves a search, and stops dithering between two like ways.
    planned_for, last = kept
    corridor = mesh._corridor(on, off, last if planned_for == layout else ())
    if not corridor:
        return None, (layout, corridor)
    corners = [point for point in mesh._taut(on, corridor, off) if point not in (start, target)]
    return [start, *dict.fromkeys(corners), target], (layout, corridor)


def length(route: Sequence[Vector]) -> float:
    return sum(map(dist, route, route[1:]))


def _holds(triangle: Triangle, point: Vector) -> bool:
    a, b, c = triangle
    slack = HAIR / 1000  # A point that was worked out to lie on an edge may miss it by rounding.
    return (
        turn(a, b, point) >= -slack * dist(a, b)
        and turn(b, c, point) >= -slack * dist(b, c)
        and turn(c, a, point) >= -slack * dist(c, a)
        # The slack alone would let a sliver hold points far beyond its tip.
        and min(a[0], b[0], c[0]) - HAIR <= point[0] <= max(a[0], b[0], c[0]) + HAIR
        and min(a[1], b[1], c[1]) - HAIR <= point[1] <= max(a[1], b[1], c[1]) + HAIR
    )


def _triangulate(size: Vector, obstacles: Iterable[Polygon], margin: float) -> Iterator[Triangle]:
    for corners in (_with_wasm if IN_BROWSER else _with_shapely)(size, obstacles, margin):
        a, b, c = (Vector(x, y) for x, y in corners)
        yield (a, b, c) if turn(a, b, c) > 0 else (a, c, b)


def _with_wasm(size: Vector, obstacles: Iterable[Polygon], margin: float) -> list[Corners]:
    """In a browser, course/site/runtime/geometry.mjs takes the same steps with the same GEOS."""
    layout = {"size": size, "obstacles": [*obstacles], "margin": margin, "mitreLimit": MITRE_LIMIT}
    return list(json.loads(wasm().triangulate(json.dumps(layout))))


def _with_shapely(size: Vector, obstacles: Iterable[Polygon], margin: float) -> list[Corners]:
    import shapely  # It is slow to load, and most trees never need a route.

    # A round join is made of chords, which would cut into the clearance; a mitre stays outside it.
    grown = [
        part.buffer(margin, cap_style="square", join_style="mitre", mitre_limit=MITRE_LIMIT)
        for obstacle in obstacles
        for part in shapely.get_parts(shapely.make_valid(shapely.Polygon(obstacle)))
    ]
    free = shapely.box(0, 0, *size).difference(shapely.union_all(grown))
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(free))
    return [triangle.exterior.coords[:3] for triangle in triangles]
