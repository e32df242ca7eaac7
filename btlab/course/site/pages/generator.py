"""Handing the pages to Sphinx, which adds the theme, the menus and the search.

This module is also the extension that teaches Sphinx to read a page of HTML.
"""

import json
from collections.abc import Mapping, Sequence
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bs4 import Comment, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.parsers import Parser
from sphinx.util.docutils import docutils_namespace, patch_docutils

from btlab.assets import asset
from btlab.course.publishing.deck.markup import parsed
from btlab.course.site.pages.page import HEADINGS, Page
from btlab.course.writing import write_files
from btlab.templates import render

SETTINGS = {
    "extensions": [__name__],
    "source_suffix": {".page": "page"},
    "smartquotes": False,
    "html_theme": "furo",
    "html_theme_options": {"top_of_page_buttons": []},
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "html_permalinks_icon": "#",
    "html_css_files": ["btlab.css"],
    "pygments_dark_style": "github-dark",
}
ELEMENTS = ("replay", "quiz")
"""A page that has a <btlab-quiz> gets quiz.js, and so on."""
IMPORT = 'import(URL.createObjectURL(new Blob([{}], {{ type: "text/javascript" }})));\n'
"""A plain script that runs a module, since a page that is opened as a file may not fetch one."""


def generate(home: Page, groups: Mapping[str, Sequence[Page]], out: Path) -> None:
    """Write the pages to `out`, with a menu that has a part for each group."""
    menu = {
        caption: [(page.label, page.name) for page in pages] for caption, pages in groups.items()
    }
    pages = [home, *(page for pages in groups.values() for page in pages)]
    sources = {f"{page.name}.page": _dressed(page) for page in pages}
    sources["static/btlab.css"] = asset("course/site/pages/site.css")
    sources["static/duck.svg"] = render("course/site/pages/duck.svg")
    for element in ELEMENTS:
        module = json.dumps(asset(f"course/site/pages/{element}.js"))
        sources[f"static/{element}.js"] = IMPORT.format(module)
    with TemporaryDirectory() as name, patch_docutils(), docutils_namespace():
        folder = Path(name)
        write_files({path: text.encode(errors="replace") for path, text in sources.items()}, folder)
        title = "btlab" if home.html.select_one(".btlab-hero") else home.title
        settings = SETTINGS | {"project": title, "html_title": title, "btlab_menu": menu}
        settings |= {"html_static_path": [str(folder / "static")]}
        settings |= dict.fromkeys(["html_favicon", "html_logo"], str(folder / "static/duck.svg"))
        Sphinx(folder, None, out, folder / "trees", "html", settings, None, StringIO()).build()
    for unused in (".buildinfo", "objects.inv"):
        (out / unused).unlink(missing_ok=True)


def _dressed(page: Page) -> str:
    """Return a page's HTML, with the wrappers that the theme expects round code and tables."""
    for part in page.html.select("pre, table"):
        kind = "highlight" if part.name == "pre" else "table-wrapper"
        part.wrap(page.html.new_tag("div", attrs={"class": kind}))
        if part.name == "table" and not part.get("class"):
            part["class"] = "docutils"
    return page.html.decode()


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("btlab_menu", {}, "env")
    app.add_source_parser(_PageParser)
    app.add_node(Typeset, html=(_write_typeset, None))
    app.connect("html-page-context", _add_to_page)
    return {"parallel_read_safe": True}


def _add_to_page(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    context["metatags"] = context.get("metatags", "") + render("course/site/pages/head.html")
    for element in ELEMENTS:
        if f"<btlab-{element} " in context.get("body", ""):
            app.add_js_file(f"{element}.js", loading_method="defer")


class Typeset(nodes.Inline, nodes.TextElement):
    """A part of a heading that is HTML on the page, and plain text for the search."""


def _write_typeset(writer: Any, node: Typeset) -> None:
    writer.body.append(node["html"])
    raise nodes.SkipNode


class _PageParser(Parser):
    """Makes a section of each heading. What lies between the headings stays HTML."""

    supported = ("page",)

    def parse(self, inputstring: Any, document: nodes.document) -> None:
        opened: list[tuple[str, nodes.Element]] = [("h0", document)]
        for part in parsed(inputstring).children:
            if isinstance(part, Tag) and part.name in HEADINGS:
                while opened[-1][0] >= part.name:
                    opened.pop()
                title = nodes.title("", "", *map(_inline, part.children))
                section = nodes.section("", title, ids=[part["id"]])
                opened[-1][1].append(section)
                opened.append((part.name, section))
            elif not isinstance(part, Comment) and (html := _html(part)).strip():
                opened[-1][1].append(nodes.raw("", html, format="html"))
        env = document.settings.env
        if env.docname == "index":
            env.metadata["index"]["hide-toc"] = ""
            document += [_menu(*each) for each in env.config.btlab_menu.items()]


def _html(part: Any) -> str:
    return str(part.decode() if isinstance(part, Tag) else part.output_ready())


def _inline(part: Any) -> nodes.Node:
    if not isinstance(part, Tag):
        return nodes.Text(part.text)
    if part.name == "a" and part.get("href"):
        return nodes.reference("", "", *map(_inline, part.children), refuri=part["href"])
    return Typeset("", part.text or str(part.get("aria-label", "")), html=part.decode())


def _menu(caption: str, entries: list[tuple[str, str]]) -> nodes.Node:
    menu = addnodes.toctree(parent="index", caption=caption, entries=entries)
    menu.attributes |= {"maxdepth": 1, "glob": False, "hidden": True, "titlesonly": True}
    menu["includefiles"] = [name for _, name in entries]
    return menu
