"""Lanes and charts under a view. It holds only a window of ticks, however many there are."""

from typing import Any

import traitlets

from btlab.assets import asset
from btlab.views.playback.playback import Playback, PlaybackState
from btlab.views.theme import MARKS
from btlab.views.timeline.charts import plotted, timeline_data, window
from btlab.views.widgets.base import Component, Widget, WidgetGroup, set_visible

WIDTHS = (200, 1_000, 10_000)


class TimelineComponent(Component):
    _esm = asset("views/timeline/timeline.js")
    _css = asset("views/timeline/timeline.css")
    marks = traitlets.Dict(MARKS).tag(sync=True)
    data = traitlets.Dict().tag(sync=True)
    at = traitlets.Int().tag(sync=True)
    midway = traitlets.Any(None).tag(sync=True)
    """Each chart's value, while only a part of the tick is shown."""


def midway_values(state: PlaybackState) -> list[float | None] | None:
    if (stored := state.midway) is None:
        return None
    (recording,) = state.charted().values()
    return [plotted(stored, recording.focus, field) for field in state.plot]


def timeline_pane(group: WidgetGroup, view: Playback[Any]) -> Widget:
    state, component, drawn = view.state, TimelineComponent(), object()
    component.listen(group.guard, seek=lambda message: view.seek(message["tick"]))
    options = [(f"{width:,} ticks", width) for width in WIDTHS]
    width = group.menu("Show", lambda: options, lambda _: group.refresh())
    width.options = options
    width.index = int(state.span[1] - state.span[0] > WIDTHS[0])  # Start with all of a short run.

    def update() -> None:
        nonlocal drawn
        recordings, (oldest, newest) = state.charted(), state.span
        first, last = window(state.at, oldest, newest, width.value)
        set_visible(width, newest - oldest > WIDTHS[0])
        wanted = first, last, [(id(each.store[last]), each.focus) for each in recordings.values()]
        with component.hold_sync():
            component.at, component.midway = state.at, midway_values(state)
            if wanted != drawn:
                component.data, drawn = timeline_data(recordings, state.plot, first, last), wanted

    group.follow(update)
    return group.column(component, group.row(width))
