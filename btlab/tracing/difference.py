"""Where recordings first part ways.

Trees of different shapes ask different questions without behaving differently. So we look first at
what the agents do and what becomes of them, and at conditions only if all of that is the same.
"""

from collections.abc import Callable, Mapping
from itertools import combinations
from typing import NamedTuple

from btlab.tracing.analysis.causes import VERBS
from btlab.tracing.analysis.explain import explain
from btlab.tracing.frame import Frame
from btlab.tracing.model import show
from btlab.tracing.recording import Recording

PAST = VERBS | {"running": "was running", "halted": "was halted", "idle": "did not run"}


class Difference(NamedTuple):
    tick: int
    text: str


class Side(NamedTuple):
    label: str
    frame: Frame
    start: Frame


def first_difference(recordings: Mapping[str, Recording]) -> Difference | None:
    """Return the first tick on which any two recordings differ, and a sentence on how."""
    first = max(each.store.oldest for each in recordings.values())
    last = min(each.ticks for each in recordings.values())
    searches: list[list[Callable[[Side, Side], str | None]]] = [
        [_actions, _status, _changed_values],
        [_any_leaves, _values],
    ]
    for tests in searches:
        for tick in range(first, last + 1):
            sides = [Side(label, each[tick], each[first]) for label, each in recordings.items()]
            for test in tests:
                for one, other in combinations(sides, 2):
                    if text := test(one, other):
                        return Difference(tick, f"On tick {tick}, {text}")
    return None


def _leaves(side: Side, shape: str) -> dict[str, str]:
    trace = side.frame.agent_state.trace
    if trace is None:
        return {}
    states = [(trace.node(path), state) for path, state in trace.states.items()]
    return {node.title: state for node, state in states if node.shape == shape and state in PAST}


def _actions(one: Side, other: Side, shape: str = "action", strict: bool = False) -> str | None:
    ours, theirs = _leaves(one, shape), _leaves(other, shape)
    if not strict and one.frame.stored.terrain and ours and theirs:
        # In a world, two leaves may go by different names and yet do just the same.
        shared = one.frame.trace.named.keys() & other.frame.trace.named.keys()
        ours, theirs = ({k: v for k, v in it.items() if k in shared} for it in (ours, theirs))
    for leaf in {**ours, **theirs}:
        states = ours.get(leaf, "idle"), theirs.get(leaf, "idle")
        if states[0] != states[1]:
            here, there = (PAST[state] for state in states)
            text = f"`{leaf}` {here} in “{one.label}” but {there} in “{other.label}”."
            for side, state in zip((one, other), states, strict=True):
                trace = side.frame.agent_state.trace
                if state in ("idle", "halted") and trace and leaf in trace.named:
                    reason = explain(trace, trace.named[leaf][0]).removeprefix(f"`{leaf}` ")
                    return f"{text} In “{side.label}” it {reason}"
            return text
    if list(ours) != list(theirs) and "halted" not in ours.values():
        first, second = next(pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1])
        return f"`{first}` came before `{second}` in “{one.label}” but after it in “{other.label}”."
    return None


def _any_leaves(one: Side, other: Side) -> str | None:
    return _actions(one, other, strict=True) or _actions(one, other, "condition", strict=True)


def _status(one: Side, other: Side) -> str | None:
    ours, theirs = one.frame.status, other.frame.status
    if ours is theirs:
        return None
    return f"the tree answered {ours} in “{one.label}” but {theirs} in “{other.label}”."


def _changed_values(one: Side, other: Side) -> str | None:
    """Look only at fields that began alike. The rest are the settings that are being compared."""
    ours, theirs = one.start.values, other.start.values
    return _values(one, other, {key for key in ours if ours[key] != theirs.get(key)})


def _values(one: Side, other: Side, ignored: set[str] | None = None) -> str | None:
    ours, theirs = one.frame.values, other.frame.values
    for key in ours:
        if key in theirs and ours[key] != theirs[key] and key not in (ignored or ()):
            shown = show(ours[key]), show(theirs[key])
            if shown[0] != shown[1]:
                return f"`{key}` is {shown[0]} in “{one.label}” but {shown[1]} in “{other.label}”."
    return None
