"""Telling why an answer failed, where its behaviour leaves no doubt.

Many mistakes fail an expectation in the same way. So an answer gets a known mistake's sentence only
if nothing that the exercise can see tells the two apart, and no other known mistake is like them.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache, wraps
from hashlib import sha256
from inspect import isfunction, isgeneratorfunction
from typing import Any

from btlab.course.checks.exercises import Exercise, Failure
from btlab.course.checks.trials import Heard, first_failure, try_scenarios
from btlab.tracing import Recording
from btlab.tracing.model import plain
from btlab.trees import Node

DECIMALS = 6


class Behaviour:
    """All that an answer does in an exercise's scenarios, which here go on past every failure.

    If an earlier run has `heard` all of that, the answer need not run again.
    """

    def __init__(self, exercise: Exercise, answer: object, seed: int, heard: Heard) -> None:
        self._digest, self._replays = sha256(), list[Recording]()
        self.returned_none = False
        if isfunction(answer) and not isgeneratorfunction(answer):
            answer, heard = self._watched(answer), []
        elif not callable(answer) and not isinstance(answer, Node):
            self._note(plain(answer))
        for failure, held in heard:
            self._listen(failure, held)
        for error in () if heard else try_scenarios(exercise, answer, seed, self._listen):
            if error is not None:
                self._note(type(error).__name__)
        for replay in self._replays:
            self._note([frame.values for frame in replay])
        # What never ran leaves no other sign: a branch that is starved acts like one left out.
        self._note(sorted(_never_ticked(self._replays)))
        self.fingerprint, self._replays = self._digest.digest(), []

    def _listen(self, failure: Failure, held: bool) -> None:
        self._note([failure.message, held, failure.tick])
        if failure.replay is not None and not any(failure.replay is it for it in self._replays):
            self._replays.append(failure.replay)

    def _watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        note = self._note_result

        @wraps(function)
        def watched(*arguments: object, **keywords: object) -> object:
            return note(function(*arguments, **keywords))

        return watched

    def __deepcopy__(self, memo: object) -> "Behaviour":
        """A recording copies what its functions can reach, and results must still come here."""
        return self

    def _note_result(self, result: object) -> object:
        self.returned_none |= result is None
        self._note(None if isinstance(result, Node) or callable(result) else plain(result))
        return result

    def _note(self, data: object) -> None:
        """Take in JSON data, rounded, since two formulas may differ in the last digit."""
        text = json.dumps(data, default=str)
        rounded = json.loads(text, parse_float=_rounded, parse_int=_rounded)
        self._digest.update(json.dumps(rounded, sort_keys=True).encode())


class KnownMistake:
    """One of an exercise's wrong answers. It is tried only when that is needed, and then once."""

    def __init__(self, sentence: str, exercise: Exercise, seed: int) -> None:
        self.sentence, self._trial = sentence, (exercise, exercise.wrong[sentence], seed)
        self._heard = Heard()

    @cached_property
    def message(self) -> str | None:
        with suppress(NotImplementedError):
            if failure := first_failure(*self._trial, self._heard):
                return failure.message
        return None

    @cached_property
    def behaviour(self) -> Behaviour:
        heard, self._heard = self._heard, []
        return Behaviour(*self._trial, heard)


@lru_cache(maxsize=128)
def known_mistakes(exercise: Exercise, seed: int) -> list[KnownMistake]:
    return [KnownMistake(sentence, exercise, seed) for sentence in exercise.wrong]


def likely_cause(
    exercise: Exercise, answer: object, message: str, seed: int, heard: Heard
) -> str | None:
    """Return the sentence of the one known mistake that behaves as a failed answer does."""
    alike = [each for each in known_mistakes(exercise, seed) if each.message == message]
    fingerprint = alike and Behaviour(exercise, answer, seed, heard).fingerprint
    same = [each.sentence for each in alike if each.behaviour.fingerprint == fingerprint]
    return same[0] if len(same) == 1 else None


def forgot_to_return(exercise: Exercise, answer: object, seed: int) -> bool:
    """Say whether a function returns None, where the exercise's examples always return a value."""
    examples = known_mistakes(exercise, seed)
    return (
        isfunction(answer)
        and any(isfunction(it) and not isgeneratorfunction(it) for it in exercise.wrong.values())
        and Behaviour(exercise, answer, seed, []).returned_none
        and not any(each.behaviour.returned_none for each in examples)
    )


def _never_ticked(replays: list[Recording]) -> set[str]:
    """Return the names of the leaves that had no turn in any of these recordings."""
    leaves, ticked = {}, set()
    traces = [frame.agent_state.trace for replay in replays for frame in replay]
    for trace in filter(None, traces):
        if id(trace.plan) not in leaves:
            nodes = trace.plan.walk()
            leaves[id(trace.plan)] = {at: it.name for at, it in nodes if it.shape != "control"}
        names = leaves[id(trace.plan)]
        ticked |= {names.get(path) for path, state in trace.states.items() if state != "idle"}
    return {name for names in leaves.values() for name in names.values()} - ticked


def _rounded(number: str) -> float:
    return round(float(number), DECIMALS) + 0.0  # Adding 0 turns -0.0 into 0.0.
