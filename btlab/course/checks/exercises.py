"""Writing an exercise: a function that tries an answer out, and says what it expects."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

from btlab.tracing.recording import Recording
from btlab.trees.errors import TreeError, finite, whole

Trial = Callable[[Any, int], object]


@dataclass(frozen=True, eq=False)
class Exercise:
    """What `@exercise` makes, and `check` takes."""

    trial: Trial
    variable: str
    points: float
    hints: tuple[str, ...]
    wrong: Mapping[str, object]
    leaves: tuple[object, ...] | None
    scenarios: int

    @property
    def name(self) -> str:
        return self.trial.__name__

    @property
    def module(self) -> str:
        return self.trial.__module__

    @property
    def title(self) -> str:
        """The first line of the docstring, or else the name."""
        return (inspect.getdoc(self.trial) or self.name).splitlines()[0]

    def __repr__(self) -> str:
        return f"<Exercise {self.name}: {self.title}>"


def exercise(
    *bare: object,
    variable: str | None = None,
    points: float = 1,
    hints: Iterable[str] = (),
    wrong: Mapping[str, object] | None = None,
    leaves: Iterable[object] | None = None,
    scenarios: int = 3,
) -> Callable[[Trial], Exercise]:
    """Turn a function of `(answer, seed)` into an exercise. It is called with `scenarios` seeds.

    `variable` names the answer in the student's notebook, and is by default the function's name.
    `wrong` maps a sentence on each misconception to an answer that has it. `leaves` lists the only
    functions, nodes and classes of node that an answer may be built on.
    """
    if bare:
        raise TreeError('Give @exercise its brackets and keywords: @exercise(variable="tree").')
    if wrong is not None and not isinstance(wrong, Mapping):
        raise TreeError('wrong is a dict of sentences and answers: {"It dithers.": tree}.')

    def decorate(trial: Trial) -> Exercise:
        owner, name = f"The exercise {trial.__name__!r}", variable or trial.__name__
        try:
            inspect.signature(trial).bind("answer", "seed")
        except TypeError:
            raise TreeError(f"{owner} must take two parameters: (answer, seed).") from None
        if not str(name).isidentifier():
            raise TreeError(f"{owner} has variable={name!r}. Use the name of a Python variable.")
        finite(owner, "points", points)
        return Exercise(
            trial,
            name,
            points,
            (hints,) if isinstance(hints, str) else tuple(hints),
            dict(wrong or {}),
            None if leaves is None else tuple(leaves),
            whole(owner, "scenarios", scenarios, 1),
        )

    return decorate


class Failure(NamedTuple):
    """An expectation that did not hold, or an error."""

    site: object
    """What tells this expectation from the exercise's others."""
    message: str
    replay: Recording | None = None
    tick: int | None = None
    where: str = ""
    is_bare: bool = False
    """It has a fixed message and no replay, so says nothing of what the answer did."""


class Unmet(AssertionError):
    """Ends a trial."""


FAILURES: ContextVar[list[Failure]] = ContextVar("failures")


def expect(
    condition: object, message: str, *, replay: Recording | None = None, tick: int | None = None
) -> None:
    """Fail the answer unless `condition` is true. The message says what was wanted, and what came.

    A failure with a `replay` lets the exercise carry on, so that `check` can open whichever
    scenario goes wrong soonest, at its `tick`. Any other ends it, with an AssertionError.
    """
    if condition:
        return
    if replay is not None and not isinstance(replay, Recording):
        raise TreeError(f"expect has replay={replay!r}. Give it what record() returned.")
    if replay is not None:
        tick = replay.ticks if tick is None else min(max(tick, replay.store.oldest), replay.ticks)
    caller, failures = sys._getframe(1), FAILURES.get(None)
    if failures is not None:
        site = caller.f_code.co_name, caller.f_lineno
        is_bare = replay is None and message in caller.f_code.co_consts
        failures.append(Failure(site, message, replay, tick, is_bare=is_bare))
    if failures is None or replay is None:
        raise Unmet(message)
