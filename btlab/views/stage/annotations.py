"""What is drawn round one sprite: its trail, its waypoints, its arrows and its words."""

from collections.abc import Collection, Iterable, Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from btlab.motion import Vector
from btlab.tracing.model import AgentState, Body, StoredFrame
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.shapes import Fill, Shape, Stroke, batch, oval, rectangle

FULL_SPEED = 95
"""How long the arrow for a sprite's top speed is. All its arrows share this scale."""
PLAIN_LOOKS = ("circle", "square", "star", "arrow", "triangle")


def waypoints_of(agent: AgentState) -> list[Vector]:
    """Return the points in a sprite's field `waypoints`, if it has one."""
    points = agent.fields.get("waypoints")
    return [
        Vector(*point)
        for point in (points if isinstance(points, list) else [])
        if isinstance(point, list) and [isinstance(n, int | float) for n in point] == [True, True]
    ]


class Annotations(NamedTuple):
    """Words and arrows go on the overlay. Other shapes are yielded, for the scene to stack."""

    name: str
    agent: AgentState
    body: Body
    scale: float
    overlay: Overlay

    def trail(self, frames: Iterable[StoredFrame]) -> Iterator[Shape]:
        bodies = [stored.agents[self.name].body for stored in frames if self.name in stored.agents]
        poses = np.array([body.numbers[:4] for body in bodies if body])
        steps = np.stack([poses[:-1, :2], poses[1:, :2]], axis=1)
        moved, speed = np.hypot(*(steps[:, 1] - steps[:, 0]).T), np.hypot(*poses[1:, 2:].T)
        # A sprite that was dragged, or that wrapped round an edge, leaves no line for the jump.
        usual = np.median(moved[speed > 0] / speed[speed > 0]) if speed.any() else 0
        steps = steps[(moved > 0) & (moved <= speed * usual * 1.5)]
        if len(steps):
            yield Stroke(steps * self.scale, self.overlay.inks.text, 1.6, 0.22)

    def marks(self, layers: Collection[str]) -> Iterator[Shape]:
        """Yield what lies on the ground round a sprite."""
        _, agent, body, scale, overlay = self
        inks = overlay.inks
        if "ranges" in layers and body.sensing_range:
            ring = batch(oval(*body.position * scale, body.sensing_range * scale, sides=60))
            disc = Fill(ring, inks.halo, 0.16)
            yield from (disc, disc.rim(inks.text, 1.2, 0.45).dashed())
        if "waypoints" in layers and (points := waypoints_of(agent)):
            places = np.array(points) * scale
            if len(points) > 1:
                yield Stroke(batch(places), inks.text, 1.2, 0.35).dashed()
            if isinstance(half := agent.fields.get("arrival"), int | float):
                square = rectangle(-half, -half, half, half) * scale
                boxes = Fill(places[:, None] + square, inks.halo, 0.3)
                yield from (boxes, boxes.rim(inks.text, 1, 0.4))
            yield Fill(places[:, None] + oval(0, 0, 5.5), inks.blue)
            for index, (x, y) in enumerate(places[:30]):
                overlay.label(str(index), Vector(x + 4, y - 4), inks.blue, 13, Vector(1, -1))
        if "route" in layers and len(body.route) > 1:
            route = np.array(body.route) * scale
            yield Stroke(batch(route), inks.violet, 2.2, 0.85).dashed(4)
            yield Fill(route[1:, None] + oval(0, 0, 3.2, sides=12), inks.violet)

    def words(self, layers: Collection[str]) -> None:
        """Write the sprite's badge beside it, and its running actions or its name below it.

        The badge is the value of the field whose name is in the field `badge`.
        """
        name, agent, body, scale, overlay = self
        trace, radius = agent.trace, agent.fields["radius"]
        if value := agent.fields.get(str(agent.fields.get("badge"))):
            beside = (body.position + (1.2 * radius, 0)) * scale
            overlay.label(str(value), beside, overlay.inks.text, 18, Vector(1, 0))
        if trace:
            words = [trace.node(path).name for path in trace.running_leaves[:2]]
        else:
            words = [name] if agent.fields["look"] in PLAIN_LOOKS else []
        if words and "actions" in layers:
            below = body.position * scale + (0, radius * scale + 1)
            overlay.label(", ".join(words), below, overlay.inks.text, 14)

    def arrows(self, layers: Collection[str]) -> None:
        _, agent, body, scale, overlay = self
        inks, start = overlay.inks, body.position * scale
        stretch = FULL_SPEED / (max(agent.fields["max_speed"], body.velocity.length) or 1)
        moves = {request.kind: request for request in body.requests if request.kind != "force"}
        triangle = "steering" in layers and "desired" in moves
        if triangle:
            current, desired = body.velocity_before * stretch, moves["desired"].vector * stretch
            triangle = (desired - current).length > 6
            if triangle:
                overlay.arrow(start, desired, inks.green, "desired")
                overlay.arrow(start, current, inks.blue, "current")
                overlay.arrow(start + current, desired - current, inks.orange, dashed=True)
                middle = current.lerp(desired, 0.5)
                outwards = middle if middle.length > 1 else current.rotated(degrees=90)
                overlay.label("steering", start + middle, inks.orange, towards=outwards)
        if "velocity" in layers:
            named = moves["velocity"].label if "velocity" in moves else "velocity"
            overlay.arrow(start, body.velocity * stretch, inks.text, "" if triangle else named)
        if "forces" in layers:
            forces = [request for request in body.requests if request.kind == "force"]
            for force, color in zip(forces, cycle(inks.series)):
                arrow = (force.vector * stretch).limited(1.6 * FULL_SPEED)
                overlay.arrow(start, arrow, color, force.label)

    def gauge(self) -> Iterator[Shape]:
        """Yield a bar over a sprite whose field `gauge` names another that goes from 0 to 100."""
        fields, inks = self.agent.fields, self.overlay.inks
        if isinstance(level := fields.get(str(fields.get("gauge"))), int | float):
            middle = np.array(self.body.position) * self.scale
            above = middle - (0, 1.6 * fields["radius"] * self.scale + 6)
            back = Fill(batch(rectangle(-18, -4, 18, 4) + above), inks.halo, 0.85)
            bar = rectangle(-18, -4, -18 + 0.36 * min(max(level, 0), 100), 4)
            color = inks.orange if level < 20 else inks.green
            yield from (back, Fill(batch(bar + above), color), back.rim(inks.text, 1, 0.8))
