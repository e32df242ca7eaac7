"""Trying an answer against an exercise."""

from contextlib import suppress
from functools import wraps
from inspect import isroutine
from reprlib import repr as brief

from btlab.course.checks.allowed import why_not_allowed
from btlab.course.checks.exercises import FAILURES, Exercise, Failure, Unmet
from btlab.course.checks.result import Result
from btlab.course.checks.tally import remember
from btlab.tracing.model import plain
from btlab.trees import Node, TreeError, check_child, watchdog, whole
from btlab.views.markup.errors import error_text

SEED_GAP = 100_003
"""Keeps the scenarios of one seed from being those of the next."""


def check(exercise: Exercise, answer: object, *, seed: int = 0) -> Result:
    """Try an answer, and return what came of it. A notebook shows that as feedback.

    A wrong answer raises nothing. Use `.passed`, or `.require()` to turn it into an error.
    In a course folder, the outcome is kept for `progress`.

    Args:
        exercise: What the answer must do: one of a lesson's exercises, or one made by `@exercise`.
        answer: The tree, function or value to try. `...` and None count as unanswered.
        seed: Chooses the scenarios. The same seed always gives the same result.

    >>> from btlab.course import lesson01
    >>> check(lesson01.snack, ...).status
    'unanswered'
    """
    if not isinstance(exercise, Exercise):
        raise TreeError(
            f"check was given {brief(exercise)} as the exercise. The exercise comes first, and "
            "then your answer: check(lesson04.charge, charger)."
        )
    result = judge(exercise, answer, whole("check", "seed", seed))
    remember(exercise, result.status)
    return result


def judge(exercise: Exercise, answer: object, seed: int = 0) -> Result:
    """Do the work of `check`. The grader calls this, since it replaces `check` itself."""
    try:
        if answer is ... or answer is None:
            raise NotImplementedError
        if problem := _why_ruled_out(exercise, answer):
            return Result(exercise, "failed", problem)
        failures = _failures_of(exercise, answer, seed)
    except NotImplementedError:
        message = f"Write `{exercise.variable}` in the cell above, and then run this one again."
        return Result(exercise, "unanswered", message)
    if not failures:
        return Result(exercise, "passed")
    shown, cause = _soonest(failures), _find_misconception(exercise, answer, failures, seed)
    return Result(exercise, "failed", shown.message, shown.replay, shown.tick, shown.where, cause)


def _why_ruled_out(exercise: Exercise, answer: object) -> str | None:
    """Say what rules an answer out before it is tried."""
    examples = list(exercise.wrong.values())
    if exercise.leaves is not None or (examples and all(isinstance(x, Node) for x in examples)):
        try:
            check_child(None, answer, Node, f"`{exercise.variable}` should be a tree, and is")
        except TreeError as error:
            return str(error)
    elif examples and all(map(callable, examples)) and not callable(answer):
        got = "a tree" if isinstance(answer, Node) else brief(answer)
        return f"`{exercise.variable}` should be a function or a class, and is {got}."
    if exercise.leaves is not None and isinstance(answer, Node):
        return why_not_allowed(answer, exercise.leaves)
    return None


def _failures_of(exercise: Exercise, answer: object, seed: int) -> list[Failure]:
    """Try the scenarios, up to the first failure that has no replay or is an error."""
    failures: list[Failure] = []
    token = FAILURES.set(failures)
    try:
        for scenario in range(exercise.scenarios):
            before = len(failures)
            try:
                with watchdog.watched():
                    exercise.trial(answer, seed + scenario * SEED_GAP)
            except (NotImplementedError, KeyboardInterrupt):
                raise
            except BaseException as error:  # An answer may even call exit().
                # An error after a failure may be only the exercise tripping over that failure.
                in_a_tick = hasattr(error, "btlab_recording") and not isinstance(error, Unmet)
                if len(failures) == before or in_a_tick:
                    failures.append(_from_error(error))
                break
    finally:
        FAILURES.reset(token)
    return failures


def _from_error(error: BaseException) -> Failure:
    message, where = error_text(error)
    replay = getattr(error, "btlab_recording", None)
    return Failure(type(error), message, replay, replay.ticks if replay else None, where)


def _soonest(failures: list[Failure]) -> Failure:
    """Return the failure to show: the first if it has no replay, or else the soonest."""
    if failures[0].replay is None:
        return failures[0]
    return min((f for f in failures if f.replay is not None), key=lambda f: f.tick or 0)


def _find_misconception(
    exercise: Exercise, answer: object, failures: list[Failure], seed: int
) -> str | None:
    """Return the misconception whose answer fails just as this one does, or with its symptoms."""
    similar = []
    for misconception, wrong in exercise.wrong.items():
        with suppress(NotImplementedError):
            theirs = _failures_of(exercise, wrong, seed)
            if _fingerprint(theirs) == _fingerprint(failures) and (
                not failures[0].is_fixed_text
                or _return_values(exercise, wrong, seed) == _return_values(exercise, answer, seed)
            ):
                return misconception
            if theirs and (symptoms := _symptoms(theirs))[1] and symptoms == _symptoms(failures):
                similar.append(misconception)
    return similar[0] if len(similar) == 1 else None


def _fingerprint(failures: list[Failure]) -> list[object]:
    """Return what to compare. An exercise may have one expectation only, so values count too."""
    return [
        (site, tick, replay[tick].values if replay and tick else message)
        for site, message, replay, tick, *_ in failures
    ]


def _return_values(exercise: Exercise, answer: object, seed: int) -> object:
    """Return what a function answers when it is tried, or a plain value itself."""
    if not isroutine(answer):
        return None if callable(answer) or isinstance(answer, Node) else plain(answer)
    results = []

    @wraps(answer)
    def spy(*arguments: object, **keywords: object) -> object:
        result = answer(*arguments, **keywords)
        results.append(plain(result))
        return result

    _failures_of(exercise, spy, seed)
    return results


def _symptoms(failures: list[Failure]) -> tuple[set[object], set[str]]:
    """Return the expectations that failed, and the kinds of warning that the replay has."""
    replay = _soonest(failures).replay
    kinds = {warning.kind for warning in replay.warnings} if replay else set()
    return {failure.site for failure in failures}, kinds
