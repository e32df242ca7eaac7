"""Checking a recording's JSON as it is turned back into moments, so that nothing fails later."""

from __future__ import annotations

import math
from array import array
from reprlib import repr as brief
from typing import Any

from btlab.motion.vector import Vector
from btlab.tracing.analysis.explain import explain
from btlab.tracing.analysis.narrate import narrate
from btlab.tracing.model.calls import Entry
from btlab.tracing.model.outline import Outline
from btlab.tracing.model.stored import AgentState, Body, StoredFrame, Terrain
from btlab.tracing.model.trace import Plans, Trace
from btlab.tracing.model.values import Values, plain
from btlab.trees.errors import MAX_DEPTH, MAX_NODES
from btlab.trees.status import Status
from btlab.trees.trace import Path

NONE = type(None)
WORDS = {
    *("success", "failure", "running", "halted", "skipped", "raised", "forced", "logged"),
    *("order", "cooling", "thinking", "in", "took", "came", "reason", "deferred", "left"),
}
"""Every answer, and every note that a node can make."""


class Damaged(Exception):
    """A part of the file is not what it should be."""


def need(holds: object, what: str) -> None:
    if not holds:
        raise Damaged(what)


def typed(value: Any, *types: type) -> Any:
    need(type(value) in types, f"found {brief(value)} where the type should be {types[0].__name__}")
    return value


def number(value: Any, low: float = -math.inf) -> float:
    need(math.isfinite(typed(value, float, int)) and value >= low, "a number is out of range")
    return float(value)


def row(table: list[Any], index: Any) -> Any:
    need(0 <= typed(index, int) < len(table), "an index is out of range")
    return table[index]


def points(pairs: Any) -> tuple[Vector, ...]:
    return tuple(Vector(number(x), number(y)) for x, y in typed(pairs, list))


def path_of(indices: Any) -> Path:
    need(len(typed(indices, list)) < MAX_DEPTH, f"a path passes the depth limit of {MAX_DEPTH}")
    need(all(typed(index, int) >= 0 for index in indices), "a path is negative")
    return tuple(indices)


class Reader:
    def __init__(self, document: dict[str, Any]) -> None:
        need(document["version"] == 1, "the version is not a known one")
        self.document = document
        self.nodes: list[Outline] = []
        self.depths: list[int] = []
        for data in typed(document["nodes"], list):
            self.add_node(data)
        self.plans: list[Plans] = [
            {typed(name, str, NONE): row(self.nodes, index) for name, index in typed(plans, list)}
            for plans in typed(document["plans"], list)
        ]
        self.passes = [self.trace(data) for data in typed(document["passes"], list)]
        self.values: list[Values] = [
            {key: plain(value) for key, value in typed(data, dict).items()}
            for data in typed(document["values"], list)
        ]
        self.terrain = [self.place(data) for data in typed(document["scenery"], list)]

    def read(self) -> tuple[list[StoredFrame], str]:
        moments = [self.stored(data) for data in typed(self.document["frames"], list)]
        first = moments[0].tick
        need(first >= 0 and all(m.tick == first + i for i, m in enumerate(moments)), "ticks skip")
        need(len({stored.terrain is None for stored in moments}) == 1, "the world comes and goes")
        return moments, typed(self.document["focus"], str)

    def add_node(self, data: dict[str, Any]) -> None:
        children = tuple(row(self.nodes, index) for index in typed(data["children"], list))
        depth = 1 + max((self.depths[index] for index in data["children"]), default=0)
        size = 1 + sum(child.size for child in children)
        need(depth <= MAX_DEPTH, f"a tree passes the depth limit of {MAX_DEPTH}")
        need(size <= MAX_NODES, f"a tree passes the limit of {MAX_NODES:,} nodes")
        words = [typed(data[key], str) for key in ("name", "type", "kind", "symbol", "detail")]
        name, type_name, kind, symbol, detail = words
        shape, settings = typed(data["shape"], str), plain(typed(data["settings"], dict))
        roles = tuple(typed(role, str) for role in typed(data["roles"], list))
        need(shape in ("condition", "action", "control"), "a node has no known shape")
        if kind == "StateMachine":
            _check_machine(settings, roles, len(children))
        node = Outline(
            name, type_name, kind, symbol, detail, shape, settings, roles, children, size
        )
        vars(node)["source"] = typed(data["source"], str)
        self.nodes.append(node)
        self.depths.append(depth)

    def trace(self, data: dict[str, Any]) -> Trace:
        status = None if data["status"] is None else Status(data["status"])
        trace = Trace(row(self.plans, data["plans"]), data["tree"], status, [])
        trace.spawned = {path_of(path): row(self.nodes, index) for path, index in data["spawned"]}
        trace.entries = [
            Entry(path_of(path), typed(what, str), typed(detail, str), typed(fresh, bool))
            for path, what, detail, fresh in data["steps"]
        ]
        need(all(step.what in WORDS for step in trace.entries), "a step is of no known kind")
        # A pass that can be told and explained is whole.
        need(all(trace.spawned) and trace.plan, "the top node is spawned")
        narrate(trace)
        for path in {*trace.spawned, *(step.path for step in trace.entries)}:
            node = trace.node(path)
            if node.kind == "StateMachine" or trace.notes("order", path):
                for child, _ in trace.children(path, node):
                    explain(trace, child)
        return trace

    def place(self, data: dict[str, Any]) -> Terrain:
        width, height = (number(side, 1e-9) for side in data["size"])
        obstacles = tuple(points(corners) for corners in typed(data["obstacles"], list))
        need(all(len(corners) >= 3 for corners in obstacles), "an obstacle lacks corners")
        pace = number(data["pace"], 1e-3)
        return Terrain(Vector(width, height), typed(data["ground"], str), pace, obstacles)

    def stored(self, data: dict[str, Any]) -> StoredFrame:
        agents = typed(data["agents"], dict)
        stored = StoredFrame(
            typed(data["tick"], int),
            plain(data["event"]),
            {name: self.agent(*agents[name]) for name in agents},
            row(self.values, data["blackboard"]),
            row(self.values, data["world"]),
            None if data["scenery"] is None else row(self.terrain, data["scenery"]),
        )
        bodies = all(agent.body for agent in stored.agents.values())
        need(bodies or not stored.terrain, "a sprite has no position")
        return stored

    def agent(self, trace: Any, values: Any, body: Any) -> AgentState:
        fields = row(self.values, values)
        if body is not None:
            numbers, labels, route, sensing_range = body
            labels = tuple((typed(kind, str), typed(label, str)) for kind, label in labels)
            need(len(numbers) == 8 + 2 * len(labels), "a sprite's numbers are incomplete")
            for key in ("radius", "max_speed"):
                number(fields[key], 0)
            need({"look", "color"} <= fields.keys(), "a sprite has no look")
            body = Body(
                array("d", map(number, numbers)), labels, points(route), number(sensing_range, 0)
            )
        return AgentState(None if trace is None else row(self.passes, trace), fields, body)


def _check_machine(settings: Values, roles: tuple[str, ...], children: int) -> None:
    states = typed(settings["states"], dict)
    need(states and len(roles) == children, "a machine's states are incomplete")
    for final in states.values():
        typed(final, str, NONE)
    for source, target, cause, _ in typed(settings["transitions"], list):
        need(source in (*states, "*") and target in states, "a transition has no state")
        typed(cause, str)
