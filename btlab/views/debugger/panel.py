"""The debugger's widgets: controls, stage and tree, and more on demand."""

from PIL.Image import Image

from btlab.templates import render
from btlab.views import stills
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.dragging import StageDragging
from btlab.views.debugger.drawers import DRAWERS
from btlab.views.debugger.knob import Knob
from btlab.views.markup.pieces import sentence_html
from btlab.views.playback.panel import PlaybackPanel
from btlab.views.playback.tabs import Tabs
from btlab.views.stage.surface import stage_in
from btlab.views.tree.pane import TreePane
from btlab.views.widgets.base import box, set_class, set_visible
from btlab.views.widgets.group import Widget

MAX_WARNINGS = 3


class DebuggerPanel(PlaybackPanel[Debugger]):
    def build(self) -> list[Widget]:
        view, state = self.view, self.view.state
        controls = self.controls(ArrowDown=view.next_node, ArrowUp=view.previous_node)
        caption = self.sentence(lambda: state.caption, "btlab-caption")
        warnings = self.html(self._warnings, "btlab-warnings")
        self.follow(lambda: set_visible(warnings, warnings.value))
        knobs = [Knob(view, slider, self.guard) for slider in state.sliders]
        sliders = [box("btlab-sliders", *(knob.input.widget for knob in knobs))] if knobs else []
        self._tree, self._panes = TreePane(self.guard, state.click), box("btlab-panes")
        self._tabs = tabs = Tabs(self, DRAWERS)
        self.follow(*(knob.refresh for knob in knobs), self._show_panes)
        self.stage = stage_in(self, lambda: state.shown, StageDragging(view))
        rows = [controls, self.alert, self._panes, *sliders, caption, warnings]
        return [*rows, tabs.footer, tabs.below]

    @staticmethod
    def picture(view: Debugger, scale: float) -> Image:
        return stills.picture(view.state.shown, scale)

    def _warnings(self) -> str:
        warnings = map(sentence_html, self.view.state.warnings[:MAX_WARNINGS])
        return render("views/debugger/warnings.html", warnings=warnings)

    def _show_panes(self) -> None:
        state, opened, trace = self.view.state, self._tabs.open, self.view.state.shown.trace
        panes = [self.stage and self.stage.widget, opened.get("plan"), trace and self._tree.widget]
        self._panes.children = tuple(filter(None, panes))
        set_class(self._panes, "btlab-with-plan", "plan" in opened)
        if trace:
            self._tree.show(trace, **state.paint("nodes" in opened, "plan" in opened))
