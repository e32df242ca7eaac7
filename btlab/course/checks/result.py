"""What came of checking an answer, and how a notebook shows it."""

from typing import Literal

from btlab.course.checks.exercises import Exercise, Failure
from btlab.views.api import debug
from btlab.views.debugger.debugger import Debugger
from btlab.views.feedback import card_html

Verdict = Literal["passed", "failed", "unanswered"]


class Result:
    """What `check` returns. It is true if the answer passed, and a notebook shows it as feedback.

    Args:
        exercise: The exercise that the answer was tried against.
        status: "passed", "failed" or "unanswered".
        failure: What went wrong, if anything. It gives `message`, `replay`, `tick` and `where`.
        misconception: The sentence of the known wrong answer that this one behaves like, if any.

    Attributes:
        message: What was wanted and what the answer did. It is empty after a pass.
        replay: A recording that shows the failure, or None.
        tick: The tick of the replay on which things went wrong, or None.
        where: The line of the student's code that raised an error. Otherwise it is empty.
    """

    def __init__(
        self,
        exercise: Exercise,
        status: Verdict,
        failure: Failure | None = None,
        misconception: str | None = None,
    ) -> None:
        self.exercise, self.status, self.misconception = exercise, status, misconception
        waiting = f"Write `{exercise.variable}` in the cell above, and then run this one again."
        default = Failure(None, waiting if status == "unanswered" else "")
        _, self.message, self.replay, self.tick, self.where, _ = failure or default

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
        return "\n".join(
            filter(None, [self._heading, self.message, self.where, self.misconception])
        )

    def _html(self) -> str:
        lines = [self.message, self.misconception and f"A likely cause: {self.misconception}"]
        if self.replay:
            lines.append(f"The replay below opens on tick {self.tick}. Click a node to ask why.")
        points = self.exercise.points
        return card_html(
            self.status,
            self._heading,
            f"{self.score:g} of {points:g} point{'s' * (points != 1)}",
            [line for line in lines if line],
            self.where,
            self.exercise.hints if self.status == "failed" else (),
        )

    def _debugger(self) -> Debugger | None:
        if self.replay is None:
            return None
        view = debug(self.replay)
        view.seek(self.tick or self.replay.store.oldest)
        return view

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self._html(), "text/plain": repr(self)}, raw=True)  # type: ignore[no-untyped-call]
        if view := self._debugger():
            display(view)  # type: ignore[no-untyped-call]
