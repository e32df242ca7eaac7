"""The playground's widgets: the grid, and the numbers beside it."""

from __future__ import annotations

from html import escape

import ipywidgets

from btlab.motion.vector import Vector
from btlab.views.playground.graph_paper import colored, plot
from btlab.views.playground.playground import STAGE, Playground, vector_text
from btlab.views.stage.surface import Surface
from btlab.views.theme import DARK, LIGHT
from btlab.views.widgets.base import Bound, box, styled
from btlab.views.widgets.panel import Panel

REACH = 24


class PlaygroundPanel(Panel):
    def __init__(self, view: Playground) -> None:
        super().__init__(view)
        self.view = view
        self.surface = Surface(self, lambda dark: plot(view, dark), PointHand(view))
        self.table = styled(ipywidgets.HTML(), "btlab-values")
        choices = ipywidgets.ToggleButtons(options=[("y down", False), ("y up", True)])
        self.axis = Bound(choices, lambda up: setattr(view, "y_up", up), self.guard)
        side = box("btlab-side", choices, self.table)
        self.arrange(box("btlab-panes", self.surface.widget, side), self.alert)

    def redraw(self) -> None:
        inks = DARK if self.surface.dark else LIGHT
        points = self.view.points.items()
        rows = [
            _row(f"◎ {name}", vector_text(p), "")
            for name, p in points
            if self.view.results.get(name) is not p
        ]
        rows += [_row(r.label, r.text, color) for r, color in colored(self.view._shown, inks)]
        self.table.value = f"<table>{''.join(rows)}</table>"
        self.axis.show(value=bool(self.view.y_up))
        self.surface.refresh()


def _row(label: str, text: str, color: str) -> str:
    style = f' style="color: {color}; font-weight: bold"' if color else ""
    return f"<tr><th{style}>{escape(label)}</th><td>{escape(text)}</td></tr>"


class PointHand:
    """Moves the points, in tenths of a grid square so that the numbers stay short."""

    def __init__(self, view: Playground) -> None:
        self.view, self.picked = view, ""

    def press(self, at: Vector) -> None:
        window, pointer = self.view._window, _on_stage(at)
        near = [(window.to_stage(p).distance_to(pointer), n) for n, p in self.view.points.items()]
        distance, name = min(near, default=(0, ""))
        self.picked = name if distance < REACH else ""

    def move(self, at: Vector) -> None:
        if self.picked:
            point, step = (
                self.view._window.from_stage(_on_stage(at)),
                self.view._window.spacing / 10,
            )
            self.view.drag(self.picked, [round(round(n / step) * step, 12) for n in point])

    def release(self) -> None:
        pass

    def choose_next(self) -> None:
        names = list(self.view.points) or [""]
        self.picked = names[(names.index(self.picked) + 1) % len(names) if self.picked else 0]

    def nudge(self, direction: Vector) -> None:
        if self.picked:
            window = self.view._window
            place = window.to_stage(self.view.points[self.picked])
            x, y = place + direction * (window.spacing * window.scale / 2)
            self.move(Vector(x / STAGE.x, y / STAGE.y))


def _on_stage(at: Vector) -> Vector:
    return Vector(min(max(at.x, 0.01), 0.99) * STAGE.x, min(max(at.y, 0.01), 0.99) * STAGE.y)
