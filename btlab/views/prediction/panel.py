"""A prediction's widgets: the question, a way to answer it, and afterwards the run."""

from __future__ import annotations

from functools import partial

import ipywidgets

from btlab.views.markup import badge_html, legend_html, sentence_html
from btlab.views.prediction.prediction import Prediction
from btlab.views.stage.scene import compose
from btlab.views.stage.surface import Surface
from btlab.views.tree.pane import TreePane
from btlab.views.widgets.base import box, button, set_class, styled
from btlab.views.widgets.panel import Panel

HOW = "Click each leaf that you expect to run on tick {}, and again to change its answer."


class PredictionPanel(Panel):
    def __init__(self, view: Prediction) -> None:
        super().__init__(view)
        self.view, self.tree = view, None
        self.before = view._run._shot if view._options is None else None
        self.buttons = [
            button(label, partial(view.choose, option), self.guard)
            for label, option in zip(view._labels, view._options or (), strict=True)
        ]
        self.guess = box("btlab-row btlab-options", *self.buttons)
        if before := self.before:
            self.tree = TreePane(self.guard, view._click)
            stage = before.stored.terrain and Surface(self, lambda dark: compose(before, dark))
            self.stage = stage or None
            reveal = styled(button("Reveal", view.reveal, self.guard), "mod-primary")
            self.guess = box(
                "btlab-column",
                box("btlab-panes", *(pane.widget for pane in (self.stage, self.tree) if pane)),
                box("btlab-row", reveal, ipywidgets.HTML(HOW.format(view._tick))),
                ipywidgets.HTML(legend_html()),
            )
        self.question = ipywidgets.HTML(f"<b>Predict.</b> {sentence_html(view._question)}")
        self.verdict = ipywidgets.HTML()
        self.card = box("btlab-column btlab-question", self.question, self.guess)
        self.arrange(self.card, self.alert)

    def redraw(self) -> None:
        view = self.view
        if view.correct is None:
            if self.tree and self.before and self.before.trace:
                self.tree.show(self.before.trace, states=view._marks)
                if self.stage:
                    self.stage.refresh()
            return
        for index, option in enumerate(self.buttons):
            option.disabled = True
            set_class(option, "btlab-chosen", index == view._chosen)
        verdict, *differences = map(sentence_html, view.feedback)
        listed = "".join(f"<li>{text}</li>" for text in differences)
        badge = badge_html("success" if view.correct else "failure")
        self.verdict.value = f'<div role="status">{badge} <b>{verdict}</b><ul>{listed}</ul></div>'
        self.card.children = (self.question, *[self.guess] * bool(self.buttons), self.verdict)
        shown = [view._shown._panel.root] if view._shown else []
        self.root.children = (self.card, self.alert, *shown, self.bridge)
