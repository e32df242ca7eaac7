"""The debugger's drawers, in one table.

`debug` checks `panels=` against the table even with no notebook. So this file loads no widgets,
and each drawer makes its own through the group that it is given.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from btlab.tracing.model import Outline, Trace
from btlab.views.debugger.breakpoint_list import breakpoint_list
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.inspector import inspector_html
from btlab.views.debugger.state import DebuggerState
from btlab.views.playback.drawer import Drawer
from btlab.views.stage.shown import LAYERS

if TYPE_CHECKING:
    from btlab.views.widgets.base import Widget, WidgetGroup


def _node_steps(group: WidgetGroup, view: Debugger) -> Widget:
    def place() -> str:
        if (walk := view.state.walk) is None:
            return "The numbers on the tree give the order of the visits."
        return f"{walk.place + 1} of {len(walk.steps)}, inside tick {view.at}"

    return group.row(
        group.button("Previous node", view.previous_node, "Up arrow"),
        group.button("Next node", view.next_node, "Down arrow"),
        group.sentence(place),
    )


def _timeline(group: WidgetGroup, view: Debugger) -> Widget:
    from btlab.views.timeline.pane import timeline_pane

    return timeline_pane(group, view)


def _inspector(group: WidgetGroup, view: Debugger) -> Widget:
    from btlab.views.debugger.typed import typed

    page = group.html(lambda: inspector_html(view.state), "btlab-values")
    form = group.form("Event", "Send", lambda text: view.send(typed(text)), '"knock", or {"hp": 3}')
    sender = group.row(*form)
    return group.column(page, *[sender] * view.recording.is_live)


def _what_if(group: WidgetGroup, view: Debugger) -> Widget:
    from btlab.views.debugger.what_if import what_if

    return what_if(group, view)


def _states(group: WidgetGroup, view: Debugger) -> Widget:
    from btlab.views.tree.state_diagram import state_diagrams_html

    state = view.state

    def diagrams() -> str:
        agent, *above = state.shown.deciders
        so_far = agent._replace(trace=state.walk.trace_so_far) if state.walk else agent
        return state_diagrams_html(so_far, *above)

    def other_layer() -> str:
        """Return the name of the brain above the sprite that is shown, or the other way round."""
        agent = state.frame.agent_state
        below = "" if agent.body or not state.stored.terrain else agent.fields.get("sprite", "")
        return next(iter(state.shown.above), below)

    def update() -> None:
        button.description = f"Show the tree of {other_layer()}"
        button.layout.display = None if other_layer() else "none"

    button = group.button("", lambda: view.show(other_layer()))
    group.follow(update)
    return group.row(group.html(diagrams, "btlab-machines"), button)


def _plan(group: WidgetGroup, view: Debugger) -> Widget:
    """Return the tree as it was written, to stand beside the tree as it has grown."""
    from btlab.views.tree.pane import tree_pane

    def plan() -> Trace | None:
        trace = view.state.trace
        return trace and Trace(trace.plans, trace.tree)

    return tree_pane(group, plan, lambda: {"title": "the plan"})


def _layers(group: WidgetGroup, view: Debugger) -> Widget:
    def switch(name: str) -> Widget:
        def turn(on: bool) -> None:
            view.layers = view.layers | {name} if on else view.layers - {name}

        return group.checkbox(name, turn, lambda: name in view.layers)

    return group.row(*map(switch, LAYERS))


def _all_nodes(state: DebuggerState) -> list[Outline]:
    traces = [agent.trace for agent in state.stored.agents.values() if agent.trace]
    plans = {id(plan): plan for trace in traces for plan in trace.plans.values()}
    return [node for plan in plans.values() for _, node in plan.walk()]


def _has_plan(state: DebuggerState) -> bool:
    return any(node.spawns for node in _all_nodes(state)) or "plan" in state.opened


DRAWERS = (
    Drawer("nodes", "Node by node", _node_steps),
    Drawer("timeline", "Timeline", _timeline),
    Drawer("inspector", "Inspector", _inspector),
    Drawer("what if", "What if", _what_if, lambda state: state.recording.is_live),
    Drawer("breakpoints", "Breakpoints", breakpoint_list),
    Drawer("states", "States", _states, lambda state: any(n.machine for n in _all_nodes(state))),
    Drawer("plan", "Plan", _plan, _has_plan, beside_the_tree=True),
    Drawer("layers", "Layers", _layers, lambda state: state.stored.terrain),
)
