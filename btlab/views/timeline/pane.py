"""Lanes and charts under a view. It holds only a window of ticks, so long runs cost no more."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import ipywidgets
import traitlets

from btlab.assets import asset
from btlab.tracing.recording import Recording
from btlab.views.player import Player
from btlab.views.theme import MARKS
from btlab.views.timeline.charts import timeline_data, window
from btlab.views.widgets.base import Bound, Component, Guard, box, set_visible

WIDTHS = (200, 1_000, 10_000)


class TimelineComponent(Component):
    _esm = asset("views/timeline/timeline.js")
    _css = asset("views/timeline/timeline.css")
    marks = traitlets.Dict(MARKS).tag(sync=True)
    data = traitlets.Dict().tag(sync=True)
    at = traitlets.Int().tag(sync=True)


class TimelinePane:
    def __init__(
        self,
        view: Player,
        runs: Callable[[], Mapping[str, Recording]],
        plot: list[str],
        guard: Guard,
    ) -> None:
        self.view, self.runs, self.plot = view, runs, plot
        self.component, self.drawn = TimelineComponent(), object()
        self.component.listen(guard, seek=lambda message: view.seek(message["tick"]))
        options = [(f"{width:,} ticks", width) for width in WIDTHS]
        self.width = ipywidgets.Dropdown(description="Show", options=options)
        self.chooser = Bound(self.width, lambda _: self.refresh(), guard)
        self.widget = box("btlab-column", self.component, box("btlab-row", self.width))

    def refresh(self) -> None:
        runs, (oldest, newest) = self.runs(), self.view._span
        first, last = window(self.view.at, oldest, newest, self.width.value)
        set_visible(self.width, newest - oldest > WIDTHS[0])
        wanted = first, last, [(id(run.store[last]), run.focus) for run in runs.values()]
        with self.component.hold_sync():
            self.component.at = self.view.at
            if wanted != self.drawn:
                self.component.data = timeline_data(runs, self.plot, first, last)
                self.drawn = wanted
