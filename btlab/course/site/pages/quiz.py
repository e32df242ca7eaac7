"""A prediction that is answered on a page. The verdict on every guess is worked out beforehand."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from btlab.templates import render
from btlab.tracing.model import path_text
from btlab.views.markup.pieces import legend_html, sentence_html
from btlab.views.prediction.prediction import (
    EXPECTED,
    VERDICTS,
    Prediction,
    remark_on,
    verdict_on,
)
from btlab.views.prediction.state import PredictionState
from btlab.views.theme import MARKS
from btlab.views.tree.diagram import Diagram, boxes_of
from btlab.views.view import View


def quiz_html(view: Prediction, html_of: Callable[[View[Any]], Markup]) -> Markup:
    """Return an element for quiz.js. `html_of` makes the view of what happened."""
    state = view.state
    data = _choosing(view) if state.options else _marking(state)
    outcome = state.outcome()
    html = render(
        "course/site/pages/quiz.html",
        data=data,
        question=sentence_html(state.question),
        options=list(map(sentence_html, state.labels)),
        tick=state.tick,
        marks=MARKS,
        legend=legend_html(),
        outcome=html_of(outcome) if outcome else "",
    )
    return Markup(html)


def _choosing(view: Prediction) -> dict[str, object]:
    state = view.state
    if view.correct is None:
        view.choose(state.options[0])
    assert state.right is not None
    verdicts = [verdict_on(state.labels, n, state.right) for n in range(len(state.labels))]
    return {"right": state.right, "verdicts": verdicts}


def _marking(state: PredictionState) -> dict[str, object]:
    assert state.before and state.before.trace
    state.outcome()
    remarks = [
        (path_text(path), {guess: remark_on(state, path, node, guess) for guess in EXPECTED})
        for path, node in state.frame.trace.plan.walk()
    ]
    return {
        "svg": Diagram(boxes_of(state.before.trace)).svg,
        "marks": MARKS,
        "order": list(EXPECTED),
        "required": {path_text(path): state.titles[path] for path in state.required},
        "remarks": remarks,
        "verdicts": VERDICTS,
    }
