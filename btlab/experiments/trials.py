"""Running one trial, in whichever process it was sent to."""

import os
import pickle
import random
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from io import StringIO
from numbers import Real
from threading import RLock
from typing import Any

from btlab.copies.authorship import is_library
from btlab.copies.links import is_array
from btlab.experiments.classes import Classes, classes_as
from btlab.experiments.plan import Row
from btlab.experiments.results import Outcome
from btlab.experiments.summary import COUNTING_TEXT
from btlab.tracing.model.values import plain
from btlab.trees import TreeError

IN_TRIAL = ContextVar("in_trial", default=False)
_one_at_a_time = RLock()
"""The threads of a Dask worker share `random`, `sys.stdout` and btlab's classes."""
_SPARE_DICE = random.Random()


def run_trial(number: int, parcel: bytes, heading: Row, folder: str) -> tuple[int, Outcome]:
    """Run a trial on a new copy of everything, and return its number and its row or its error."""
    with _one_at_a_time, redirect_stdout(StringIO()) as printed:
        try:
            trial, settings, classes = pickle.loads(parcel)
            with _afresh(heading["seed"], classes, folder):
                row = _row(heading, trial(seed=heading["seed"], **settings))
            return number, Outcome(row, printed=printed.getvalue())
        except (Exception, SystemExit) as error:
            said = "".join(traceback.format_exception_only(error)).strip()
            said = said.removeprefix(f"{TreeError.__module__}.")
            return number, Outcome(None, said, _where(error), printed.getvalue())


@contextmanager
def _afresh(seed: int, classes: Classes, folder: str) -> Iterator[None]:
    """Make this process like the notebook's, and afterwards undo what the trial did to it."""
    with suppress(OSError):  # Another machine may not have that folder.
        os.chdir(folder)
    token = IN_TRIAL.set(True)
    try:
        with _seeded(seed), classes_as(classes):
            yield
    finally:
        IN_TRIAL.reset(token)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed the generator behind the functions of `random`, and keep it for the trial."""
    dice: random.Random = vars(random)["_inst"]
    kind, state = type(dice), dice.getstate()
    try:
        dice.__class__ = _TrialsDice
        dice.seed(seed)
        yield
    finally:
        dice.__class__ = kind
        dice.setstate(state)


class _TrialsDice(random.Random):
    """Other threads get spare numbers. Dask calls `random.sample` to guess the size of a list."""

    def random(self) -> float:
        return super().random() if IN_TRIAL.get() else _SPARE_DICE.random()

    def getrandbits(self, bits: int, /) -> int:
        return super().getrandbits(bits) if IN_TRIAL.get() else _SPARE_DICE.getrandbits(bits)


def _row(heading: Row, answer: Any) -> Row:
    """Join what a trial returned to its seed and settings."""
    if hasattr(answer, "_asdict"):
        answer = answer._asdict()
    elif isinstance(_measure(answer), Real):
        answer = {"result": answer}
    if not isinstance(answer, Mapping) or not answer:
        is_empty = isinstance(answer, Mapping | None)
        what = repr(answer) if is_empty else f"a {type(answer).__name__}"
        example = (
            COUNTING_TEXT if isinstance(answer, str) else 'For example, `return {"meals": 3}`.'
        )
        raise TreeError(
            f"The trial returned {what}. End it with a number or a dict of measures. {example}"
        )
    measures = {str(name): _measure(value) for name, value in answer.items()}
    for name in heading:
        if measures.get(name, heading[name]) != heading[name]:
            raise TreeError(
                f"The trial returned a measure called {name!r}, but the row needs that name for "
                f"what the trial was given. Give it another name, such as 'final_{name}'."
            )
    return heading | measures | heading


def _measure(value: Any) -> Any:
    """Return plain data, in which `nan` stays a number."""
    value = value.tolist() if is_array(type(value)) else value
    return float(value) if isinstance(value, float) else plain(value)


def _where(error: BaseException) -> str:
    """Say which line of the user's own code raised an error, or led to it."""
    steps = traceback.walk_tb(error.__traceback__)
    own = [step for step in steps if not is_library(step[0].f_globals.get("__name__"))]
    if not own:
        return ""
    [last] = traceback.StackSummary.extract(iter(own[-1:]))
    return f"in {last.name}, line {last.lineno}: {last.line}".removesuffix(": ")
