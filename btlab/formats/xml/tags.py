"""The built-in tags: which node each one is, and which of its ports holds each setting.

Reading goes through the table from tag to node, and writing from node to tag.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from btlab.formats.origin import RULES, Origin
from btlab.formats.parts import Part, Settings
from btlab.formats.xml import controls, decorators, nav2
from btlab.formats.xml.caveats import Caveats
from btlab.trees import FAILURE, SUCCESS, Node, Status, TreeError, finite, whole
from btlab.trees.composites import IfElse, Parallel, Selector, Sequence
from btlab.trees.decorators import Force, Invert, Once, Repeat, Retry, Timeout
from btlab.trees.leaves import Always, Wait

Switch = Callable[[str], Part]
"""Makes the switch that stands for a condition's text."""


class Port(NamedTuple):
    """Where one setting is kept in a file."""

    name: str
    default: object
    read: Callable[[Ports, str], object]
    write: Callable[[Any], str] = str
    """It gives "" for a value that the port cannot hold."""
    required: bool = False


class Ports:
    """The ports of one element. Whatever has to be assumed about them becomes a caveat."""

    def __init__(self, origin: Origin, caveats: Caveats, size: int = 0) -> None:
        self.origin, self.caveats, self.unread = origin, caveats, origin.ports
        self.owner, self.size = f"<{origin.kind}>", size

    def text(self, key: str) -> str:
        return self.unread.pop(key, "").strip()

    def value(self, port: Port) -> object:
        text = self.text(port.name)
        if text.startswith(("{", "${")) or (port.required and not text):
            assumed = f'{self.origin.name} {port.name}="{text}" runs as {port.default}'
            self.caveats.add("Settings that are missing or come from the blackboard", assumed)
            return port.default
        return port.read(self, text) if text else port.default


def _count(name: str, default: int) -> Port:
    return Port(name, default, lambda at, text: whole(at.owner, name, _parsed(text), 0))


def _share(name: str, default: int) -> Port:
    """Return the port for a number of the children, in which -1 is all of them."""

    def read(at: Ports, text: str) -> int:
        return whole(at.owner, name, _parsed(text), -at.size - 1, at.size)

    return Port(name, default, read)


def _turns(name: str, endless: int | None) -> Port:
    """Return the port for a number of repeats. The file's -1 is the setting `endless`."""

    def read(at: Ports, text: str) -> int | None:
        return times if (times := whole(at.owner, name, _parsed(text), -1)) >= 0 else endless

    return Port(name, 1, read, lambda times: str(-1 if times is None else times), required=True)


def _rate(name: str, default: float) -> Port:
    return Port(name, default, lambda at, text: finite(at.owner, name, _parsed(text), 1e-9))


def _milliseconds(name: str) -> Port:
    def write(seconds: object) -> str:
        if not isinstance(seconds, int | float) or not 0 <= seconds * 1000 < 2**31 - 1:
            return ""
        return str(msec) if abs((msec := round(seconds * 1000)) - seconds * 1000) < 1e-6 else ""

    return Port(name, 0, lambda at, text: finite(at.owner, name, _parsed(text)) / 1000, write, True)


def _flag(name: str, default: bool) -> Port:
    return _choice(name, default, {"TRUE": True, "1": True, "FALSE": False, "0": False})


def _answer(name: str) -> Port:
    """Return the port for a status, in which SKIPPED is None."""
    return _choice(name, FAILURE, {**Status.__members__, "SKIPPED": None})


def _choice(name: str, default: object, choices: Mapping[str, object]) -> Port:
    def read(at: Ports, text: str) -> object:
        if text.upper() not in choices:
            raise TreeError(f"{at.owner} has {name}={text!r}. Use one of {', '.join(choices)}.")
        return choices[text.upper()]

    return Port(name, default, read, lambda on: str(on).lower())


