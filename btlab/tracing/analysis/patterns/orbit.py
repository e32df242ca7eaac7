"""A sprite that goes round and round one circle, since it is too fast to turn any tighter."""

from typing import NamedTuple

from btlab.motion import Vector
from btlab.tracing.analysis.causes import mention
from btlab.tracing.analysis.patterns.finding import Finding
from btlab.tracing.model import AgentState, Body, Trace
from btlab.tracing.model.stored import ABSENT

GENTLEST, SHARPEST = 0.3, 60
"""The turns that count, in degrees a tick. Less is going straight, and more is turning corners."""


class Lap(NamedTuple):
    end: Vector
    length: float


class Orbits:
    """Counts the laps that a sprite makes, all one way and during one action."""

    def __init__(self) -> None:
        self.last = ABSENT
        self._begin(0)

    def _begin(self, tick: int) -> None:
        self.began, self.turned, self.travelled = tick, 0.0, 0.0
        self.lap: Lap | None = None
        self.found: list[Finding] = []

    def see(self, tick: int, agent: AgentState) -> list[Finding]:
        last, self.last = self.last, agent
        trace, body, turn = agent.trace, agent.body, 0.0
        if trace and body and last.trace and last.body and _same_action(last.trace, trace):
            turn = last.body.velocity.angle_to(body.velocity)
        circles = GENTLEST < abs(turn) < SHARPEST and turn * self.turned >= 0
        if not (trace and body and last.body and circles and _strains(agent, body)):
            self._begin(tick)
            return []
        step = body.position.distance_to(last.body.position)
        self.turned, self.travelled = self.turned + turn, self.travelled + step
        if abs(self.turned) >= 360:
            before, self.lap = self.lap, Lap(body.position, self.travelled * 360 / abs(self.turned))
            # A spiral's laps shrink or drift. A circle's end in one place, to within a step.
            same = before and before.end.distance_to(self.lap.end) <= 1.5 * step
            same = same and before and self.lap.length >= 0.95 * before.length
            self.found = [self._finding(agent, trace)] if same else []
            self.turned, self.travelled = 0.0, 0.0
        return self.found

    def _finding(self, agent: AgentState, trace: Trace) -> Finding:
        return Finding(
            f"`{agent.fields.get('name')}` is orbiting: from tick {self.began} it has gone round "
            f"and round during {mention(trace, trace.running_leaves[0])}. If it should arrive, "
            "slow down near the target, turn faster, or widen what counts as arriving.",
            "orbit",
            self.began,
        )


def _same_action(before: Trace, now: Trace) -> bool:
    """Say whether the leaves that are RUNNING have all carried on from the tick before."""
    if not now.running_leaves:
        return False
    started = (entry.path for entry in now.entries if entry.fresh and entry.what == "running")
    same = before.tree == now.tree and before.running_leaves == now.running_leaves
    return same and not any(path in now.running_leaves for path in started)


def _strains(agent: AgentState, body: Body) -> bool:
    """Say whether a sprite is at top speed, or would like to go another way than it does.

    One that ambles round a circle at the velocity that it asks for is circling by choice.
    """
    desired = (each.vector for each in body.requests if each.kind == "desired")
    flat_out = body.velocity.length >= 0.99 * agent.fields["max_speed"]
    return flat_out or any(abs(body.velocity.angle_to(each)) > GENTLEST for each in desired)
