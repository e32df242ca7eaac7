"""Cells as a flat list of blocks, which layout.js shares out among the slides.

A block's `data-kind` is heading, text, code, output, question or answer. One with `data-step` waits
for a key, and one with `data-break` begins a slide.
"""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Comment, Tag
from markupsafe import Markup

from btlab.course.publishing.deck.cells import SlideCell
from btlab.course.publishing.deck.markup import code_html, markdown_html, parsed
from btlab.course.publishing.deck.outputs import attached, data_url, shown

NAVIGATION = re.compile(r"\s*(Previous|Next):")
INVITATION = re.compile(r"[^.?]*\byou have answered\b.*|\([^)]* first\.\)", re.IGNORECASE)


class Blocks:
    """Gathers the blocks of a notebook in `folder`, and notes on what a slide cannot show."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.html: list[Markup] = []
        self.notes: list[str] = []

    def add(self, each: SlideCell) -> None:
        self._each, cell = each, each.cell
        makers = {"markdown": lambda: self._markdown(cell.source), "code": self._code}
        blocks = list(makers[cell.cell_type]()) if cell.cell_type in makers else []
        mark = {"slide": "data-break", "subslide": "data-break", "fragment": "data-step"}
        if blocks and each.slide_type in mark:
            blocks[0][mark[each.slide_type]] = ""
        self.html += [Markup(block.decode()) for block in blocks]

    def _note(self, text: str) -> None:
        self.notes.append(f"In cell {self._each.number}, {text}")

    def _code(self) -> Iterator[Tag]:
        each = self._each
        if each.unsolved:
            self._note("the exercise has no solution. Make the slides from the solved notebook.")
        if each.code.strip():
            yield _block("code", parsed(code_html(each.code)))
        if each.solution:
            label = Markup('<p class="label">{}</p>').format(each.label)
            yield _step(_block("code", parsed(label + code_html(each.solution))))
        for output in each.cell.outputs:
            yield from self._output(output)

    def _output(self, output: Any) -> Iterator[Tag]:
        kind, content = shown(output)
        if kind == "html":
            html = self._standing_alone(content)
            part = html.select_one(".btlab-question[data-part]")
            block = _block(str(part["data-part"]) if part else "output", html)
            yield _step(block) if block["data-kind"] == "answer" else block
        elif kind == "markdown":
            yield from self._markdown(content)
        elif kind == "widget":
            self._note("a widget is left out, since it needs a kernel.")

    def _markdown(self, source: str) -> Iterator[Tag]:
        html = self._standing_alone(markdown_html(source, self._note))
        for part in html.select(".notebook-only"):
            part.extract()
        return _prose(html)

    def _standing_alone(self, html: str) -> BeautifulSoup:
        """Return the HTML with its pictures inside it, and with nothing that it would fetch."""
        soup = parsed(html)
        for part in soup.select("link, script[src], base, meta"):
            part.extract()
        for part in soup.select("img[src], :is(iframe, video, audio, source, embed)[src]"):
            address = str(part["src"])
            if url := address if address.startswith("data:") else self._picture(address):
                part["src"] = url
            else:
                self._note(f"{address} is only named. To show a picture, attach it to the cell.")
                name = str(part.get("alt") or address)
                part.replace_with(soup.new_tag("a", href=address, string=name))
        for link in soup.select("a[href]"):
            if str(link["href"]).startswith(("http:", "https:", "mailto:")):
                link["target"] = "_blank"
            else:  # A neighbouring file does not travel with the deck.
                link.name, link.attrs = "span", {"class": "link"}
        return soup

    def _picture(self, address: str) -> str | None:
        name = unquote(address)
        if url := attached(self._each.cell, address):
            return url
        kind, path = mimetypes.guess_type(name)[0] or "", self.folder / name
        if kind.startswith("image/") and "//" not in name and path.is_file():
            return data_url(kind, b64encode(path.read_bytes()).decode())
        return None


def _prose(parent: Tag) -> Iterator[Tag]:
    """Yield a block for each paragraph, list or table. A fold opens on a key, unless it hints."""
    for part in list(parent.children):
        if isinstance(part, Comment):
            continue
        if not isinstance(part, Tag):
            if part.text.strip():
                yield _block("text", part)
        elif part.name == "details":
            yield from _unfolded(part)
        elif part.name == "div" and not part.attrs:
            yield from _prose(part)
        elif not _is_empty(part) and not (part.select(".link") and NAVIGATION.match(part.text)):
            for item in filter(_is_empty, part.select("li")):
                item.extract()
            is_picture = not part.text.strip() and (part.name == "img" or part.img)
            kind = "output" if is_picture else "text"
            yield _block("heading" if part.name in ("h1", "h2", "h3") else kind, part)


def _unfolded(fold: Tag) -> Iterator[Tag]:
    summary = fold.summary.extract().text if fold.summary else ""
    if not re.search(r"\bhints?\b", summary, re.IGNORECASE) and (blocks := list(_prose(fold))):
        if label := INVITATION.sub("", summary).strip():
            blocks[0].insert(0, parsed(Markup('<p class="label">{}</p>').format(label)))
        yield from [_step(blocks[0]), *blocks[1:]]


def _is_empty(part: Tag) -> bool:
    return not (part.text.strip() or part.name in ("img", "svg") or part.select("img, svg"))


def _block(kind: str, content: Any) -> Tag:
    block = parsed("").new_tag("div", attrs={"data-kind": kind})
    block.append(content)
    return block


def _step(block: Tag) -> Tag:
    block["data-step"] = ""
    return block
