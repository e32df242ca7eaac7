"""The built-in tags: which node each one is, and which of its ports holds each setting.

Reading goes through the table from tag to node, and writing from node to tag.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from btlab.formats.origin import RULES, Origin
from btlab.formats.parts import Part, Settings
from btlab.formats.xml import board_nodes, controls, decorators, nav2, settings
from btlab.formats.xml.questions import Questions
from btlab.formats.xml.settings import Port, Ports
from btlab.robots.boards import key_in
from btlab.trees import FAILURE, SUCCESS, Node, TreeError
from btlab.trees.composites import IfElse, Parallel, Selector, Sequence
from btlab.trees.decorators import Force, Invert, Once, Repeat, Retry, Timeout
from btlab.trees.leaves import Always, Wait


@dataclass(frozen=True)
class Tag:
    kind: type[Node]
    fixed: Settings = field(default_factory=dict)
    """The settings that the tag itself implies."""
    ports: Mapping[str, Port] = field(default_factory=dict)
    """The port for each of the other settings."""

    def part(self, name: str, children: tuple[Part, ...], ports: Ports) -> Part:
        read = {key: ports.value(port) for key, port in self.ports.items()}
        return Part(self.kind, {**self.fixed, **read, "name": name}, children)


LEAF_TAGS = {
    "AlwaysSuccess": Tag(Always, {"status": SUCCESS}),
    "AlwaysFailure": Tag(Always, {"status": FAILURE}),
    "Sleep": Tag(Wait, ports={"seconds": settings.MSEC}),
    "SetBlackboard": Tag(board_nodes.SetBlackboard),
    "UnsetBlackboard": Tag(board_nodes.UnsetBlackboard),
    "WasEntryUpdated": Tag(board_nodes.WasEntryUpdated),
}
TAGS = {
    "Sequence": Tag(Sequence, {"memory": True}),
    "Fallback": Tag(Selector, {"memory": True}),
    "ReactiveSequence": Tag(Sequence),
    "ReactiveFallback": Tag(Selector),
    "SequenceWithMemory": Tag(controls.SequenceWithMemory),
    "AsyncSequence": Tag(controls.AsyncSequence),
    "AsyncFallback": Tag(controls.AsyncFallback),
    "Parallel": Tag(
        controls.EagerParallel,
        ports={"successes": settings.SUCCESS_COUNT, "failures": settings.FAILURE_COUNT},
    ),
    "ParallelAll": Tag(controls.ParallelAll, ports={"failures": settings.MAX_FAILURES}),
    "IfThenElse": Tag(IfElse, {"memory": True}),
    "WhileDoElse": Tag(controls.Cases),
    "TryCatch": Tag(controls.TryCatch, ports={"catch_on_halt": settings.CATCH_ON_HALT}),
    "Inverter": Tag(Invert),
    "ForceSuccess": Tag(Force, {"status": SUCCESS}),
    "ForceFailure": Tag(Force, {"status": FAILURE}),
    "KeepRunningUntilFailure": Tag(Repeat),
    "Repeat": Tag(decorators.EagerRepeat, ports={"times": settings.CYCLES}),
    "RetryUntilSuccessful": Tag(decorators.EagerRetry, ports={"times": settings.ATTEMPTS}),
    "RunOnce": Tag(decorators.RunOnce),
    "Timeout": Tag(Timeout, ports={"seconds": settings.MSEC}),
    "Delay": Tag(decorators.Delay, ports={"seconds": settings.DELAY}),
    **{
        f"Loop{item}": Tag(board_nodes.Loop, {"item": item}, {"if_empty": settings.IF_EMPTY})
        for item in board_nodes.ITEMS
    },
    "SkipUnlessUpdated": Tag(board_nodes.SkipUnlessUpdated),
    "WaitValueUpdate": Tag(board_nodes.WaitValueUpdate),
    "PipelineSequence": Tag(nav2.PipelineSequence),
    "NonblockingSequence": Tag(nav2.NonblockingSequence),
    "PersistentSequence": Tag(nav2.PersistentSequence),
    "SingleTrigger": Tag(nav2.SingleTrigger),
    "RecoveryNode": Tag(nav2.RecoveryNode, ports={"retries": settings.RETRIES}),
    "RoundRobin": Tag(nav2.RoundRobin, ports={"wraps": settings.WRAPS}),
    "RateController": Tag(nav2.RateController, ports={"hz": settings.HZ}),
}
OURS = {
    "SequenceWithMemory": Tag(controls.SequenceStar),
    "WhileDoElse": Tag(IfElse),
    "Repeat": Tag(Repeat, ports={"times": settings.OUR_CYCLES}),
    "RetryUntilSuccessful": Tag(Retry, ports={"attempts": settings.OUR_ATTEMPTS}),
}
"""The nodes that a tag only comes near to. It stands for them if it has the attribute RULES."""

CHECKS = [f"BlackboardCheck{kind}" for kind in ("Int", "Double", "String", "Bool")]
NAV2 = {"PipelineSequence", "RoundRobin", "RecoveryNode", "RateController"}
NAV2 |= {"NonblockingSequence", "PersistentSequence", "SingleTrigger"}
CHILDREN: dict[str, tuple[int, float]] = {
    **{name: (len(Part(tag.kind).slots) or 1, Part(tag.kind).room) for name, tag in TAGS.items()},
    **{name: (0, math.inf) for name, tag in TAGS.items() if tag.kind in (Sequence, Selector)},
    **dict.fromkeys(["Precondition", *CHECKS], (1, 1)),
    **dict.fromkeys(["IfThenElse", "WhileDoElse"], (2, 3)),
    "TryCatch": (2, math.inf),
    **{f"Switch{cases}": (cases + 1, cases + 1) for cases in range(2, 7)},
}
"""The fewest and the most children of every tag that `inner_part` knows."""

WIRED_PORTS = {
    **dict.fromkeys(["Script", "ScriptCondition"], ("code",)),
    **dict.fromkeys(["WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate"], ("entry",)),
    **{f"Loop{item}": ("queue", "value") for item in board_nodes.ITEMS},
    "SetBlackboard": ("output_key", "value"),
    "UnsetBlackboard": ("key",),
    "PersistentSequence": ("current_child_idx",),
}
"""The ports that are no settings, since the node itself reads and writes them as it runs."""
BUILT_IN = {
    *(CHILDREN.keys() - NAV2 - {*CHECKS}),
    *(*(WIRED_PORTS.keys() - NAV2), *LEAF_TAGS, "SubTree"),
}
"""The tags that BehaviorTree.CPP 4 knows without being told."""


def check_children(kind: str, size: int) -> None:
    fewest, most = CHILDREN[kind]
    if not fewest <= size <= most:
        wanted = fewest if fewest == most else f"{fewest} or {'more' if most > 3 else most}"
        raise TreeError(f"<{kind}> has {size} children. Give it {wanted}.")


def is_built_in_leaf(origin: Origin) -> bool:
    """Say whether a leaf is one of LEAF_TAGS. Without all its ports, it is the robot's own."""
    if (tag := LEAF_TAGS.get(origin.kind)) is None:
        return False
    needed = {*WIRED_PORTS.get(origin.kind, ()), *(port.name for port in tag.ports.values())}
    return needed <= origin.ports.keys()


