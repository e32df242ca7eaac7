"""Showing views as exported pages, for slides that will have no kernel behind them."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from html import escape
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from btlab.tracing.recording import Recording, replay
from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import Debugger
from btlab.views.export.exporting import page
from btlab.views.markup.pieces import sentence_html
from btlab.views.panels import picture_of
from btlab.views.prediction.prediction import Prediction
from btlab.views.stage.handles import checked_layers
from btlab.views.stage.painting import still
from btlab.views.view import View

SECONDS = 15
"""How much further than a live view has got its replay goes, at the view's own speed."""


def register(shell: InteractiveShell) -> None:
    """Make every view in this kernel display as a replay."""
    formatter = shell.display_formatter.mimebundle_formatter  # type: ignore[union-attr]
    formatter.for_type(View, lambda view: {"text/html": replay_html(view)})
    formatter.for_type(Recording, lambda run: {"text/html": replay_html(Debugger(run))})


def replay_html(view: View[Any]) -> str:
    if isinstance(view, Debugger):
        return _frame(_carried_on(view), view.layers, view.at)
    if isinstance(view, Comparison):
        frames = "".join(
            f"<div><b>{escape(label)}</b>{_frame(run, checked_layers(None), view.at)}</div>"
            for label, run in view.recordings.items()
        )
        return f'<div class="btlab-replays">{frames}</div><p>{sentence_html(view.difference)}</p>'
    if isinstance(view, Prediction):
        question = _picture(view)
        if view.state.options and view.correct is None:
            view.choose(view.state.options[0])
        answer = (
            ""
            if view.state.right is None
            else f"<p><b>{escape(view.state.labels[view.state.right])}</b></p>"
        )
        shown = view.state.outcome()
        run = replay_html(shown) if shown else ""
        return f"{question}<details><summary>Reveal</summary>{answer}{run}</details>"
    return _picture(view)


def _picture(view: View[Any]) -> str:
    data, metadata = still(picture_of(view, 2), 1.5)
    source, width = data["image/png"], metadata["image/png"]["width"]
    return f'<img alt="{escape(repr(view))}" width="{width}" src="data:image/png;base64,{source}">'


def _carried_on(view: Debugger) -> Recording:
    """Return the view's run with more ticks, leaving the view where later cells expect it."""
    run = view.recording
    if run is view.state.given or run.live.simulation.setup.why_no_replay:
        return run
    longer = replay(run, run.ticks, inputs_until=run.ticks)
    with suppress(Exception):  # A lesson may show a run that ends in an error.
        for _ in range(min(300, round(SECONDS * view.speed))):
            longer.live.extend()
    return longer


def _frame(run: Recording, layers: Collection[str], at: int) -> str:
    source = escape(page(run, layers, at))
    size = "btlab-replay btlab-staged" if run.store[-1].terrain else "btlab-replay"
    return (
        f'<iframe class="{size}" title="Replay" sandbox="allow-scripts" srcdoc="{source}"></iframe>'
    )
