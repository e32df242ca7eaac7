"""A file's text, cut into a piece for each element, so that one can change and the rest stay."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from xml.etree.ElementTree import Element

from btlab.formats.xml.document import RAW_AMPERSAND

TOKEN = re.compile(
    r"""<!--.*?--> | <\?.*?\?> | <!\[CDATA\[.*?\]\]> | <![^>]*>
    | (?P<tag> <(?:[^<>"']++|"[^"]*+"|'[^']*+')*+> )""",
    re.DOTALL | re.VERBOSE,
)
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
LOOSE_DASH = re.compile(r"-(?=-|\Z)")
ON_THE_SAME_LINE = re.compile(r"(?:[ \t]*<!--(?>.*?-->))+(?=[ \t]*[\r\n])", re.DOTALL)
NEWLINE = re.compile(r"\r\n|\r|\n")
MARGIN = re.compile(r"(?:\r\n|\r|\n)[ \t]*\Z")
NAME = re.compile(r"<([^\s/>]+)")
ATTRIBUTE = re.compile(r"""(\s*)([^\s=<>"']+)(\s*=\s*)("[^"]*"|'[^']*')""")
END = re.compile(r"\s*/?>\Z")
ENTITIES = str.maketrans({"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})


@dataclass(eq=False)
class Piece:
    """One element's text, with the comments that belong to it."""

    before: str
    """The space and the comments since the previous tag."""
    opening: str
    children: list[Piece] = field(default_factory=list)
    inside: str = ""
    """Whatever follows its last child."""
    closing: str = ""
    after: str = ""
    """A comment that ends its last line."""

    @property
    def margin(self) -> str:
        """The line end and the indentation before it, or "" if it does not begin a line."""
        return found[0] if (found := MARGIN.search(self.before)) else ""

    def text(self) -> str:
        below = "".join([child.text() for child in self.children])
        return f"{self.before}{self.opening}{below}{self.inside}{self.closing}{self.after}"

    def respell(self, was: Element, now: Element) -> None:
        """Change the tag and the attributes that differ, and keep the layout of the others."""
        found = list(ATTRIBUTE.finditer(self.opening))
        text = f"<{now.tag}"
        for space, key, equals, quoted in (match.groups() for match in found):
            if (value := now.get(key)) is not None:
                same = value == was.get(key)
                text += f"{space}{key}{equals}{quoted if same else _quoted(value, quoted[0])}"
        space = found[-1][1] if found else ""
        text += _attributes({k: v for k, v in now.items() if k not in was.attrib}, space or " ")
        self.opening = text + END.findall(self.opening)[0]
        if was.tag != now.tag and self.closing:
            self.closing = f"</{now.tag}>"

    def move(self, margin: str) -> None:
        """Indent it anew, with all that is inside it."""
        if (old := self.margin) and margin:
            self._shift(old, margin)
        elif old != margin:
            self.before = comments(self.before, margin) + margin

    def _shift(self, old: str, new: str) -> None:
        if old != new:
            spaces = re.compile(rf"""(<!--.*?-->|"[^"]*"|'[^']*')|{old}(?![\r\n])""", re.DOTALL)
            self.before, self.opening, self.inside = (
                spaces.sub(lambda match: match[1] or new, text)
                for text in (self.before, self.opening, self.inside)
            )
            for child in self.children:
                child._shift(old, new)


class Layout:
    """The pieces of a file whose top element is `root`, and the style that new ones follow."""

    def __init__(self, text: str, root: Element) -> None:
        self.pieces: dict[Element, Piece] = {}
        self.whole = Piece("", "")
        opened, elements, position = [self.whole], root.iter(), 0
        for token in (token for token in TOKEN.finditer(text) if token["tag"]):
            gap, tag, above = text[position : token.start()], token[0], opened[-1]
            position = token.end()
            if above.children and (remark := ON_THE_SAME_LINE.match(gap)):
                above.children[-1].after, gap = remark[0], gap[remark.end() :]
            if tag.startswith("</"):
                above.inside, above.closing = gap, tag
                opened.pop()
            else:
                self.pieces[next(elements)] = piece = Piece(gap, tag)
                above.children.append(piece)
                opened += [piece] * (not tag.endswith("/>"))
        self.whole.inside = text[position:]
        self.root = self.pieces[root]
        self.newline = found[0] if (found := NEWLINE.search(text)) else "\n"
        self.end = " />" if 2 * text.count(" />") > text.count("/>") else "/>"
        steps = (
            piece.children[0].margin.removeprefix(piece.margin or self.newline)
            for piece in reversed(self.pieces.values())
            if piece.children
        )
        self.step = next((step for step in steps if step and not step.strip(" \t")), "  ")

    def new(self, element: Element, margin: str) -> Piece:
        """Return the piece for an element that the file does not have."""
        piece = Piece(margin, f"<{element.tag}{_attributes(element.attrib, ' ')}{self.end}")
        if text := (element.text or "").strip():
            piece.inside = escape(text, quote=False)
        inner = margin and margin + self.step
        self.fill(piece, [self.new(child, inner) for child in element])
        return piece

    def margin_inside(self, piece: Piece) -> str:
        """Return the margin for a new child."""
        if piece.children:
            return piece.children[-1].margin
        return piece.margin and piece.margin + self.step

    def fill(self, piece: Piece, children: list[Piece]) -> None:
        """Give a piece its children, and an end tag only while it needs one."""
        is_empty = not children and not piece.inside.strip()
        if is_empty and piece.children:
            piece.opening, piece.inside, piece.closing = END.sub(self.end, piece.opening), "", ""
        elif not is_empty and not piece.closing:
            piece.opening = END.sub(">", piece.opening)
            piece.closing = f"</{NAME.findall(piece.opening)[0]}>"
        if children and not piece.children and not MARGIN.search(piece.inside):
            piece.inside += piece.margin
        piece.children = children

    def add(self, piece: Piece, element: Element, index: int | None = None) -> Piece:
        """Put a new element among a piece's children, by default as the last."""
        children, new = piece.children.copy(), self.new(element, self.margin_inside(piece))
        children.insert(len(children) if index is None else index, new)
        self.fill(piece, children)
        return new


def comments(text: str, margin: str) -> str:
    """Return only the comments of a text, each after a margin."""
    return "".join(margin + comment for comment in COMMENT.findall(text))


def strict(text: str) -> str:
    """Return a file as any XML parser reads it, once it is saved as UTF-8."""

    def value(match: re.Match[str]) -> str:
        quoted = RAW_AMPERSAND.sub("&amp;", match[4]).replace("<", "&lt;").replace("\n", "&#10;")
        return f"{match[1] or ' '}{match[2]}{match[3]}{quoted}"

    def mend(match: re.Match[str]) -> str:
        if match[0].startswith("<!--"):
            return f"<!--{LOOSE_DASH.sub('- ', match[0][4:-3])}-->"
        if match[0].startswith("<?xml "):
            wrong = r"""(encoding\s*=\s*["'])(?!utf-8["'])[\w.-]+"""
            right = re.sub(wrong, r"\1UTF-8", match[0], flags=re.IGNORECASE)
            return "" if match.start() else right  # It may stand only at the very start.
        if match["tag"]:
            return ATTRIBUTE.sub(value, match[0])
        return match[0] if match[0][0] == "<" else RAW_AMPERSAND.sub("&amp;", match[0])

    text = NEWLINE.sub("\n", text).lstrip("\ufeff").strip("\0\x1a \t\n")
    return re.sub(f"{TOKEN.pattern} | [^<]+", mend, text, flags=TOKEN.flags) + "\n"


def _attributes(attributes: Mapping[str, str], space: str) -> str:
    return "".join(f"{space}{key}={_quoted(value)}" for key, value in attributes.items())


def _quoted(value: str, quote: str = '"') -> str:
    entity = "&quot;" if quote == '"' else "&apos;"
    return quote + escape(value, quote=False).translate(ENTITIES).replace(quote, entity) + quote
