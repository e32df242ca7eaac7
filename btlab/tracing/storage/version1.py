"""Opening a recording of format 1, which held each node's built-in class and few reasons.

This file keeps what those classes meant, so that an old recording is explained as a new one is.
"""

from collections.abc import Iterator
from typing import Any

from btlab.tracing.model import ANSWERS, Call, Entry, Outline, Trace, flatten, nest
from btlab.trees import composites, decorators, description, machine

RULES = {
    description.WHILE_SUCCESS: "Sequence AsyncSequence SequenceWithMemory SequenceStar "
    "PipelineSequence",
    description.WHILE_FAILURE: "Selector AsyncFallback",
    description.ALL_AT_ONCE: "Parallel Root",
    description.BY_TEST: "IfElse",
    description.CONVERTS: "Decorator Invert Force Swap",
    description.PASSES_ON: "Repeat Retry RepeatWhen Timeout Cooldown Once Guard Skip MapEvent "
    "Spawn LazySequence Planner StateMachine",
}
NOTES = {
    "reason": ("because", ":{}"),
    "deferred": ("because", "{}"),
    "left": ("passed_over", "{}"),
    "thinking": ("because", ":is still thinking"),
    "cooling": ("because", ":was cooling down for another {} s"),
}
GATES = dict.fromkeys(("Guard", "Skip", "Timeout", "Once"), "test") | {"Cooldown": "pace"}
WITHOUT_A_CHILD = {
    "Timeout": "ran out of time",
    "Repeat": "has nothing to do",
    "LazySequence": "was given no children",
}


def upgrade_node(node: dict[str, Any]) -> None:
    """Add to a stored node what it would now say of itself."""
    kind = node["type"] if node["kind"] == "Node" else node["kind"]
    node["rule"] = next((rule for rule, kinds in RULES.items() if kind in kinds.split()), "")
    node["memory"], node["gate"] = "*" in node["symbol"], GATES.get(kind, "")
    node["spawns"] = node["shape"] == "control" and not node["children"]
    node["is_subtree"] = kind == "SubTree"
    node["machine"] = node["settings"] if kind == "StateMachine" else None


def upgraded_entries(trace: Trace, kinds: dict[int, str]) -> Iterator[Entry]:
    """Yield a trace's entries with today's notes. `kinds` has each outline's class, by its id."""
    for call in flatten(nest(trace.entries)):
        notes = [(call.what, call.detail)]
        if call.what in ANSWERS and not call.notes("forced"):
            notes[:0] = _notes(trace.node(call.path), call, kinds)
        for what, detail in notes:
            what, form = NOTES.get(what, (what, "{}"))
            yield Entry(call.path, what, form.format(detail), call.fresh)


def _notes(node: Outline, call: Call, kinds: dict[int, str]) -> Iterator[tuple[str, str]]:
    """Yield the notes that a node did not make then, and does now."""
    kind, ticked = kinds[id(node)], call.ticked
    if kind == "StateMachine":
        yield from _machine_notes(node, call)
    elif kind == "SetTree":
        yield "switched", node.detail
    elif kind == "Parallel":
        for index in sorted(set(range(len(node.children))) - {c.path[-1] for c in ticked}):
            skips = kinds[id(node.children[index])] == "Skip"
            said = composites.FINISHED_OR_SKIPPED if skips else composites.FINISHED
            yield "left", f"{index}:{said}"
    elif kind in ("Repeat", "Retry") and ticked and ticked[-1].what != call.what:
        yield "deferred", f"0:{decorators.AGAIN}"
    elif kind in ("Guard", "Skip") and not ticked:
        test = node.settings.get("when" if kind == "Guard" else "unless")
        yield "reason", decorators.did_not_hold(str(test))
    elif kind == "Once" and not ticked:
        yield "reason", decorators.REPEATS[call.what == "success"]
    elif kind in WITHOUT_A_CHILD and not ticked:
        yield "reason", WITHOUT_A_CHILD[kind]


def _machine_notes(node: Outline, call: Call) -> Iterator[tuple[str, str]]:
    entered = call.notes("in")
    said = dict.fromkeys(node.roles, machine.OTHER_STATE.format(entered[0]))
    if entered[-1] != entered[0]:
        said[entered[-1]] = machine.JUST_MOVED.format(entered[-1])
    for move in call.notes("took")[:1]:
        number, left = move.split(" ", 1)
        _, target, test, is_test = node.settings["transitions"][int(number)]
        said |= {left: machine.LEFT.format(left, target, test)} if is_test else {}
    yield from (("left", f"{i}:{said[role]}") for i, role in enumerate(node.roles))
    if not call.ticked:
        yield "reason", machine.FINAL.format(entered[-1])
    elif len(entered) > 1:
        yield "deferred", f"{call.ticked[-1].path[-1]}:{machine.MOVED.format(entered[-1])}"
