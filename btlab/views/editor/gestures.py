"""What clicks, drops and keys in the editor mean. A move that cannot be made gets a calm reply."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from btlab.formats.parts import GAP, Part
from btlab.trees import Path, TreeError
from btlab.views.editor.editor import Editor
from btlab.views.editor.fields import FIELDS


class Gestures:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.state = editor, editor.state
        self.clipboard: Part | None = None

    @contextmanager
    def _calmly(self) -> Iterator[None]:
        with self.state.action():
            try:
                yield
            except TreeError as error:
                self.state.notice = str(error)

    def pick(self, entry: int, wrap: bool) -> None:
        """Add from the palette. A decorator goes round a selected node that has no room for it."""
        draft, part = self.state.draft, self.state.palette.entries[entry]
        with self._calmly():
            wrap = wrap or (part.room == 1 and not draft.at(draft.selected).has_room())
            self.state.commit(draft.wrap(part, draft.selected) if wrap else draft.add(part))

    def drop(self, dragged: int | Path, target: Path, side: str) -> None:
        """Drop a palette entry or a node "before", "after", "inside" or "above" the target."""
        editor, parent, index = self.editor, target, None
        if side in ("before", "after"):
            parent, index = target[:-1], target[-1] + (side == "after")
        with self._calmly():
            if not isinstance(dragged, int):
                editor.move(dragged, parent, index)
            elif side == "above":
                editor.wrap(self.state.palette.entries[dragged], target)
            else:
                editor.add(self.state.palette.entries[dragged], parent, index)

    def enter(self, path: Path, group: str, key: str, entered: Any) -> None:
        """Take what was entered in one of the inspector's fields."""
        draft = self.state.draft
        change = self.editor.set if group == "settings" else self.editor.modify
        with self._calmly():
            for field in FIELDS[group](draft, draft.find(path), self.state.palette):
                if field.setting.name == key:
                    change(path, **{key: field.read(entered)})

    def command(self, name: str) -> None:
        """Do what a button or a key asks."""
        editor, state, selected = self.editor, self.state, self.state.draft.selected
        if name == "run" and not editor.message:
            editor.run()  # What goes wrong here is a real error, and is shown as one.
            return
        with self._calmly():
            match name.split():
                case ["run"]:
                    state.notice = f"It cannot run yet. {editor.message}"
                case ["stop"]:
                    state.debugger = None
                case ["undo" | "redo" | "delete" | "unwrap" | "start_again" | "save" | "load"]:
                    getattr(editor, name)()
                case ["copy" | "cut"]:
                    self.clipboard = state.draft.part(selected)
                    state.notice = f"Select where `{self.clipboard.title}` should go, and paste."
                    if name == "cut":
                        editor.delete()
                case ["paste"] if self.clipboard:
                    editor.add(self.clipboard)
                case ["go", way]:
                    self._go(selected, way)
                case ["move", way]:
                    self._move(selected, way)

    def _go(self, path: Path, way: str) -> None:
        if way == "up":
            self.editor.select(path[:-1])
        elif way == "down":
            self.editor.select((*path, 0) if self.state.draft.at(path).children else path)
        elif beside := self._sibling(path, way):
            self.editor.select(beside)

    def _move(self, path: Path, way: str) -> None:
        """Pass a sibling, step out of the parent, or step into a gap or a sibling that has room."""
        editor, draft = self.editor, self.state.draft
        if way == "up":
            if len(path) > 1:
                editor.move(path, path[:-2], path[-2] + 1)
        elif way == "down":
            for side, index in (("left", None), ("right", 0)):
                if (beside := self._sibling(path, side)) and (part := draft.at(beside)).has_room():
                    return editor.move(path, beside, None if GAP in part.children else index)
            raise TreeError(f"No node next to `{draft.part(path).title}` has room for it.")
        elif beside := self._sibling(path, way):
            is_past = way == "right" and draft.at(beside) is not GAP
            editor.move(path, path[:-1], beside[-1] + is_past)
        return None

    def _sibling(self, path: Path, way: str) -> Path | None:
        index = path[-1] + (1 if way == "right" else -1) if path else -1
        siblings = self.state.draft.at(path[:-1]).children
        return (*path[:-1], index) if 0 <= index < len(siblings) else None
