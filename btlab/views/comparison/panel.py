"""The comparison's widgets: a column for each recording, under one row of controls."""

from functools import partial

from markupsafe import escape
from PIL.Image import Image

from btlab.views import stills
from btlab.views.comparison.comparison import Comparison
from btlab.views.playback.drawer import Drawer
from btlab.views.playback.panel import PlaybackPanel
from btlab.views.playback.tabs import Tabs
from btlab.views.stage.surface import stage_in
from btlab.views.timeline.pane import timeline_pane
from btlab.views.tree.pane import TreePane
from btlab.views.widgets.base import box, set_visible
from btlab.views.widgets.group import Widget

DRAWERS = (Drawer("timeline", "Timeline", timeline_pane),)


class ComparisonPanel(PlaybackPanel[Comparison]):
    def build(self) -> list[Widget]:
        view, controls = self.view, self.controls()
        jump = self.button("First difference", view.jump)
        set_visible(jump, view.first_difference is not None)
        caption = self.sentence(lambda: view.state.caption, "btlab-caption")
        verdict = box("btlab-verdict", jump, caption)
        tabs = Tabs(self, DRAWERS)
        columns = box("btlab-recordings", *map(self._column, view.recordings))
        return [controls, self.alert, columns, verdict, tabs.footer, tabs.below]

    @staticmethod
    def picture(view: Comparison, scale: float) -> Image:
        tick = view.at or view.first_difference or 0
        shown = {label: view.state.shown(label, tick) for label in view.recordings}
        return stills.columns(shown, scale)

    def _column(self, label: str) -> Widget:
        state = self.view.state
        tree = TreePane(self.guard, partial(state.click, label))

        def show_tree() -> None:
            if trace := state.shown(label, state.at).trace:
                tree.show(trace, tick=None if state.playing else state.at, rings=state.rings(label))

        self.follow(show_tree)
        stage = stage_in(self, lambda: state.shown(label, state.at))
        heading = self.html(lambda: escape(label), "btlab-label")
        return box("btlab-recording", heading, *([stage.widget] if stage else []), tree.widget)
