"""One tick, told node by node."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from btlab.tracing.analysis.causes import mention, own_reason, told, topic
from btlab.tracing.analysis.rules import CARRIES_ON, resumed, rule_of
from btlab.tracing.model import ANSWERS, Call, Trace
from btlab.trees import Path


class NodeStep(NamedTuple):
    """One move inside a tick: a node is entered, answers, or is halted."""

    path: Path
    state: str
    """The node's state after this step, or "visiting" while its children are asked."""
    number: int
    """The place of this visit among the tick's, from 1. A halt is not a visit, and has 0."""
    text: str


def narrate(trace: Trace) -> list[NodeStep]:
    numbers = count(1)
    return [step for call in trace.calls for step in _steps(trace, call, numbers)]


def _steps(trace: Trace, call: Call, numbers: Iterator[int]) -> Iterator[NodeStep]:
    who = topic(trace, call.path)
    number = next(numbers) if call.what in ANSWERS else 0
    if number and any(inner.path != call.path for inner in call.inside):
        yield NodeStep(call.path, "visiting", number, f"{who} {_opening(trace, call)}.")
    for inner in call.inside:
        yield from _steps(trace, inner, numbers)
    if call.what == "halted":
        yield NodeStep(call.path, "halted", 0, f"{who} was RUNNING, and is halted.")
    elif call.what == "raised":
        yield NodeStep(call.path, "visiting", 0, f"{who} raises an error.")
    elif call.notes("skipped"):
        said = told(own_reason(trace, call) or "is skipped", who)
        yield NodeStep(call.path, "skipped", number, f"{said}.")
    elif number:
        yield NodeStep(call.path, call.what, number, f"{who} {_closing(trace, call)}.")


def _opening(trace: Trace, call: Call) -> str:
    begins = "starts" if call.fresh else "carries on"
    if not call.ticked:
        return f"{begins}, and asks no child"
    first = call.ticked[0]
    resumes = resumed(trace.node(call.path), call)
    return f"{'resumes at' if resumes else f'{begins}, and asks'} {mention(trace, first.path)}"


def _closing(trace: Trace, call: Call) -> str:
    node, answer = trace.node(call.path), call.what.upper()
    if call.notes("forced"):
        return f"is forced to answer {answer}"
    if own := own_reason(trace, call):
        return f"answers {answer}: {told(own, 'it')}"
    if (rule := rule_of(node, call)) in CARRIES_ON and not call.because:
        if call.what == CARRIES_ON[rule]:
            return f"has no child left to ask, and answers {answer}"
        return f"stops at {mention(trace, call.ticked[-1].path)}, and answers {answer} too"
    started = call.fresh and call.what == "running" and not call.ticked
    return f"starts, and answers {answer}" if started else f"answers {answer}"
