"""The comparison's widgets: a column for each recording, under one row of controls."""

from functools import partial

from btlab.views import stills
from btlab.views.comparison.comparison import Comparison
from btlab.views.playback.drawer import Drawer
from btlab.views.playback.panel import PlaybackPanel
from btlab.views.stage.pictures import Picture
from btlab.views.stage.surface import stage_in
from btlab.views.timeline.pane import timeline_pane
from btlab.views.tree.pane import tree_pane
from btlab.views.widgets.base import Widget, box, set_visible


class ComparisonPanel(PlaybackPanel[Comparison]):
    drawers = (Drawer("timeline", "Timeline", timeline_pane),)

    def rows(self) -> list[Widget]:
        view = self.view
        jump = self.button("First difference", view.jump)
        set_visible(jump, view.first_difference is not None)
        caption = self.sentence(lambda: view.state.caption, "btlab-caption")
        columns = box("btlab-recordings", *map(self._column, view.recordings))
        return [columns, box("btlab-verdict", jump, caption)]

    @staticmethod
    def picture(view: Comparison, scale: float) -> Picture:
        tick = view.at or view.state.differs_at or 0
        shown = {label: view.state.shown(label, tick) for label in view.recordings}
        return stills.columns(shown, scale)

    def _column(self, label: str) -> Widget:
        state = self.view.state
        shown, paint = partial(state.shown, label), partial(state.paint, label)
        tree = tree_pane(self, lambda: shown().trace, paint, partial(state.click, label))
        stage = stage_in(self, shown, zoom=0.6 if len(state.recordings) > 2 else 1)
        return box("btlab-recording", self.sentence(lambda: label, "btlab-label"), stage, tree)
