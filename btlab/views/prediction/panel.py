"""A prediction's widgets: the question, a way to answer it, and afterwards what happened."""

from functools import partial

import ipywidgets

from btlab.templates import render
from btlab.views import stills
from btlab.views.markup.pieces import legend_html, sentence_html
from btlab.views.prediction.prediction import Prediction, commit, guess_again, mark_next, restore
from btlab.views.stage.pictures import Picture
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
        restore(view)
        buttons = [
            self.button(str(each), partial(commit, view, each), when=lambda: view.correct is None)
            for each in state.options
        ]
        options = box("btlab-row btlab-options", *buttons)
        html = render("views/prediction/question.html", question=sentence_html(state.question))
        question = ipywidgets.HTML(html)
        guess = self._marking(state.before) if state.before else options
        again = styled(self.button("Guess again", partial(guess_again, view)), "btlab-again")
        verdict = box("btlab-verdict", self.html(self._verdict), again)
        card, outcome = box("btlab-column btlab-question"), box("btlab-column")

        def update() -> None:
            for index, button in enumerate(buttons):
                set_class(button, "btlab-chosen", index == state.chosen)
            answered = *[options] * bool(buttons), verdict
            card.children = question, *([guess] if view.correct is None else answered)
            outcome.children = [self.panel_of(state.revealed).root] if state.revealed else []
            if state.revealed:
                state.revealed.state.watchers["prediction"] = state.tell_watchers

        self.follow(update)
        return [card, self.alert, outcome]

    @staticmethod
    def picture(view: Prediction, scale: float) -> Picture:
        state, below = view.state, None
        if state.revealed and isinstance(outcome := state.revealed.state.panel, Panel):
            below = outcome.picture(state.revealed, scale)
        elif state.before:
            below = stills.picture(state.before, scale)
        return stills.captioned(repr(view).replace("`", ""), below, scale)

    def _verdict(self) -> str:
        view = self.view
        if view.correct is None:
            return ""
        return render(
            "views/prediction/verdict.html",
            state="success" if view.correct else "failure",
            marks=MARKS,
            feedback=list(map(sentence_html, filter(None, [*view.feedback, view.state.marked]))),
        )

    def _marking(self, before: ShownFrame) -> Widget:
        view, state = self.view, self.view.state
        paint = {"states": state.marks}
        tree = tree_pane(self, lambda: before.trace, lambda: paint, partial(mark_next, view))
        reveal = self.button("Reveal", partial(commit, view), when=lambda: not state.still_to_mark)

        def how() -> str:
            waiting = " and ".join(f"`{state.titles[path]}`" for path in state.still_to_mark)
            return HOW.format(state.tick) + (waiting and f" Mark {waiting} too.")

        return self.column(
            box("btlab-panes", stage_in(self, lambda: before), tree),
            self.row(styled(reveal, "mod-primary"), self.sentence(how)),
            ipywidgets.HTML(legend_html()),
        )
