"""Writing an exercise: a function that tries an answer out, and says what it expects."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple

from btlab.tracing import Frame, Recording
from btlab.trees import FAILURE, SUCCESS, TreeError, finite, whole

Trial = Callable[[Any, int], object]


@dataclass(frozen=True, eq=False)
class Exercise:
    """What `@exercise` makes, and `check` takes.

    `trial` is the decorated function. The other fields are the parameters of `exercise`.
    """

    trial: Trial
    variable: str
    points: float
    hints: tuple[str, ...]
    wrong: Mapping[str, object]
    leaves: tuple[object, ...] | None
    scenarios: int

    @property
    def name(self) -> str:
        """The function's name, which heads the exercise's column in a gradebook."""
        return self.trial.__name__

    @property
    def module(self) -> str:
        """The name of the module that defines it."""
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
    """Turn a function of `(answer, seed)` into an exercise.

    The function tries the answer out and calls `expect`, or returns False to fail it. The first
    line of its docstring is the exercise's title.

    Args:
        *bare: Leave this empty. It catches `@exercise` written without brackets, to explain that.
        variable: The answer's name in the student's notebook, where the grader looks for it. By
            default, the function's name.
        points: What a right answer earns. Any other answer earns 0.
        hints: Sentences that the student can unfold when an answer fails.
        wrong: Maps a sentence about a misconception to an answer that has it. A student whose
            answer behaves just like that one is shown the sentence.
        leaves: The only functions, nodes and classes of node that a tree may be built on. By
            default, any are allowed.
        scenarios: How many times the function is called, each time with another seed.

    >>> from btlab.course import check
    >>> @exercise(points=2)
    ... def double(answer, seed):
    ...     "Double a number."
    ...     expect(answer(seed) == 2 * seed, f"Twice {seed} is not {answer(seed)}.")
    >>> check(double, lambda x: x + x).score
    2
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
        if inspect.isgeneratorfunction(trial) or inspect.iscoroutinefunction(trial):
            raise TreeError(f"{owner} would never run. Write it without `yield` and `async`.")
        if not str(name).isidentifier():
            raise TreeError(f"{owner} has variable={name!r}. Use the name of a Python variable.")
        finite(owner, "points", points)
        count = whole(owner, "scenarios", scenarios, 1)
        sentences = (hints,) if isinstance(hints, str) else tuple(hints)
        given = None if leaves is None else tuple(leaves)
        return Exercise(trial, name, points, sentences, dict(wrong or {}), given, count)

    return decorate


class Failure(NamedTuple):
    """An expectation that did not hold, or an error."""

    message: str
    replay: Recording | None = None
    tick: int | None = None
    where: str = ""


class Unmet(AssertionError):
    """Raised by an expectation that did not hold, to end the exercise's function."""


Listener = Callable[[Failure, bool], None]
LISTENER: ContextVar[Listener] = ContextVar("listener")
"""Hears of each expectation, and whether it held, while `check` tries an answer."""


def expect(
    condition: object, message: str, *, replay: Recording | None = None, tick: int | None = None
) -> None:
    """Fail the answer unless `condition` is true.

    A failure with a `replay` lets the exercise carry on, so that `check` can open whichever
    scenario goes wrong soonest. Any other failure ends it, with an AssertionError.

    Args:
        condition: True if the answer did what was wanted.
        message: What the student reads otherwise. Say what was wanted, and what the answer did.
        replay: The recording that shows the failure, which is opened in the debugger.
        tick: The tick at which the replay opens. By default, its last.
    """
    if replay is not None and not isinstance(replay, Recording):
        raise TreeError(f"expect has replay={replay!r}. Give it what record() returned.")
    if replay is not None and not condition:
        tick = replay.ticks if tick is None else min(max(tick, replay.store.oldest), replay.ticks)
    if listener := LISTENER.get(None):
        listener(Failure(message, replay, tick), bool(condition))
    elif not condition:
        raise Unmet(message)


def expect_never(replay: Recording, is_wrong: Callable[[Frame], object], message: str) -> None:
    """Fail the answer at the first frame of `replay` for which `is_wrong` is true, if any is."""
    tick = replay.first(is_wrong)
    expect(tick is None, message, replay=replay, tick=tick)


def first_finish(recording: Recording) -> Frame:
    """Return the first frame in which the tree succeeded or failed, or else the last frame."""
    return recording[recording.first(lambda frame: frame.status in (SUCCESS, FAILURE)) or -1]
