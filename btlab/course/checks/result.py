"""What came of checking an answer, and how a notebook shows it."""

from dataclasses import dataclass
from typing import Literal

from btlab.course.checks.exercises import Exercise
from btlab.tracing import Recording
from btlab.views.api import debug
from btlab.views.markup.pieces import card_html, in_view_html


@dataclass(eq=False, repr=False)
class Result:
    """What `check` returns. It is true if the answer passed, and a notebook shows it as feedback.

    Args:
        exercise: The exercise that the answer was tried against.
        status: "passed", "failed" or "unanswered".
        message: What was wanted, and what the answer did.
        replay: A recording that shows the failure.
        tick: The tick of the replay on which it went wrong.
        where: The line of the student's code that raised an error.
        misconception: The likely cause of the failure.
    """

    exercise: Exercise
    """The exercise that the answer was tried against."""
    status: Literal["passed", "failed", "unanswered"]
    """One of "passed", "failed" and "unanswered"."""
    message: str = ""
    """What was wanted, and what the answer did. It is empty after a pass."""
    replay: Recording | None = None
    """A recording that shows the failure, if the exercise gave one."""
    tick: int | None = None
    """The tick of the replay on which it went wrong."""
    where: str = ""
    """The line of the student's code that raised an error, if one did."""
    misconception: str | None = None
    """The sentence of the known wrong answer that this answer behaves like, if there is one."""

    @property
    def passed(self) -> bool:
        """Whether the answer did all that was expected."""
        return self.status == "passed"

    @property
    def score(self) -> float:
        """The exercise's points if it passed, and otherwise 0."""
        return self.exercise.points if self.passed else 0

    def require(self) -> None:
        """Raise AssertionError unless it passed, as nbgrader, otter and pytest expect."""
        if not self.passed:
            raise AssertionError(repr(self))

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _heading(self) -> str:
        words = {"passed": "Passed", "failed": "Not yet", "unanswered": "Not answered yet"}
        return f"{words[self.status]}: {self.exercise.title}"

    def __repr__(self) -> str:
        lines = self._heading, self.message, self.where, self.misconception
        return "\n".join(filter(None, lines))

    def _html(self) -> str:
        lines = [self.message, self.misconception and f"A likely cause: {self.misconception}"]
        if self.replay:
            broke = self.replay.is_live and self.replay.live.failure
            tick = f"{self.tick}, the last before the error" if broke else self.tick
            lines.append(f"The replay below opens on tick {tick}. Click a node to ask why.")
        points = self.exercise.points
        score = f"{self.score:g} of {points:g} point{'s' * (points != 1)}"
        hints = self.exercise.hints if self.status == "failed" else ()
        sentences = [line for line in lines if line]
        return card_html(self.status, self._heading, score, sentences, self.where, hints)

    def _ipython_display_(self) -> None:
        from IPython.display import display

        card = self._html() + in_view_html()
        display({"text/html": card, "text/plain": repr(self)}, raw=True)  # type: ignore[no-untyped-call]
        if self.replay:
            view = debug(self.replay)
            view.seek(self.tick or self.replay.store.oldest)
            display(view)  # type: ignore[no-untyped-call]
