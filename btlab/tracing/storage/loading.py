"""Turning a recording's JSON back into frames.

The schema checks each value. What it cannot see, such as an index that leads nowhere, is checked
here, so that nothing fails later. Only the JSON in `texts` waits until it is read: checking every
version of a long list would take as long as recording it did.
"""

from array import array
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from btlab.motion import Vector
from btlab.tracing.analysis.explain import explain
from btlab.tracing.analysis.narrate import narrate
from btlab.tracing.model import AgentState, Body, Entry, Fields, StoredFrame, Terrain, Trace, plain
from btlab.tracing.model.fields import Packed, keep
from btlab.tracing.model.outline import STORED, Outline
from btlab.tracing.model.rope import Rope
from btlab.tracing.model.stored import NO_DRAWINGS, Boards
from btlab.tracing.storage import drawings, schema, version1
from btlab.tracing.storage.looks import look_from
from btlab.tracing.storage.tiles import MapReader
from btlab.trees import MAX_DEPTH, MAX_NODES, Status
from btlab.trees.machine import ANY

T = TypeVar("T")
MAX_TEXT, MAX_TEXT_DEPTH = 200_000_000, 50


class Reader:
    """Reads the tables in order. A ValueError names the row that is wrong."""

    def __init__(self, document: dict[str, Any]) -> None:
        schema.check(document)
        self.document, self.is_old = document, document["version"] == 1
        self.tables: dict[str, list[Any]] = {}
        self.maps = MapReader(partial(self._row, "looks"))
        self.depths: list[int] = []
        self.old_kinds: dict[int, str] = {}
        self.sprite_values: set[int] = set()
        self.board_notes: set[int] = set()
        self.text_sizes: list[tuple[int, int]] = []
        """The length and the depth of each text."""
        self.latest: dict[str, Any] = {}
        """The last value that was kept under each field's name, for the next to share with."""

    def read(self) -> tuple[list[StoredFrame], str]:
        self._table("nodes", self._node)
        self._table("plans", lambda plans: {name: self._row("nodes", i) for name, i in plans})
        self._table("passes", self._trace)
        self._table("texts", self._text)
        self._table("looks", look_from)
        self._table("values", self._fields)
        self._table("scenery", _terrain)
        self._table("marks", drawings.read_mark)
        self._table("sheets", lambda row: drawings.read_sheet([self._row("marks", i) for i in row]))
        frames = self._table("frames", self._frame)
        for index in self.sprite_values:
            schema.check(self.tables["values"][index].kept, f"values[{index}]", "sprite")
        for index in self.board_notes:
            schema.check(dict(self.tables["values"][index]), f"values[{index}]", "board_notes")
        focus = self.document["focus"]
        # A world's frames may lack their sprite, which can come late or leave early.
        _need(frames[0].terrain or focus in frames[0].agents, f"there is no agent {focus!r}")
        return frames, focus

    def _table(self, table: str, read: Callable[[Any], T]) -> list[T]:
        rows = self.tables[table] = []
        for index, data in enumerate(self.document.get(table, ())):
            try:
                rows.append(read(data))
            except (LookupError, ValueError) as error:
                cause = f"{error} is missing" if isinstance(error, KeyError) else error
                raise ValueError(f"in {table}[{index}], {cause}") from error
        return rows

    def _row(self, table: str, index: int | None) -> Any:
        rows = self.tables[table]
        _need(index is None or index < len(rows), f"there is no {table}[{index}]")
        return None if index is None else rows[index]

    def _node(self, data: dict[str, Any]) -> Outline:
        if self.is_old:
            version1.upgrade_node(data)
            schema.check(data["machine"], "settings", "machine")
        children = tuple(self._row("nodes", index) for index in data["children"])
        self.depths.append(1 + max((self.depths[index] for index in data["children"]), default=0))
        size = 1 + sum(child.size for child in children)
        _need(self.depths[-1] <= MAX_DEPTH, f"the tree passes the depth limit of {MAX_DEPTH}")
        _need(size <= MAX_NODES, f"the tree passes the limit of {MAX_NODES:,} nodes")
        if machine := data["machine"]:
            states = machine["states"]
            for source, target, _, _ in machine["transitions"]:
                _need(source in (*states, ANY) and target in states, "a transition has no state")
        data.setdefault("labels", False)
        data.setdefault("caveat", "")
        fields = {key: plain(data[key]) for key in STORED}
        fields["roles"] = tuple(data["roles"])
        node = Outline(**fields, children=children, size=size)
        vars(node)["source"], self.old_kinds[id(node)] = data["source"], data.get("kind", "")
        return node

    def _trace(self, data: dict[str, Any]) -> Trace:
        status = None if data["status"] is None else Status(data["status"])
        trace = Trace(self._row("plans", data["plans"]), data["tree"], status)
        _need(trace.tree in trace.plans, f"there is no tree {trace.tree!r}")
        trace.spawned = {tuple(path): self._row("nodes", i) for path, i in data["spawned"]}
        trace.entries = [Entry(tuple(path), *rest) for path, *rest in data["steps"]]
        for path in {*trace.spawned, *(entry.path for entry in trace.entries)}:
            _need(len(path) < MAX_DEPTH, f"a path passes the depth limit of {MAX_DEPTH}")
            _need(trace.has(path), f"there is no node at {list(path)}")
        if self.is_old:
            trace.entries = list(version1.upgraded_entries(trace, self.old_kinds))
        _need(all(map(trace.has, trace.labels)), "a label is for no node")
        narrate(trace)  # A trace that can be told and explained is whole.
        for path in {entry.path for entry in trace.entries if entry.what == "order"}:
            for child, _ in trace.children(path, trace.node(path)):
                explain(trace, child)
        return trace

    def _text(self, data: str | list[int]) -> Rope:
        if isinstance(data, str):
            self.text_sizes.append((max(len(data), 1), 0))
            return data
        rope = tuple(self._row("texts", index) for index in data)
        lengths, depths = zip(*(self.text_sizes[index] for index in data), strict=True)
        _need(sum(lengths) <= MAX_TEXT, f"the text passes the limit of {MAX_TEXT:,} characters")
        _need(max(depths) < MAX_TEXT_DEPTH, f"the text passes the depth limit of {MAX_TEXT_DEPTH}")
        self.text_sizes.append((sum(lengths), 1 + max(depths)))
        return rope

    def _fields(self, data: dict[str, Any]) -> Fields:
        for key, value in data.items():
            if isinstance(value, dict) and not self.is_old:
                schema.check(value, repr(key), "look_reference" if "look" in value else "reference")
                look = self._row("looks", value.get("look"))
                self.latest[key] = look or Packed(self._row("texts", value["text"]))
            else:
                value = value if isinstance(value, list | dict) else plain(value)
                self.latest[key] = keep(value, self.latest.get(key))
        return Fields({key: self.latest[key] for key in data})

    def _frame(self, data: dict[str, Any]) -> StoredFrame:
        agents = {name: self._agent(*agent) for name, agent in data["agents"].items()}
        blackboard, world = (self._row("values", data[key]) for key in ("blackboard", "world"))
        terrain = self._row("scenery", data["scenery"])
        _need(
            not terrain or all(a.body or a.trace for a in agents.values()),
            "a sprite has no position",
        )
        drawn = NO_DRAWINGS
        for last in self.tables["frames"][-1:]:
            drawn = last.drawings
            _need(data["tick"] == last.tick + 1, f"the tick should be {last.tick + 1}")
            _need(bool(terrain) == bool(last.terrain), "the world comes or goes")
        drawn = drawings.changed(drawn, data.get("drawn", []), partial(self._row, "sheets"), agents)
        event, tiles = plain(data["event"]), self.maps.read(data, terrain and terrain.size)
        return StoredFrame(data["tick"], event, agents, blackboard, world, terrain, drawn, tiles)

    def _agent(self, trace: int | None, values: int, body: Any, *boards: int) -> AgentState:
        if body is not None:
            numbers, labels, route, *senses = body
            _need(len(numbers) == 8 + 2 * len(labels), "a sprite's numbers are incomplete")
            self.sprite_values.add(values)
            labels = tuple(map(tuple, labels))
            body = Body(array("d", numbers), labels, _points(route), *senses)
        state = AgentState(self._row("passes", trace), self._row("values", values), body)
        if not boards:
            return state
        _need(len(boards) == 2, "an agent's blackboards are incomplete")
        self.board_notes.add(boards[1])
        return state._replace(boards=Boards(*(self._row("values", index) for index in boards)))


def _need(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _points(pairs: list[list[float]]) -> tuple[Vector, ...]:
    return tuple(Vector(*pair) for pair in pairs)


def _terrain(data: dict[str, Any]) -> Terrain:
    obstacles = tuple(map(_points, data["obstacles"]))
    return Terrain(Vector(*data["size"]), data["ground"], data["pace"], obstacles)
