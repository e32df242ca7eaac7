"""The debugger's drawers."""

from __future__ import annotations

import ast
from functools import partial
from html import escape

import ipywidgets

from btlab.tracing.model.trace import Trace
from btlab.trees.errors import TreeError
from btlab.trees.status import Status
from btlab.trees.trace import Path
from btlab.views.debugger.breakpoints import WHEN, Expression
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.inspector import inspector_html
from btlab.views.markup import sentence_html
from btlab.views.tree.pane import TreePane
from btlab.views.tree.state_diagram import machines_of, state_diagram
from btlab.views.widgets.base import Bound, Guard, box, button, set_visible, styled


class NodeSteps:
    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.view, self.place = view, ipywidgets.HTML()
        self.widget = box(
            "btlab-row",
            button("Previous node", view.previous_node, guard, "Up arrow"),
            button("Next node", view.next_node, guard, "Down arrow"),
            self.place,
        )

    def refresh(self) -> None:
        view = self.view
        if view._inside is None:
            self.place.value = "The numbers on the tree give the order of the visits."
        else:
            self.place.value = (
                f"{view._inside + 1} of {len(view._frame.steps)}, inside tick {view.at}"
            )


class Inspector:
    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.view, self.page = view, styled(ipywidgets.HTML(), "btlab-values")
        event = ipywidgets.Text(description="Event", placeholder='"knock", or {"hp": 3}')
        send = button("Send", lambda: view.send(typed_value(event.value)), guard)
        sender = box("btlab-row", event, send)
        set_visible(sender, view.recording.is_live)
        self.widget = box("btlab-column", self.page, sender)

    def refresh(self) -> None:
        frame, path = self.view._frame, self.view._selected_path
        self.page.value = inspector_html(frame, None if path is None else frame.trace.node(path))


class WhatIf:
    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.view = view
        runs = ipywidgets.Dropdown(description="Run")
        self.runs = Bound(runs, lambda index: view.show(view.runs[index]), guard)
        self.field = ipywidgets.Dropdown(description="Field")
        self.value = ipywidgets.Text(description="Value")
        self.leaf = ipywidgets.HTML()
        self.answers = [
            button(label, partial(self.force, status), guard)
            for label, status in [*((str(status), status) for status in Status), ("its own", None)]
        ]
        note = "A change to the past starts a fork, and the first run is kept."
        self.widget = box(
            "btlab-column",
            box("btlab-row", self.field, self.value, button("Set", self.set, guard)),
            box("btlab-row", self.leaf, *self.answers),
            box("btlab-row", runs, button("Fork", view.fork, guard), ipywidgets.HTML(note)),
        )

    def set(self) -> None:
        if self.field.value is None:
            raise TreeError("The agent has no fields to set.")
        self.view.set(self.field.value, typed_value(self.value.value))

    def force(self, status: Status | None) -> None:
        self.view.force(selected(self.view), status)

    def refresh(self) -> None:
        view, frame, path = self.view, self.view._frame, self.view._selected_path
        owner = f"{view.recording.focus}." if view._shown.terrain else ""
        fields = [(key, owner + key) for key in frame.values if not (owner and key == "name")]
        fields += [(f"blackboard.{key}",) * 2 for key in frame.blackboard]
        if tuple(fields) != self.field.options:
            chosen, self.field.options = self.field.value, tuple(fields)
            names = [field for _, field in fields]
            self.field.value = chosen if chosen in names else next(iter(names), None)
        node = None if path is None else frame.trace.node(path)
        is_leaf = node is not None and node.shape != "control"
        asking = (
            f"From here on, `{node.title}` answers"
            if node and is_leaf
            else "Click a leaf to force it:"
        )
        self.leaf.value = sentence_html(asking)
        for answer in self.answers:
            answer.disabled = not is_leaf
        options = tuple((view._labels[id(run)], index) for index, run in enumerate(view.runs))
        current = next(index for index, run in enumerate(view.runs) if run is view.recording)
        self.runs.show(options=options, value=current)


class Breakpoints:
    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.view, self.node, self.list = view, ipywidgets.HTML(), ipywidgets.HTML()
        self.whens = [button(when, partial(self.on_node, when), guard) for when in WHEN]
        test = ipywidgets.Text(description="Stop when", placeholder="hunger > 50")
        self.widget = box(
            "btlab-column",
            box("btlab-row", self.node, *self.whens),
            box(
                "btlab-row",
                test,
                button("Add", lambda: view.break_on(Expression(test.value)), guard),
                button("Clear all", view.clear_breakpoints, guard),
                self.list,
            ),
        )

    def on_node(self, when: str) -> None:
        self.view.break_on(selected(self.view), when)

    def refresh(self) -> None:
        path = self.view._selected_path
        title = None if path is None else self.view._frame.trace.node(path).title
        self.node.value = sentence_html(
            f"Stop when `{title}`" if title else "Click a node, to stop when it"
        )
        for when in self.whens:
            when.disabled = path is None
        waiting = ", or ".join(breakpoint.text for breakpoint in self.view._breakpoints)
        self.list.value = sentence_html(f"Play stops when {waiting}." if waiting else "")


class States:
    def __init__(self, view: Debugger) -> None:
        self.view, self.widget = view, styled(ipywidgets.HTML(), "btlab-machines")

    def refresh(self) -> None:
        agent = self.view._frame.agent_state
        self.widget.value = "".join(
            f"<figure><figcaption>{escape(node.name)}</figcaption>"
            f"{state_diagram(agent, path, node)}</figure>"
            for path, node in machines_of(agent)
        )


class Plan:
    """The tree as it was written, to stand beside the tree as it has grown."""

    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.view, self.pane = view, TreePane(guard)
        self.widget = styled(self.pane.widget, "btlab-plan")

    def refresh(self) -> None:
        if trace := self.view._shot.trace:
            self.pane.show(Trace(trace.plans, trace.tree, None, []), title="the plan")


def selected(view: Debugger) -> Path:
    if view._selected_path is None:
        raise TreeError("No node is selected. Click one in the tree first.")
    return view._selected_path


def typed_value(text: str) -> object:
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
