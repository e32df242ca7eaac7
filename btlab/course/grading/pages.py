"""What the feedback and the class report share."""

from markupsafe import Markup

from btlab.templates import render
from btlab.views.markup.pieces import sentence_html

SIGNATURE = '<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="btlab grade">'
"""How every page begins, by which a later grading knows the pages that it may delete."""
SYMBOLS = {"passed": "✓", "failed": "✗", "unanswered": "○"}
LONGEST_TEXT = 2000


def page(template: str, title: str, **values: object) -> bytes:
    """Return a whole page from one of this folder's templates."""
    return f"{SIGNATURE}\n{piece(template, title=title, **values)}".encode(errors="replace")


def piece(template: str, **values: object) -> Markup:
    """Return the HTML of one of this folder's templates."""
    helpers = {"number": number, "prose": _prose, "cut": cut, "symbols": SYMBOLS}
    return Markup(render(f"course/grading/{template}", **helpers, **values))


def number(value: float | None) -> str:
    """Return a score without a needless decimal point, or nothing for no score.

    >>> number(2.0), number(0.1 + 0.2), number(None)
    ('2', '0.3', '')
    """
    return "" if value is None else f"{round(value, 4):.10g}"


def cut(text: str, longest: int = LONGEST_TEXT) -> str:
    """Return the text, or its start and a word on the rest.

    >>> cut("quack quack", 5)
    'quack … (6 more characters)'
    """
    more = len(text) - longest
    return f"{text[:longest]} … ({more:,} more characters)" if more > 0 else text


def _prose(text: str) -> Markup:
    return sentence_html(cut(text))
