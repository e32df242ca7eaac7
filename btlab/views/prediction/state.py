"""What a prediction shows: the question, the guess so far, and afterwards the outcome."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from btlab.motion import World
from btlab.tracing import Recording, Setup
from btlab.tracing.frame import Frame, NodeKey, no_such_node
from btlab.tracing.live.simulation import Simulation
from btlab.tracing.model import path_text
from btlab.trees import Node, Path, TreeError
from btlab.views.comparison.comparison import Comparison, ComparisonState
from btlab.views.debugger.debugger import Debugger
from btlab.views.playback.playback import Playback
from btlab.views.view import View, ViewState

Answer = Callable[[Any], object]


class Guess(NamedTuple):
    """What a student committed to: an option, or marks by path. It is empty once taken back."""

    option: str | None
    marks: dict[str, str]
    feedback: list[str]


class PredictionState(ViewState):
    def __init__(
        self, question: str, subject: Any, tick: int, options: list[object], answer: Answer | None
    ) -> None:
        super().__init__()
        self.question, self.tick, self.options, self.answer = question, tick, options, answer
        self.subject, self.labels = subject, list(map(str, options))
        self._setup = Setup(subject) if isinstance(subject, Node | World) else None
        if self._setup and self._setup.why_no_replay:
            raise TreeError(f"A prediction runs its world twice, but {self._setup.why_no_replay}")
        if isinstance(subject, Recording):
            subject.store[tick]  # A recording that lacks the tick is refused before anyone guesses.
        self.required: list[Path] = []
        self.earlier: Guess | None = None
        """The guess that was made on the page before the cell was run again."""
        self.keep: Callable[[Guess], None] = lambda guess: None
        self.reopen()
        self.before = self.debugger.state.shown if self.debugger and not options else None
        """The tree to mark, as it stands before the first tick."""

    def reopen(self) -> None:
        """Take back the guess, and hide the outcome."""
        self.debugger: Debugger | None = None
        if isinstance(self.subject, Recording):
            self.debugger = Debugger(self.subject)
        elif self._setup:
            self.debugger = Debugger(self._setup)
        self.marks: dict[Path, str] = {}
        self.chosen: int | None = None
        self.right: int | None = None
        self.revealed: View[Any] | None = None
        self.feedback: list[str] = []
        self.correct: bool | None = None
        self.restored = False

    @property
    def is_moving(self) -> bool:
        return self.revealed is not None and self.revealed.state.is_moving

    @property
    def frame(self) -> Frame:
        assert self.debugger is not None
        return self.debugger.state.frame

    @property
    def guess(self) -> Guess:
        marks = {path_text(path): mark for path, mark in self.marks.items()}
        return Guess(
            None if self.chosen is None else self.labels[self.chosen], marks, self.feedback
        )

    @property
    def titles(self) -> dict[Path, str]:
        """The names of the nodes that can be marked."""
        trace = self.before and self.before.trace
        return {path: node.title for path, node in trace.plan.walk()} if trace else {}

    @property
    def marked(self) -> str:
        """A sentence that lists the marks, or nothing if there are none."""
        marks = {path: mark for path, mark in self.marks.items() if mark != "idle"}
        listed = [
            f"`{title}` {marks[path]}" for path, title in self.titles.items() if path in marks
        ]
        return f"Your marks: {', '.join(listed)}." if listed else ""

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

    def right_answer(self) -> object:
        """Return what the `answer` function says, if there is one. It gets a copy of a world."""
        if self.answer is None or not (self._setup and isinstance(self.subject, World)):
            return self.answer and self.answer(self.subject)
        simulation = Simulation(self._setup)
        with simulation.installed():
            return self.answer(simulation.subject)
