"""From one element to its part, once its children have theirs."""

from dataclasses import replace
from difflib import get_close_matches

from btlab.formats.origin import GATES, RULES, SCRIPT, Origin
from btlab.formats.parts import Part
from btlab.formats.xml import tags
from btlab.formats.xml.caveats import Caveats
from btlab.formats.xml.controls import UnknownControl
from btlab.formats.xml.decorators import Gate, SubTree, UnknownDecorator
from btlab.formats.xml.leaves import Leaves, Supplies, holding_back, stand_in, stub
from btlab.formats.xml.nav2 import GoalUpdater
from btlab.formats.xml.questions import Questions, one_line
from btlab.formats.xml.scripted import Script, ScriptCondition
from btlab.formats.xml.settings import AUTOREMAP, MISSING, Ports
from btlab.formats.xml.tags import CHILDREN, WIRED_PORTS
from btlab.robots.runs import POSTCONDITIONS
from btlab.trees import Node

SCRIPTED: dict[str, type[Node]] = {"Script": Script, "ScriptCondition": ScriptCondition}
SPECIAL = {key.lower(): key for key in (*GATES, *POSTCONDITIONS, AUTOREMAP.name)}


class ElementReader:
    """What differs from the robot is a node's `caveat`, and a warning too if it changes the run."""

    def __init__(self, leaves: Leaves, caveats: Caveats) -> None:
        self.supplies, self.caveats = Supplies(leaves), caveats

    def part(self, origin: Origin, children: tuple[Part, ...]) -> Part:
        """Return an element's part, under a gate for each of its preconditions."""
        origin = replace(origin, caveat="")
        self._check_spelling(origin)
        questions = Questions(origin, self.supplies, self.caveats)
        part = self._bare(origin, children, questions)
        part = part if part.origin else replace(part, origin=origin)
        for key, (opens_on, otherwise) in GATES.items():
            if text := origin.attributes.get(key, "").strip():
                test, reactive = questions.script(text, opens_on, is_port=False), key == "_while"
                settings = {"opens_on": opens_on, "otherwise": otherwise, "reactive": reactive}
                gate = replace(origin, gate=key, tests=(test.title,))
                part = Part(Gate, {**settings, "name": key}, (test, part), origin=gate)
        for key in POSTCONDITIONS:
            if text := origin.attributes.get(key, "").strip():
                questions.check(text, is_port=False)
        part.node  # noqa: B018 (Built here, so that an error names this element's line.)
        return part

    def _check_spelling(self, origin: Origin) -> None:
        """A robot passes over an unknown attribute that starts with `_`, and so over a slip."""
        for key in origin.attributes.keys() - SPECIAL.values():
            for near in get_close_matches(key.lower(), SPECIAL, 1, 0.85) if key[0] == "_" else ():
                slip = f"{key} of {origin.name}, which is not {SPECIAL[near]}"
                self.caveats.add("Attributes that are ignored, as on a robot", slip)

    def _bare(self, origin: Origin, children: tuple[Part, ...], questions: Questions) -> Part:
        """Return an element's part, without the scripts that any element may carry."""
        kind = origin.kind
        if kind == "SubTree" and children:
            return self._subtree(origin, children)
        # A robot may have a node of its own under a name that Nav2 or format 4 uses too.
        fewest, most = CHILDREN.get(kind, (0, -1))
        theirs = kind in tags.NAV2 or origin.tag in ("Action", "Condition")
        theirs = theirs or kind in self.supplies.leaves
        if fewest <= len(children) <= most or (kind in CHILDREN and not theirs):
            return self._built_in(origin, children, questions)
        return self._unknown(origin, children) if children else self._leaf(origin, questions)

    def _subtree(self, origin: Origin, children: tuple[Part, ...]) -> Part:
        if text := origin.attributes.get(AUTOREMAP.name, "").strip():
            AUTOREMAP.read(Ports(origin, self.caveats), text)
        for port in () if origin.model is None or origin.autoremap else origin.model:
            if (name := port.get("name")) and name not in origin.wiring:
                self.caveats.add(MISSING, f"{name} of {origin.name}, which has no default")
        return Part(SubTree, {"name": origin.name}, children)

    def _built_in(self, origin: Origin, children: tuple[Part, ...], questions: Questions) -> Part:
        kind, ports = origin.kind, Ports(origin, self.caveats, len(children))
        part, caveat = tags.inner_part(kind, children, ports, questions), ""
        for key in [key for key in ports.unread if key not in WIRED_PORTS.get(kind, ())]:
            self.caveats.add("Ports that are ignored", f"{key} of {kind}")
        if rules := origin.attributes.get(RULES):
            caveat = f"keeps the rules of a {rules}, which differ from format 4's <{kind}>"
        elif kind == "RoundRobin" and "wrap_around" not in origin.ports:
            caveat = 'does not wrap round, as in Nav2 today. For Jazzy, add wrap_around="true"'
        tests = part.filled[: 2 * (len(part.filled) - len(children)) : 2]
        return _marked(part, replace(origin, tests=tuple(test.title for test in tests)), caveat)

    def _unknown(self, origin: Origin, children: tuple[Part, ...]) -> Part:
        """Return the part for a control node or a decorator that only the robot has the code of."""
        kind, named = origin.kind, {"name": origin.name}
        given = self.supplies.find(origin.name, kind)
        if isinstance(given, type) and issubclass(given, Node):
            return Part(given, named, children)
        if len(children) > 1:
            heading = "Unknown control nodes, which run as a Sequence unless leaves= has a class"
            self.caveats.add(heading, kind)
            part = Part(UnknownControl, {"memory": True, **named}, children)
            return _marked(part, origin, "runs as a Sequence, since only the robot has its rules")
        if given is not None:
            return Part(UnknownDecorator, {**holding_back(given, origin), **named}, children)
        settings = {**named, "script": origin.attributes.get(SCRIPT, "S")}
        if kind == "GoalUpdater":
            caveat = "passes its goal on unchanged, since no robot sends it a new one"
            return _marked(Part(GoalUpdater, settings, children), origin, caveat)
        heading = "Unknown decorators, which tick their child unless a switch or leaves= says no"
        self.caveats.add(heading, kind)
        caveat = "ticks its child unless it is switched off, since only the robot has its rules"
        return _marked(Part(UnknownDecorator, settings, children), origin, caveat)

    def _leaf(self, origin: Origin, questions: Questions) -> Part:
        kind, name, ports = origin.kind, origin.name, origin.ports
        code = ports.get("code", "").strip() if kind in SCRIPTED else ""
        name = one_line(code) if code and name == kind else name
        is_condition = origin.is_condition or kind == "ScriptCondition"
        robots, script = replace(origin, is_robots_leaf=True), origin.attributes.get(SCRIPT)
        if (given := self.supplies.find(name, one_line(code), origin.id)) is not None:
            return replace(stand_in(given, name, origin, is_condition), origin=robots)
        if code and not script:
            questions.check(code)
            return Part(SCRIPTED[kind], {"code": code, "name": name})
        if tags.is_built_in_leaf(origin) and not script:
            return tags.leaf_part(kind, Ports(origin, self.caveats))
        part = stub(name, script or "S", is_condition)
        if kind == "SubTree":
            self.caveats.add("Subtrees that were not found, and are stubs", origin.id)
            return _marked(part, robots, "is a stub, since the file does not have its tree")
        if kind in WIRED_PORTS and script:
            return _marked(part, robots, f"is a stub, since it has the attribute {SCRIPT}")
        if kind in WIRED_PORTS and origin.model is None:
            wanted = " and ".join(WIRED_PORTS[kind])
            self.caveats.add(MISSING, f"{name} needs {wanted}, and is a stub")
            return _marked(part, robots, f"is a stub, since it needs {wanted}")
        return replace(part, origin=robots)


def _marked(part: Part, origin: Origin, caveat: str) -> Part:
    return replace(part, origin=replace(origin, caveat=caveat))
