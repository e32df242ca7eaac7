"""The list, in a course folder, of what btlab put there. docs/starting.md gives its format."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

FILE = ".btlab-course.json"
VERSION = 1


@dataclass
class Item:
    """What is known of one file of the course."""

    untouched: list[str] = field(default_factory=list)
    """A copy with one of these fingerprints holds no work."""
    given: str = ""
    """The fingerprint of the latest version that has reached the student."""
    offered: int | None = None
    """The number of the copy that brought that version, if it was put beside their work."""


@dataclass
class Receipt:
    """The list of one folder."""

    source: Path | None = None
    """The teacher's folder that the course comes from, or None for btlab's own course."""
    files: dict[str, Item] = field(default_factory=dict)
    stamp: str = ""
    """The state of the teacher's folder when the last update was finished."""
    is_damaged: bool = False
    is_newer: bool = False

    def as_file(self) -> bytes:
        files = {name: asdict(item) for name, item in sorted(self.files.items())}
        source = self.source and str(self.source)
        data = {"version": VERSION, "from": source, "stamp": self.stamp, "files": files}
        return json.dumps(data, indent=1).encode() + b"\n"


def read_receipt(folder: Path) -> Receipt:
    """Return as much as can be read of a folder's list. With less, fewer files are replaced."""
    try:
        data = json.loads((folder / FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return Receipt()
    except (OSError, ValueError, RecursionError):
        return Receipt(is_damaged=True)
    match data:
        case {"version": int(version)} if version > VERSION:
            return Receipt(is_newer=True)
        case {"version": 1, "from": str() | None as source, "files": dict(files)} if "\0" not in (
            source or ""
        ):
            inside = [name for name in files if all(part.strip(".") for part in name.split("/"))]
            items = {name: item for name in inside if (item := _item(files[name]))}
            return Receipt(Path(source) if source else None, items, str(data.get("stamp", "")))
    return Receipt(is_damaged=True)


def _item(fields: object) -> Item | None:
    match fields:
        case {"untouched": list(known), "given": str(given), "offered": int() | None as offered}:
            return Item(list(map(str, known)), given, offered)
    return None
