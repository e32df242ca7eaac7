"""The debugger's drawers, in one table.

`debug` checks `panels=` against the table even with no notebook. So this file loads no widgets,
and each drawer makes its own through the group that it is given.
"""

from __future__ import annotations

import ast
from functools import partial
from typing import TYPE_CHECKING

from btlab.tracing.model import Outline, Trace
from btlab.trees import Path, Status, TreeError
from btlab.views.debugger.breakpoints import WHEN, Expression
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.inspector import inspector_html
from btlab.views.debugger.state import DebuggerState
from btlab.views.playback.drawer import Drawer
from btlab.views.stage.shown import LAYERS

if TYPE_CHECKING:
    from btlab.views.widgets.base import Widget, WidgetGroup


def _node_steps(group: WidgetGroup, view: Debugger) -> Widget:
    def place() -> str:
        if view.state.inside is None:
            return "The numbers on the tree give the order of the visits."
        return f"{view.state.inside + 1} of {len(view.state.frame.steps)}, inside tick {view.at}"

    return group.row(
        group.button("Previous node", view.previous_node, "Up arrow"),
        group.button("Next node", view.next_node, "Down arrow"),
        group.sentence(place),
    )


def _timeline(group: WidgetGroup, view: Debugger) -> Widget:
    from btlab.views.timeline.pane import timeline_pane

    return timeline_pane(group, view)


def _inspector(group: WidgetGroup, view: Debugger) -> Widget:
    page = group.html(lambda: inspector_html(view.state.frame, view.state.selected), "btlab-values")
    event = group.entry("Event", '"knock", or {"hp": 3}')
    sender = group.row(event, group.button("Send", lambda: view.send(_typed(event.value))))
    return group.column(page, *[sender] * view.recording.is_live)


def _what_if(group: WidgetGroup, view: Debugger) -> Widget:
    state = view.state
    field, value = group.menu("Field", partial(_fields, state)), group.entry("Value")

    def set_field() -> None:
        if field.value is None:
            raise TreeError("The agent has no fields to set.")
        view.set(field.value, _typed(value.value))

    def leaf() -> str:
        node = state.selected
        return f"`{node.title}`" if node and node.shape != "control" else ""

    def answer(status: Status | None) -> Widget:
        label = "its own" if status is None else str(status)
        return group.button(label, lambda: view.force(_selected(state), status), when=leaf)

    asking = group.sentence(
        lambda: f"From here on, {leaf()} answers" if leaf() else "Click a leaf to force it:"
    )
    kept = group.menu(
        "Recording",
        lambda: [(label, label) for label in state.kept],
        lambda label: view.show(state.kept[label]),
        lambda: next(label for label, each in state.kept.items() if each is view.recording),
    )
    note = group.sentence(lambda: "A change to the past starts a fork, and the original is kept.")
    return group.column(
        group.row(field, value, group.button("Set", set_field)),
        group.row(asking, *map(answer, [*Status, None])),
        group.row(kept, group.button("Fork", view.fork), note),
    )


def _breakpoints(group: WidgetGroup, view: Debugger) -> Widget:
    state, test = view.state, group.entry("Stop when", "hunger > 50")

    def asking() -> str:
        node = state.selected
        return f"Stop when `{node.title}`" if node else "Click a node, to stop when it"

    def adder(when: str) -> Widget:
        return group.button(
            when, lambda: view.break_on(_selected(state), when), when=lambda: state.selected
        )

    def listed() -> str:
        waiting = ", or ".join(each.text for each in state.breakpoints)
        return waiting and f"Play stops when {waiting}."

    add = group.button("Add", lambda: view.break_on(Expression(test.value)))
    clear = group.button("Clear all", view.clear_breakpoints)
    return group.column(
        group.row(group.sentence(asking), *map(adder, WHEN)),
        group.row(test, add, clear, group.sentence(listed)),
    )


def _states(group: WidgetGroup, view: Debugger) -> Widget:
    from btlab.views.tree.state_diagram import state_diagrams_html

    return group.html(lambda: state_diagrams_html(view.state.frame.agent_state), "btlab-machines")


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
    Drawer("breakpoints", "Breakpoints", _breakpoints),
    Drawer("states", "States", _states, lambda state: any(n.machine for n in _all_nodes(state))),
    Drawer("plan", "Plan", _plan, _has_plan, beside_the_tree=True),
    Drawer("layers", "Layers", _layers, lambda state: state.stored.terrain),
)


def _fields(state: DebuggerState) -> list[tuple[str, str]]:
    """Return the label and the full name of each field that can be set."""
    frame, owner = state.frame, f"{state.recording.focus}." if state.stored.terrain else ""
    fields = [(key, owner + key) for key in frame.values if not (owner and key == "name")]
    return fields + [(f"blackboard.{key}",) * 2 for key in frame.blackboard]


def _selected(state: DebuggerState) -> Path:
    if state.selected_path is None:
        raise TreeError("No node is selected. Click one in the tree first.")
    return state.selected_path


def _typed(text: str) -> object:
    """Read what was typed as a Python literal, or else as a plain string."""
    if not text.strip():
        raise TreeError('Type a value first, such as 3, True, (10, 20) or "knock".')
    try:
        return ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError):
        if text.strip()[0] in "([{'\"":
            raise TreeError(
                f"{text!r} is not a Python literal. Check its brackets and quotes."
            ) from None
        return text.strip()
