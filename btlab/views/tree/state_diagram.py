"""A state machine as a state diagram, with its live state and its last transition marked."""

from functools import lru_cache
from json import dumps, loads
from typing import NamedTuple
from xml.etree import ElementTree as XML

import graphviz

from btlab.templates import render
from btlab.tracing.model import AgentState, Outline
from btlab.trees import Path
from btlab.views.layout import parse_svg
from btlab.views.stage.pictures import Picture, painter
from btlab.views.theme import INK
from btlab.views.tree.diagram import FAINT, dot_text, edge_label, new_graph, node_colors

MAX_MACHINES = 6


class Machine(NamedTuple):
    """All that a machine's diagram shows."""

    name: str
    settings: str
    """Its states and transitions, as JSON."""
    live: str
    last_move: str


def machines_of(agent: AgentState) -> list[Machine]:
    """Return the machines in an agent's tree, as they stand after a tick."""
    nodes = agent.trace.walk() if agent.trace else ()
    return [_machine(agent, path, node) for path, node in nodes if node.machine][:MAX_MACHINES]


def state_diagrams_html(*agents: AgentState) -> str:
    """Return a figure for each machine in the agents' trees."""
    figures = [(each.name, _svg(each)) for agent in agents for each in machines_of(agent)]
    return render("views/tree/state_diagrams.html", machines=figures)


def state_diagram_image(machine: Machine, scale: float) -> Picture:
    """Return a machine's diagram on white, with `scale` pixels to a point."""
    graph = _graph(machine, painted=True)
    graph.attr(size="20,10")
    return painter.graph(graph.source, scale)


def _machine(agent: AgentState, path: Path, machine: Outline) -> Machine:
    assert agent.trace is not None
    entered = agent.trace.notes("in", path)
    moves = agent.trace.notes("came", path) + agent.trace.notes("took", path)
    stored = agent.fields.get(str(machine.settings.get("stored_in")))
    live = entered[-1] if entered else str(stored)
    last_move = moves[-1].partition(" ")[0] if moves else ""
    return Machine(machine.name, dumps(machine.machine), live, last_move)


def _graph(machine: Machine, painted: bool) -> graphviz.Digraph:
    """Unless it is `painted`, the live state and the last move are left for a style sheet."""
    states, transitions = (loads(machine.settings)[key] for key in ("states", "transitions"))
    ids = {state: f"s{index}" for index, state in enumerate(states)}
    order = {name: place for place, name in enumerate(["any", *ids.values()])}
    graph = new_graph(rankdir="LR", nodesep="0.12", ranksep="0.22")
    graph.attr("edge", arrowsize="0.7")
    graph.node("start", "", shape="point", width="0.1", height="0.1", color="#8a94a0")
    graph.edge("start", "s0")
    for state, final in states.items():
        label = dot_text([state, final] if final else [state])
        look = {"shape": "box", "style": "rounded,filled", "peripheries": "2" if final else "1"}
        look |= node_colors("idle", "action")
        if painted and state == machine.live:
            look |= {"color": INK, "fillcolor": INK, "fontcolor": "#ffffff"}
        graph.node(ids[state], label, id=ids[state], **look)
    for index, (source, target, cause, is_test) in enumerate(transitions):
        if source not in states:
            graph.node("any", edge_label("any state"), shape="plain")
        label = edge_label(cause if is_test else f"on {cause}")
        is_last = painted and str(index) == machine.last_move
        line = {"color": INK, "penwidth": "2"} if is_last else {}
        # Edges keep clear of a node, but not always of a label. So each label is a node on its way.
        text = {"shape": "plain", "fontsize": "11", "fontcolor": INK if is_last else FAINT}
        graph.node(f"t{index}", label, id=f"t{index}", **text)
        start, end = ids.get(source, "any"), ids[target]
        halves = {"from": (start, f"t{index}", "none"), "to": (f"t{index}", end, "forward")}
        if order[end] < order[start]:  # Laid out forwards, the label falls between its states.
            halves = {"from": (f"t{index}", start, "none"), "to": (end, f"t{index}", "back")}
        for half, (left, right, arrow) in halves.items():
            graph.edge(left, right, id=f"{half}_t{index}", dir=arrow, **line)
    return graph


@lru_cache(maxsize=64)
def _svg(machine: Machine) -> str:
    _, settings, live, last_move = machine
    document, groups = parse_svg(_graph(machine, painted=False).source)
    for index, state in enumerate(loads(settings)["states"]):
        name = f"s{index}"
        for outline in groups[name].findall("path"):
            outline.set("class", "outline")
        if state == live:
            groups[name].set("aria-current", "true")
    for index in range(len(loads(settings)["transitions"])):
        move = groups[f"t{index}"]
        move.set("class", "edge")
        for half in groups[f"from_t{index}"], groups[f"to_t{index}"]:
            move.extend(half)
            document[0].remove(half)
        if str(index) == last_move:
            move.set("data-last", "true")
    return XML.tostring(document, encoding="unicode")
