"""What is drawn round one sprite: its waypoints, its arrows and its words."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from btlab.motion import Vector
from btlab.tracing.model import AgentState, Body
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.shapes import Fill, Shape, Stroke, batch, oval, rectangle
from btlab.views.theme import Inks, vector_colors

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


@lru_cache(maxsize=64)
def _range(radius: float, inks: Inks) -> tuple[Fill, Stroke]:
    """Return a disc round the origin, and its dashed rim."""
    disc = Fill(batch(oval(0, 0, radius, sides=60)), inks.halo, 0.16)
    return disc, disc.rim(inks.text, 1.2, 0.45).dashed()


class Annotations(NamedTuple):
    """Words and arrows go on the overlay. Other shapes are yielded, for the scene to stack."""

    name: str
    agent: AgentState
    body: Body
    motion: Body
    """The step that the arrows and the route show: the body's last, or else its next."""
    scale: float
    overlay: Overlay

    def marks(self, layers: Collection[str]) -> Iterator[Shape]:
        """Yield what lies on the ground round a sprite."""
        _, agent, body, motion, scale, overlay = self
        inks = overlay.inks
        if "ranges" in layers and body.sensing_range:
            middle = np.array(body.position) * scale
            for shape in _range(body.sensing_range * scale, inks):
                yield shape._replace(points=shape.points + middle)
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
        if "route" in layers and len(motion.route) > 1:
            route = np.array(motion.route) * scale
            yield Stroke(batch(route), inks.violet, 2.2, 0.85).dashed(4)
            yield Fill(route[1:, None] + oval(0, 0, 3.2, sides=12), inks.violet)

    def words(self, layers: Collection[str]) -> None:
        """Write the sprite's badge beside it, and its running actions or its name below it.

        The badge is the value of the field whose name is in the field `badge`.
        """
        name, agent, body, _, scale, overlay = self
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

    def arrows(self, layers: Collection[str], ago: float) -> None:
        """Draw what was asked of the sprite in a step that began some time `ago`."""
        _, agent, body, motion, scale, overlay = self
        if not motion.labels and not any(motion.velocity):
            return
        start = body.position * scale
        stretch = FULL_SPEED / (max(agent.fields["max_speed"], motion.velocity.length) or 1)
        moves = {request.kind: request for request in motion.requests if request.kind != "force"}
        forces = [each for each in motion.requests if each.kind == "force" and "forces" in layers]
        named = moves["velocity"].label if "velocity" in moves else "velocity"
        sides: list[str] = []
        if "steering" in layers and "desired" in moves:
            current, desired = motion.velocity_before * stretch, moves["desired"].vector * stretch
            if (desired - current).length > 6:
                sides = ["current", "desired", "steering"]
                named = "next" if named == "velocity" else named
        colors = vector_colors([*sides, named, *(force.label for force in forces)], overlay.inks)
        if sides:
            # From where the sprite is now, the desired velocity would miss its target.
            start -= motion.velocity * (ago * scale)
            overlay.arrow(start, desired, colors["desired"], "desired")
            overlay.arrow(start, current, colors["current"], "current")
            steering = start + current, desired - current
            overlay.arrow(*steering, colors["steering"], dashed=True)
            overlay.label_beside("steering", *steering, colors["steering"], away_from=start)
        if "velocity" in layers:
            overlay.arrow(start, motion.velocity * stretch, colors[named], named)
        for force in forces:
            arrow = (force.vector * stretch).limited(1.6 * FULL_SPEED)
            overlay.arrow(start, arrow, colors[force.label], force.label)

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
