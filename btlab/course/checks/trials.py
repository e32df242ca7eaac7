"""Running an exercise's function on an answer, once for each scenario."""

from collections.abc import Iterator

from btlab.course.checks.exercises import LISTENER, Exercise, Failure, Listener, Unmet
from btlab.trees import watchdog
from btlab.views.markup.errors import error_text

SEED_GAP = 100_003
"""Keeps the scenarios of one seed from being those of the next."""

Heard = list[tuple[Failure, bool]]
"""Each expectation of all the scenarios, and whether it held. It is empty if any was cut short."""


def try_scenarios(
    exercise: Exercise, answer: object, seed: int, listener: Listener
) -> Iterator[BaseException | None]:
    """Run one scenario after another, and yield the error that ended each, if any did."""
    for scenario in range(exercise.scenarios):
        token, ending = LISTENER.set(listener), None
        try:
            with watchdog.watched():
                verdict = exercise.trial(answer, seed + scenario * SEED_GAP)
            if str(verdict) == "False":  # NumPy has a False of its own.
                listener(Failure(f"`{exercise.variable}` does not do what was asked."), False)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # An answer may even call exit().
            ending = error
        finally:
            LISTENER.reset(token)
        yield ending


def first_failure(exercise: Exercise, answer: object, seed: int, heard: Heard) -> Failure | None:
    """Return the failure to show: the first if it has no replay, or else the soonest.

    It fills `heard`. An answer that raises NotImplementedError raises it here too.
    """
    failures: list[Failure] = []

    def listen(failure: Failure, held: bool) -> None:
        heard.append((failure, held))
        if not held:
            failures.append(failure)
            if failure.replay is None:
                raise Unmet(failure.message)

    before = 0
    for error in try_scenarios(exercise, answer, seed, listen):
        if isinstance(error, NotImplementedError):
            raise error
        if error is not None:
            # An error after a failure may be only the exercise tripping over that failure.
            in_a_tick = hasattr(error, "btlab_recording") and not isinstance(error, Unmet)
            if len(failures) == before or in_a_tick:
                failures.append(_from_error(error))
            heard.clear()
            break
        before = len(failures)
    if not failures or failures[0].replay is None:
        return failures[0] if failures else None
    return min((f for f in failures if f.replay is not None), key=lambda f: f.tick or 0)


def _from_error(error: BaseException) -> Failure:
    message, where = error_text(error)
    replay = getattr(error, "btlab_recording", None)
    return Failure(message, replay, replay.ticks if replay else None, where)
