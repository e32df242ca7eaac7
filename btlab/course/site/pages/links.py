"""Leading each link and picture to its place in the site, and asking nothing of another host."""

import posixpath
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import Tag

from btlab.course.site.pages import manual
from btlab.course.site.pages.page import Page, slug
from btlab.course.writing import write_files

FETCHED = {"src", "poster", "data"}
EMBEDS = "img, iframe, video, audio, source, embed, object, script[src]"


class Links:
    """Mends the addresses of pages, and puts the files that they may lead to in `out`/files.

    An address that a template of ours has given from the top of the site is in `data-place`.
    """

    def __init__(
        self,
        files: Mapping[str, bytes],
        course: Sequence[Page],
        guide: Sequence[Page],
        out: Path,
        own_course: bool,
    ) -> None:
        self._out, self._guide = out, guide
        self._anchors = {page: page.anchors() for page in [*course, *guide]}
        self._manual: dict[str, Page | str] = {page.path: page for page in guide}
        write_files(files, out / "files")
        own: dict[str, Page | str] = {_key(path): f"files/{path}" for path in files}
        self._files = dict(own)
        for page in course:
            own[_key(page.path)] = page
            if posixpath.basename(page.path).lower() in ("readme.md", "index.md"):
                own[_key(posixpath.dirname(page.path))] = page
        self._course = self._manual | own
        if own_course:
            self._manual = self._course

    def mend(self, page: Page) -> None:
        for part in page.html.select("link, base, meta"):
            part.extract()
        for part in page.html.select(EMBEDS):
            self._embed(page, part)
        for link in page.html.select("a[href]"):
            self._link(page, link)
        for link in page.html.select("a[data-place]"):
            link["href"] = page.address(str(link.attrs.pop("data-place")))

    def _link(self, page: Page, link: Tag) -> None:
        address = str(link["href"])
        if _is_elsewhere(address):
            return
        path, _, fragment = address.partition("#")
        target = self._find(page, path) if path else page
        if link.has_attr("download"):
            target = self._files.get(_path_of(page, path), target)
        if isinstance(target, Page):
            anchor = self._anchor(page, target, fragment)
            way = "" if target is page and anchor else page.address(quote(f"{target.name}.html"))
            link["href"] = way + anchor
        elif target:
            link["href"] = page.address(quote(target)) + f"#{fragment}" * bool(fragment)
        else:
            if page not in self._guide:  # The manual also links to lessons of btlab's own course.
                page.notes.append(f"the link to {unquote(address)} leads to no file of the course.")
            link.name, link.attrs = "span", {}

    def _anchor(self, page: Page, target: Page, fragment: str) -> str:
        if not fragment:
            return ""
        for name in (unquote(fragment), slug(unquote(fragment))):
            if name in self._anchors[target]:
                return f"#{quote(name)}"
        page.notes.append(f"a link names the heading #{fragment}, which {target.path} lacks.")
        return ""

    def _embed(self, page: Page, part: Tag) -> None:
        part.attrs.pop("srcset", None)
        for attribute in sorted(FETCHED & part.attrs.keys()):
            address = str(part[attribute])
            if address.startswith("data:"):
                continue
            is_elsewhere = _is_elsewhere(address)
            if not is_elsewhere and (file := self._file(page, address)):
                part[attribute] = page.address(quote(file))
                continue
            why = "is on another host" if is_elsewhere else "is no file of the course"
            page.notes.append(f"{unquote(address)} {why}, so it is only named.")
            name = page.html.new_tag("span", string=str(part.get("alt") or address))
            if is_elsewhere and not part.find_parent("a"):
                name.name, name["href"] = "a", address
            part.replace_with(name)
            return

    def _find(self, page: Page, address: str) -> Page | str | None:
        path = _path_of(page, address)
        if page not in self._guide:
            return self._course.get(path) or self._file(page, address)
        # The syllabus links to the solved lessons, which the site must not have.
        return self._manual.get(path.replace("/solutions/", "/")) or self._file(page, address)

    def _file(self, page: Page, address: str) -> str | None:
        path = _path_of(page, address)
        if page not in self._guide:
            return str(self._files.get(path, "")) or None
        if (content := manual.file(path)) is None:
            return None
        write_files({path: content}, self._out / "manual/files")
        return f"manual/files/{path}"


def _is_elsewhere(address: str) -> bool:
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    return bool(parts.netloc or parts.scheme not in ("", "attachment"))


def _path_of(page: Page, address: str) -> str:
    path = unquote(address.partition("#")[0].partition("?")[0])
    return _key(posixpath.join(posixpath.dirname(page.path), path).lstrip("/"))


def _key(path: str) -> str:
    """A Mac may store "é" in a file's name as two signs, where a link has it as one."""
    return unicodedata.normalize("NFC", posixpath.normpath(path))
