"""A tree in the browser: laid out when its shape changes, and otherwise only recoloured."""

from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from btlab.assets import asset
from btlab.tracing.model import Trace, parse_path
from btlab.trees import Path
from btlab.views.theme import MARKS
from btlab.views.tree.diagram import MAX_DRAWN, Diagram, boxes_of, folded_at_first, paint_data
from btlab.views.widgets.base import Component, Message, Widget, WidgetGroup


class TreeComponent(Component):
    _esm = asset("views/tree/pane.js")
    marks = traitlets.Dict(MARKS).tag(sync=True)
    svg = traitlets.Unicode().tag(sync=True)
    paint = traitlets.Dict().tag(sync=True)


def tree_pane(
    group: WidgetGroup,
    shown: Callable[[], Trace | None],
    paint: Callable[[], Mapping[str, Any]] = dict,
    on_click: Callable[[Path], object] = lambda path: None,
    on_switch: Callable[[Path], object] = lambda path: None,
) -> Widget:
    """Return a diagram of `shown()`. `paint()` gives any of the things that tree.js paints."""
    roomy = set[Path]()
    component, plan, drawn, collapsed = TreeComponent(), object(), object(), set[Path]()

    def update() -> None:
        nonlocal plan, drawn, collapsed
        if (trace := shown()) is None:
            return
        if trace.plan is not plan:
            plan, drawn, collapsed = trace.plan, None, folded_at_first(trace.plan)
            roomy.clear()
        painted = paint()
        # Room that was once needed is kept, so that the tree holds still when a switch goes.
        roomy.update(painted.get("switches", ()), painted.get("tags", ()))
        opened = next(iter(trace.running_leaves), ()) if trace.plan.size > MAX_DRAWN else ()
        shape = trace.spawned, set(collapsed), opened, set(roomy)
        with component.hold_sync():
            if shape != drawn:
                component.svg = Diagram(boxes_of(trace, collapsed, opened), roomy).svg
                drawn = shape
            component.paint = paint_data(trace, **painted)

    def fold(message: Message) -> None:
        collapsed.symmetric_difference_update([parse_path(message["path"])])
        update()

    component.listen(
        group.guard,
        fold=fold,
        click=lambda message: on_click(parse_path(message["path"])),
        switch=lambda message: on_switch(parse_path(message["path"])),
    )
    group.follow(update)
    return component
