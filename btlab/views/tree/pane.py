"""A tree in the browser: laid out when its shape changes, and otherwise only recoloured."""

from collections.abc import Callable

import traitlets

from btlab.assets import asset
from btlab.tracing.model.trace import Trace, parse_path
from btlab.trees.trace import Path
from btlab.views.theme import MARKS
from btlab.views.tree.diagram import MAX_DRAWN, Diagram, boxes_of, folded_at_first, paint_data
from btlab.views.widgets.base import Component, Guard


class TreeComponent(Component):
    _esm = asset("views/tree/pane.js")
    marks = traitlets.Dict(MARKS).tag(sync=True)
    svg = traitlets.Unicode().tag(sync=True)
    paint = traitlets.Dict().tag(sync=True)


class TreePane:
    """Shows one trace at a time."""

    def __init__(self, guard: Guard, on_click: Callable[[Path], object] | None = None) -> None:
        self.widget = TreeComponent()
        self._collapsed: set[Path] = set()
        self._plan: object = None
        self._shape: object = None
        self._show_again: Callable[[], None] = lambda: None
        self.widget.listen(guard, fold=lambda message: self._fold(parse_path(message["path"])))
        if on_click is not None:
            self.widget.listen(guard, click=lambda message: on_click(parse_path(message["path"])))

    def show(self, trace: Trace, **paint: object) -> None:
        """Show a trace. `paint` may hold other states, and anything else that tree.js paints."""
        self._show_again = lambda: self.show(trace, **paint)
        if trace.plan is not self._plan:
            self._plan, self._shape, self._collapsed = trace.plan, None, folded_at_first(trace.plan)
        opened = next(iter(trace.running_leaves), ()) if trace.plan.size > MAX_DRAWN else ()
        shape = trace.spawned, set(self._collapsed), opened
        with self.widget.hold_sync():
            if shape != self._shape:
                self.widget.svg = Diagram(boxes_of(trace, self._collapsed, opened)).svg
                self._shape = shape
            self.widget.paint = paint_data(trace, **paint)

    def _fold(self, path: Path) -> None:
        self._collapsed ^= {path}
        self._show_again()
