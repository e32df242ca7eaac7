"""What clicks, drops and keys in the editor mean. A move that cannot be made gets a calm reply."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from btlab.formats.parts import Part
from btlab.trees.errors import TreeError
from btlab.trees.trace import Path
from btlab.views.editor.draft import has_room
from btlab.views.editor.editor import Editor
from btlab.views.editor.fields import modifier_fields, setting_fields


class Gestures:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.clipboard: Part | None = None

    @contextmanager
    def _calmly(self) -> Iterator[None]:
        with self.editor.state.action():
            try:
                yield
            except TreeError as error:
                self.editor.state.notice = str(error)

    def pick(self, entry: int, wrap: bool) -> None:
        """Add from the palette. A decorator goes round a selected node that has no room for it."""
        editor, part = self.editor, self.editor._entries[entry]
        with self._calmly():
            full = editor._top and not has_room(editor._part(editor._selected))
            wraps = editor._top and (wrap or (full and part.room[1] == 1))
            (editor.wrap if wraps else editor.add)(part)

    def drop(self, dragged: int | Path, target: Path, side: str) -> None:
        """Drop a palette entry or a node "before", "after", "inside" or "above" the target."""
        editor, parent, index = self.editor, target, None
        if side in ("before", "after"):
            parent, index = target[:-1], target[-1] + (side == "after")
        with self._calmly():
            if not isinstance(dragged, int):
                editor.move(dragged, parent, index)
            elif side == "above":
                editor.wrap(editor._entries[dragged], target)
            else:
                editor.add(editor._entries[dragged], parent, index)

    def enter(self, path: Path, group: str, key: str, entered: Any) -> None:
        """Take what was entered in one of the inspector's fields."""
        editor, of_settings = self.editor, group == "settings"
        with self._calmly():
            part, leaves = editor._part(editor._find(path)), editor._palette["Leaves"]
            for field in (setting_fields if of_settings else modifier_fields)(part, leaves):
                if field.key == key:
                    (editor.set if of_settings else editor.modify)(
                        path, **{key: field.read(entered)}
                    )

    def command(self, name: str) -> None:
        """Do what a button or a key asks."""
        editor = self.editor
        if name == "run" and not editor.message:
            editor.run()  # What goes wrong here is a real error, and is shown as one.
            return
        with self._calmly():
            match name.split():
                case ["run"]:
                    editor.state.notice = f"It cannot run yet. {editor.message}"
                case ["stop"]:
                    editor._stop()
                case ["undo" | "redo" | "delete" | "unwrap"]:
                    getattr(editor, name)()
                case ["copy" | "cut"]:
                    self.clipboard = editor._part(editor._selected)
                    editor.state.notice = (
                        f"Select where `{self.clipboard.title}` should go, and paste."
                    )
                    if name == "cut":
                        editor.delete()
                case ["paste"] if self.clipboard:
                    editor.add(self.clipboard)
                case ["go", way]:
                    self._go(editor._selected, way)
                case ["move", way]:
                    self._move(editor._selected, way)

    def _go(self, path: Path, way: str) -> None:
        if way == "up":
            self.editor.select(path[:-1])
        elif way == "down":
            self.editor.select((*path, 0) if self.editor._part(path).children else path)
        elif beside := self._sibling(path, way):
            self.editor.select(beside)

    def _move(self, path: Path, way: str) -> None:
        """Swap with a sibling, step out of the parent, or step into a sibling that has room."""
        editor = self.editor
        if way == "up":
            if len(path) > 1:
                editor.move(path, path[:-2], path[-2] + 1)
        elif way == "down":
            for side, index in (("left", None), ("right", 0)):
                if (beside := self._sibling(path, side)) and has_room(editor._part(beside)):
                    return editor.move(path, beside, index)
            raise TreeError(f"No node next to `{editor._part(path).title}` has room for it.")
        elif beside := self._sibling(path, way):
            editor.move(path, path[:-1], beside[-1] + (way == "right"))
        return None

    def _sibling(self, path: Path, way: str) -> Path | None:
        index = path[-1] + (1 if way == "right" else -1) if path else -1
        return (
            (*path[:-1], index) if 0 <= index < len(self.editor._part(path[:-1]).children) else None
        )
