"""What stands for each view on a slide or a page, which has no kernel behind it."""

from contextlib import suppress
from typing import Any

from markupsafe import Markup

from btlab.templates import render
from btlab.tracing import Recording, replay
from btlab.views import stills
from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import Debugger
from btlab.views.export.player import player_html
from btlab.views.markup.pieces import sentence_html
from btlab.views.panels import picture_of
from btlab.views.playback.playback import Playback
from btlab.views.prediction.prediction import Prediction
from btlab.views.stage.pictures import Picture, still
from btlab.views.stage.shown import USUAL
from btlab.views.view import View

SECONDS = 15
"""A live view's replay goes on for this long after its last tick, at the view's own speed."""


def stand_ins(view: View[Any], dark_too: bool = False) -> list[Markup]:
    """Return a player, a still picture, or a question with its answer and what happened."""
    if isinstance(view, Debugger):
        return [player_html({"": _carried_on(view)}, view.layers, **_opening(view, dark_too))]
    if isinstance(view, Comparison):
        state = view.state
        span, found = state.span, (state.differs_at, view.difference, state.difference.until_then)
        opening = _opening(view, dark_too)
        return [player_html(view.recordings, USUAL, span=span, difference=found, **opening)]
    if isinstance(view, Prediction):
        return _asked_and_answered(view)
    return [_picture(picture_of(view, 2), repr(view))]


def _opening(view: Playback[Any], dark_too: bool) -> dict[str, Any]:
    drawers = {"lanes": "timeline" in view.state.opened, "machines": "states" in view.state.opened}
    return {"at": view.at, "plot": view.state.plot, "dark_too": dark_too, **drawers}


def _asked_and_answered(view: Prediction) -> list[Markup]:
    state = view.state
    question, options = sentence_html(state.question), list(map(sentence_html, state.labels))
    tree = _picture(stills.picture(state.before, 2), "The tree") if state.before else ""
    if state.options and view.correct is None:
        view.choose(state.options[0])
    answer = f"This is tick {state.tick}." if state.right is None else options[state.right]
    outcome = state.outcome()
    return [
        _html("question", question=question, options=options, picture=tree),
        _html("answer", question=question, answer=answer),
        *(stand_ins(outcome) if outcome else []),
    ]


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


def _picture(image: Picture, text: str) -> Markup:
    return _html("picture", text=text, still=still(image, 2))


def _html(template: str, **values: object) -> Markup:
    return Markup(render(f"views/export/{template}.html", **values))
