"""The debugger's widgets: controls, stage and tree, and more on demand."""

from __future__ import annotations

from collections.abc import Callable

import ipywidgets

from btlab.views.debugger import tools
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.dragging import StageHand
from btlab.views.debugger.knobs import Layers, Sliders
from btlab.views.markup import legend_html, sentence_html, warnings_html
from btlab.views.stage.scene import compose
from btlab.views.stage.surface import Surface
from btlab.views.timeline.pane import TimelinePane
from btlab.views.tree.pane import TreePane
from btlab.views.widgets.base import box, set_class, set_visible, styled
from btlab.views.widgets.drawers import Drawer, Drawers
from btlab.views.widgets.player_panel import PlayerPanel


class DebugPanel(PlayerPanel):
    def __init__(self, view: Debugger) -> None:
        super().__init__(view)
        self.view, self.stage = view, None
        self.keys |= {"ArrowDown": view.next_node, "ArrowUp": view.previous_node}
        if view._shown.terrain:
            self.stage = Surface(self, lambda dark: compose(view._shot, dark), StageHand(view))
        self.tree = TreePane(self.guard, view._click)
        self.panes = box("btlab-panes")
        self.sliders = Sliders(view, self.guard)
        self.caption = styled(ipywidgets.HTML(), "btlab-caption")
        self.warnings = styled(ipywidgets.HTML(), "btlab-warnings")
        self.drawers = Drawers(self, self._makers(), view._panels)
        self.arrange(
            self.controls,
            self.alert,
            self.panes,
            self.sliders.widget,
            self.caption,
            self.warnings,
            box("btlab-footer", ipywidgets.HTML(legend_html()), self.drawers.tabs),
            self.drawers.widget,
        )

    def _makers(self) -> dict[str, Callable[[], Drawer]]:
        view, guard = self.view, self.guard
        passes = [agent.trace for agent in view._shown.agents.values() if agent.trace]
        plans = {id(plan): plan for trace in passes for plan in trace.plans.values()}
        nodes = [node for plan in plans.values() for _, node in plan.walk()]
        grows = any(node.shape == "control" and not node.children for node in nodes)
        makers: dict[str, Callable[[], Drawer]] = {
            "nodes": lambda: tools.NodeSteps(view, guard),
            "timeline": lambda: TimelinePane(view, lambda: {"": view.recording}, view._plot, guard),
            "inspector": lambda: tools.Inspector(view, guard),
            "what if": lambda: tools.WhatIf(view, guard),
            "breakpoints": lambda: tools.Breakpoints(view, guard),
            "states": lambda: tools.States(view),
            "plan": lambda: tools.Plan(view, guard),
            "layers": lambda: Layers(view, guard),
        }
        useful = {
            "what if": view.recording.is_live,
            "states": any(node.machine for node in nodes),
            "plan": grows or "plan" in view._panels,
            "layers": self.stage is not None,
        }
        return {name: maker for name, maker in makers.items() if useful.get(name, True)}

    def redraw(self) -> None:
        super().redraw()
        view, trace, plan = self.view, self.view._shot.trace, self.drawers.get("plan")
        panes = [self.stage, plan, self.tree if trace else None]
        self.panes.children = tuple(pane.widget for pane in panes if pane)
        set_class(self.panes, "btlab-with-plan", plan)
        if trace:
            paint = view._paint(numbered=self.drawers.get("nodes") is not None)
            if plan:
                paint["title"] = " · ".join(filter(None, [paint["title"], "at run time"]))
            self.tree.show(trace, **paint)
        self.caption.value = sentence_html(view.caption)
        self.warnings.value = warnings_html(view._warnings)
        set_visible(self.warnings, self.warnings.value)
        self.sliders.refresh()
        self.drawers.refresh()
        if self.stage:
            self.stage.refresh()
