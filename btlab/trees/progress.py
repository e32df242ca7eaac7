"""The part of an Action that most actions never need: hooks and generators."""

from __future__ import annotations

from collections.abc import Generator
from types import GeneratorType
from typing import TYPE_CHECKING

from btlab.trees.status import RUNNING, SUCCESS, Status

if TYPE_CHECKING:
    from btlab.trees.engine import Run
    from btlab.trees.leaves import Action


class ActionProgress:
    """Stands in for the function of an action that has hooks to call or a generator to resume."""

    def __init__(self, action: Action, run: Run) -> None:
        self.action, self.run, self.fn = action, run, action.call.bind(run)
        self.generator: Generator[object, object, object] | None = None

    def __call__(self, agent: object) -> Status:
        action, run = self.action, self.run
        if action.on_start is not None and run.status is not RUNNING:
            action.on_start(run)
        status = self.follow(self.generator or self.fn(agent))
        if action.on_finish is not None and status is not RUNNING:
            action.on_finish(run)
        return status

    def follow(self, answer: object) -> Status:
        """Take a generator to its next `yield`, or read any other answer."""
        if not isinstance(answer, GeneratorType):
            return self.action._status_of(answer)
        self.generator = answer
        try:
            answer.send(self.run.event if _can_receive(answer) else None)
        except StopIteration as end:
            self.generator, answer = None, end.value
        else:
            return RUNNING
        return SUCCESS if answer is None else self.follow(answer)


def _can_receive(generator: object) -> bool:
    """Say whether it waits at a `yield`, which a new one or `yield from range(3)` does not."""
    if not isinstance(generator, GeneratorType) or not generator.gi_suspended:
        return False
    return generator.gi_yieldfrom is None or _can_receive(generator.gi_yieldfrom)
