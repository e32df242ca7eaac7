"""Hypothesis strategies for random trees with every kind of node.

Every node and every function has a name of its own. A function plays a script in a loop and counts
its calls on the agent, under its name. So any Blackboard will do as the agent, the default one
included, and a new one repeats the run. No tree raises an error or reaches a limit.

Two fields of the agent are optional:

- `log`, a list, is given `(name, what)` for each call. What is "start", "finish" or "halt" for the
  hooks of an Action or a Probe, and otherwise the letter that the function played.
- `fuse`, a number, makes the call of that number raise `Blown`.
"""

from itertools import count

from hypothesis import strategies as st

import btlab as bt
from btlab import FAILURE, RUNNING, SUCCESS

ANSWERS = {"S": SUCCESS, "F": FAILURE, "R": RUNNING, "Y": True, "N": False}
ANSWERS |= {digit: int(digit) for digit in "0123"}

LEAVES = ("Action", "Generator", "Condition", "Stub", "Effect", "Always", "Wait", "Set", "Log")
COMPOSITES = ("Sequence", "Selector", "Parallel", "Root", "IfElse", "StateMachine", "Utility")
DECORATORS = (
    *("Invert", "Force", "Swap", "Repeat", "Retry", "RepeatWhen"),
    *("Timeout", "Cooldown", "Once", "Guard", "Skip", "MapEvent"),
)
GROWING = ("Spawn", "LazySequence", "Planner")
CUSTOM = ("Race", "Probe")
KINDS = (*LEAVES, *COMPOSITES, *DECORATORS, *GROWING, *CUSTOM)


@st.composite
def trees(draw, kinds=KINDS, depth=4):
    """Draw a tree from `kinds`, of which at least one must be a leaf."""
    return Grower(draw, kinds).node(depth, may_skip=True, may_stop=False)


@st.composite
def forests(draw, kinds=KINDS, depth=3):
    """Draw a dict of two trees, which may move to each other with SetTree."""
    grower = Grower(draw, (*kinds, "SetTree"))
    return {name: grower.node(depth, may_skip=True, may_stop=False) for name in ("day", "night")}


class Blown(Exception):
    """What an agent's fuse raises."""


def report(agent, name, what):
    if "log" in agent:
        agent.log.append((name, what))
    if "fuse" in agent:
        agent.fuse -= 1
        if agent.fuse == 0:
            raise Blown(name, what)


def scripted(name, script):
    """Return a function called `name` that answers the letters of `script` in a loop."""

    def play(agent, status=None):
        calls = agent[name] if name in agent else 0  # noqa: SIM401 (a Blackboard has no get)
        agent[name] = calls + 1
        letter = script[calls % len(script)]
        report(agent, name, letter)
        return ANSWERS[letter]

    return named(name, play)


def named(name, fn):
    fn.__name__ = fn.__qualname__ = name
    return fn


class Race(bt.Node):
    """Tick every child; the first to finish decides."""

    def tick(self, run):
        for child in run.children:
            status = child.tick()
            if status is not RUNNING:
                return status
        return RUNNING


class Probe(bt.Decorator):
    """Report each start, finish and halt to the agent."""

    def start(self, run):
        report(run.agent, self.name, "start")

    def tick(self, run):
        status = super().tick(run)
        if status is not RUNNING:
            report(run.agent, self.name, "finish")
        return status

    def halt(self, run):
        report(run.agent, self.name, "halt")


