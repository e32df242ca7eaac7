"""A prediction's widgets: the question, a way to answer it, and afterwards what happened."""

from functools import partial

import ipywidgets
from PIL.Image import Image

from btlab.templates import render
from btlab.views import stills
from btlab.views.markup.pieces import legend_html, sentence_html
from btlab.views.prediction.prediction import Prediction, mark_next
from btlab.views.stage.shown import ShownFrame
from btlab.views.stage.surface import stage_in
from btlab.views.theme import MARKS
from btlab.views.tree.pane import tree_pane
from btlab.views.widgets.base import Widget, box, set_class, styled
from btlab.views.widgets.panel import Panel

HOW = "Click each leaf that you expect to run on tick {}, and again to change its answer."


class PredictionPanel(Panel[Prediction]):
    def build(self) -> list[Widget]:
        view, state = self.view, self.view.state
        buttons = [
            self.button(str(each), partial(view.choose, each), when=lambda: view.correct is None)
            for each in state.options
        ]
        options = box("btlab-row btlab-options", *buttons)
        html = render("views/prediction/question.html", question=sentence_html(state.question))
        question, verdict = ipywidgets.HTML(html), ipywidgets.HTML()
        guess = self._marking(state.before) if state.before else options
        card = box("btlab-column btlab-question", question, guess)

        def show_verdict() -> None:
            if view.correct is None:
                return
            for index, button in enumerate(buttons):
                set_class(button, "btlab-chosen", index == state.chosen)
            verdict.value = render(
                "views/prediction/verdict.html",
                state="success" if view.correct else "failure",
                marks=MARKS,
                feedback=list(map(sentence_html, view.feedback)),
            )
            card.children = (question, *[options] * bool(buttons), verdict)
            revealed = [self.panel_of(state.revealed).root] if state.revealed else []
            self.root.children = (card, self.alert, *revealed, self.bridge)

        self.follow(show_verdict)
        return [card, self.alert]

    @staticmethod
    def picture(view: Prediction, scale: float) -> Image:
        debugger = view.state.debugger if view.state.before else None
        tree = stills.picture(debugger.state.shown, scale) if debugger else None
        return stills.captioned(repr(view).replace("`", ""), tree, scale)

    def _marking(self, before: ShownFrame) -> Widget:
        view, state = self.view, self.view.state
        paint = {"states": state.marks}
        tree = tree_pane(self, lambda: before.trace, lambda: paint, partial(mark_next, view))
        reveal = self.button("Reveal", view.reveal, when=lambda: not state.still_to_mark)
        titles = (
            {path: node.title for path, node in before.trace.plan.walk()} if before.trace else {}
        )

        def how() -> str:
            waiting = " and ".join(f"`{titles[path]}`" for path in state.still_to_mark)
            return HOW.format(state.tick) + (waiting and f" Mark {waiting} too.")

        return self.column(
            box("btlab-panes", stage_in(self, lambda: before), tree),
            self.row(styled(reveal, "mod-primary"), self.sentence(how)),
            ipywidgets.HTML(legend_html()),
        )
