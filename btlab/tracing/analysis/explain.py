"""Why a node answered as it did, was halted, or did not run: one sentence, from the record."""

from typing import Self

from btlab.tracing.analysis.causes import (
    Cause,
    cause,
    mention,
    own_reason,
    told,
    topic,
    verb,
    with_children,
)
from btlab.tracing.analysis.rules import CARRIES_ON, order_of, rule_of
from btlab.tracing.model import ANSWERS, Call, Trace, flatten
from btlab.trees import RUNNING, Path
from btlab.trees.description import BY_TEST, CONVERTS, WHILE_FAILURE
from btlab.trees.trace import PASSED_ON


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
    """Explain the state of one node after a tick, and then whatever it had to assume."""
    why = _explain(trace, path)
    more = [
        f" {'It' if at == path else mention(trace, at)} {phrase}."
        for at in (path, *_tests_before(trace, path))
        for phrase in trace.assumed.get(at, ())
        if phrase not in why
    ]
    whole = Explanation(why + "".join(more))
    whole.blames, whole.answer = why.blames, why.answer
    return whole


def _tests_before(trace: Trace, path: Path) -> list[Path]:
    """Return the two nearest conditions that had to assume their answer, on the way to a node."""
    above = (at for at in trace.assumed if at and at[:-1] == path[: len(at) - 1])
    tests = (at for at in above if trace.node(at).shape == "condition")
    return sorted(at for at in tests if at < path or at[:-1] == path)[-2:]


def _explain(trace: Trace, path: Path) -> Explanation:
    state, calls = trace.state(path), list(flatten(trace.calls))
    on_the_way = [call for call in calls if call.path == path[: len(call.path)]]
    its_own = [call for call in on_the_way if call.path == path and call.what == state]
    if state in ANSWERS:
        return answered(trace, its_own[-1])
    if state == "halted":
        opening, (reason, culprit) = "was halted", _why_halted(trace, its_own[-1], path)
    elif state == "skipped":
        skips = [call for call in on_the_way if call.notes("skipped")]
        # An ancestor that only passed its children's skips on is not why this node was skipped.
        *_, skip = (
            call
            for call in skips
            if call.path == path or PASSED_ON.detail not in call.notes("skipped")
        )
        if skip.decided_by:
            why = cause(trace, skip, subject=skip if skip.path == path else None)
            return Explanation(f"{topic(trace, path)} was skipped because {why.clause}.", why.call)
        who = "it" if skip.path == path else _refer(trace, skip, path)
        reason = told(own_reason(trace, skip) or "was left out", who)
        if not skip.ticked:  # "Was skipped: `ready` did not hold" needs no word on who found that.
            reason = reason.removeprefix(f"{who} found that ")
        opening, culprit = "was skipped", skip
    elif ticked := [call for call in on_the_way if call.what in ANSWERS]:
        nearest = max(reversed(ticked), key=lambda call: len(call.path))
        opening, (reason, culprit) = "did not run", _why_not_ticked(trace, nearest, path)
    else:
        opening, (reason, culprit) = "did not run", _why_no_tick(trace)
    return Explanation(f"{topic(trace, path)} {opening}: {reason}.", culprit)


def explain_absence(
    trace: Trace, now: int, then: int | None, other: Trace, path: Path
) -> Explanation:
    """Explain a node that is not in this tick's tree, but is in `other`, from tick `then`."""
    if other.tree != trace.tree:
        reason = f"it is in the tree `{other.tree}`, and the brain is in `{trace.tree}`"
    else:
        spawn = min(
            (top for top in other.spawned if top == path[: len(top)]), key=len, default=path
        )
        maker = mention(other, spawn[:-1])
        reason = f"it has not been spawned yet; {maker} spawns it on tick {then}"
        if then is not None and then < now:
            reason = f"{maker} had spawned it, but has not used it since tick {then}"
    return Explanation(f"{topic(other, path)} did not run: {reason}.")


def answered(trace: Trace, call: Call) -> Explanation:
    """Explain one tick of one node."""
    who, why, did = topic(trace, call.path), cause(trace, call, subject=call), verb(trace, call)
    if why.call is not call:
        return Explanation(f"{who} {did} because {why.clause}.", why.call)
    if (own := own_reason(trace, call)) is None:
        asked = ", ".join(f"{mention(trace, c.path)} {verb(trace, c)}" for c in call.ticked[:5])
        after = f", after {asked}{', ...' * (len(call.ticked) > 5)}" if asked else ""
        return Explanation(f"{who} ran and {did}{after}.", call)
    if call.notes("forced") or did in own:
        return Explanation(f"{told(own, who)}.", call)
    return Explanation(f"{who} {did}: {told(own, 'it')}.", call)


