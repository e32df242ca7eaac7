"""Tiles in a recording's file. A frame has only what differs from the frame before."""

from collections.abc import Callable
from typing import Any

from btlab.motion.map_text import MAX_CELLS, MAX_SIDE
from btlab.motion.tiles import Layout, Tile
from btlab.tracing.model.maps import changed_cells, is_alike

MAX_ROWS = 100_000_000
"""Each change of a tile takes a new list of the rows, so a small file could fill the memory."""


def tile_data(
    last: Layout | None, new: Layout | None, look: Callable[[Any], Any]
) -> dict[str, Any]:
    """Return what a frame must say of its tiles, if anything. `look` gives a look's data."""
    if new is None or new == last:
        return {}
    if last and is_alike(last, new):
        changes = [[x, y, new.rows[y][x]] for x, y in changed_cells(last, new)]
        if len(changes) <= len(new.rows) * len(new.rows[0]) / 12:  # Or else the rows are shorter.
            return {"tiles": changes}
    kinds = {key: [it.color, look(it.look), it.solid] for key, it in new.kinds.items()}
    return {"map": {"rows": new.rows, "kinds": kinds, "cell": new.cell}}


class MapReader:
    """Reads the tiles of frames that fit the schema, in order. It may raise a ValueError."""

    def __init__(self, look: Callable[[int], Any]) -> None:
        self._look, self._rows = look, 0
        self._layout: Layout | None = None

    def read(self, frame: dict[str, Any], size: tuple[float, float] | None) -> Layout | None:
        """Return the tiles of the next frame, whose world has this size."""
        if "map" in frame:
            self._layout = self._whole(frame["map"])
        for column, row, character in frame.get("tiles", ()):
            if self._layout is None or not self._layout.walls.has((column, row)):
                raise ValueError(f"there is no cell {column, row}")
            _check_known(character, self._layout)
            self._layout = self._layout.with_tile((column, row), character)
            self._rows += len(self._layout.rows)
            if self._rows > MAX_ROWS:
                raise ValueError(f"the changes of tiles pass the limit of {MAX_ROWS:,} rows")
        if (it := self._layout) and size != (len(it.rows[0]) * it.cell, len(it.rows) * it.cell):
            raise ValueError("the map does not have the size of its world")
        return self._layout

    def _whole(self, data: dict[str, Any]) -> Layout:
        rows, width = tuple(data["rows"]), len(data["rows"][0])
        if any(len(row) != width for row in rows):
            raise ValueError("the rows of the map are not equally long")
        if max(width, len(rows)) > MAX_SIDE or width * len(rows) > MAX_CELLS:
            raise ValueError(
                f"the map passes the limit of {MAX_CELLS:,} cells, or {MAX_SIDE:,} on a side"
            )
        kinds = {
            key: Tile(color, self._look(look["look"]) if isinstance(look, dict) else look, solid)
            for key, (color, look, solid) in data["kinds"].items()
        }
        layout = Layout(rows, kinds, data["cell"])
        _check_known("".join(rows), layout)
        return layout


def _check_known(characters: str, layout: Layout) -> None:
    if unknown := set(characters) - layout.kinds.keys():
        raise ValueError(f"the map has no kind of tile for {min(unknown)!r}")
