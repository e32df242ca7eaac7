"""From a file or a text to XML elements, as forgivingly as BehaviorTree.CPP reads them."""

import json
import re
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat

from btlab.trees import MAX_DEPTH, MAX_NODES, TreeError

MAX_BYTES = 10_000_000
TOO_DEEP = f"the tree passes the limit of {MAX_DEPTH} levels. Nest it less deeply."
SPARE_TAGS = 10_000
"""How many elements a file may have besides those of the largest tree."""

# Every part ends at the end of the text if not before, so that one pass is enough.
MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z) | <\?.*?(?:\?>|\Z) | <!\[CDATA\[.*?(?:\]\]>|\Z)
    | <\w(?:[^<>"']++|"[^"]*+"|'[^']*+')*+""",
    re.DOTALL | re.VERBOSE,
)
QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
RAW_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")


def read(path: Path) -> bytes:
    """Return the content of a file, or just enough of it to show that it is too large."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_BYTES + 1)
        problem = "it is a folder" if path.is_dir() else "there is no such file"
    except OSError as error:
        problem = str(error.strerror)
    raise TreeError(f"Cannot read {str(path)[:300]!r}: {problem}. Name an XML file, or pass XML.")


def parse(content: str | bytes, title: str, places: dict[Element, str]) -> Element:
    """Return the top element of a document called `title`, and add each element to `places`."""
    if len(content) > MAX_BYTES:
        raise TreeError(f"{title} passes the limit of {MAX_BYTES // 10**6} MB for a tree file.")
    text = content if isinstance(content, str) else decoded(content)[0]
    if "<" not in text:
        problem = "is not XML" if text.strip() else "is empty"
        raise TreeError(f"{title} {problem}. Name a file that has a <BehaviorTree>.")
    if text.count("/>") + text.count("</") > MAX_NODES + SPARE_TAGS or text.count("<") > 10**6:
        raise TreeError(f"{title} has too many tags. The limit for a tree is {MAX_NODES:,} nodes.")
    parser = expat.ParserCreate("utf-8")
    opened = [Element("")]

    def start(tag: str, attributes: dict[str, str]) -> None:
        opened.append(SubElement(opened[-1], tag, attributes))
        places[opened[-1]] = f"{title}, line {parser.CurrentLineNumber}"
        if len(opened) > MAX_DEPTH + 3:
            raise TreeError(f"{places[opened[-1]]}: {TOO_DEEP}")

    def keep(text: str) -> None:
        opened[-1].text = opened[-1].text or text.strip()

    def doctype(name: str, system: str | None, public: str | None, declares: int) -> None:
        if declares:
            raise TreeError(
                f"{title} declares entities or other rules in a DOCTYPE, which can make a small "
                "file huge. Remove the DOCTYPE, and write the values out."
            )

    parser.StartElementHandler, parser.EndElementHandler = start, lambda tag: opened.pop()
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = keep, doctype
    parser.buffer_text = True
    try:
        parser.Parse(_mended(text).encode(errors="replace"), True)
    except expat.ExpatError as error:
        last, line = opened[-1].tag, places.get(opened[-1], "").rpartition(", ")[2]
        inside = f", inside the <{last}> of {line}" if last else ""
        raise TreeError(
            f"{title}, line {error.lineno}: the XML is broken ({expat.ErrorString(error.code)})"
            f"{inside}. Check the quotes, and that every tag is closed."
        ) from None
    return opened[0][0]


def decoded(content: bytes) -> tuple[str, str]:
    """Return a file's text, with any byte order mark, and the encoding that gives the file again.

    Unicode is tried first, since editors change a file's encoding and leave its declaration.
    """
    declared = [name.decode() for name in ENCODING.findall(content[:200]) if b"16" not in name]
    unicode = json.detect_encoding(content).removesuffix("-sig")
    if unicode in ("utf-16", "utf-32"):
        unicode += "-le" if content[0] == 0xFF else "-be"
    elif unicode == "utf-8" and content.isascii() and declared and declared[0][-1] != "8":
        unicode = "ascii"
    for encoding in (unicode, *declared, "cp1252"):
        with suppress(ValueError, LookupError):
            return content.decode(encoding), encoding
    return content.decode("latin-1"), "latin-1"


def _mended(text: str) -> str:
    """Turn what BehaviorTree.CPP lets pass into strict XML, with the same line numbers."""

    def mend(match: re.Match[str]) -> str:
        markup = match[0]
        if markup.startswith(("<!--", "<?")) and markup.endswith(("-->", "?>")):
            return "\n" * markup.count("\n")
        if markup.startswith("<!"):
            return markup
        return QUOTED.sub(value, markup)

    def value(match: re.Match[str]) -> str:
        # Strict XML would turn a line end in a value into a space.
        quoted = match[0].replace("<", "&lt;").replace("\n", "&#10;").replace("\t", "&#9;")
        return quoted + " " + "\n" * match[0].count("\n")

    text = text.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return MARKUP.sub(mend, RAW_AMPERSAND.sub("&amp;", text))
