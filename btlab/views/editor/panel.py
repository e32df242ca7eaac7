"""The editor's widgets: one component that draws its state, and the debugger when it runs."""

from typing import Any

import traitlets

from btlab.assets import asset
from btlab.formats.palette import chip
from btlab.formats.parts import GAP
from btlab.formats.python_source import source_of
from btlab.tracing.model import parse_path, path_text
from btlab.views import stills
from btlab.views.editor.editor import Editor
from btlab.views.editor.gestures import Gestures
from btlab.views.editor.inspector import GROUPS, key_for
from btlab.views.editor.keeper import NOT_KEPT
from btlab.views.stage.pictures import Picture
from btlab.views.widgets.base import Component, Message, Widget, box, set_visible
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
        view = self.view
        self.gestures = gestures = Gestures(view)
        self.component = EditorComponent()
        self.component.listen(
            self.guard,
            select=lambda message: view.select(parse_path(message["path"])),
            pick=lambda message: gestures.pick(message["entry"], message["wrap"]),
            drop=lambda m: gestures.drop(_dragged(m), parse_path(m["target"]), m["side"]),
            command=lambda message: gestures.command(message["name"]),
            enter=self._enter,
        )
        self._answered: object = None
        self.running = box("btlab-running")
        self.follow(self._show)
        return [self.component, self.alert, self.running]

    def _enter(self, message: Message) -> None:
        self._answered = message.get("token")
        path = parse_path(message["path"])
        self.gestures.enter(path, message["group"], message["key"], message["value"])

    @staticmethod
    def picture(view: Editor, scale: float) -> Picture:
        state = view.state
        diagram = state.diagram
        fit = max(0.7, min(1.2, 900 / diagram.size[0], 600 / diagram.size[1]))
        trouble = state.keeper.text if state.keeper and state.keeper.choices else ""
        lines = [f"Tree editor. {state.message}".strip(), trouble]
        caption = "\n".join(filter(None, lines)).replace("`", "")
        return stills.captioned(caption, diagram.image(scale=scale * fit), scale)

    def _show(self) -> None:
        state, debugger = self.view.state, self.view.state.debugger
        with self.component.hold_sync():
            groups = state.palette.groups.items()
            self.component.palette = [
                [name, [*map(chip, parts)]] for name, parts in groups if parts
            ]
            self.component.svg = "" if state.draft.top is GAP else state.diagram.svg
            self.component.state = self._for_browser()
        self.running.children = (self.panel_of(debugger).root,) if debugger else ()
        set_visible(self.running, debugger)

    def _for_browser(self) -> dict[str, Any]:
        state, draft = self.view.state, self.view.state.draft
        top, selected = draft.top, draft.selected
        outer, places = draft.outer(selected), dict(top.walk())
        return {
            "selected": path_text(selected),
            # A new condition moves a node down a level, but not the top of its element.
            "inspected": path_text(outer),
            "field": key_for(draft, selected),
            "refused": self.gestures.refused if state.notice else None,
            "answered": self._answered,
            "xml": bool(state.palette.tags),
            "roomy": [path_text(path) for path in places if places[draft.core(path)].has_room()],
            "outer": {path_text(p): path_text(o) for p in places if (o := draft.outer(p)) != p},
            "gaps": [path_text(path) for path, part in top.walk() if part is GAP],
            "unfinished": list(map(path_text, state.problems)),
            **{
                name: [field.shown() for field in group.fields(draft, outer, state.palette)]
                for name, group in GROUPS.items()
            },
            "source": source_of(top, SOURCE_WIDTH),
            "message": state.notice or state.message,
            "keeping": self._keeping(),
            "running": state.debugger is not None,
            "can": {"undo": bool(state.past), "redo": bool(state.future), "delete": top is not GAP},
        }

    def _keeping(self) -> dict[str, Any]:
        """Return the line on whether the work is safe, and the commands to offer beside it."""
        state, keeper = self.view.state, self.view.state.keeper
        if not keeper:
            return {"text": NOT_KEPT, "trouble": False, "commands": []}
        would_empty = state.start is GAP and keeper.file.xml.opened is not None
        usual = ["start_again"] * (state.draft.top is not state.start and not would_empty)
        trouble = bool(keeper.choices)
        return {"text": keeper.text, "trouble": trouble, "commands": keeper.choices or usual}


def _dragged(message: Message) -> Any:
    return message["entry"] if "entry" in message else parse_path(message["path"])
