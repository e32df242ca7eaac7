"""Building small sites, and reading them as a visitor's browser does."""

from contextlib import contextmanager
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup

from btlab.course.site import pages


def notebook(*cells, **metadata):
    """Return a notebook's file. A cell that is given as plain text is code."""
    cells = [nbformat.v4.new_code_cell(it) if isinstance(it, str) else it for it in cells]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)).encode()


def build(files, out, source=None):
    """Build the pages, and return what was said."""
    said = []
    pages.build(files, out, said.append, source=source)
    return said


@cache
def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def broken_addresses(site):
    """Return each link or picture that leads nowhere in the site, or is fetched from outside it."""
    broken = []
    anchors = cache(lambda page: {it["id"] for it in read(page).find_all(id=True)})
    for page in site.rglob("*.html"):
        for part in read(page).find_all(lambda it: it.has_attr("href") or it.has_attr("src")):
            address = part.get("href", part.get("src"))
            parts = urlsplit(address)
            target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
            if parts.scheme or parts.netloc:
                is_sound = part.name == "a" and parts.scheme in ("", "http", "https", "mailto")
            elif target.is_relative_to(site / "run"):  # JupyterLite is built separately.
                is_sound = True
            else:
                is_sound = target.is_relative_to(site) and target.is_file()
                is_sound = is_sound and (
                    not parts.fragment or unquote(parts.fragment) in anchors(target)
                )
            if not is_sound:
                broken.append((page.relative_to(site).as_posix(), address))
    return broken


@contextmanager
def visited(browser, top, place, **options):
    """Open a page. An error, a missing file or a request that leaves `top` fails the test."""
    problems = []

    def route(asked):
        if asked.request.url.startswith(top):
            return asked.continue_()
        problems.append(asked.request.url)
        return asked.abort()

    options = {"viewport": {"width": 1366, "height": 768}, "color_scheme": "light"} | options
    with browser.new_page(**options) as page:
        page.set_default_timeout(60_000)
        page.route("**/*", route)
        page.fetched = []
        page.on("request", lambda request: page.fetched.append(request.url.removeprefix(top)))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda it: it.type == "error" and problems.append(it.text))
        page.goto(top + place)
        yield page
    assert problems == [], problems
