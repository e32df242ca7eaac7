"""The editor's widgets: one component that draws its state, and the debugger when it runs."""

from __future__ import annotations

from typing import Any

import traitlets
from PIL import Image

from btlab.assets import asset
from btlab.formats.parts import Part
from btlab.tracing.model.trace import parse_path, path_text
from btlab.trees.leaves import Condition
from btlab.views.editor.draft import has_room, walk
from btlab.views.editor.editor import Editor
from btlab.views.editor.fields import Field, modifier_fields, setting_fields
from btlab.views.editor.gestures import Gestures
from btlab.views.widgets.base import Component, Message, box, set_visible
from btlab.views.widgets.group import Widget
from btlab.views.widgets.panel import Panel

SOURCE_WIDTH = 44


class EditorComponent(Component):
    _esm = asset("views/editor/editor.js")
    _css = asset("views/editor/editor.css")
    palette = traitlets.List().tag(sync=True)  # type: ignore[var-annotated]
    svg = traitlets.Unicode().tag(sync=True)
    state = traitlets.Dict().tag(sync=True)


class EditorPanel(Panel[Editor]):
    def build(self) -> list[Widget]:
        view, hand = self.view, Gestures(self.view)
        groups = [[name, list(map(_entry, parts))] for name, parts in view._palette.items()]
        self.component = EditorComponent(palette=groups)
        self.component.listen(
            self.guard,
            select=lambda message: view.select(parse_path(message["path"])),
            pick=lambda message: hand.pick(message["entry"], message["wrap"]),
            drop=lambda m: hand.drop(_dragged(m), parse_path(m["target"]), m["side"]),
            command=lambda message: hand.command(message["name"]),
            enter=lambda m: hand.enter(parse_path(m["path"]), m["group"], m["key"], m["value"]),
        )
        self.running = box("btlab-running")
        self.drawn: object = None
        self.follow(self._show)
        return [self.component, self.alert, self.running]

    @staticmethod
    def picture(view: Editor, scale: float) -> Image.Image:
        diagram = view._diagram
        return diagram.image(scale=scale) if diagram else Image.new("RGB", (2, 2), "white")

    def _show(self) -> None:
        view, debugger = self.view, self.view._debugger
        with self.component.hold_sync():
            if view._top is not self.drawn:
                diagram, self.drawn = view._diagram, view._top
                self.component.svg = diagram.svg if diagram else ""
            self.component.state = self._state()
        self.running.children = (self.panel_of(debugger).root,) if debugger else ()
        set_visible(self.running, debugger)

    def _state(self) -> dict[str, Any]:
        view, top = self.view, self.view._top
        chosen, leaves = top and view._part(view._selected), view._palette["Leaves"]
        return {
            "selected": path_text(view._selected),
            "roomy": [path_text(p) for p, part in walk(top) if has_room(part)] if top else [],
            "unfinished": list(map(path_text, view._survey.problems if view._survey else ())),
            "settings": _shown(setting_fields(chosen, leaves) if chosen else []),
            "modifiers": _shown(modifier_fields(chosen, leaves) if chosen else []),
            "source": view._source(SOURCE_WIDTH),
            "message": view.state.notice or view.message,
            "running": view._debugger is not None,
            "can": {"undo": bool(view._past), "redo": bool(view._future), "delete": bool(top)},
        }


def _shown(fields: list[Field]) -> list[dict[str, object]]:
    return [field.shown() for field in fields]


def _dragged(message: Message) -> Any:
    return message["entry"] if "entry" in message else parse_path(message["path"])


def _entry(part: Part) -> dict[str, object]:
    shape = "control" if part.room[1] else "condition" if part.kind is Condition else "action"
    about = (part.kind.__doc__ or "").partition("\n")[0].replace("`", "")
    name = "Stub" if part.title == "stub" else part.title
    return {"name": name, "symbol": part.kind.symbol, "shape": shape, "about": about}
