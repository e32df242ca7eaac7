"""Small pieces of HTML. Each is `Markup`, so a template includes it without escaping it again."""

import re

from markupsafe import Markup

from btlab.templates import render
from btlab.views.theme import MARKS


def sentence_html(sentence: str) -> Markup:
    """Return a sentence with its `quoted` names set as code.

    >>> print(sentence_html("`a<b` ran."))
    <code>a&lt;b</code> ran.
    """
    return Markup(render("views/markup/sentence.html", parts=re.split("`([^`]+)`", sentence)))


def legend_html() -> Markup:
    return Markup(render("views/markup/legend.html", marks=MARKS))
