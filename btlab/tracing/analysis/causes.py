"""Following a node's answer down to whatever decided it."""

from __future__ import annotations

from typing import NamedTuple

from btlab.tracing.model.calls import Call
from btlab.tracing.model.outline import Outline
from btlab.tracing.model.trace import Trace

VERBS = {"success": "succeeded", "failure": "failed", "running": "is running"}
PASS_ON = (
    *("Sequence", "Selector", "IfElse", "Decorator", "Invert", "Force", "Swap", "Repeat", "Retry"),
    *("RepeatWhen", "Timeout", "Cooldown", "Once", "Guard", "Skip", "MapEvent"),
    *("Spawn", "LazySequence", "Planner", "StateMachine"),
)


class Cause(NamedTuple):
    """A clause such as "`sees_fox` failed", and the call that it is about."""

    clause: str
    call: Call


def name(node: Outline) -> str:
    return f"`{node.title}`"


def verb(trace: Trace, call: Call) -> str:
    if call.what == "running" and trace.state(call.path) != "running":
        return "was running"
    return VERBS[call.what]


def cause(trace: Trace, call: Call, subject: Call | None = None) -> Cause:
    """Return what lies at the bottom of a call's answer. `subject` has been named already."""
    top, opening, twists = trace.node(call.path), "", list[str]()
    while (own := own_reason(trace, call)) is None and (child := _decider(trace, call)):
        node = trace.node(call.path)
        if not opening and _all_agreed(node, call):
            whose = "" if call is subject else f" of {name(node)}"
            opening = f"every child{whose} {VERBS[call.what]}, the last when "
        if child.what != call.what or (node.kind == "StateMachine" and len(call.notes("in")) > 1):
            twists.insert(0, _twist(node, call, "it" if call is subject else name(node)))
        call = child
    node = trace.node(call.path)
    core = f"{name(node)} {verb(trace, call) if own is None else own}"
    ending = twists if len(twists) <= 3 else [*twists[:2], f"and so on up to {name(top)}"]
    return Cause(", ".join([opening + core, *ending]), call)


def own_reason(trace: Trace, call: Call) -> str | None:
    """If a node decided by a rule of its own, finish the sentence that begins with its name."""
    node, ticked = trace.node(call.path), call.ticked
    if call.notes("forced"):
        return f"was forced to answer {call.what.upper()}"
    if said := call.notes("reason"):
        return said[-1]
    if call.notes("thinking"):
        return "is still thinking"
    if call.notes("skipped"):
        return f"found that `{node.settings.get('unless')}` did not hold"
    if ticked:
        return None
    match node.kind:
        case "Guard":
            return f"found that `{node.settings.get('when')}` did not hold"
        case "Timeout":
            return "ran out of time"
        case "Cooldown":
            return f"was cooling down for another {''.join(call.notes('cooling'))} s"
        case "Once":
            return f"{VERBS[call.what]} before, and only repeats that answer"
        case "Repeat":
            return "has nothing to do"
        case "LazySequence":
            return "was given no children"
        case "StateMachine":
            return f"is in its final state `{''.join(call.notes('in')[-1:])}`"
        case "Sequence" | "Selector" | "Parallel" | "Root":
            return f"has no children, and so {VERBS[call.what]}"
    return None


def _decider(trace: Trace, call: Call) -> Call | None:
    """Return the child's tick that settled a node's answer, if that is known."""
    for note in call.notes("deferred"):
        index = note.partition(":")[0]
        return next((c for c in reversed(call.ticked) if str(c.path[-1]) == index), None)
    kind = trace.node(call.path).kind
    ticked = [child for child in call.ticked if not child.notes("skipped")] or call.ticked
    if kind in ("Parallel", "Root"):
        alike = [child for child in ticked if child.what == call.what]
        return alike[-1 if call.what == "success" else 0] if alike else None
    return ticked[-1] if ticked and kind in PASS_ON else None


def _all_agreed(node: Outline, call: Call) -> bool:
    unanimous = {"Selector": "failure", "Sequence": "success", "Root": "success"}.get(node.kind)
    skipped = any(child.notes("skipped") for child in call.ticked)
    return call.what == unanimous and len(node.children) > 1 and not skipped


def _twist(node: Outline, call: Call, who: str) -> str:
    """Say how a node came to answer differently from its child."""
    if node.kind == "StateMachine":
        return f"so {who} moved to `{''.join(call.notes('in')[-1:])}`"
    if said := "".join(call.notes("deferred")).partition(":")[2]:
        return f"and {who} {said}"
    if node.kind in ("Repeat", "Retry"):
        return f"and {who} will run that again"
    return f"which {who} turned into {call.what.upper()}"
