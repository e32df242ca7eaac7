"""The debugger's widgets: the stage, the tree, the sliders and the caption."""

from collections import deque
from functools import partial

import ipywidgets
from PIL.Image import Image

from btlab.templates import render
from btlab.tracing.analysis.readings import reading
from btlab.trees import Status
from btlab.views import stills
from btlab.views.debugger.answers import switch
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.dragging import StageDragging
from btlab.views.debugger.drawers import DRAWERS
from btlab.views.debugger.marks import paint
from btlab.views.debugger.sliders import Slider
from btlab.views.markup.pieces import legend_html, sentence_html
from btlab.views.playback.panel import PlaybackPanel
from btlab.views.stage.surface import stage_in
from btlab.views.tree.pane import tree_pane
from btlab.views.widgets.base import Widget, assign, box, set_class, set_visible

MAX_WARNINGS = 3


class DebuggerPanel(PlaybackPanel[Debugger]):
    drawers = DRAWERS

    def rows(self) -> list[Widget]:
        view, state = self.view, self.view.state
        self.keys |= {"ArrowDown": view.next_node, "ArrowUp": view.previous_node}
        caption = self.sentence(lambda: state.caption, "btlab-caption")
        warnings = self.html(self._warnings, "btlab-warnings")
        self.follow(lambda: set_visible(warnings, warnings.value))
        sliders = [box("btlab-sliders", *map(self._slider, state.sliders))] if state.sliders else []
        doubt = self.sentence(lambda: state.walk.doubt if state.walk else "", "btlab-doubt")
        self.follow(lambda: set_visible(doubt, doubt.value))
        return [self._panes(), *sliders, caption, doubt, self._runs(), warnings]

    def _runs(self) -> Widget:
        """Return the row that says which recording is shown, once there is more than one."""
        view, runs = self.view, self.view.state.runs

        def choose(name: str) -> None:
            view.show(next(each.recording for each in runs.kept if each.name == name))

        def options() -> list[tuple[str, str]]:
            return [(each.label, each.name) for each in runs.kept]

        def update() -> None:
            set_visible(row, len(runs.kept) > 1)
            set_visible(back, runs.way_back)
            back.description = f"Back to {runs.way_back.name}" if runs.way_back else ""

        back = self.button("", view.state.go_back)
        menu = self.menu("Recording", options, choose, lambda: runs.shown.name)
        row = box("btlab-row btlab-runs", self.sentence(lambda: runs.shown.story), back, menu)
        self.follow(update)
        return row

    def legend(self) -> Widget:
        state, seen = self.view.state, {status.value for status in Status}
        if not state.simple:
            return super().legend()

        def so_far() -> str:
            seen.update(state.trace.states.values() if state.trace else ())
            return legend_html(frozenset(seen))

        return self.html(so_far)

    @staticmethod
    def picture(view: Debugger, scale: float) -> Image:
        return stills.picture(view.state.shown, scale)

    def _warnings(self) -> str:
        warnings = [*map(sentence_html, self.view.state.warnings[:MAX_WARNINGS])]
        return render("views/debugger/warnings.html", warnings=warnings) if warnings else ""

    def _panes(self) -> Widget:
        state, panes = self.view.state, box("btlab-panes")

        def marks() -> dict[str, object]:
            return paint(state, self.open)

        tree = tree_pane(self, lambda: state.trace, marks, state.click, partial(switch, state))
        self.stage = stage_in(self, lambda: state.shown, StageDragging(self.view))

        def update() -> None:
            shown = filter(None, [self.stage, *self.beside, state.trace and tree])
            assign(panes, "children", tuple(shown))
            set_class(panes, "btlab-with-plan", self.beside)

        self.follow(update)
        return panes

    def _slider(self, slider: Slider) -> Widget:
        """The browser rounds what a slider is shown and sends that back, which is not a move."""
        view, shown = self.view, deque([slider.notch(slider.start)], maxlen=20)
        widget = ipywidgets.FloatSlider(shown[0], min=slider.low, max=slider.high, step=slider.step)
        widget.description, widget.readout_format = slider.field, f".{slider.decimals}f"

        def moved(value: float) -> None:
            notch = slider.notch(value)
            if value != notch and notch in shown:
                shown.remove(notch)
            else:
                shown.clear()
                view.set(slider.field, notch)

        def update() -> None:
            value = reading(view.state.stored, view.recording.focus, slider.field)
            if isinstance(value, int | float) and slider.notch(value) != slider.notch(widget.value):
                shown.append(slider.notch(value))
                widget.value = shown[-1]

        self.follow(update)
        return self.bind(widget, moved)
