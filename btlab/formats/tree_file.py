"""The file in which an editor keeps its tree. Nothing that someone else wrote there is lost."""

import os
import shutil
from codecs import BOM_UTF8
from itertools import count
from pathlib import Path
from secrets import token_hex
from textwrap import shorten

from btlab.formats.parts import GAP, Part
from btlab.formats.python_reading import read_python
from btlab.formats.vocabulary import Vocabulary
from btlab.formats.xml.leaves import ActionStub, ConditionStub
from btlab.formats.xml_drafts import XmlKeeper
from btlab.trees import TreeError, label

MAX_BYTES = 1_000_000
COPY = "{}_copy{}"


class ChangedElsewhereError(TreeError):
    """The file is no longer as it was last read or written."""


class TreeFile:
    """A tree as Python or as XML, by the ending of the file's name."""

    def __init__(self, file: object, words: Vocabulary) -> None:
        given = os.fspath(file) if isinstance(file, str | os.PathLike) else ""
        ending = Path(given).suffix.lower()
        if ending not in (".py", ".xml") or "\0" in given:
            raise TreeError(
                f"edit has file={label(given or file)}. Give a name that ends in .py or .xml, such "
                'as file="my_tree.py".'
            )
        self.path = Path(os.path.realpath(os.path.expanduser(given)))  # noqa: PTH111 (Path's raises on "~nobody".)
        self.name, self.is_xml, self.words = Path(given).name, ending == ".xml", words
        self.xml = XmlKeeper(words, self.path)
        self.seen = b""
        """What was last read from the file, or written to it."""

    def content(self) -> bytes:
        """Return what the file holds now. A missing file holds nothing."""
        try:
            with self.path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            return b""
        return content if content.strip() else b""

    def decode(self, content: bytes, shown: Part = GAP) -> tuple[Part, XmlKeeper]:
        """Return the tree in some content, and what keeps the rest of it once it is `self.xml`.

        If `shown` came from a tree of the same XML file, then that is the tree to return.
        """
        if len(content) > MAX_BYTES:
            raise TreeError(
                f"{self.name} passes the editor's limit of {MAX_BYTES // 10**6} MB. "
                "Edit one subtree at a time."
            )
        xml = XmlKeeper(self.words, self.path)
        try:
            if self.is_xml:
                return xml.read(content, shown.origin.tree_id if shown.origin else ""), xml
            return read_python(content.decode("utf-8-sig"), self.name, self.words.meanings), xml
        except UnicodeDecodeError:
            raise TreeError(f"{self.name} is not UTF-8 text. Save it as UTF-8.") from None
        except (RecursionError, MemoryError):
            raise TreeError(f"{self.name} is nested too deeply for the editor.") from None

    def has_more(self, content: bytes, top: Part) -> bool:
        """Say whether content has something, such as comments in Python, that a save would drop."""
        return (
            content.removeprefix(BOM_UTF8).split()
            != self.encode(top)[0].removeprefix(BOM_UTF8).split()
        )

    def stubbed(self, top: Part) -> str:
        """Return a sentence on the leaves of an XML file that have no function, or ""."""
        stubs = [part.title for _, part in top.walk() if part.kind in (ActionStub, ConditionStub)]
        names = [f"`{name}`" for name in dict.fromkeys(stubs) if name not in self.words.titles]
        if not names or not self.words.leaves:
            return ""
        listed = shorten(", ".join(names), 200, placeholder=" …")
        return f"The palette does not offer {listed}, so a stub stands in for each."

    def encode(self, top: Part) -> tuple[bytes, str]:
        """Return the content for a tree, and a sentence on what it lacks, or ""."""
        if self.is_xml:
            return self.xml.write(top)
        return f"{self.words.speller(top).source(top)}\n".encode(), ""

    def write(self, content: bytes) -> None:
        """Replace the file all at once, so that a crash leaves either the old or the new."""
        spare = self.path.with_name(f".btlab-{token_hex(8)}.tmp")
        _create(spare, content)
        try:
            if self.content() not in (b"", self.seen, content):
                raise ChangedElsewhereError
            if self.path.exists():
                self.path.open("r+b").close()  # Renaming would get round a read-only file.
                shutil.copymode(self.path, spare)
            spare.replace(self.path)
        finally:
            spare.unlink(missing_ok=True)

    def set_aside(self, content: bytes | None = None) -> str:
        """Copy some content, or else the file, to a new name beside it, and return that name."""
        content = self.path.read_bytes() if content is None else content
        for number in count(1):
            copy = self.path.with_stem(COPY.format(self.path.stem, number))
            if not os.path.lexists(copy):
                break
            if copy.is_file() and copy.read_bytes() == content:
                return copy.name
        _create(copy, content)
        return copy.name


def _create(path: Path, content: bytes) -> None:
    """Make a new file that is whole and on the disk, or else none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink()
        raise
