"""The playground's widgets: the grid, and the numbers beside it."""

import ipywidgets

from btlab.templates import render
from btlab.views.playground.dragging import PointDragging
from btlab.views.playground.graph_paper import colors_of, plot
from btlab.views.playground.playground import Playground
from btlab.views.playground.quantities import vector_text
from btlab.views.stage.pictures import Picture, painter
from btlab.views.stage.surface import Surface
from btlab.views.theme import DARK, LIGHT
from btlab.views.widgets.base import Widget, box
from btlab.views.widgets.panel import Panel


class PlaygroundPanel(Panel[Playground]):
    def build(self) -> list[Widget]:
        view = self.view
        self._surface = Surface(self, lambda dark: plot(view.state, dark), PointDragging(view))
        choices = ipywidgets.ToggleButtons(options=[("y down", False), ("y up", True)])
        self.bind(choices, lambda up: setattr(view, "y_up", up), lambda: bool(view.y_up))
        # Above or below the grid, an alert that came and went would move it under the pointer.
        side = box("btlab-side", choices, self.html(self._table, "btlab-values"), self.alert)
        return [box("btlab-panes btlab-playground", self._surface, side)]

    @staticmethod
    def picture(view: Playground, scale: float) -> Picture:
        return painter.paint(plot(view.state, listed=True), scale * 0.75)

    def _table(self) -> str:
        state, inks = self.view.state, DARK if self._surface.dark else LIGHT
        points = [
            (n, vector_text(p)) for n, p in state.points.items() if state.results.get(n) is not p
        ]
        colors = colors_of(state, inks)
        quantities = [(each, colors.get(each.label, inks.text)) for each in state.quantities]
        return render("views/playground/table.html", points=points, quantities=quantities)