def _parsed(text: str) -> object:
    try:
        number = float(text)
    except ValueError:
        return text
    return int(number) if number.is_integer() else number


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
    "Sleep": Tag(Wait, ports={"seconds": _milliseconds("msec")}),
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
        ports={"successes": _share("success_count", -1), "failures": _share("failure_count", 1)},
    ),
    "ParallelAll": Tag(controls.ParallelAll, ports={"failures": _share("max_failures", 1)}),
    "IfThenElse": Tag(IfElse, {"memory": True}),
    "WhileDoElse": Tag(controls.Cases),
    "Inverter": Tag(Invert),
    "ForceSuccess": Tag(Force, {"status": SUCCESS}),
    "ForceFailure": Tag(Force, {"status": FAILURE}),
    "KeepRunningUntilFailure": Tag(Repeat),
    "Repeat": Tag(decorators.EagerRepeat, ports={"times": _turns("num_cycles", -1)}),
    "RetryUntilSuccessful": Tag(decorators.EagerRetry, ports={"times": _turns("num_attempts", -1)}),
    "RunOnce": Tag(decorators.RunOnce),
    "Timeout": Tag(Timeout, ports={"seconds": _milliseconds("msec")}),
    "Delay": Tag(decorators.Delay, ports={"seconds": _milliseconds("delay_msec")}),
    "PipelineSequence": Tag(nav2.PipelineSequence),
    "RecoveryNode": Tag(nav2.RecoveryNode, ports={"retries": _count("number_of_retries", 1)}),
    "RoundRobin": Tag(nav2.RoundRobin, ports={"wraps": _flag("wrap_around", False)}),
    "RateController": Tag(nav2.RateController, ports={"hz": _rate("hz", 10)}),
}
OURS = {
    "SequenceWithMemory": Tag(controls.SequenceStar),
    "WhileDoElse": Tag(IfElse),
    "Repeat": Tag(Repeat, ports={"times": _turns("num_cycles", None)}),
    "RetryUntilSuccessful": Tag(Retry, ports={"attempts": _turns("num_attempts", None)}),
}
"""The nodes that a tag only comes near to. It stands for them if it has the attribute RULES."""

CHECKS = [f"BlackboardCheck{kind}" for kind in ("Int", "Double", "String", "Bool")]
NAV2 = {"PipelineSequence", "RoundRobin", "RecoveryNode", "RateController"}
CHILDREN: dict[str, tuple[int, float]] = {
    **{name: (len(Part(tag.kind).slots) or 1, Part(tag.kind).room) for name, tag in TAGS.items()},
    **{name: (0, math.inf) for name, tag in TAGS.items() if tag.kind in (Sequence, Selector)},
    **dict.fromkeys(["Precondition", *CHECKS], (1, 1)),
    **dict.fromkeys(["IfThenElse", "WhileDoElse"], (2, 3)),
    **{f"Switch{cases}": (cases + 1, cases + 1) for cases in range(2, 7)},
}
"""The fewest and the most children of every tag that `inner_part` knows."""

BLACKBOARD_TAGS = {
    *("SetBlackboard", "UnsetBlackboard", "WasEntryUpdated", "SkipUnlessUpdated"),
    *("WaitValueUpdate", "LoopInt", "LoopBool", "LoopDouble", "LoopString"),
}
BUILT_IN = {
    *(CHILDREN.keys() - NAV2 - {*CHECKS}),
    *(*BLACKBOARD_TAGS, *LEAF_TAGS, "Script", "ScriptCondition", "SubTree"),
}
"""The tags that BehaviorTree.CPP 4 knows without being told."""


def check_children(kind: str, size: int) -> None:
    fewest, most = CHILDREN[kind]
    if not fewest <= size <= most:
        wanted = fewest if fewest == most else f"{fewest} or {'more' if most > 3 else most}"
        raise TreeError(f"<{kind}> has {size} children. Give it {wanted}.")


def inner_part(kind: str, children: tuple[Part, ...], ports: Ports, switch: Switch) -> Part:
    """Return the part for one of the tags in CHILDREN."""
    check_children(kind, len(children))
    name, ours = ports.origin.name, RULES in ports.origin.attributes
    if kind == "RoundRobin" and "wrap_around" not in ports.unread:
        assumed = 'RoundRobin does not wrap; for Jazzy\'s rule add wrap_around="true"'
        ports.caveats.add("Defaults that differ between Nav2's releases", assumed)
    if kind in TAGS:
        part = (OURS if ours and kind in OURS else TAGS)[kind].part(name, children, ports)
        if kind == "Parallel" and ours:
            need = part.settings["successes"] % (len(children) + 1)
            return Part(Parallel, {"need": need, "name": name}, children)
        if kind == "RunOnce" and not ports.value(_flag("then_skip", True)):
            return Part(Once, {"name": name}, children)
        if kind == "Timeout" and not part.settings["seconds"]:
            return Part(decorators.UnknownDecorator, {"name": name}, children)
        return part
    if kind.startswith("Switch"):
        variable, cases = ports.text("variable"), list[Part]()
        for number, branch in enumerate(children[:-1], 1):
            cases += switch(f"{variable} == {ports.text(f'case_{number}')}"), branch
        return Part(controls.Cases, {"name": name}, (*cases, children[-1]))
    if kind == "Precondition":
        test, otherwise = switch(ports.text("if")), ports.value(_answer("else"))
    else:
        test = switch(f"{ports.text('value_A')} == {ports.text('value_B')}")
        otherwise = ports.value(_answer("return_on_mismatch"))
    settings = {"opens_on": SUCCESS, "otherwise": otherwise, "reactive": kind in CHECKS}
    return Part(decorators.Gate, {**settings, "name": name}, (test, *children))
