"""Showing a view as two outputs, its widgets and then its still, of which one is seen at a time.

Jupyter saves both. A picture in the widget's own output would not do, since a trusted notebook
prefers the widget even when its kernel has gone, and shows an error.
"""

import asyncio
from contextlib import suppress
from time import monotonic, process_time
from typing import Any

from IPython.display import display, publish_display_data

from btlab.assets import asset
from btlab.templates import render
from btlab.trees import TreeError
from btlab.views.markup.pieces import in_view_html
from btlab.views.panels import panel_of, picture_of
from btlab.views.stage.pictures import Picture, still
from btlab.views.stills import captioned
from btlab.views.view import View

SCALE = 1.5
WIDGET = "application/vnd.jupyter.widget-view+json"
QUIET_FOR = 0.3
"""A still takes longer to paint than a step, so it waits for this many seconds with no change."""
LONGEST_QUIET = 3.0
"""A click must wait while a still is painted. So one that is slow to paint waits for longer."""
BUSY_FOR = 2.0
"""Someone who acts again within this many seconds will go on, so the still waits as long."""


def bundle(view: View[Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return a view's widgets, its picture and its text, as the data and metadata of one output."""
    data, metadata = still(_picture(view), SCALE).bundle
    return {WIDGET: panel_of(view).root.get_view_spec(), **data, "text/plain": repr(view)}, metadata


def _picture(view: View[Any]) -> Picture:
    """The widgets show a mistake such as a misspelt look, so a traceback would only repeat it."""
    try:
        return picture_of(view, SCALE)
    except TreeError as error:
        return captioned(str(error), None, SCALE)


def show(view: View[Any], text: str | None = None) -> None:
    """Put a view on the page, and keep its still up to date from then on."""
    output, panel = Still(view, text), panel_of(view)
    display({WIDGET: panel.root.get_view_spec()}, raw=True)  # type: ignore[no-untyped-call]
    output.publish(first=True)
    view.state.watchers["still"] = output.changed


class Still:
    """The picture that is saved with the notebook, of the view as the user left it."""

    def __init__(self, view: View[Any], text: str | None) -> None:
        self.view, self.text, self.name = view, text, panel_of(view).bridge.still
        self.timer: asyncio.TimerHandle | None = None
        self.quiet_for, self.last_change = QUIET_FOR, -BUSY_FOR

    def changed(self) -> None:
        if self.timer:
            self.timer.cancel()
        if self.view.state.is_moving:
            return
        before, self.last_change = self.last_change, monotonic()
        wait = max(self.quiet_for, BUSY_FOR if self.last_change - before < BUSY_FOR else 0)
        with suppress(RuntimeError):  # A user's own thread has no loop.
            self.timer = asyncio.get_running_loop().call_later(wait, self.publish)

    def publish(self, first: bool = False) -> None:
        began = process_time()
        picture = still(_picture(self.view), SCALE)
        data, metadata = picture.bundle
        self.quiet_for = min(LONGEST_QUIET, max(QUIET_FOR, 4 * (process_time() - began)))
        data["text/plain"] = text = self.text or repr(self.view)
        data["text/html"] = render(
            "views/output/still.html", name=self.name, asset=asset, still=picture, text=text
        )
        if first:
            data["text/html"] += in_view_html()
        publish_display_data(data, metadata, transient={"display_id": self.name}, update=not first)  # type: ignore[no-untyped-call]
