"""What clicks, drops and keys in the editor mean. A move that cannot be made gets a calm reply."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from btlab.formats.palette import shelf_of
from btlab.formats.parts import GAP, Part
from btlab.trees import Path, TreeError
from btlab.views.editor.editor import Editor
from btlab.views.editor.inspector import GROUPS


class Gestures:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.state = editor, editor.state
        self.clipboard: Part | None = None
        self.refused: tuple[str, str, Any] | None = None
        """The group and key of a field whose entry was refused, and that entry, to put right."""

    @contextmanager
    def _calmly(self) -> Iterator[None]:
        with self.state.action():
            self.refused = None
            try:
                yield
            except TreeError as error:
                self.state.notice = str(error)

    def pick(self, entry: int, wrap: bool) -> None:
        """Add from the palette. A decorator goes round a selected node that has no room for it."""
        draft, part = self.state.draft, self.state.palette.entries[entry]
        with self._calmly():
            is_full = not draft.at(draft.core(draft.selected)).has_room()
            wrap = wrap or (is_full and shelf_of(part) == "Decorators")
            self.state.commit(draft.wrap(part, draft.selected) if wrap else draft.add(part))

    def drop(self, dragged: int | Path, target: Path, side: str) -> None:
        """Drop a palette entry or a node "before", "after", "inside" or "above" the target."""
        editor, parent, index = self.editor, target, None
        if side in ("before", "after"):
            target = self.state.draft.outer(target)
            parent, index = target[:-1], target[-1] + (side == "after") if target else None
        with self._calmly():
            if not isinstance(dragged, int):
                editor.move(dragged, parent, index)
            elif side == "above":
                editor.wrap(self.state.palette.entries[dragged], target)
            else:
                editor.add(self.state.palette.entries[dragged], parent, index)

    def enter(self, path: Path, group: str, key: str, entered: Any) -> None:
        """Take what was entered in one of the inspector's fields."""
        draft, (fields, enter) = self.state.draft, GROUPS[group]
        with self._calmly():
            self.refused = group, key, entered
            for field in fields(draft, draft.find(path), self.state.palette):
                if field.setting.name == key:
                    enter(self.editor, path, key, field.read(entered))
            self.refused = None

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
                    self.clipboard = state.draft.part(outer := state.draft.outer(selected))
                    title = state.draft.at(state.draft.core(outer)).title
                    state.notice = f"Select where `{title}` should go, and paste."
                    if name == "cut":
                        editor.delete(outer)
                case ["paste"] if self.clipboard:
                    editor.add(self.clipboard)
                case ["go", way]:
                    self._go(selected, way)
                case ["move", way]:
                    self._move(state.draft.outer(selected), way)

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
            if path and (above := draft.outer(path[:-1])):
                editor.move(path, above[:-1], above[-1] + 1)
        elif way == "down":
            for side, index in (("left", None), ("right", 0)):
                beside = self._sibling(path, side)
                if beside and (part := draft.at(draft.core(beside))).has_room():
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
