"""A frame of a world becomes a list of shapes, here and nowhere else."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import cycle

import numpy as np

from btlab.motion.navmesh import mesh_for
from btlab.motion.vector import Vector
from btlab.tracing.model.stored import AgentState, Body, StoredFrame, Terrain
from btlab.views.stage import grounds
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.figures import CROWD, figures
from btlab.views.stage.handles import stage_scale, waypoints_of
from btlab.views.stage.shapes import (
    Fill,
    Scene,
    Shape,
    Stroke,
    batch,
    closed,
    dashes,
    oval,
    rectangle,
)
from btlab.views.stage.shown import ShownFrame
from btlab.views.theme import DARK, LIGHT, Inks

FULL_SPEED = 95
"""How long the arrow for a sprite's top speed is. All its arrows share this scale."""


def compose(shown: ShownFrame, dark: bool = False) -> Scene:
    """Return the shapes that show a world, from the ground up."""
    stored, past, chosen, layers = shown
    terrain = stored.terrain
    assert terrain is not None
    scale, inks = stage_scale(terrain.size), DARK if dark else LIGHT
    width, height = terrain.size * scale
    shapes = list(grounds.backdrop(terrain.ground, width, height, dark))
    if "mesh" in layers:
        shapes += _mesh(terrain, stored.agents.get(chosen), scale, inks)
    for polygon in terrain.obstacles:
        shapes += grounds.obstacle(np.array(polygon) * scale, terrain.ground, dark)
    overlay = Overlay(width, height, inks)
    if banner := stored.world.get("banner"):
        overlay.label(str(banner), Vector(width / 2, 4), inks.text, 22)
    crowd = len(stored.agents) > CROWD
    detailed = [
        (name, agent, agent.body)
        for name, agent in stored.agents.items()
        if agent.body and (name == chosen or not (crowd or agent.fields.get("quiet")))
    ]
    for _, agent, body in detailed:
        overlay.keep_clear(body.position * scale, Vector(1.2, 1) * agent.fields["radius"] * scale)
    courses: list[object] = []
    for name, agent, body in detailed:
        if "trails" in layers:
            shapes += _trail([*past, stored], name, scale, inks)
        # Sprites that follow the same waypoints would label each of them twice.
        course = agent.fields.get("waypoints")
        marks = set(layers) - {"waypoints"} if course in courses else layers
        courses.append(course)
        shapes += _marks(agent, body, scale, marks, overlay)
        _badge(agent, body, scale, overlay)
        _caption(name, agent, body, scale, layers, overlay)
        _arrows(agent, body, scale, layers, overlay)
    shapes += figures(stored.agents, scale)
    for _, agent, body in detailed:
        shapes += _gauge(agent, body, scale, inks)
    return Scene(width, height, [*shapes, *overlay.shapes])


def _gauge(agent: AgentState, body: Body, scale: float, inks: Inks) -> Iterator[Shape]:
    """Yield a bar over a sprite whose field `gauge` names another that runs from 0 to 100."""
    level = agent.fields.get(str(agent.fields.get("gauge")))
    if isinstance(level, int | float):
        above = np.array(body.position) * scale - (
            0,
            1.6 * agent.fields["radius"] * scale + 6,
        )
        frame = batch(rectangle(-18, -4, 18, 4) + above)
        bar = rectangle(-18, -4, -18 + 0.36 * min(max(level, 0), 100), 4)
        yield Fill(frame, inks.halo, 0.85)
        yield Fill(batch(bar + above), inks.steering if level < 20 else inks.desired)
        yield Stroke(closed(frame), inks.text, 1, 0.8)


def _badge(agent: AgentState, body: Body, scale: float, overlay: Overlay) -> None:
    """Write, beside a sprite, the value of the field that its field `badge` names."""
    if value := agent.fields.get(str(agent.fields.get("badge"))):
        beside = (body.position + (1.2 * agent.fields["radius"], 0)) * scale
        overlay.label(str(value), beside, overlay.inks.text, 18, Vector(1, 0))


def _mesh(terrain: Terrain, agent: AgentState | None, scale: float, inks: Inks) -> Iterator[Shape]:
    """Yield the triangles over which the chosen sprite's centre can travel."""
    mesh = mesh_for(terrain.size, terrain.obstacles, agent.fields["radius"] if agent else 0)
    if mesh.triangles:
        triangles = np.array(mesh.triangles) * scale
        yield Fill(triangles, inks.series[1], 0.07)
        yield Stroke(closed(triangles), inks.series[1], 1, 0.4)


