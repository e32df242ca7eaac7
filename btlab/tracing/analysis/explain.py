"""Why a node answered as it did, was halted, or did not run: one sentence, from the record."""

from __future__ import annotations

from typing import Self

from btlab.tracing.analysis.causes import Cause, cause, name, own_reason, verb
from btlab.tracing.model.calls import ANSWERS, Call, flatten
from btlab.tracing.model.trace import Trace
from btlab.trees.status import RUNNING
from btlab.trees.trace import Path


class Explanation(str):
    """A sentence. `blames` is the path of the node that decided, and `answer` is what it said."""

    blames: Path | None
    answer: str | None

    def __new__(cls, sentence: str, culprit: Call | None = None) -> Self:
        self = super().__new__(cls, sentence)
        self.blames, self.answer = (culprit.path, culprit.what) if culprit else (None, None)
        return self


Reason = tuple[str, Call | None]


def explain(trace: Trace, path: Path) -> Explanation:
    """Explain the state of one node after a pass."""
    node, state, calls = trace.node(path), trace.state(path), list(flatten(trace.calls))
    on_the_way = [call for call in calls if call.path == path[: len(call.path)]]
    if state in ANSWERS:
        return answered(
            trace, [call for call in on_the_way if call.path == path and call.what == state][-1]
        )
    if state == "halted":
        halt = [call for call in on_the_way if call.path == path and call.what == state][-1]
        opening, (reason, culprit) = "was halted", _why_halted(trace, halt, path)
    elif state == "skipped":
        skip = [call for call in on_the_way if call.notes("skipped")][-1]
        test = trace.node(skip.path).settings.get("unless")
        opening, reason, culprit = "was skipped", f"`{test}` did not hold", skip
        if said := skip.notes("reason"):
            reason = f"{'it' if skip.path == path else _refer(trace, skip, path)} {said[-1]}"
    elif ticked := [call for call in on_the_way if call.what in ANSWERS]:
        nearest = max(reversed(ticked), key=lambda call: len(call.path))
        opening, (reason, culprit) = "did not run", _why_not_ticked(trace, nearest, path)
    else:
        opening, (reason, culprit) = "did not run", _why_no_tick(trace)
    return Explanation(f"{name(node)} {opening}: {reason}.", culprit)


def explain_absence(
    trace: Trace, now: int, then: int | None, other: Trace, path: Path
) -> Explanation:
    """Explain a node that is not in this pass's tree, but is in `other`, from tick `then`."""
    if other.tree != trace.tree:
        reason = f"it is in the tree `{other.tree}`, and the brain is in `{trace.tree}`"
    else:
        spawn = min(
            (top for top in other.spawned if top == path[: len(top)]), key=len, default=path
        )
        maker = name(other.node(spawn[:-1]))
        reason = f"it has not been spawned yet; {maker} spawns it on tick {then}"
        if then is not None and then < now:
            reason = f"{maker} had spawned it, but has not used it since tick {then}"
    return Explanation(f"{name(other.node(path))} did not run: {reason}.")


def answered(trace: Trace, call: Call) -> Explanation:
    """Explain one tick of one node."""
    node, why, did = trace.node(call.path), cause(trace, call, subject=call), verb(trace, call)
    if why.call is not call:
        return Explanation(f"{name(node)} {did} because {why.clause}.", why.call)
    if (own := own_reason(trace, call)) is None:
        asked = ", ".join(f"{name(trace.node(c.path))} {verb(trace, c)}" for c in call.ticked[:5])
        after = f", after {asked}{', ...' * (len(call.ticked) > 5)}" if asked else ""
        return Explanation(f"{name(node)} ran and {did}{after}.", call)
    plain = call.notes("forced") or did in own
    return Explanation(f"{name(node)} {own}." if plain else f"{name(node)} {did}: it {own}.", call)


def _why_no_tick(trace: Trace) -> Reason:
    if raised := [step.path for step in trace.entries if step.what == "raised"]:
        return f"an error in {name(trace.node(raised[0]))} stopped the tick", None
    if trace.status is None:
        return "the tree has not been ticked", None
    if trace.status is RUNNING:
        return "the brain is paused", None
    return "the tree has finished, and with loop=False it keeps its answer", None


def _why_halted(trace: Trace, halt: Call, subject: Path) -> Reason:
    while halt.outer and halt.outer.what == "halted":
        halt = halt.outer
    parent = halt.outer
    if parent is None:
        return _why_tree_halted(trace, halt)
    if parent.path != halt.path[:-1]:  # Some code reached down past its own children.
        return f"{_refer(trace, parent, subject)} halted it", parent
    is_machine = trace.node(parent.path).kind == "StateMachine"
    if is_machine or all(child.path != halt.path for child in parent.ticked):
        return _why_not_ticked(trace, parent, subject)
    who, why = _refer(trace, parent, subject), cause(trace, parent, subject=parent)
    if parent.what == "running":
        return f"{who} halted it", parent
    if trace.node(parent.path).kind == "Swap":
        return f"{who} turned RUNNING into {parent.what.upper()}", parent
    return f"{who} {verb(trace, parent)}{_when(why, parent)}", why.call


