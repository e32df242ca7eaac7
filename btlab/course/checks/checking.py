"""Trying an answer against an exercise."""

from dataclasses import replace
from reprlib import repr as brief

from btlab.course.checks.allowed import why_not_allowed
from btlab.course.checks.causes import forgot_to_return, likely_cause
from btlab.course.checks.exercises import Exercise
from btlab.course.checks.result import Result
from btlab.course.checks.tally import remember
from btlab.course.checks.trials import Heard, first_failure
from btlab.trees import Node, TreeError, check_child, watchdog, whole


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
    seed, heard = whole("check", "seed", seed), Heard()
    result = explained(judge(exercise, answer, seed, heard), answer, seed, heard)
    remember(exercise, result.status)
    return result


def judge(exercise: Exercise, answer: object, seed: int, heard: Heard) -> Result:
    """Decide whether an answer passes. The grader calls this, since it replaces `check` itself."""
    try:
        if answer is ... or answer is None:
            raise NotImplementedError
        if problem := _why_ruled_out(exercise, answer):
            return Result(exercise, "failed", problem)
        failure = first_failure(exercise, answer, seed, heard)
    except NotImplementedError:
        blank = "..." if answer is ... or answer is None else "raise NotImplementedError"
        message = (
            f"Write `{exercise.variable}` in the cell above, in place of the `{blank}`. Then run "
            "that cell, and this one again."
        )
        return Result(exercise, "unanswered", message)
    if failure is None:
        return Result(exercise, "passed")
    return Result(exercise, "failed", failure.message, failure.replay, failure.tick, failure.where)


def explained(result: Result, answer: object, seed: int, heard: Heard) -> Result:
    """Return a result with the cause of its failure, if that is certain. The mark is the same."""
    exercise = result.exercise
    if result.status != "failed" or result.message.startswith(watchdog.STOPPED):
        return result
    if "None" in result.message and forgot_to_return(exercise, answer, seed):
        advice = "Every way through it must end with `return` and a value."
        return Result(exercise, "failed", f"`{exercise.variable}` returned None. {advice}")
    cause = likely_cause(exercise, answer, result.message, seed, heard)
    return replace(result, misconception=cause)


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
