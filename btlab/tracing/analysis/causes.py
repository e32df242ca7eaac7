"""Following a node's answer down to whatever decided it."""

import re
from typing import NamedTuple

from btlab.tracing.analysis.namesakes import distinctions
from btlab.tracing.analysis.rules import CARRIES_ON, rule_of
from btlab.tracing.model import Call, Outline, Trace
from btlab.trees import Path
from btlab.trees.description import ALL_AT_ONCE

VERBS = {"success": "succeeded", "failure": "failed", "running": "is running"}


class Cause(NamedTuple):
    """A clause such as "`sees_fox` failed", and the call that it is about."""

    clause: str
    call: Call


def name(node: Outline) -> str:
    return f"`{node.title}`"


def mention(trace: Trace, path: Path) -> str:
    """Name a node in a sentence. If the tree has others of that name, say which this is.

    >>> from btlab import Selector, Sequence, Stub, record
    >>> tree = Selector(Sequence(Stub("is_hungry"), Stub("eat"), name="feed"), Stub("eat"))
    >>> [mention(record(tree)[0].trace, path) for path in [(0, 0), (0, 1), (1,)]]
    ['`is_hungry`', '`eat` (under `feed`)', '`eat` (after `feed`)']
    """
    return name(trace.node(path)) + _which(trace, path)


def topic(trace: Trace, path: Path) -> str:
    """Name the node that a sentence is about. A Sequence that has no name is just `Sequence`."""
    node = trace.node(path)
    return name(node) if node.shape == "control" and not node.named else mention(trace, path)


def _which(trace: Trace, path: Path) -> str:
    words = distinctions(trace).get(path)
    return f" ({words})" if words else ""


def with_children(trace: Trace, call: Call, phrase: str) -> str:
    """Where a node's own phrase names a child that has a namesake, add which it is."""
    node = trace.node(call.path)

    def told_apart(quoted: re.Match[str]) -> str:
        meant = [p for p, child in trace.children(call.path, node) if child.name == quoted[1]]
        if len(meant) > 1:
            meant = [path for path in meant if any(path == each.path for each in call.ticked)]
        return quoted[0] + (_which(trace, meant[0]) if len(meant) == 1 else "")

    # What a machine quotes are its states, which are often named as their nodes are.
    return phrase if node.machine else re.sub("`([^`]*)`", told_apart, phrase)


def verb(trace: Trace, call: Call) -> str:
    if call.what == "running" and trace.state(call.path) != "running":
        return "was running"
    return VERBS[call.what]


def told(phrase: str, who: str, joined_by: str = "", child: str = "it", role: str = "") -> str:
    """Make a clause of a node's phrase. Braces within a `name` are part of that name."""
    words = {"{node}": who, "{child}": child, "{role}": role, "`{role}`": f"`{role}`"}
    pieces = re.split(r"(`[^`]*`|\{\w+\})", phrase.removesuffix("."))
    clause = "".join(words.get(piece, piece) for piece in pieces)
    return clause if "{node}" in pieces else f"{joined_by}{who} {clause}"


def cause(trace: Trace, call: Call, subject: Call | None = None) -> Cause:
    """Return what lies at the bottom of a call's answer. `subject` has been named already."""
    top, opening, twists = call.path, "", list[str]()
    while (own := own_reason(trace, call)) is None and (child := _decider(trace, call)):
        node = trace.node(call.path)
        who = "it" if call is subject else mention(trace, call.path)
        if not opening and _all_agreed(node, call):
            whose = "" if call is subject else f" of {who}"
            opening = f"every child{whose} {VERBS[call.what]}, the last when "
        twists[:0] = _twists(trace, call, child, who)
        call = child
    core = told(own or verb(trace, call), mention(trace, call.path))
    if len(twists) > 3:
        twists[2:] = [f"and so on up to {mention(trace, top)}"]
    return Cause(", ".join([opening + core, *twists]), call)


def _twists(trace: Trace, call: Call, child: Call, who: str) -> list[str]:
    """Return the clauses that lead from a child's answer to its parent's."""
    twists, skips = [], [bool(each.notes("skipped")) for each in (child, call)]
    if skips == [True, False]:
        left_out = (*child.path, *list(child.passed_over)[-1:])
        twists.append(f"so {mention(trace, left_out)} was skipped")
    if call.because and call.because[1]:
        twists.append(told(with_children(trace, call, call.because[1]), who, "and "))
    elif child.what != call.what and not any(skips):
        twists.append(f"which {who} turned into {call.what.upper()}")
    return twists


def own_reason(trace: Trace, call: Call) -> str | None:
    """If no child decided a node's answer, return the phrase that says what did."""
    if call.notes("forced"):
        return f"was forced to answer {call.what.upper()}"
    if call.because and not call.decided_by:
        return with_children(trace, call, call.because[1]) or None
    if not call.ticked and rule_of(trace.node(call.path), call) in (*CARRIES_ON, ALL_AT_ONCE):
        return f"has no children, and so {VERBS[call.what]}"
    return None


def _decider(trace: Trace, call: Call) -> Call | None:
    """Return the child's tick that settled a node's answer, if that is known."""
    if call.because:
        return call.decided_by
    rule, ticked = rule_of(trace.node(call.path), call), call.ticked
    if rule in (*CARRIES_ON, ALL_AT_ONCE):
        ticked = [child for child in ticked if not child.notes("skipped")] or ticked
    if rule == ALL_AT_ONCE:
        alike = [child for child in ticked if child.what == call.what]
        return alike[-1 if call.what == "success" else 0] if alike else None
    return ticked[-1] if ticked and rule else None


def _all_agreed(node: Outline, call: Call) -> bool:
    agreed = call.what == CARRIES_ON.get(rule_of(node, call)) and len(node.children) > 1
    skipped = any(child.notes("skipped") for child in call.ticked)
    return agreed and not (skipped or call.because)
