"""What came of checking an answer, and how a notebook shows it."""

from __future__ import annotations

from typing import Literal

from btlab.course.checks.exercises import Exercise, Failure
from btlab.views.api import debug
from btlab.views.debugger.debugger import Debugger
from btlab.views.feedback import card_html

Outcome = Literal["passed", "failed", "unanswered"]


class Result:
    """The verdict on an answer. If it failed, `replay` and `tick` say where to look."""

    def __init__(
        self,
        exercise: Exercise,
        status: Outcome,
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
