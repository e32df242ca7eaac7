"""The answers that leaves will give on the next tick, and the switches that change a stub's."""

from btlab.tracing.live.forcing import ForcedAnswer, run_at
from btlab.tracing.live.simulation import brains_of
from btlab.trees import FAILURE, RUNNING, SUCCESS, Path, Status, taps
from btlab.views.debugger.state import DebuggerState

ORDERS: dict[str, list[Status | None]] = {
    "condition": [SUCCESS, FAILURE],
    "action": [SUCCESS, FAILURE, RUNNING],
    "control": [RUNNING, FAILURE, SUCCESS],
}
"""The answers that a switch goes through. A robot's decorator most often holds its child back."""


def forced(state: DebuggerState) -> dict[Path, Status]:
    """Return the answers that are fixed for the tick after the one shown."""
    recording, trace = state.recording, state.trace
    if not recording.is_live or trace is None:
        return {}
    inputs = recording.live.simulation.inputs
    changes = (each for tick in inputs if tick <= state.at for each in inputs[tick].values())
    forces = (each for each in changes if isinstance(each, ForcedAnswer))
    latest = {each.leaf: each.status for each in forces if each.agent == recording.focus}
    fixed = {leaf: status for leaf, status in latest.items() if status is not None}
    return {path: status for leaf, status in fixed.items() for path in trace.paths_of(leaf)}


def next_answers(state: DebuggerState) -> dict[Path, Status | None]:
    """Return what each node that has a switch will answer, or None if it has yet to work it out."""
    own = _own_answers(state)
    return own and own | {path: it for path, it in forced(state).items() if path in own}


def switch(state: DebuggerState, path: Path) -> None:
    """Move a leaf on to its next answer. Coming round to its own gives it its script back."""
    with state.action():
        if path in (own := _own_answers(state)):  # The click may have been made a tick ago.
            order = [*ORDERS[state.frame.trace.node(path).shape], *[None] * (own[path] is None)]
            now = next_answers(state)[path]
            new = order[(order.index(now) + 1) % len(order)] if now in order else order[-1]
            state.apply(ForcedAnswer.on(state.frame, path, None if new is own[path] else new))


def _own_answers(state: DebuggerState) -> dict[Path, Status | None]:
    """Only the newest tick has switches, since only there is it known what comes next."""
    trace = state.trace
    if trace is None or state.walk or not state.is_live:
        return {}
    tops = {(): trace.plan, **trace.spawned}
    stubs = {top + path: ask for top, node in tops.items() for path, ask in node.stubs.items()}
    brain = stubs and brains_of(state.recording.live.simulation.subject).get(state.recording.focus)
    if not brain or trace.tree not in taps.trees_of(brain):
        return {}
    runs = taps.top_run(brain, trace.tree)
    return {path: ask(run_at(runs, path)) for path, ask in stubs.items()}