def _trail(frames: Iterable[StoredFrame], name: str, scale: float, inks: Inks) -> Iterator[Shape]:
    bodies = [stored.agents[name].body for stored in frames if name in stored.agents]
    poses = np.array([body.numbers[:4] for body in bodies if body])
    steps = np.stack([poses[:-1, :2], poses[1:, :2]], axis=1)
    moved, speed = np.hypot(*(steps[:, 1] - steps[:, 0]).T), np.hypot(*poses[1:, 2:].T)
    # A sprite that was dragged, or that wrapped round an edge, leaves no line for the jump.
    usual = np.median(moved[speed > 0] / speed[speed > 0]) if speed.any() else 0
    steps = steps[(moved > 0) & (moved <= speed * usual * 1.5)]
    if len(steps):
        yield Stroke(steps * scale, inks.text, 1.6, 0.22)


def _marks(
    agent: AgentState, body: Body, scale: float, layers: Collection[str], overlay: Overlay
) -> Iterator[Shape]:
    """Yield what lies on the ground round a sprite."""
    inks = overlay.inks
    if "ranges" in layers and body.sensing_range:
        ring = batch(oval(*body.position * scale, body.sensing_range * scale, sides=60))
        yield Fill(ring, inks.halo, 0.16)
        yield Stroke(dashes(closed(ring)[0]), inks.text, 1.2, 0.45)
    if "waypoints" in layers and (points := waypoints_of(agent)):
        places = np.array(points) * scale
        if len(points) > 1:
            yield Stroke(dashes(places), inks.text, 1.2, 0.35)
        if isinstance(half := agent.fields.get("arrival"), int | float):
            boxes = places[:, None] + rectangle(-half, -half, half, half) * scale
            yield Fill(boxes, inks.halo, 0.3)
            yield Stroke(closed(boxes), inks.text, 1, 0.4)
        yield Fill(places[:, None] + oval(0, 0, 5.5), inks.series[3])
        for index, (x, y) in enumerate(places[:30]):
            overlay.label(str(index), Vector(x + 4, y - 4), inks.series[3], 13, Vector(1, -1))
    if "route" in layers and len(body.route) > 1:
        route = np.array(body.route) * scale
        yield Stroke(dashes(route, 4), inks.series[1], 2.2, 0.85)
        yield Fill(route[1:, None] + oval(0, 0, 3.2, sides=12), inks.series[1])


def _caption(
    name: str,
    agent: AgentState,
    body: Body,
    scale: float,
    layers: Collection[str],
    overlay: Overlay,
) -> None:
    if "actions" not in layers:
        return
    trace, words = agent.trace, []
    if trace and trace.running_leaves:
        words = [trace.node(path).name for path in trace.running_leaves[:2]]
    elif not trace and agent.fields["look"] in (
        "circle",
        "square",
        "star",
        "arrow",
        "triangle",
    ):
        words = [name]
    if words:
        below = body.position * scale + (0, agent.fields["radius"] * scale + 1)
        overlay.label(", ".join(words), below, overlay.inks.text, 14)


def _arrows(
    agent: AgentState, body: Body, scale: float, layers: Collection[str], overlay: Overlay
) -> None:
    inks, start = overlay.inks, body.position * scale
    requests = list(body.requests)
    stretch = FULL_SPEED / (max(agent.fields["max_speed"], body.velocity.length) or 1)
    moves = {request.kind: request for request in requests if request.kind != "force"}
    triangle = "steering" in layers and "desired" in moves
    if triangle:
        current, desired = body.velocity_before * stretch, moves["desired"].vector * stretch
        turning = (desired - current).length > 6
        if turning:
            overlay.arrow(start, desired, inks.desired, "desired")
            overlay.arrow(start, current, inks.series[3], "current")
            overlay.arrow(start + current, desired - current, inks.steering, dashed=True)
            middle = current.lerp(desired, 0.5)
            outwards = middle if middle.length > 1 else current.rotated(degrees=90)
            overlay.label("steering", start + middle, inks.steering, towards=outwards)
        triangle = turning
    if "velocity" in layers:
        named = moves["velocity"].label if "velocity" in moves else "velocity"
        overlay.arrow(start, body.velocity * stretch, inks.text, "" if triangle else named)
    if "forces" in layers:
        forces = [request for request in requests if request.kind == "force"]
        for force, color in zip(forces, cycle(inks.series)):
            arrow = (force.vector * stretch).limited(1.6 * FULL_SPEED)
            overlay.arrow(start, arrow, color, force.label)
