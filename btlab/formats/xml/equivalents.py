"""Which element of format 4 stands for each of btlab's own nodes."""

from __future__ import annotations

from btlab.formats.xml.origin import RULES, SCRIPT, Origin
from btlab.trees.composites import IfElse, Parallel, Selector, Sequence
from btlab.trees.decorators import Force, Guard, Invert, Once, Repeat, Retry, Swap, Timeout
from btlab.trees.description import described
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError
from btlab.trees.leaves import Action, Always, Condition, Effect, Set, Stub, Wait
from btlab.trees.status import FAILURE, RUNNING, SUCCESS


def equivalent(node: Node) -> Origin:
    """Return the element for a node that was not read from XML."""
    if isinstance(node, Action | Effect | Condition | Stub):
        return _leaf(node)
    # A subclass of the user's may have rules of its own.
    origin = _built_in(node) if type(node).__module__.startswith("btlab.") else None
    if origin is None:
        detail = f" ({text})" if (text := described(node).detail) else ""
        raise TreeError(
            f"Cannot write {node.name!r}: BehaviorTree.CPP has no equivalent of this "
            f"{type(node).__name__}{detail}. Use other nodes there, or an Action."
        )
    if node.name not in (type(node).__name__, origin.tag):
        origin.attributes = {"name": node.name} | origin.attributes
    return origin


def _leaf(node: Node) -> Origin:
    script = {SCRIPT: node.script} if isinstance(node, Stub) and node.script != "S" else {}
    is_condition = described(node).shape == "condition"
    return Origin("Condition" if is_condition else "Action", {"name": node.name} | script)


def _built_in(node: Node) -> Origin | None:
    def element(tag: str, *children: Node, exact: bool = True, **ports: object) -> Origin:
        attributes = {key: str(value) for key, value in ports.items()}
        attributes |= {} if exact else {RULES: type(node).__name__}
        return Origin(tag, attributes, children or node.children)

    size = len(node.children)
    match node:
        case Sequence(shuffle=False):
            return element("Sequence" if node.memory else "ReactiveSequence")
        case Selector(shuffle=False):
            return element("Fallback" if node.memory else "ReactiveFallback")
        case Parallel() if need := node._needed(size):
            return element(
                "Parallel", exact=False, success_count=need, failure_count=size - need + 1
            )
        case IfElse():
            return element("IfThenElse") if node.memory else element("WhileDoElse", exact=False)
        case Guard():
            test = Condition(node.when.fn, name=node.when.name)
            return element("Sequence" if node.memory else "ReactiveSequence", test, *node.children)
        case Invert():
            return element("Inverter")
        case Force() if node.status is not RUNNING:
            return element(f"Force{node.status.name.title()}")
        case Swap() if {node.old, node.new} == {SUCCESS, FAILURE}:
            return element(f"Force{node.new.name.title()}")
        case Repeat(times=None, until=None, same_tick=False):
            return element("KeepRunningUntilFailure")
        case Repeat(until=None, same_tick=False):
            return element("Repeat", exact=False, num_cycles=node.times)
        case Retry():
            return element("RetryUntilSuccessful", exact=False, num_attempts=node.attempts or -1)
        case Once():
            return element("RunOnce", then_skip="false")
        case Timeout() if msec := _milliseconds(node.seconds):
            return element("Timeout", msec=msec)
        case Wait(seconds=float(seconds), until=None) if _milliseconds(seconds) is not None:
            return element("Sleep", msec=_milliseconds(seconds))
        case Always() if node.status is RUNNING:
            return element("KeepRunningUntilFailure", Always(SUCCESS))
        case Always():
            return element(f"Always{node.status.name.title()}")
        case Set(value=str() | int() | float()) if "{" not in str(node.value):
            value = str(node.value).lower() if isinstance(node.value, bool) else node.value
            return element("SetBlackboard", output_key=node.key, value=value)
    return None


def _milliseconds(seconds: float) -> int | None:
    """Return a time in whole milliseconds, or None if BehaviorTree.CPP cannot hold it."""
    msec = round(min(seconds * 1000, 2**31 - 1))
    return msec if abs(msec - seconds * 1000) < 1e-6 else None
