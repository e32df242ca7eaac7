"""Asking before showing. The right answer always comes from ticking the subject."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from itertools import pairwise
from typing import Any

from btlab.motion import World
from btlab.tracing import Recording, Setup
from btlab.tracing.difference import PAST
from btlab.tracing.frame import Frame, NodeKey, no_such_node
from btlab.trees import Node, Path, Status, TreeError, suggest, watchdog, whole
from btlab.views.comparison.comparison import Comparison, ComparisonState
from btlab.views.debugger.debugger import Debugger
from btlab.views.playback.playback import Playback
from btlab.views.view import View, ViewState

Answer = Callable[[Any], object]
EXPECTED = {"idle": "not to run", "success": "to succeed", "failure": "to fail"}
EXPECTED |= {"running": "to be running", "halted": "to be halted"}
"""The marks that a node can be given, in the order in which clicks give them."""


def predict(
    question: str,
    subject: Any,
    *,
    tick: int = 1,
    options: Iterable[object] | None = None,
    answer: Answer | None = None,
    must_mark: NodeKey | list[NodeKey] | None = None,
) -> Prediction:
    """Return a view that asks a question, and shows what happens only once it has been answered.

    With no `options`, the student marks what each node will do on `tick`. Otherwise they pick an
    option.

    Args:
        question: What to ask. Names in `backquotes` are set as code.
        subject: What appears after the answer: a tree, a world or a recording in the debugger, a
            dict of them side by side, or any view.
        tick: The tick that the question is about, on which the subject is then shown.
        options: Two or more answers to pick from.
        answer: A function that is given the subject, after the student has picked, and returns
            the right option. It may return a dict with a score for each option: the highest wins,
            and a tie is an error. By default the right option is the tree's status on `tick`.
        must_mark: A node that the question asks about, or a list of them, which the student has to
            mark. Otherwise a node with children counts only if it is marked.

    >>> from btlab import Sequence, Stub
    >>> guess = predict("Which leaves run?", Sequence(Stub("a", "F"), Stub("b")))
    >>> guess.mark("a", "failure")
    >>> guess.reveal()
    >>> guess.correct
    True
    """
    whole("predict", "tick", tick)
    listed = None if options is None else list(options)
    if listed is not None and len(listed) < 2:
        raise TreeError("A prediction needs two or more options, or none at all.")
    if listed and len(set(map(str, listed))) < len(listed):
        raise TreeError("Two options read the same, so both would be right. Reword one of them.")
    if listed and must_mark is not None:
        raise TreeError("must_mark is for marking nodes. Leave out either it or the options.")
    if answer is not None and (options is None or not callable(answer)):
        raise TreeError(
            "answer goes with options, and is a function that runs the subject to find the "
            "right one: answer=lambda world: record(world)[1].status."
        )
    if answer is None and not isinstance(subject, Node | World | Recording):
        raise TreeError("Without answer=, the subject must be a tree, a world or a recording.")
    state = PredictionState(str(question), subject, tick, listed or [], answer)
    if must_mark is not None:
        nodes = must_mark if isinstance(must_mark, list) else [must_mark]
        state.required = list(map(state.path_of, nodes))
    return Prediction(state)


class PredictionState(ViewState):
    def __init__(
        self, question: str, subject: Any, tick: int, options: list[object], answer: Answer | None
    ) -> None:
        super().__init__()
        self.question, self.tick, self.options, self.answer = question, tick, options, answer
        self.subject, self.labels = _copied(subject), list(map(str, options))
        self.debugger: Debugger | None = None
        if isinstance(subject, Recording):
            subject.store[tick]  # A recording that lacks the tick is refused before anyone guesses.
            self.debugger = Debugger(subject)
        elif isinstance(subject, Node | World):
            self.debugger = Debugger(Setup(self.subject, None))
        self.before = self.debugger.state.shown if self.debugger and not options else None
        """The tree to mark, as it stands before the first tick."""
        self.marks: dict[Path, str] = {}
        self.required: list[Path] = []
        self.chosen: int | None = None
        self.right: int | None = None
        self.revealed: View[Any] | None = None
        self.feedback: list[str] = []
        self.correct: bool | None = None

    @property
    def frame(self) -> Frame:
        assert self.debugger is not None
        return self.debugger.state.frame

    @property
    def still_to_mark(self) -> list[Path]:
        return [path for path in self.required if self.marks.get(path, "idle") == "idle"]

    def path_of(self, node: NodeKey) -> Path:
        if (path := self.frame.path_of(node)) is None:
            raise no_such_node(node, set(self.frame.trace.named))
        return path

    def outcome(self) -> View[Any] | None:
        """Tick the subject as far as the question, and return the view of it."""
        view: View[Any] | None = self.subject if isinstance(self.subject, View) else self.debugger
        if isinstance(self.subject, Mapping):
            view = Comparison(ComparisonState(self.subject, max(100, self.tick), None))
        if isinstance(view, Playback):
            view.step(max(0, self.tick - view.at))
        return view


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
                truth = state.answer(_copied(state.subject)) if state.answer else None
            if isinstance(truth, Mapping) and truth not in state.options:
                truth = _highest(truth)
            outcome = state.outcome()
            right = self._index_of(truth if state.answer else state.frame.status, "The answer")
            state.right, state.chosen = right, chosen
            state.revealed, state.correct = outcome, chosen == right
            verdict = "Right!" if state.correct else "Not quite."
            state.feedback = [f"{verdict} The answer is: {state.labels[right].rstrip('.')}."]

    def reveal(self) -> None:
        """Commit to the marks, and tick the tree. An unmarked leaf is expected not to run."""
        state = self.state
        with state.action():
            self._still_open(marking=True)
            plan, misses, left_out = state.frame.trace.plan, list[str](), list[str]()
            state.revealed, frame = state.outcome(), state.frame
            for path, node in plan.walk():
                guess, truth = state.marks.get(path, "idle"), frame.state_of(path)
                if guess == (truth if truth in PAST else "idle"):
                    continue
                why = frame.recording.why(path, state.tick).removeprefix(f"`{node.title}` ")
                if guess != "idle" or node.shape != "control":
                    misses.append(f"You expected `{node.title}` {EXPECTED[guess]}, but it {why}")
                else:
                    unmarked = misses if path in state.required else left_out
                    unmarked.append(f"You did not mark `{node.title}`. It {why}")
            state.correct = not misses
            if misses:
                state.feedback = ["Not quite.", *misses]
            elif left_out:
                state.feedback = ["Right, as far as you marked.", *left_out]
            else:
                state.feedback = ["Right! That is just what happens."]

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
        if self.correct is not None:
            raise TreeError("The answer has been revealed. Run the cell again to make a new guess.")

    def __repr__(self) -> str:
        options = [f"  ○ {label}" for label in self.state.labels]
        return "\n".join([f"Predict: {self.state.question}", *options, *self.feedback])


def mark_next(view: Prediction, path: Path) -> None:
    """Move a node on to its next mark, as a click does."""
    following = dict(pairwise([*EXPECTED, "idle"]))
    view.mark(path, following[view.state.marks.get(path, "idle")])


def _highest(scores: Mapping[Any, float]) -> object:
    best = max(scores.values(), default=None)
    winners = [option for option, score in scores.items() if score == best]
    if len(winners) != 1:
        raise TreeError(
            f"This question has no single answer, since the scores are {dict(scores)}. "
            "Change the question or the scores, so that one option is the highest."
        )
    return winners[0]


def _copied(subject: Any) -> Any:
    return deepcopy(subject) if isinstance(subject, World) else subject
