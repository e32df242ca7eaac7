"""What is drawn round one sprite: its route, its arrows and its caption."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from btlab.tracing.model import AgentState, Body
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.shapes import Fill, Shape, Stroke, batch, oval
from btlab.views.theme import vector_colors

FULL_SPEED = 95
"""How long the arrow for a sprite's top speed is. All its arrows share this scale."""
AMONG_TINY_TILES = 24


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
        motion, scale, inks = self.motion, self.scale, self.overlay.inks
        if "route" in layers and len(motion.route) > 1:
            route = np.array(motion.route) * scale
            yield Stroke(batch(route), inks.violet, 2.2, 0.85).dashed(4)
            yield Fill(route[1:, None] + oval(0, 0, 3.2, sides=12), inks.violet)

    def words(self, layers: Collection[str]) -> None:
        """Write the sprite's running actions below it."""
        _, agent, body, _, scale, overlay = self
        if "actions" in layers and (trace := agent.trace) and trace.running_leaves:
            words = ", ".join(trace.node(path).name for path in trace.running_leaves[:2])
            below = body.position * scale + (0, agent.fields["radius"] * scale + 1)
            overlay.label(words, below, overlay.inks.text, 14)

    def arrows(self, layers: Collection[str], ago: float, cell: float | None) -> None:
        """Draw what was asked of the sprite in a step that began some time `ago`.

        Among tiles of the width `cell` the arrows are short, so that they do not hide the map.
        """
        _, agent, body, motion, scale, overlay = self
        if not motion.labels and not any(motion.velocity):
            return
        start = body.position * scale
        full = FULL_SPEED if cell is None else min(max(cell * scale, AMONG_TINY_TILES), FULL_SPEED)
        stretch = full / (max(agent.fields["max_speed"], motion.velocity.length) or 1)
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
            words = "" if cell and named == "velocity" else named
            overlay.arrow(start, motion.velocity * stretch, colors[named], words)
        for force in forces:
            arrow = (force.vector * stretch).limited(1.6 * full)
            overlay.arrow(start, arrow, colors[force.label], force.label)
