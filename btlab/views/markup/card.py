"""The card that a check shows. It is plain HTML, so that it reads well with no kernel."""

from collections.abc import Sequence

from btlab.templates import render
from btlab.views.markup.pieces import sentence_html
from btlab.views.theme import STYLES

LOOKS = {"passed": ("success", "✓"), "failed": ("failure", "✗"), "unanswered": ("skipped", "…")}


def card_html(
    status: str, heading: str, score: str, lines: Sequence[str], code: str, hints: Sequence[str]
) -> str:
    state, mark = LOOKS[status]
    words = {"heading": heading, "score": score, "lines": lines, "code": code, "hints": hints}
    look = {"color": STYLES[state].color, "mark": mark}
    return render("views/markup/card.html", sentence=sentence_html, **words, **look)
