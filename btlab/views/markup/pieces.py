"""Small pieces of HTML. A template includes one that is `Markup` without escaping it again."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from markupsafe import Markup

from btlab.assets import asset
from btlab.templates import render
from btlab.tracing.table import Table
from btlab.views.theme import MARKS, STYLES

CARDS = {"passed": ("success", "✓"), "failed": ("failure", "✗"), "unanswered": ("skipped", "…")}
SIGNS = {"success": "✓", "failure": "✗", "running": "▸", "halted": "■", "skipped": "–"}
NEUTRAL = "#8b6ce0"
"""For bars and for True, since a status's colour means nothing else."""


@lru_cache(maxsize=1024, typed=True)
def sentence_html(sentence: str) -> Markup:
    """Return a sentence with its `quoted` names set as code.

    >>> print(sentence_html("`a<b` ran."))
    <code>a&lt;b</code> ran.
    """
    return Markup(render("views/markup/sentence.html", parts=re.split("`([^`]+)`", sentence)))


@cache
def legend_html(states: frozenset[str] = frozenset(MARKS)) -> Markup:
    marks = {state: mark for state, mark in MARKS.items() if state in states}
    return Markup(render("views/markup/legend.html", marks=marks))


def in_view_html() -> str:
    """Return a script that keeps the output it is in on the screen, just after its cell is run."""
    return render("views/markup/in_view.html", script=asset("views/markup/in_view.js"))


def card_html(
    status: str, heading: str, score: str, lines: Sequence[str], code: str, hints: Sequence[str]
) -> str:
    """Return the card that a check shows. It is plain HTML, so it reads well with no kernel."""
    state, mark = CARDS[status]
    words = {"heading": heading, "score": score, "lines": lines, "code": code, "hints": hints}
    look = {"color": STYLES[state].color, "mark": mark}
    return render("views/markup/card.html", sentence=sentence_html, **words, **look)


def table_html(table: Table) -> str:
    """Return a table in which each status has its colour and its sign."""
    looks = {state: (STYLES[state].color, sign) for state, sign in SIGNS.items()}
    looks |= {state.upper(): look for state, look in looks.items()}
    looks |= dict.fromkeys(["True", "yes"], (NEUTRAL, "●"))
    looks |= dict.fromkeys(["False", "no"], ("", "○"))
    return render("views/markup/table.html", table=table, looks=looks, bar=NEUTRAL)
