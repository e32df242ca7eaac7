"""What the debugger shows on its tree, besides how each node fared."""

from collections.abc import Collection
from typing import Any

from btlab.tracing.analysis.explain import Explanation
from btlab.trees import Path
from btlab.views.debugger.answers import forced, next_answers
from btlab.views.debugger.breakpoints import OnNode
from btlab.views.debugger.state import DebuggerState


def paint(state: DebuggerState, drawers: Collection[str]) -> dict[str, Any]:
    """Return the marks for tree.js to paint, while these drawers are open."""
    title = filter(None, [state.shown.title, "at run time" * ("plan" in drawers)])
    steps = state.walk.so_far if state.walk else state.frame.steps if "nodes" in drawers else []
    switches, fixed = next_answers(state), forced(state)
    marks: dict[str, Any] = {
        "tick": None if state.playing else state.at,
        "title": " · ".join(title),
        "switches": {path: "own" if it is None else it.value for path, it in switches.items()},
        "tags": {path: f"next: {it}" for path, it in fixed.items() if path not in switches},
        "forced": {path: True for path in fixed if path in switches},
        "numbers": {step.path: step.number for step in steps if step.number},
        "breakpoints": _breakpoints(state),
    }
    if state.walk:
        answered = {step.path: step.state for step in steps}
        marks["states"] = {path: it for path, it in answered.items() if it != "visiting"}
        marks |= {"rings": {steps[-1].path: "blamed"}, "follow": steps[-1].path}
    elif (path := state.selected_path) is not None:
        marks["rings"] = rings(path, None if state.notice else state.why)
    return marks


def rings(chosen: Path, why: Explanation | None) -> dict[Path, str]:
    """Mark the node that was asked about, and the one that decided."""
    blamed = {why.blames: "blamed"} if why and why.blames is not None else {}
    return blamed | {chosen: "chosen"}


def _breakpoints(state: DebuggerState) -> dict[Path, str]:
    waits: dict[Path, list[str]] = {}
    for each in state.breakpoints:
        if isinstance(each, OnNode) and each.agent == state.recording.focus and state.trace:
            for path in each.paths_in(state.trace):
                waits.setdefault(path, []).append(each.when)
    return {path: f"Stops when it {' or '.join(whens)}" for path, whens in waits.items()}
