"""Markdown, maths and code as HTML that looks the same on any machine."""

import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import tostring

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound
from ziamath.config import config
from ziamath.zmath import Latex

EM = 22
"""The size at which ziamath draws. A formula is then scaled to the text round it."""

# Formulas share a page, so each draws its own glyphs and has no ids that could clash.
config.svg2, config.precision = False, 2


def markdown_html(source: str, note: Callable[[str], None]) -> str:
    """Return Jupyter's kind of Markdown as HTML, and `note` any formula that cannot be set."""
    return MarkdownWithMath(renderer=_Renderer(note)).render(source)


def parsed(html: str) -> BeautifulSoup:
    return BeautifulSoup(str(html), "html.parser")


def code_html(code: str, language: str = "python") -> Markup:
    """Return coloured code, with an element for each line so that a slide can end at any."""
    try:
        lexer = PythonLexer() if language == "ipython" else get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    lines = highlight(code, lexer, HtmlFormatter(nowrap=True)).removesuffix("\n").split("\n")
    spans = Markup().join(Markup('<span class="line">{}\n</span>').format(Markup(x)) for x in lines)
    return Markup("<pre>{}</pre>").format(spans)


def formula_html(latex: str, *, inline: bool) -> str:
    """Return a formula as SVG outlines, which need no font."""
    formula = Latex(latex, size=EM, color="currentColor", inline=inline)
    if re.search(r"\\[a-zA-Z]", "".join(formula.mathml.itertext())):
        raise ValueError("It has a command that ziamath would only spell out.")
    svg = formula.svgxml()
    _, top, width, height = (float(number) / EM for number in svg.attrib["viewBox"].split())
    style = f"width: {width:.3f}em; vertical-align: {-(top + height):.3f}em"
    kind = "formula" if inline else "formula display"
    svg.attrib.update({"class": kind, "style": style, "role": "math", "aria-label": latex})
    return tostring(svg, encoding="unicode")


class _Renderer(IPythonRenderer):
    def __init__(self, note: Callable[[str], None]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self.note = note

    def block_code(self, code: str, info: str | None = None) -> str:
        return str(code_html(code, (info or "text").split()[0]))

    def inline_math(self, body: str) -> str:
        return self.formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return self.formula(body, inline=False)

    def latex_environment(self, name: str, body: str) -> str:
        if name.rstrip("*") == "equation":
            return self.block_math(body)
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def formula(self, latex: str, inline: bool) -> str:
        try:
            return formula_html(latex, inline=inline)
        except Exception:  # ziamath meets wrong LaTeX with whatever Python raises.
            self.note(f"the formula {latex.strip()} is shown as text. Check its LaTeX.")
            return str(Markup("<code>{}</code>").format(latex))

    def _embed_image_or_attachment(self, src: str) -> Any:
        """Leave pictures to the caller, who also finds those that are written as HTML."""
        return src
