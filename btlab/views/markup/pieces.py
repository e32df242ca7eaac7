"""Small pieces of HTML. A template includes one that is `Markup` without escaping it again."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from btlab.templates import render
from btlab.views.theme import MARKS, STYLES

CARDS = {"passed": ("success", "✓"), "failed": ("failure", "✗"), "unanswered": ("skipped", "…")}


def sentence_html(sentence: str) -> Markup:
    """Return a sentence with its `quoted` names set as code.

    >>> print(sentence_html("`a<b` ran."))
    <code>a&lt;b</code> ran.
    """
    return Markup(render("views/markup/sentence.html", parts=re.split("`([^`]+)`", sentence)))


def legend_html() -> Markup:
    return Markup(render("views/markup/legend.html", marks=MARKS))


def card_html(
    status: str, heading: str, score: str, lines: Sequence[str], code: str, hints: Sequence[str]
) -> str:
    """Return the card that a check shows. It is plain HTML, so it reads well with no kernel."""
    state, mark = CARDS[status]
    words = {"heading": heading, "score": score, "lines": lines, "code": code, "hints": hints}
    look = {"color": STYLES[state].color, "mark": mark}
    return render("views/markup/card.html", sentence=sentence_html, **words, **look)
