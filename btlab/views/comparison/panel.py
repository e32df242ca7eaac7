"""The comparison's widgets: a column for each run, under one row of controls."""

from __future__ import annotations

from functools import partial
from html import escape

import ipywidgets

from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import rings
from btlab.views.markup import legend_html, sentence_html
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Scene
from btlab.views.stage.surface import Surface
from btlab.views.timeline.pane import TimelinePane
from btlab.views.tree.pane import TreePane
from btlab.views.widgets.base import box, button, set_visible, styled
from btlab.views.widgets.drawers import Drawers
from btlab.views.widgets.player_panel import PlayerPanel


class ComparePanel(PlayerPanel):
    def __init__(self, view: Comparison) -> None:
        super().__init__(view)
        self.view, self.shots, guard = view, view._shots, self.guard
        self.trees = {label: TreePane(guard, partial(view._click, label)) for label in self.shots}
        self.stages = {
            label: Surface(self, partial(self.scene, label))
            for label, shot in self.shots.items()
            if shot.stored.terrain
        }
        columns = [
            box(
                "btlab-run",
                styled(ipywidgets.HTML(escape(label)), "btlab-label"),
                *(panes[label].widget for panes in (self.stages, self.trees) if label in panes),
            )
            for label in self.shots
        ]
        self.caption = styled(ipywidgets.HTML(), "btlab-caption")
        jump = button("First difference", view.jump, guard)
        set_visible(jump, view.first_difference is not None)
        makers = {
            "timeline": lambda: TimelinePane(view, lambda: view.recordings, view._plot, guard)
        }
        self.drawers = Drawers(self, makers, ["timeline"] * bool(view._plot))
        self.arrange(
            self.controls,
            self.alert,
            box("btlab-runs", *columns),
            box("btlab-verdict", jump, self.caption),
            box("btlab-footer", ipywidgets.HTML(legend_html()), self.drawers.tabs),
            self.drawers.widget,
        )

    def scene(self, label: str, dark: bool) -> Scene:
        return compose(self.shots[label], dark)

    def redraw(self) -> None:
        super().redraw()
        view, why, self.shots = self.view, self.view._why, self.view._shots
        for label, shot in self.shots.items():
            asked = view._selected if view._selected and view._selected[0] == label else None
            if shot.trace:
                marked = rings(asked[1], why) if asked else {}
                self.trees[label].show(
                    shot.trace, tick=None if view.playing else view.at, rings=marked
                )
        same = view.first_difference is not None and view.at < view.first_difference
        self.caption.value = sentence_html(
            why or ("No difference so far." if same else view.difference)
        )
        self.drawers.refresh()
        for stage in self.stages.values():
            stage.refresh()