def _why_tree_halted(trace: Trace, halt: Call) -> Reason:
    if any(step.what == "raised" for step in trace.entries):
        return _why_no_tick(trace)
    before = trace.calls[: trace.calls.index(halt)]
    for call in reversed(list(flatten(before))):
        node = trace.node(call.path)
        if node.kind == "SetTree" and call.what == "running" and not call.notes("forced"):
            return f"{name(node)} moved the brain to the tree `{node.detail}`", call
    ticked = any(call.what in ANSWERS for call in before)
    return (
        "the brain moved to another tree" if ticked else "the brain was halted from outside",
        None,
    )


def _why_not_ticked(trace: Trace, parent: Call, subject: Path) -> Reason:
    """Say why a call did not tick the child that leads to `subject`."""
    node, who = trace.node(parent.path), _refer(trace, parent, subject)
    index, ticked = subject[len(parent.path)], parent.ticked
    it = "it" if len(subject) == len(parent.path) + 1 else "its branch"
    if node.kind == "StateMachine":
        return _other_state(trace, parent, who, node.roles[index])
    if node.kind == "Planner" and ticked and ticked[-1].fresh:
        return f"{who} has a new plan, {name(trace.node(ticked[-1].path))}", ticked[-1]
    for note in reversed(parent.notes("left")):
        indices, _, said = note.partition(":")
        if str(index) in indices.split():
            return f"{who} {said}", parent
    if (not ticked or parent.notes("reason")) and (own := own_reason(trace, parent)):
        return f"{who} {own}", parent
    if node.kind == "Parallel":
        done = "finished or been skipped" if node.children[index].kind == "Skip" else "finished"
        return f"{it} had already {done}, and {who} ticks only unfinished children", parent
    in_turn = node.kind in ("Sequence", "Selector", "IfElse") or parent.notes("deferred")
    if not in_turn or not ticked:
        return f"{who} did not tick {it}", parent
    order = [int(i) for i in "".join(parent.notes("order")).split()] or range(len(node.children))
    first, last, why = ticked[0], ticked[-1], cause(trace, ticked[-1])
    resumed = (
        first.path[-1] != 0
        if node.kind == "IfElse"
        else order.index(index) < order.index(first.path[-1])
    )
    if resumed:
        return f"{who} has memory and resumed at {_mention(trace, first)}", first
    shuffled = "in this shuffled order, " if parent.notes("order") else ""
    if node.kind == "Selector":
        tail = "" if last.what == "running" else _when(why, last)
        winner = f"{_mention(trace, last)} has priority and {verb(trace, last)}"
        return shuffled + winner + tail, why.call
    if node.kind == "IfElse" and last is not first:
        test = cause(trace, first)
        return f"{who} chose {_mention(trace, last)} when {test.clause}", test.call
    stopped = "is waiting:" if last.what == "running" else "stopped when"
    return f"{shuffled}{who} {stopped} {why.clause}", why.call


def _other_state(trace: Trace, machine: Call, who: str, state: str) -> Reason:
    entered, moves = machine.notes("in"), machine.notes("took")
    transitions = trace.node(machine.path).settings["transitions"]
    if moves:
        number, left = moves[0].split(" ", 1)
        _, target, test, is_test = transitions[int(number)]
        if is_test and left == state:
            return f"{who} left `{left}` for `{target}` when `{test}` held", machine
    if len(entered) > 1 and entered[-1] == state != entered[0]:
        return f"{who} has only just moved to `{state}`, which runs from the next tick", machine
    return f"it belongs to the state `{state}`, and {who} is in `{entered[0]}`", machine


def _refer(trace: Trace, ancestor: Call, subject: Path) -> str:
    node = trace.node(ancestor.path)
    if node.named:
        return name(node)
    return f"its {node.type}" if ancestor.path == subject[:-1] else f"the {node.type} above it"


def _mention(trace: Trace, call: Call) -> str:
    """Name a node. One with no name of its own goes by the leaf that it got to."""
    node, leaf = trace.node(call.path), call
    while leaf.ticked:
        leaf = leaf.ticked[-1]
    if node.named or leaf is call:
        return name(node)
    return f"the {node.type} with {name(trace.node(leaf.path))}"


def _when(why: Cause, call: Call) -> str:
    return "" if why.call is call else f" when {why.clause}"
