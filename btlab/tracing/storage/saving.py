"""Recordings as JSON files. recording.schema.json describes the format."""

import json
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from btlab.motion.tiles import Layout
from btlab.tracing.model import AgentState, Fields, StoredFrame, Terrain
from btlab.tracing.model.fields import PICTURES, Packed
from btlab.tracing.model.outline import STORED, Outline
from btlab.tracing.model.rope import Rope
from btlab.tracing.model.stored import NO_DRAWINGS
from btlab.tracing.model.trace import Plans, Trace
from btlab.tracing.storage import drawings
from btlab.tracing.storage.files import write_whole
from btlab.tracing.storage.loading import Reader
from btlab.tracing.storage.looks import look_data
from btlab.tracing.storage.tiles import tile_data
from btlab.trees import TreeError

FORMAT, VERSION = "btlab recording", 2
TABLES = "nodes", "plans", "passes", "texts", "looks", "values", "scenery"
MAX_BYTES = 200_000_000


def save(frames: Iterable[StoredFrame], focus: str, path: str | PathLike[str]) -> None:
    writer = Writer()
    rows = [writer.frame(stored) for stored in frames]
    header = {"format": FORMAT, "version": VERSION, "focus": focus}
    document = header | writer.tables | {"frames": rows}
    content = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    if len(content) > MAX_BYTES:
        raise TreeError(
            f"This recording would take {len(content) / 1e6:.0f} MB, and the limit for a file is "
            f"{MAX_BYTES / 1e6:.0f} MB. Record fewer ticks or fewer sprites."
        )
    write_whole(Path(path), content)


def load(path: str | PathLike[str]) -> tuple[list[StoredFrame], str]:
    document = _document(Path(path).expanduser())
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise TreeError(f"{path} is JSON, but not a btlab recording. Give a file from rec.save().")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise TreeError(
            f"{path} has format version {version}, and this btlab reads up to {VERSION}. "
            "Upgrade btlab to open it."
        )
    try:
        return Reader(document).read()
    except (ValueError, RecursionError, OverflowError) as error:
        raise TreeError(f"{path} is damaged: {error}. Save the recording again.") from error


def _document(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > MAX_BYTES
            content = b"" if too_large else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TreeError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from error
    if too_large or len(content) > MAX_BYTES:
        raise TreeError(
            f"{path} is over {MAX_BYTES / 1e6:.0f} MB, the limit for a recording. "
            "Record fewer ticks or fewer sprites."
        )
    try:
        return json.loads(content, parse_constant=str)  # NaN becomes text, as it does in `plain`.
    except (ValueError, RecursionError) as error:
        if not content.strip() or FORMAT.encode() in content[:100]:
            raise TreeError(
                f"{path} is cut off or damaged ({error}). Copy or save the recording again."
            ) from error
        raise TreeError(f"{path} is not a btlab recording. Give a file from rec.save().") from error


class Writer:
    def __init__(self) -> None:
        self.tables: dict[str, list[Any]] = {table: [] for table in TABLES}
        self._by_identity: dict[int, int] = {}
        self._by_content: dict[tuple[str, str], int] = {}
        self._drawings = NO_DRAWINGS
        self._tiles: Layout | None = None

    def index(self, table: str, thing: Any, encode: Callable[[Any], Any]) -> int:
        """Return where `thing` is in a table, adding it unless it or its double is there."""
        if id(thing) not in self._by_identity:
            data, rows = encode(thing), self.tables.setdefault(table, [])
            where = self._by_content.setdefault((table, repr(data)), len(rows))
            if where == len(rows):
                rows.append(data)
            self._by_identity[id(thing)] = where
        return self._by_identity[id(thing)]

    def frame(self, stored: StoredFrame) -> dict[str, Any]:
        drawn = drawings.changes(self._drawings, stored.drawings, self.index)
        tiles = tile_data(self._tiles, stored.tiles, self.value)
        self._drawings, self._tiles = stored.drawings, stored.tiles
        return {
            "tick": stored.tick,
            "event": stored.event,
            "agents": {name: self.agent(agent) for name, agent in stored.agents.items()},
            "blackboard": self.index("values", stored.blackboard, self.fields),
            "world": self.index("values", stored.world, self.fields),
            "scenery": stored.terrain and self.index("scenery", stored.terrain, Terrain._asdict),
            **tiles,
        } | ({"drawn": drawn} if drawn else {})

    def agent(self, agent: AgentState) -> list[Any]:
        trace, fields, body, boards = agent
        return [
            trace and self.index("passes", trace, self.trace),
            self.index("values", fields, self.fields),
            body and [list(body.numbers), *body[1 : 4 if body.field_of_view is None else 5]],
            *(self.index("values", part, self.fields) for part in boards if boards.notes),
        ]

    def fields(self, fields: Fields) -> dict[str, Any]:
        return {key: self.value(value) for key, value in fields.kept.items()}

    def value(self, kept: Any) -> Any:
        if isinstance(kept, PICTURES):
            return {"look": self.index("looks", kept, look_data)}
        if not isinstance(kept, Packed):
            return kept
        is_short_list = isinstance(kept.rope, str) and kept.rope.startswith("[")
        return kept.unpack() if is_short_list else {"text": self.text(kept.rope)}

    def text(self, rope: Rope) -> int:
        def encode(rope: Rope) -> str | list[int]:
            return rope if isinstance(rope, str) else [self.text(part) for part in rope]

        return self.index("texts", rope, encode)

    def trace(self, trace: Trace) -> dict[str, Any]:
        return {
            "plans": self.index("plans", trace.plans, self.plans),
            "tree": trace.tree,
            "status": None if trace.status is None else trace.status.value,
            "steps": trace.entries,
            "spawned": [[path, self.node(node)] for path, node in trace.spawned.items()],
        }

    def plans(self, plans: Plans) -> list[Any]:
        return [[name, self.node(plan)] for name, plan in plans.items()]

    def node(self, node: Outline) -> int:
        def encode(node: Outline) -> dict[str, Any]:
            fields = {key: getattr(node, key) for key in (*STORED, "source")}
            return fields | {"children": [self.node(child) for child in node.children]}

        return self.index("nodes", node, encode)
