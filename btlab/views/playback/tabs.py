"""The buttons that open and shut a panel's drawers."""

from collections.abc import Iterable
from typing import Any

import ipywidgets

from btlab.views.markup.pieces import legend_html
from btlab.views.playback.drawer import Drawer
from btlab.views.widgets.base import box, styled
from btlab.views.widgets.group import Group, Widget
from btlab.views.widgets.panel import Panel


class Tabs:
    def __init__(self, panel: Panel[Any], drawers: Iterable[Drawer]) -> None:
        self._panel, state = panel, panel.view.state
        opened = {*state.opened, "timeline"} if state.plot else state.opened
        self._made: dict[Drawer, tuple[Group, Widget]] = {}
        self._toggles = {
            drawer: ipywidgets.ToggleButton(drawer.name in opened, description=drawer.title)
            for drawer in drawers
            if drawer.is_useful(state)
        }
        for toggle in self._toggles.values():
            toggle.observe(lambda _: panel.refresh(), "value")
        tabs = box("btlab-tabs", *self._toggles.values())
        self.footer = box("btlab-footer", ipywidgets.HTML(legend_html()), tabs)
        self.below = box("btlab-drawers")
        self.open: dict[str, Widget] = {}
        """The widget of each open drawer, by name."""
        panel.follow(self._show)

    def _show(self) -> None:
        self.open, below = {}, []
        for drawer in [drawer for drawer, toggle in self._toggles.items() if toggle.value]:
            if drawer not in self._made:
                group = Group(self._panel.guard)
                self._made[drawer] = group, drawer.make(group, self._panel.view)
            group, self.open[drawer.name] = self._made[drawer]
            group.redraw()
            if not drawer.beside_the_tree:
                below.append(styled(self.open[drawer.name], "btlab-drawer"))
        self.below.children = tuple(below)