class Grower:
    """Builds nodes from Hypothesis's draws."""

    def __init__(self, draw, kinds):
        self.draw, self.numbers = draw, count(1)
        # Repeating a kind makes it likelier. Actions and branching are what make trees halt.
        common = [kind for kind in kinds if kind in ("Action", "Sequence", "Selector", "Parallel")]
        self.leaves = [kind for kind in (*kinds, *common * 3) if kind in (*LEAVES, "SetTree")]
        self.parents = [kind for kind in (*kinds, *common * 3) if kind not in self.leaves]

    def pick(self, *options):
        return self.draw(st.sampled_from(options))

    def flag(self):
        return self.draw(st.booleans())

    def name(self, kind):
        return f"{kind.lower()}{next(self.numbers)}"

    def script(self):
        return self.pick("RRS", "R", "S", "F", "RS", "RF", "SF", "FR", "FFS", "SSF", "FRRS", "SRRF")

    def test(self, scripts=("Y", "N", "YN", "NY", "YYN", "NNY")):
        return scripted(self.name("test"), self.pick(*scripts))

    def maybe_test(self):
        return self.test() if self.flag() else None

    def node(self, depth, may_skip=False, may_stop=True):
        parents = [kind for kind in self.parents if may_skip or kind != "Skip"]
        if depth <= 0 or not parents or (may_stop and self.pick(False, False, False, True)):
            kind = self.pick(*self.leaves)
            return self.leaf(kind, self.name(kind))
        kind = self.pick(*parents)
        build = self.decorator if kind in (*DECORATORS, "Probe") else self.composite
        return (self.growing if kind in GROWING else build)(kind, self.name(kind), depth - 1)

    def nodes(self, depth, may_skip=False):
        return [self.node(depth, may_skip) for _ in range(self.pick(2, 3, 2, 3, 1, 0))]

    def leaf(self, kind, name):
        match kind:
            case "Action" | "Generator":
                hooks = {
                    f"on_{what}": lambda agent, what=what: report(agent, name, what)
                    for what in ("start", "finish", "halt")
                }
                play = scripted(name, self.script() + "S" * (kind == "Generator"))
                return bt.Action(play if kind == "Action" else _generator(play), **hooks)
            case "Condition":
                return bt.Condition(scripted(name, self.pick("Y", "N", "YN", "YYN", "NNY")))
            case "Stub":
                return bt.Stub(name, self.script())
            case "Effect":
                return bt.Effect(scripted(name, "N"))
            case "Always":
                return bt.Always(self.pick(SUCCESS, FAILURE, RUNNING), name=name)
            case "Wait":
                return bt.Wait(self.pick(1, 2, 0, (0, 4), None), self.maybe_test(), name=name)
            case "Set":
                return bt.Set("value", self.pick(0, "text", [1]), name=name)
            case "Log":
                return bt.Log("hello", name=name)
        return bt.SetTree(self.pick("day", "night"), name=name)

    def composite(self, kind, name, depth):
        match kind:
            case "Sequence" | "Selector":
                flags = {"memory": self.flag(), "shuffle": self.pick(False, False, True)}
                return getattr(bt, kind)(*self.nodes(depth, True), **flags, name=name)
            case "Parallel":
                children = self.nodes(depth, True)
                need = self.pick({}, {"need": min(1, len(children))}, {"percent": 50})
                return bt.Parallel(*children, **need, name=name)
            case "Root":
                return bt.Root(*self.nodes(depth, True), name=name)
            case "IfElse":
                parts = [self.node(depth) for _ in range(self.pick(3, 2))]
                return bt.IfElse(*parts, memory=self.flag(), name=name)
            case "Utility":
                scripts = "1", "2", "03", "1102", "231"
                options = [
                    (scripted(self.name("score"), self.pick(*scripts)), child)
                    for child in self.nodes(depth, True)
                ]
                return bt.Utility(*options, stickiness=self.pick(0, 1, 1.5), name=name)
            case "Race":
                return Race(*self.nodes(depth), name=name)
        states = {"a": self.node(depth), "b": self.node(depth), "end": self.pick(SUCCESS, FAILURE)}
        transitions = [self.transition(states) for _ in range(self.pick(2, 3, 1))]
        stored_in = self.pick(None, f"{name}_state")
        return bt.StateMachine(states, *transitions, stored_in=stored_in, name=name)

    def transition(self, states):
        cause = {"when": self.test()} if self.flag() else {"on": self.pick(SUCCESS, FAILURE)}
        return bt.Transition(self.pick("a", "b", "*"), self.pick(*states), **cause)

    def decorator(self, kind, name, depth):
        child = self.node(depth)
        match kind:
            case "Force":
                return bt.Force(child, self.pick(SUCCESS, FAILURE), name=name)
            case "Swap":
                old, new = (self.pick(SUCCESS, FAILURE, RUNNING) for _ in range(2))
                return bt.Swap(child, old, new, name=name)
            case "Repeat":
                times = self.pick(2, 0, None)
                same_tick = times is not None and self.flag()
                return bt.Repeat(child, times, self.maybe_test(), same_tick=same_tick, name=name)
            case "Retry":
                return bt.Retry(child, self.pick(2, 1, None), name=name)
            case "RepeatWhen":
                return bt.RepeatWhen(child, self.test(("N", "YN", "NNY")), name=name)
            case "Timeout" | "Cooldown":
                return getattr(bt, kind)(child, self.pick(2, 1, 0), name=name)
            case "Guard":
                return bt.Guard(child, self.test(), memory=self.flag(), name=name)
            case "Skip":
                return bt.Skip(child, self.test(), name=name)
            case "MapEvent":
                return bt.MapEvent(child, named(self.name("map"), lambda a, e: [e]), name=name)
        return (Probe if kind == "Probe" else getattr(bt, kind))(child, name=name)

    def growing(self, kind, name, depth):
        build = self.name("build")
        if kind == "LazySequence":
            nodes = self.nodes(depth)
            return bt.LazySequence(named(build, lambda agent: nodes), name=name)
        one, other, choose = self.node(depth), self.node(depth), self.test()
        if kind == "Spawn":
            return bt.Spawn(named(build, lambda agent: one if choose(agent) else other), name=name)
        ticks = self.pick(0, 1, 2)

        def think(agent):
            yield from range(ticks)
            return one if choose(agent) else other

        return bt.Planner(named(build, think), self.pick(self.test(), None), name=name)


def _generator(play):
    def steps(agent):
        while (status := play(agent)) is RUNNING:
            yield
        return status

    return named(play.__name__, steps)
