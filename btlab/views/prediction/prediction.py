"""Asking before showing. The right answer always comes from running the subject."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from btlab.motion.world import World
from btlab.tracing.analysis.difference import PAST
from btlab.tracing.frame import NodeKey, no_such_node
from btlab.tracing.recording import Recording
from btlab.trees import watchdog
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError, suggest, whole
from btlab.trees.status import Status
from btlab.trees.trace import Path
from btlab.views.api import compare, debug
from btlab.views.debugger.debugger import Debugger
from btlab.views.player import Player
from btlab.views.view import View

if TYPE_CHECKING:
    from PIL.Image import Image

    from btlab.views.widgets.panel import Panel

MARKS = ("idle", "success", "failure", "running", "halted")
EXPECTED = {"idle": "not to run", "success": "to succeed", "failure": "to fail"}
EXPECTED |= {"running": "to be running", "halted": "to be halted"}


def predict(
    question: str,
    subject: Any,
    *,
    tick: int = 1,
    options: Iterable[object] | None = None,
    answer: Callable[[Any], object] | None = None,
) -> Prediction:
    """Return a view that asks a question, and shows the run only once it has been answered.

    With no `options`, the student marks how each node will fare on `tick`. Otherwise they pick an
    option, and `answer(subject)` is then called for the right one; by default that is the tree's
    status. What appears afterwards is the subject at `tick`: a tree, world or recording in the
    debugger, a dict of them side by side, or any view.

    >>> from btlab import Sequence, Stub
    >>> guess = predict("Which leaves run?", Sequence(Stub("a", "F"), Stub("b")))
    >>> guess.mark("a", "failure")
    >>> guess.reveal()
    >>> guess.correct
    True
    """
    return Prediction(str(question), subject, whole("predict", "tick", tick), options, answer)


class Prediction(View):
    """A question, a guess, and afterwards the truth."""

    def __init__(
        self,
        question: str,
        subject: Any,
        tick: int,
        options: Iterable[object] | None,
        answer: Callable[[Any], object] | None,
    ) -> None:
        """Use `predict` to make one."""
        super().__init__()
        self._question, self._tick, self._answer = question, tick, answer
        self._subject = deepcopy(subject) if isinstance(subject, World) else subject
        self._options = None if options is None else list(options)
        if self._options is not None and len(self._options) < 2:
            raise TreeError("A prediction needs two or more options, or none at all.")
        if answer is not None and (options is None or not callable(answer)):
            raise TreeError(
                "answer goes with options, and is a function that runs the subject to find the "
                "right one: answer=lambda world: record(world)[1].status."
            )
        runs = isinstance(subject, Node | World | Recording)
        if answer is None and not runs:
            raise TreeError("Without answer=, the subject must be a tree, a world or a recording.")
        if isinstance(subject, Recording):
            subject.store[tick]
        self._debugger = debug(self._subject) if runs else None
        self._marks: dict[Path, str] = {}
        self._chosen: int | None = None
        self._right: int | None = None
        self._shown: View | None = None
        self._feedback: list[str] = []
        self._correct: bool | None = None

    @property
    def correct(self) -> bool | None:
        """Whether the guess was right, or None before the answer is revealed."""
        return self._correct

    @property
    def feedback(self) -> list[str]:
        """The verdict, and then a sentence on each difference."""
        return list(self._feedback)

    def mark(self, node: NodeKey, state: Status | str) -> None:
        """Expect a node to answer with a status, or to be "halted" or "idle"."""
        with self._action():
            self._still_open(marking=True)
            word = state.value if isinstance(state, Status) else state
            if word not in MARKS:
                raise TreeError(f"A node cannot be marked {state!r}. {suggest(state, MARKS)}")
            frame = self._run._frame
            if (path := frame.path_of(node)) is None:
                raise no_such_node(node, set(frame.trace.named))
            self._marks[path] = word

    def choose(self, option: object) -> None:
        """Commit to an option, and reveal the answer."""
        with self._action():
            self._still_open(marking=False)
            chosen = self._index_of(option, "The choice")
            with watchdog.watched():
                subject = (
                    deepcopy(self._subject) if isinstance(self._subject, World) else self._subject
                )
                truth = self._answer(subject) if self._answer else None
            shown = self._show()
            if self._answer is None:
                truth = self._run._frame.status
            self._right, self._chosen = self._index_of(truth, "The answer"), chosen
            self._shown, self._correct = shown, chosen == self._right
            right = f"The answer is: {self._labels[self._right].rstrip('.')}."
            self._feedback = [f"{'Right!' if self._correct else 'Not quite.'} {right}"]

    def reveal(self) -> None:
        """Commit to the marks, and run the tree. An unmarked leaf is expected not to run."""
        with self._action():
            self._still_open(marking=True)
            plan = self._run._frame.trace.plan
            self._shown = self._show()
            rec, frame = self._run.recording, self._run._frame
            misses = []
            for path, node in plan.walk():
                guess, truth = self._marks.get(path, "idle"), frame.state_of(path)
                counts = guess != "idle" or node.shape != "control"
                if counts and guess != (truth if truth in PAST else "idle"):
                    why = rec.why(path, self._tick).removeprefix(f"`{node.title}` ")
                    misses.append(f"You expected `{node.title}` {EXPECTED[guess]}, but it {why}")
            self._correct = not misses
            self._feedback = [
                "Not quite." if misses else "Right! That is just what happens.",
                *misses,
            ]

    def _click(self, path: Path) -> None:
        following = MARKS[(MARKS.index(self._marks.get(path, "idle")) + 1) % len(MARKS)]
        self.mark(path, following)

    def _show(self) -> View | None:
        """Run the subject, and return the view of it."""
        view: View | None = self._debugger
        if isinstance(self._subject, View):
            view = self._subject
        elif isinstance(self._subject, Mapping):
            view = compare(self._subject, ticks=max(100, self._tick))
        if isinstance(view, Player):
            view.step(max(0, self._tick - view.at))
        return view

    @property
    def _run(self) -> Debugger:
        assert self._debugger is not None
        return self._debugger

    @property
    def _labels(self) -> list[str]:
        return [str(option) for option in self._options or ()]

    def _index_of(self, value: object, what: str) -> int:
        for index, option in enumerate(self._options or ()):
            if option == value or str(option) == str(value):
                return index
        raise TreeError(
            f"{what}, {value!r}, is not one of the options. {suggest(value, self._labels)}"
        )

    def _still_open(self, marking: bool) -> None:
        if marking != (self._options is None):
            raise TreeError(
                "Use choose() where there are options, and mark() and reveal() elsewhere."
            )
        if self._correct is not None:
            raise TreeError("The answer has been revealed. Run the cell again to make a new guess.")

    def _make_panel(self) -> Panel:
        from btlab.views.prediction.panel import PredictionPanel

        return PredictionPanel(self)

    def _picture(self, scale: float) -> Image:
        from btlab.views.stills import captioned, picture

        before = self._debugger._shot if self._debugger and self._options is None else None
        return captioned(
            repr(self).replace("`", ""), picture(before, scale) if before else None, scale
        )

    def __repr__(self) -> str:
        options = [f"  ○ {label}" for label in self._labels]
        return "\n".join([f"Predict: {self._question}", *options, *self._feedback])
