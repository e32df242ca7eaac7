"""The drawer in which a person sets a field, forces a leaf's answer, or forks."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from btlab.tracing.analysis.readings import reading
from btlab.tracing.live.forcing import ForcedAnswer
from btlab.tracing.live.inputs import locate
from btlab.tracing.model import plain, show
from btlab.tracing.revisit import CannotRevisit
from btlab.trees import Status, TreeError
from btlab.trees.blackboard import read
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.state import DebuggerState
from btlab.views.debugger.typed import typed_like
from btlab.views.stage.scene import compose

if TYPE_CHECKING:
    from btlab.views.widgets.base import Widget, WidgetGroup


def what_if(group: WidgetGroup, view: Debugger) -> Widget:
    state = view.state
    field = group.menu("Field", lambda: _fields(state), lambda _: group.refresh())
    entry, setter = group.form("Value", "Set", lambda text: set_typed(view, field.value, text))

    def now() -> str:
        value = reading(state.stored, state.recording.focus, field.value or "")
        return f"It is now `{show(value, 40)}`." if field.value and not state.playing else ""

    def leaf() -> str:
        is_leaf = state.selection and state.selected and state.selected.can_be_forced
        return state.selection.mention if state.selection and is_leaf else ""

    def answer(status: Status | None) -> Widget:
        label = "its own" if status is None else str(status)
        return group.button(label, lambda: force_selected(state, status), when=leaf)

    asking = group.sentence(
        lambda: f"From here on, {leaf()} answers" if leaf() else "Click a leaf to force it:"
    )
    note = group.sentence(lambda: "A change to the past starts a fork, and the original is kept.")
    return group.column(
        group.row(field, entry, setter, group.sentence(now)),
        group.row(asking, *map(answer, [*Status, None])),
        group.row(group.button("Fork", view.fork), note),
    )


def set_typed(view: Debugger, field: str | None, text: str) -> None:
    """Set a field to what was typed, read as the kind of value that the field holds."""
    state = view.state
    with state.action():
        if field is None:
            raise TreeError("The agent has no fields to set.")
        simulation = state.recording.live.simulation
        if not state.is_live:
            with suppress(CannotRevisit):
                simulation = state.revisit.after(state.at)
        old = read(*locate(simulation, field))
        _set_if_it_can_be_shown(view, field, typed_like(text, field, old), old)
        new = plain(read(*locate(state.recording.live.simulation, field)))
        _confirm(
            state, f"`{field}` is now `{show(new)}`. Tick {state.at + 1} is the first to see it."
        )


def _set_if_it_can_be_shown(view: Debugger, field: str, new: object, old: object) -> None:
    """A sprite takes any radius or look. Only recording it and drawing it find one wrong."""
    try:
        view.set(field, new)
        if view.state.stored.terrain:
            compose(view.state.shown)
    except TreeError:
        view.set(field, old)
        raise


def force_selected(state: DebuggerState, status: Status | None) -> None:
    with state.action():
        if picked := state.selection:
            state.apply(ForcedAnswer.on(state.frame, picked.place, status))
            answer = "for itself" if status is None else status
            _confirm(state, f"From tick {state.at + 1} on, {picked.mention} answers {answer}.")


def _confirm(state: DebuggerState, sentence: str) -> None:
    state.notice = f"{sentence} {state.notice}".strip()


def _fields(state: DebuggerState) -> list[tuple[str, str]]:
    """Return the label and the full name of each field that can be set."""
    frame, owner = state.frame, f"{state.recording.focus}." if state.stored.terrain else ""
    keys = frame.agent_state.names
    fields = [(key, owner + key) for key in keys if not (owner and key == "name")]
    return fields + [(f"blackboard.{key}",) * 2 for key in frame.blackboard]
