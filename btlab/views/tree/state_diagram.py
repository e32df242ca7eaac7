"""A state machine as a state diagram, with its live state and its last transition marked."""

from functools import lru_cache
from json import dumps, loads
from xml.etree import ElementTree as XML

from btlab.templates import render
from btlab.tracing.model import AgentState, Outline
from btlab.trees import Path
from btlab.views.tree.diagram import dot_text, new_graph, node_colors, parse_svg

MAX_MACHINES = 6


def state_diagrams_html(agent: AgentState) -> str:
    """Return a figure for each machine in an agent's tree, as it stands after a tick."""
    nodes = agent.trace.walk() if agent.trace else ()
    machines = [(path, node) for path, node in nodes if node.machine][:MAX_MACHINES]
    figures = [(node.name, _state_diagram(agent, path, node)) for path, node in machines]
    return render("views/tree/state_diagrams.html", machines=figures)


def _state_diagram(agent: AgentState, path: Path, machine: Outline) -> str:
    assert agent.trace is not None
    entered = agent.trace.notes("in", path)
    moves = agent.trace.notes("came", path) + agent.trace.notes("took", path)
    stored = agent.fields.get(str(machine.settings.get("stored_in")))
    live = entered[-1] if entered else str(stored)
    return _svg(dumps(machine.machine), live, moves[-1].partition(" ")[0] if moves else "")


@lru_cache(maxsize=64)
def _svg(settings: str, live: str, last_move: str) -> str:
    states, transitions = (loads(settings)[key] for key in ("states", "transitions"))
    ids = {state: f"s{index}" for index, state in enumerate(states)}
    graph = new_graph(rankdir="LR", nodesep="0.25", ranksep="0.25")
    graph.attr("edge", arrowsize="0.7")
    graph.node("start", "", shape="point", width="0.1", height="0.1", color="#8a94a0")
    graph.edge("start", "s0")
    for state, final in states.items():
        label = dot_text([state, final] if final else [state])
        look = {"shape": "box", "style": "rounded,filled", "peripheries": "2" if final else "1"}
        graph.node(ids[state], label, id=ids[state], **look, **node_colors("idle", "action"))
    for index, (source, target, cause, is_test) in enumerate(transitions):
        if source not in states:
            graph.node("any", "any state", shape="plain")
        label = dot_text([cause if is_test else f"on {cause}"])
        graph.edge(ids.get(source, "any"), ids[target], label, id=f"t{index}")
    document, groups = parse_svg(graph.source)
    for state, name in ids.items():
        for outline in groups[name].findall("path"):
            outline.set("class", "outline")
        if state == live:
            groups[name].attrib.update({"data-is": "running", "aria-current": "true"})
    if f"t{last_move}" in groups:
        groups[f"t{last_move}"].attrib.update({"data-is": "running", "data-last": "true"})
    return XML.tostring(document, encoding="unicode")