def leaf_part(kind: str, ports: Ports) -> Part:
    """Return the part for one of LEAF_TAGS."""
    part = LEAF_TAGS[kind].part(ports.origin.name, (), ports)
    return replace(part, kind=decorators.Sleep) if part.kind is Wait and _points(ports) else part


def inner_part(kind: str, children: tuple[Part, ...], ports: Ports, tests: Questions) -> Part:
    """Return the part for one of the tags in CHILDREN."""
    check_children(kind, len(children))
    name, points = ports.origin.name, _points(ports)
    ours = RULES in ports.origin.attributes and not points
    if kind in TAGS:
        part = (OURS if ours and kind in OURS else TAGS)[kind].part(name, children, ports)
        if kind == "Parallel" and ours:
            need = part.settings["successes"] % (len(children) + 1)
            return Part(Parallel, {"need": need, "name": name}, children)
        if kind == "RunOnce" and not ports.value(settings.THEN_SKIP):
            return Part(Once, {"name": name}, children)
        if kind == "Timeout" and not part.settings["seconds"]:
            return replace(part, kind=decorators.TimeLimit)
        return part
    if kind.startswith("Switch"):
        variable, cases = ports.text("variable"), list[Part]()
        for number, branch in enumerate(children[:-1], 1):
            cases += tests.match(variable, ports.text(f"case_{number}")), branch
        return Part(controls.Cases, {"name": name}, (*cases, children[-1]))
    if kind == "Precondition":
        test, otherwise = tests.script(ports.text("if")), ports.value(settings.ELSE)
    else:
        test = tests.match(ports.text("value_A"), ports.text("value_B"))
        otherwise = ports.value(settings.ON_MISMATCH)
    rules = {"opens_on": SUCCESS, "otherwise": otherwise, "reactive": kind in CHECKS}
    return Part(decorators.Gate, {**rules, "name": name}, (test, *children))


def _points(ports: Ports) -> bool:
    """Say whether an element has a setting that comes from the blackboard."""
    return any(key_in(port, text) for port, text in ports.origin.ports.items())
