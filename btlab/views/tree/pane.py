"""A tree in the browser: laid out when its shape changes, and otherwise only recoloured."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import traitlets

from btlab.assets import asset
from btlab.tracing.model.trace import Trace, parse_path
from btlab.trees.trace import Path
from btlab.views.theme import MARKS
from btlab.views.tree.diagram import MAX_DRAWN, Box, Diagram, boxes_of, folded_at_first, paint_data
from btlab.views.widgets.base import Component, Guard


class TreeComponent(Component):
    _esm = asset("views/tree/pane.js")
    marks = traitlets.Dict(MARKS).tag(sync=True)
    svg = traitlets.Unicode().tag(sync=True)
    paint = traitlets.Dict().tag(sync=True)


class TreePane:
    """Shows one pass at a time."""

    def __init__(self, guard: Guard, on_click: Callable[[Path], object] | None = None) -> None:
        self.widget = TreeComponent()
        self.collapsed: set[Path] = set()
        self._shape: object = None
        self._boxes: list[Box] = []
        self._last: tuple[Trace, dict[str, Any]] | None = None
        self.widget.listen(guard, fold=lambda message: self._fold(parse_path(message["path"])))
        if on_click is not None:
            self.widget.listen(guard, click=lambda message: on_click(parse_path(message["path"])))

    def show(self, trace: Trace, **paint: Any) -> None:
        """Show a pass. `paint` may hold other states, and anything else that tree.js paints."""
        self._last = trace, paint
        with self.widget.hold_sync():
            self._lay_out(trace)
            self.widget.paint = paint_data(trace, **paint)

    def _lay_out(self, trace: Trace) -> None:
        drawn = self._shape is not None and trace.plan is self._boxes[0].node
        if not drawn:
            self.collapsed = folded_at_first(trace.plan)
        wanted = next(iter(trace.running_leaves), ()) if trace.plan.size > MAX_DRAWN else ()
        shape = [(p, id(node)) for p, node in trace.spawned.items()], set(self.collapsed), wanted
        if not drawn or shape != self._shape:
            self._shape, self._boxes = shape, boxes_of(trace, self.collapsed, wanted)
            self.widget.svg = Diagram(self._boxes).svg

    def _fold(self, path: Path) -> None:
        self.collapsed ^= {path}
        if self._last:
            self.show(self._last[0], **self._last[1])
