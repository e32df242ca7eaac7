"""One page, as HTML whose links still are as its author wrote them."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bs4 import BeautifulSoup, Tag

from btlab.course.publishing.deck.markup import markdown_html, parsed
from btlab.trees import TreeError

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(eq=False)
class Page:
    """A page's content. It begins with its title, the only h1, and every heading has an id."""

    path: str
    """The file that it was made from."""
    html: BeautifulSoup
    notes: list[str] = field(default_factory=list)
    """What the page cannot show as it was written."""
    name: str = "index"
    """Its place in the site, without ".html"."""
    summary: str = ""
    thumbnail: str = ""

    def __post_init__(self) -> None:
        first = self.html.find(HEADINGS, recursive=False)
        if not first or first.name != "h1" or not first.text.strip():
            first = self.html.new_tag("h1", string=PurePosixPath(self.path).stem)
        self.html.insert(0, first.extract())
        self.heading: Tag = first
        self.anchor_headings()

    def anchor_headings(self) -> None:
        taken = self.anchors()
        for heading in self.html.find_all(HEADINGS):
            if heading.name == "h1" and heading is not self.heading:
                heading.name = "h2"
            if not heading.get("id"):
                heading["id"] = _unused(slug(heading.text), taken)

    def anchors(self) -> set[str]:
        """Return the names of the places that a link can lead to."""
        tags = self.html.find_all(True)
        names = (it.get("id") or (it.name == "a" and it.get("name")) for it in tags)
        return set(map(str, filter(None, names)))

    @property
    def title(self) -> str:
        return " ".join(self.heading.text.split())

    @property
    def label(self) -> str:
        """Its name in a list, whose caption has said that it is a case study."""
        name = self.title.removeprefix("Case study: ")
        return name if name == self.title else name[:1].upper() + name[1:]

    def address(self, place: str) -> str:
        """Return the way from this page to a place that is given from the top of the site."""
        return "../" * self.name.count("/") + place


def markdown_page(path: str, content: bytes) -> Page:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise TreeError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    notes: list[str] = []
    return Page(path, parsed(markdown_html(text, notes.append)), notes)


def slug(heading: str) -> str:
    """Return the anchor that GitHub gives a heading. Jupyter's anchor comes to the same.

    >>> slug("Is it `done`?"), slug("Is-it-done?")
    ('is-it-done', 'is-it-done')

    Sphinx's search uses an anchor as a CSS selector, which may not begin with a digit.

    >>> slug("5. Halting"), slug("5-halting"), slug("?")
    ('part-5-halting', 'part-5-halting', 'part-')
    """
    name = re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
    return name if re.match(r"[^\d-]", name) else f"part-{name}"


def in_order(paths: Iterable[str]) -> list[str]:
    """Sort paths as a person does.

    >>> in_order(["week10.ipynb", "Week2.ipynb"])
    ['Week2.ipynb', 'week10.ipynb']
    """
    return sorted(paths, key=lambda it: (re.sub(r"\d+", lambda n: n[0].zfill(20), it.lower()), it))


def name_pages(pages: Sequence[Page], folder: str, inside: str = ".") -> None:
    """Give each page a place of its own in `folder`, with no sign that means something in a URL."""
    taken: set[str] = set()
    for page in pages:
        stem = posixpath.splitext(posixpath.relpath(page.path, inside))[0]
        plain = re.sub(r"[^\w/-]+", "-", unicodedata.normalize("NFC", stem).lower())
        page.name = f"{folder}/{_unused(plain, taken)}"


def _unused(name: str, taken: set[str]) -> str:
    found, number = name, 0
    while found in taken:
        found = f"{name}-{(number := number + 1)}"
    taken.add(found)
    return found
