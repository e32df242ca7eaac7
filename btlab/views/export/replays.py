"""Showing views as exported pages, for slides that will have no kernel behind them."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from markupsafe import Markup

from btlab.templates import render
from btlab.tracing import Recording, replay
from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import Debugger
from btlab.views.export.exporting import page
from btlab.views.markup.pieces import sentence_html
from btlab.views.panels import picture_of
from btlab.views.prediction.prediction import Prediction
from btlab.views.stage.painting import still
from btlab.views.stage.shown import USUAL
from btlab.views.view import View

SECONDS = 15
"""A live view's replay goes on for this long after its last tick, at the view's own speed."""


def register(shell: InteractiveShell) -> None:
    """Make every view in this kernel display as a replay."""
    formatter = shell.display_formatter.mimebundle_formatter  # type: ignore[union-attr]
    formatter.for_type(View, lambda view: {"text/html": replay_html(view)})
    formatter.for_type(Recording, lambda recording: {"text/html": replay_html(Debugger(recording))})


def replay_html(view: View[Any]) -> Markup:
    if isinstance(view, Debugger):
        return _iframe(_carried_on(view), view.layers, view.at)
    if isinstance(view, Comparison):
        replays = {label: _iframe(each, USUAL, view.at) for label, each in view.recordings.items()}
        return _html("comparison", replays=replays, difference=sentence_html(view.difference))
    data, metadata = still(picture_of(view, 2), 1.5)
    picture = _html("picture", text=repr(view), png=data["image/png"], **metadata["image/png"])
    if not isinstance(view, Prediction):
        return picture
    state = view.state
    if state.options and view.correct is None:
        view.choose(state.options[0])
    answer, outcome = None if state.right is None else state.labels[state.right], state.outcome()
    shown = replay_html(outcome) if outcome else ""
    return _html("prediction", question=picture, answer=answer, replay=shown)


def _carried_on(view: Debugger) -> Recording:
    """Return the view's recording with more ticks, leaving the view where later cells expect it."""
    recording = view.recording
    if recording is view.state.given or recording.live.simulation.setup.why_no_replay:
        return recording
    longer = replay(recording, recording.ticks, inputs_until=recording.ticks)
    with suppress(Exception):  # A lesson may show a tree that raises an error.
        for _ in range(min(300, round(SECONDS * view.speed))):
            longer.live.extend()
    return longer


def _iframe(recording: Recording, layers: Collection[str], at: int) -> Markup:
    return _html("iframe", page=page(recording, layers, at), staged=recording.store[-1].terrain)


def _html(template: str, **values: object) -> Markup:
    return Markup(render(f"views/export/{template}.html", **values))
