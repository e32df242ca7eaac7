"""Whether a node's rule holds for one of its ticks.

A subclass inherits its rule and may then do something else, so a rule is believed only where what
happened fits it.
"""

from btlab.tracing.model import Call, Outline
from btlab.trees.description import BEST_FIRST, BY_TEST, PASSES_ON, WHILE_FAILURE, WHILE_SUCCESS

CARRIES_ON = {WHILE_SUCCESS: "success", WHILE_FAILURE: "failure"}
"""For each rule that takes children in turn, the answer after which it asks the next."""


def rule_of(node: Outline, call: Call) -> str:
    """Return the node's rule if this call followed it, and else ""."""
    ticked = call.ticked
    if not ticked:
        return "" if node.children else node.rule
    agrees = ticked[-1].what == call.what or call.decided_by is not None
    if node.rule in CARRIES_ON:
        fits = agrees and _in_turn(node, call, ticked)
    elif node.rule == BEST_FIRST:
        fits = agrees and all(child.what == "failure" for child in ticked[:-1])
    elif node.rule == BY_TEST:
        fits = agrees and (ticked[0].path[-1] == 0 or resumed(node, call))
    else:
        fits = agrees or node.rule != PASSES_ON
    return node.rule if fits else ""


def resumed(node: Outline, call: Call) -> bool:
    """Say whether a node with memory went straight to its RUNNING child."""
    return node.memory and not call.fresh and not call.ticked[0].fresh


def order_of(node: Outline, call: Call) -> list[int]:
    """Return the children's indices in the order of their turns."""
    shuffled = [int(index) for index in "".join(call.notes("order")[-1:]).split()]
    return shuffled or list(range(len(node.children)))


def _in_turn(node: Outline, call: Call, ticked: list[Call]) -> bool:
    asked, waiting = [child.path[-1] for child in ticked], order_of(node, call)
    # A node that names the child that decided may keep its place in ways that we cannot see.
    vouched = call.decided_by is ticked[-1]
    if (resumed(node, call) or (vouched and node.memory)) and asked[0] in waiting:
        waiting = waiting[waiting.index(asked[0]) :]
    carried_on = [child.what == CARRIES_ON[node.rule] for child in ticked]
    stopped_rightly = all(carried_on[:-1]) and (asked == waiting or not carried_on[-1])
    return asked == waiting[: len(asked)] and (stopped_rightly or vouched)