def _why_no_tick(trace: Trace) -> Reason:
    if raised := [entry.path for entry in trace.entries if entry.what == "raised"]:
        return f"an error in {mention(trace, raised[0])} stopped the tick", None
    if trace.status is None:
        return "nothing ticked the tree", None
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
    before = parent.inside[: parent.inside.index(halt)]
    ticks = [child for child in parent.ticked if child.path == halt.path]
    if not ticks or (ticks[0] not in before and halt.path[-1] in parent.passed_over):
        return _why_not_ticked(trace, parent, subject)
    who, why = _refer(trace, parent, subject), cause(trace, parent, subject=parent)
    if parent.what == "running":
        return f"{who} halted it", parent
    if trace.node(parent.path).rule == CONVERTS and not parent.because:
        return f"{who} turned RUNNING into {parent.what.upper()}", parent
    return f"{who} {verb(trace, parent)}{_when(why, parent)}", why.call


def _why_tree_halted(trace: Trace, halt: Call) -> Reason:
    if any(entry.what == "raised" for entry in trace.entries):
        return _why_no_tick(trace)
    before = trace.calls[: trace.calls.index(halt)]
    for call in reversed(list(flatten(before))):
        for tree in call.notes("switched"):
            return f"{mention(trace, call.path)} moved the brain to the tree `{tree}`", call
    if any(call.what in ANSWERS for call in before):
        return "the brain moved to another tree", None
    return "the brain was halted from outside", None


def _why_not_ticked(trace: Trace, parent: Call, subject: Path) -> Reason:
    """Say why a call did not tick the child that leads to `subject`."""
    node, who = trace.node(parent.path), _refer(trace, parent, subject)
    index, ticked = subject[len(parent.path)], parent.ticked
    it = "it" if len(subject) == len(parent.path) + 1 else "its branch"
    if said := parent.passed_over.get(index):
        role = "".join(node.roles[index : index + 1])
        return told(with_children(trace, parent, said), who, child=it, role=role), parent
    if index >= len(node.children) and ticked and ticked[-1].fresh:
        return f"{who} has a new plan, {mention(trace, ticked[-1].path)}", ticked[-1]
    if own := own_reason(trace, parent):
        return told(own, who), parent
    if ticked and index < len(node.children) and rule_of(node, parent) in (*CARRIES_ON, BY_TEST):
        return _why_not_its_turn(trace, parent, who, index)
    return f"{who} did not tick {it}", parent


def _why_not_its_turn(trace: Trace, parent: Call, who: str, index: int) -> Reason:
    node, first, last = trace.node(parent.path), parent.ticked[0], parent.ticked[-1]
    order, why = order_of(node, parent), cause(trace, last)
    place = order.index(first.path[-1]) if first.path[-1] in order else 0
    if place > (0 if node.rule == BY_TEST else order.index(index)):
        return f"{who} has memory and resumed at {_branch(trace, first)}", first
    shuffled = "in this shuffled order, " if parent.notes("order") else ""
    if node.rule == WHILE_FAILURE and not parent.because:
        tail = "" if last.what == "running" else _when(why, last)
        winner = f"{_branch(trace, last)} has priority and {verb(trace, last)}"
        return shuffled + winner + tail, why.call
    if node.rule == BY_TEST and last is not first:
        test = cause(trace, first)
        return f"{who} chose {_branch(trace, last)} when {test.clause}", test.call
    stopped = "is waiting:" if last.what == "running" else "stopped when"
    return f"{shuffled}{who} {stopped} {why.clause}", why.call


def _refer(trace: Trace, ancestor: Call, subject: Path) -> str:
    node = trace.node(ancestor.path)
    if node.named:
        return mention(trace, ancestor.path)
    if ancestor.path == subject[:-1]:
        return f"its {node.type}"
    above = (trace.node(subject[:depth]) for depth in range(len(subject)))
    if sum(other.name == node.name for other in above) > 1:
        return mention(trace, ancestor.path)
    return f"the {node.type} above it"


def _branch(trace: Trace, call: Call) -> str:
    """Name a node. One with no name of its own goes by the leaf that it got to."""
    node, leaf = trace.node(call.path), call
    while leaf.ticked:
        leaf = leaf.ticked[-1]
    if node.named or leaf is call:
        return mention(trace, call.path)
    return f"the {node.type} with {mention(trace, leaf.path)}"


def _when(why: Cause, call: Call) -> str:
    return "" if why.call is call else f" when {why.clause}"
