"""Asking a student before showing them."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from btlab.course.checks.journal import GuessEntry, Journal
from btlab.motion import World
from btlab.tracing import Recording
from btlab.tracing.frame import NodeKey
from btlab.trees import Node, TreeError, whole
from btlab.views.prediction.prediction import Prediction
from btlab.views.prediction.state import Answer, Guess, PredictionState


def predict(
    question: str,
    subject: Any,
    *,
    tick: int = 1,
    options: Iterable[object] | None = None,
    answer: Answer | None = None,
    must_mark: NodeKey | list[NodeKey] | None = None,
) -> Prediction:
    """Return a view that asks a question, and shows what happens only once it has been answered.

    With no `options`, the student marks what each node will do on `tick`. Otherwise they pick an
    option. A guess that is made on the page is kept with the student's progress, and is back when
    the cell runs again.

    Args:
        question: What to ask. Names in `backquotes` are set as code.
        subject: What appears after the answer: a tree, a world or a recording in the debugger, a
            dict of them side by side, or any view.
        tick: The tick that the question is about, on which the subject is then shown.
        options: Two or more answers to pick from.
        answer: A function that is given the subject, after the student has picked, and returns
            the right option. It may return a dict with a score for each option: the highest wins,
            and a tie is an error. By default the right option is the tree's status on `tick`.
        must_mark: A node that the question asks about, or a list of them, which the student has to
            mark. Otherwise a node with children counts only if it is marked.

    >>> from btlab import Sequence, Stub
    >>> guess = predict("Which leaves run?", Sequence(Stub("a", "F"), Stub("b")))
    >>> guess.mark("a", "failure")
    >>> guess.reveal()
    >>> guess.correct
    True
    """
    whole("predict", "tick", tick)
    listed = None if options is None else list(options)
    if listed is not None and len(listed) < 2:
        raise TreeError("A prediction needs two or more options, or none at all.")
    if listed and len(set(map(str, listed))) < len(listed):
        raise TreeError("Two options read the same, so both would be right. Reword one of them.")
    if listed and must_mark is not None:
        raise TreeError("must_mark is for marking nodes. Leave out either it or the options.")
    if answer is not None and (options is None or not callable(answer)):
        raise TreeError(
            "answer goes with options, and is a function that runs the subject to find the "
            "right one: answer=lambda world: record(world)[1].status."
        )
    if answer is None and not isinstance(subject, Node | World | Recording):
        raise TreeError("Without answer=, the subject must be a tree, a world or a recording.")
    state = PredictionState(str(question), subject, tick, listed or [], answer)
    if must_mark is not None:
        nodes = must_mark if isinstance(must_mark, list) else [must_mark]
        state.required = list(map(state.path_of, nodes))
    with suppress(FileNotFoundError):  # The notebook's folder has been deleted.
        _keep_guesses(state, Path.cwd())
    return Prediction(state)


def _keep_guesses(state: PredictionState, folder: Path) -> None:
    """Give a prediction its earlier guess, and a way to keep the next one."""
    # Much goes into the key, since a guess that strayed to another question would give it away.
    asked = _running_cell(), state.question, state.tick, state.labels, repr(state.subject)
    key = sha256(ascii(asked).encode()).hexdigest()[:16]
    if earlier := Journal(folder).guesses.get(key):
        state.earlier = Guess(*earlier[1:])
    state.keep = lambda guess: Journal(folder).add(GuessEntry(key, *guess))


def _running_cell() -> object:
    """Return the id of the notebook's cell, if the front end has sent one."""
    from IPython.core.getipython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request.get("metadata", {}).get("cellId")
