"""What there is to switch on, and to take hold of, on a stage."""

from collections.abc import Iterable

from btlab.motion.obstacles import centre, contains
from btlab.motion.vector import Vector
from btlab.tracing.live.inputs import Handle
from btlab.tracing.model.stored import AgentState, StoredFrame
from btlab.views.view import checked_names

LAYERS = (
    *("velocity", "steering", "forces", "trails", "waypoints"),
    *("ranges", "mesh", "route", "actions"),
)
REACH = 10
"""How far outside a thing a pointer may be and still grab it, in the stage's units."""


def checked_layers(layers: Iterable[str] | None) -> set[str]:
    """Return the layers to show: all but the mesh, unless others are named."""
    return set(LAYERS) - {"mesh"} if layers is None else checked_names("layer", layers, LAYERS)


def stage_scale(size: Vector) -> float:
    """Return the factor that fits a world into 600 by 400, so that any world's text is alike."""
    return min(600 / size.x, 400 / size.y)


def waypoints_of(agent: AgentState) -> list[Vector]:
    """Return the points in a sprite's field `waypoints`, if it has one."""
    points = agent.fields.get("waypoints")
    return [
        Vector(*point)
        for point in (points if isinstance(points, list) else [])
        if isinstance(point, list) and [isinstance(n, int | float) for n in point] == [True, True]
    ]


def handles(stored: StoredFrame) -> list[tuple[Handle, Vector, float]]:
    """Return everything that can be dragged, with its centre and its radius."""
    found: list[tuple[Handle, Vector, float]] = []
    for name, agent in stored.agents.items():
        if agent.body:
            found.append((name, agent.body.position, agent.fields["radius"]))
            found += [((name, i), point, 6) for i, point in enumerate(waypoints_of(agent))]
    obstacles = stored.terrain.obstacles if stored.terrain else ()
    return found + [(index, centre(polygon), 0) for index, polygon in enumerate(obstacles)]


def handle_at(stored: StoredFrame, point: Vector) -> tuple[Handle, Vector] | None:
    """Return what is under a point, and its centre: the nearest sprite, or else an obstacle."""
    assert stored.terrain is not None
    reach, obstacles = REACH / stage_scale(stored.terrain.size), stored.terrain.obstacles
    under = [
        (isinstance(handle, int), point.distance_to(middle), order, handle, middle)
        for order, (handle, middle, radius) in enumerate(handles(stored))
        if (
            contains(obstacles[handle], point)
            if isinstance(handle, int)
            else point.distance_to(middle) <= radius + reach
        )
    ]
    return min(under)[3:] if under else None
