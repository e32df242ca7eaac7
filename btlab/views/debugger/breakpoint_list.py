"""The drawer in which breakpoints are added, listed and removed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from btlab.views.debugger.breakpoints import WHEN, OnAgent, OnNode
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.expression import Expression
from btlab.views.debugger.state import DebuggerState

if TYPE_CHECKING:
    from btlab.views.widgets.base import Widget, WidgetGroup


def breakpoint_list(group: WidgetGroup, view: Debugger) -> Widget:
    state = view.state

    def asking() -> str:
        picked = state.selected and state.selection
        return f"Stop when {picked.mention}" if picked else "Click a node, to stop when it"

    def adder(when: str) -> Widget:
        return group.button(
            when, partial(break_on_selected, state, when), when=lambda: state.selected
        )

    test = group.form("Stop when", "Add", partial(break_on_typed, state), "hunger > 50")
    on_node = group.row(group.sentence(asking), *map(adder, WHEN))
    return group.column(on_node, group.row(*test, _listed(group, view)))


def _listed(group: WidgetGroup, view: Debugger) -> Widget:
    """Return a button for each breakpoint, which removes it."""
    state, row, buttons = view.state, group.row(), list["Widget"]()
    clear = group.button("Clear all", view.clear_breakpoints)

    def update() -> None:
        texts = [state.told(each).replace("`", "") for each in state.breakpoints]
        for index in range(len(buttons), len(texts)):
            buttons.append(group.button("", partial(view.clear_breakpoints, index)))
            buttons[-1].add_class("btlab-remove")
        for button, text in zip(buttons, texts, strict=False):
            button.description, button.tooltip = text, f"Remove the breakpoint: {text}"
        row.children = [*buttons[: len(texts)], *[clear] * (len(texts) > 1)]

    group.follow(update)
    return row


def break_on_selected(state: DebuggerState, when: str) -> None:
    if state.selection:
        state.add_breakpoint(OnNode(state.frame, state.selection.place, when))


def break_on_typed(state: DebuggerState, text: str) -> None:
    with state.action():
        new = OnAgent(state.frame, Expression(text), state.revisit)
        state.add_breakpoint(new)
        if new.holds(state.revisit, state.at):
            state.notice = f"{new.text} already. Play stops when it next turns from false to true."
