"""Asking before showing. The right answer always comes from ticking the subject."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from btlab.tracing.analysis.contrasts.traces import PAST
from btlab.tracing.frame import NodeKey
from btlab.tracing.model import Outline, parse_path
from btlab.trees import Path, Status, TreeError, suggest, watchdog
from btlab.views.prediction.state import PredictionState
from btlab.views.view import View

EXPECTED = {"idle": "not to run", "success": "to succeed", "failure": "to fail"}
EXPECTED |= {"running": "to be running", "halted": "to be halted"}
"""The marks that a node can be given, in the order in which clicks give them."""
VERDICTS = {
    "right": "Right! That is just what happens.",
    "partly": "Right, as far as you marked.",
    "wrong": "Not quite.",
}


class Prediction(View[PredictionState]):
    """A question, a guess, and afterwards the truth. Use `predict` to make one.

    Args:
        state: The question, and what it is about.
    """

    @property
    def correct(self) -> bool | None:
        """Whether the guess was right, or None before the answer is revealed."""
        return self.state.correct

    @property
    def feedback(self) -> list[str]:
        """The verdict, and then a sentence on each difference."""
        return list(self.state.feedback)

    def mark(self, node: NodeKey, state: Status | str) -> None:
        """Say what you expect of a node.

        Args:
            node: The node's name, its path, or the node itself.
            state: The status that it will answer, or "halted", or "idle" if it will not run.
        """
        with self.state.action():
            self._still_open(marking=True)
            word = state.value if isinstance(state, Status) else state
            if word not in EXPECTED:
                raise TreeError(f"A node cannot be marked {state!r}. {suggest(state, EXPECTED)}")
            self.state.marks[self.state.path_of(node)] = word

    def choose(self, option: object) -> None:
        """Commit to an option, and reveal the answer.

        Args:
            option: One of the options, or the text on its button.
        """
        state = self.state
        with state.action():
            self._still_open(marking=False)
            chosen = self._index_of(option, "The choice")
            with watchdog.watched():
                truth = state.right_answer()
            if isinstance(truth, Mapping) and truth not in state.options:
                truth = _highest(truth)
            outcome = state.outcome()
            right = self._index_of(truth if state.answer else state.frame.status, "The answer")
            state.right, state.chosen = right, chosen
            state.revealed, state.correct = outcome, chosen == right
            state.feedback = [verdict_on(state.labels, chosen, right)]

    def reveal(self) -> None:
        """Commit to the marks, and tick the tree. An unmarked leaf is expected not to run."""
        state = self.state
        with state.action():
            self._still_open(marking=True)
            state.revealed, misses, left_out = state.outcome(), list[str](), list[str]()
            for path, node in state.frame.trace.plan.walk():
                if found := remark_on(state, path, node, state.marks.get(path, "idle")):
                    sentence, is_miss = found
                    (misses if is_miss else left_out).append(sentence)
            state.correct = not misses
            if misses:
                state.feedback = [VERDICTS["wrong"], *misses]
            else:
                state.feedback = [VERDICTS["partly" if left_out else "right"], *left_out]

    def _index_of(self, value: object, what: str) -> int:
        for index, option in enumerate(self.state.options):
            if option == value or str(option) == str(value):
                return index
        raise TreeError(
            f"{what}, {value!r}, is not one of the options. {suggest(value, self.state.labels)}"
        )

    def _still_open(self, marking: bool) -> None:
        if marking == bool(self.state.options):
            raise TreeError(
                "Use choose() where there are options, and mark() and reveal() elsewhere."
            )
        if self.state.restored:  # Code that guesses must work on every run of its cell.
            self.state.reopen()
        if self.correct is not None:
            raise TreeError("The answer has been revealed. Call predict again to make a new guess.")

    def __repr__(self) -> str:
        state = self.state
        options = [f"  {'●' if i == state.chosen else '○'} {x}" for i, x in enumerate(state.labels)]
        lines = f"Predict: {state.question}", *options, state.marked, *self.feedback
        return "\n".join(filter(None, lines))


def verdict_on(labels: list[str], chosen: int, right: int) -> str:
    verdict = "Right!" if chosen == right else VERDICTS["wrong"]
    return f"{verdict} The answer is: {labels[right].rstrip('.')}."


def remark_on(
    state: PredictionState, path: Path, node: Outline, guess: str
) -> tuple[str, bool] | None:
    """Return how a mark differs from what happened, if it does, and whether that makes it wrong."""
    frame, truth = state.frame, state.frame.state_of(path)
    if guess == (truth if truth in PAST else "idle"):
        return None
    why = frame.recording.why(path, state.tick).removeprefix(f"`{node.title}` ")
    if guess != "idle" or node.shape != "control":
        return f"You expected `{node.title}` {EXPECTED[guess]}, but it {why}", True
    return f"You did not mark `{node.title}`. It {why}", path in state.required


def mark_next(view: Prediction, path: Path) -> None:
    """Move a node on to its next mark, as a click does."""
    following = dict(pairwise([*EXPECTED, "idle"]))
    view.mark(path, following[view.state.marks.get(path, "idle")])


def commit(view: Prediction, option: object = None) -> None:
    """Pick an option or reveal, as a click does, and keep the guess for the cell's next run."""
    if view.state.options:
        view.choose(option)
    else:
        view.reveal()
    view.state.keep(view.state.guess)


def guess_again(view: Prediction) -> None:
    with view.state.action():
        view.state.reopen()
        view.state.keep(view.state.guess)


def restore(view: Prediction) -> None:
    """Make the earlier guess again. If it now comes out differently, the question is a new one."""
    state, earlier = view.state, view.state.earlier
    if not earlier or not earlier.feedback or state.marks or view.correct is not None:
        return
    with suppress(Exception):  # Whatever goes wrong will be shown when the student guesses.
        for path, mark in earlier.marks.items():
            view.mark(parse_path(path), mark)
        if earlier.option is None:
            view.reveal()
        else:
            view.choose(earlier.option)
    with state.action():
        state.restored = True
        if state.guess != earlier:
            state.reopen()


def _highest(scores: Mapping[Any, float]) -> object:
    best = max(scores.values(), default=None)
    winners = [option for option, score in scores.items() if score == best]
    if len(winners) != 1:
        raise TreeError(
            f"This question has no single answer, since the scores are {dict(scores)}. "
            "Change the question or the scores, so that one option is the highest."
        )
    return winners[0]
