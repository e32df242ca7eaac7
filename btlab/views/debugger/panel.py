"""The debugger's widgets: the stage, the tree, the sliders and the caption."""

from functools import partial

from ipywidgets import ToggleButton

from btlab.templates import render
from btlab.trees import Status
from btlab.views import stills
from btlab.views.debugger.answers import switch
from btlab.views.debugger.building import StageTools
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.drawers import DRAWERS
from btlab.views.debugger.marks import paint
from btlab.views.debugger.sliders import Slider, readout
from btlab.views.markup.pieces import legend_html, sentence_html
from btlab.views.playback.panel import PlaybackPanel
from btlab.views.stage.pictures import Picture
from btlab.views.stage.surface import stage_in
from btlab.views.tree.pane import tree_pane
from btlab.views.widgets.base import Widget, assign, box, set_class, set_visible, styled
from btlab.views.widgets.sliders import SliderComponent

MAX_WARNINGS = 3


class DebuggerPanel(PlaybackPanel[Debugger]):
    drawers = DRAWERS

    def rows(self) -> list[Widget]:
        view, state = self.view, self.view.state
        self.keys |= {"ArrowDown": view.next_node, "ArrowUp": view.previous_node}
        panes = self._panes()  # First, so that the browser can start on the slowest part.
        caption = self.sentence(lambda: state.caption, "btlab-caption")
        warnings = self.html(self._warnings, "btlab-warnings")
        self.follow(lambda: set_visible(warnings, warnings.value))
        sliders = [box("btlab-sliders", *map(self._slider, state.sliders))] if state.sliders else []
        doubt = self.sentence(lambda: state.walk.doubt if state.walk else "", "btlab-doubt")
        self.follow(lambda: set_visible(doubt, doubt.value))
        return [panes, *sliders, caption, doubt, self._runs(), warnings]

    def tools(self) -> list[Widget]:
        state = self.view.state
        if not (state.stored.tiles and state.recording.is_live):
            return []

        def switch_to(is_on: bool) -> None:
            with state.action():
                state.wall_tool.switch(is_on, state.stored, state.recording.focus)

        tip = "While this is on, a click on the stage builds or removes a wall"
        button = styled(ToggleButton(description="Build walls", tooltip=tip), "btlab-build")
        return [self.bind(button, switch_to, lambda: state.wall_tool.is_on)]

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
    def picture(view: Debugger, scale: float) -> Picture:
        return stills.picture(view.state.shown, scale)

    def _warnings(self) -> str:
        warnings = [*map(sentence_html, self.view.state.warnings[:MAX_WARNINGS])]
        return render("views/debugger/warnings.html", warnings=warnings) if warnings else ""

    def _panes(self) -> Widget:
        state, panes = self.view.state, box("btlab-panes")

        def marks() -> dict[str, object]:
            return paint(state, self.open)

        tree = tree_pane(self, lambda: state.trace, marks, state.click, partial(switch, state))
        self.stage = stage_in(self, lambda: state.shown, StageTools(self.view))

        def update() -> None:
            shown = filter(None, [self.stage, *self.beside, state.trace and tree])
            assign(panes, "children", tuple(shown))
            set_class(panes, "btlab-with-plan", self.beside)
            if state.stored.tiles:
                set_class(panes, "btlab-building", state.wall_tool.is_on)

        self.follow(update)
        return panes

    def _slider(self, slider: Slider) -> Widget:
        view, state = self.view, self.view.state
        span = slider.low, slider.high, slider.step
        widget = SliderComponent(description=slider.field, span=span)
        widget.obey(
            self.guard,
            slid=lambda to: view.set(slider.field, slider.notch(to)),
            typed=lambda text: view.set(slider.field, slider.typed(text)),
        )

        def update() -> None:
            is_now = state.is_live and not state.walk
            value = slider.value_in(state.stored, view.recording, is_now)
            widget.show(slider.place_of(value), readout(value))

        self.follow(update)
        return widget
