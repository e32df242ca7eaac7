"""A tree as py_trees behaviours: theirs where they have the same rules, and else ours inside."""

from collections.abc import Callable, Iterator
from functools import partial

from py_trees import behaviours, composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import OneShotPolicy, ParallelPolicy
from py_trees.common import Status as Theirs

from btlab.formats.blueprint import KINDS
from btlab.formats.xml.skipping import may_be_skipped
from btlab.robots.runs import POSTCONDITIONS, ElementRun
from btlab.trees import Brain, Callback, Node, Run, check_child, finite, taps
from btlab.trees.composites import Parallel, Selector, Sequence
from btlab.trees.decorators import Force, Guard, Invert, Once, Repeat, Retry, Swap
from btlab.trees.leaves import Always
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status


def _equivalent(run: Run) -> Callable[..., Behaviour] | None:
    """Return what makes py_trees' version of a node from a name and children, if it has one."""
    node = run.node
    if type(node) not in KINDS.values() or _needs_btlab(run):
        return None
    match node:
        case Sequence(shuffle=False):
            return partial(composites.Sequence, memory=bool(node.memory))
        case Selector(shuffle=False):
            return partial(composites.Selector, memory=bool(node.memory))
        case Parallel(need=None, percent=None):
            return partial(composites.Parallel, policy=ParallelPolicy.SuccessOnAll())
        case Invert():
            return decorators.Inverter
        case Force() if node.status is not RUNNING:
            return _swap(FAILURE if node.status is SUCCESS else SUCCESS, node.status)
        case Swap() if node.old is not node.new:
            return _swap(node.old, node.new)
        case Repeat(until=None, same_tick=False) if node.times != 0:
            return partial(decorators.Repeat, num_success=node.times or -1)
        case Retry(attempts=int(attempts)):
            return partial(decorators.Retry, num_failures=attempts)
        case Once():
            return partial(decorators.OneShot, policy=OneShotPolicy.ON_COMPLETION)
        case Guard(memory=False):
            return partial(decorators.EternalGuard, condition=GuardTest(node.when, run))
        case Always():
            constant: type[Behaviour] = getattr(behaviours, node.status.name.title())
            return constant
    return None


def _needs_btlab(run: Run) -> bool:
    """Say whether a node does more than its class says, or may meet SKIPPED, which they lack."""
    if any(map(may_be_skipped, run.node.children)):
        return True
    if not isinstance(run, ElementRun) or run.origin is None:
        return False
    has_scripts = any(run.origin.attributes.get(key, "").strip() for key in POSTCONDITIONS)
    return has_scripts or any(map(run.ports.key, run.ports.texts))


def _swap(old: Status, new: Status) -> type[Behaviour]:
    swap: type[Behaviour] = getattr(decorators, f"{old.name.title()}Is{new.name.title()}")
    return swap


class Export:
    """The behaviours for one agent, and the brain that gives them a clock and random numbers."""

    def __init__(self, tree: Node, agent: object, seed: int, dt: float) -> None:
        check_child(None, tree, Node, "to_py_trees was given")
        self.dt = finite("to_py_trees", "dt", dt)
        self.brain = Brain(tree, agent, seed=seed)
        self.root = self._convert(taps.top_run(self.brain, None))
        self._real_tick = self.root.tick
        vars(self.root)["tick"] = self._tick

    def _convert(self, run: Run) -> Behaviour:
        if (make := _equivalent(run)) is None:
            return Embedded(run)
        children = [self._convert(child) for child in run.children]
        if isinstance(run.node, Sequence | Selector | Parallel):
            return make(run.node.name, children=children)
        return make(run.node.name, *children)

    def _tick(self) -> Iterator[Behaviour]:
        with taps.outside_tick(self.brain, self.dt):
            yield from self._real_tick()


class GuardTest:
    """A Guard's test, as a function of nothing."""

    def __init__(self, test: Callback, run: Run) -> None:
        self.test, self.run, self.__name__ = test, run, test.name

    def __call__(self) -> bool:
        return self.test.holds(self.run)


class Embedded(Behaviour):
    """A node that btlab ticks. The behaviours below it only show how its children stand."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.node.name)
        self.run = run
        for child in run.children[: len(run.node.children)]:
            self.children.append(Embedded(child))
            self.children[-1].parent = self

    def update(self) -> Theirs:
        try:
            status = self.run.tick()
        except BaseException:
            self.run.halt()
            raise
        self._show_children()
        return Theirs[status.name]

    def terminate(self, new_status: Theirs) -> None:
        if new_status is Theirs.INVALID:
            self.run.halt()
            self._show_children(stopped=True)

    def _show_children(self, stopped: bool = False) -> None:
        for child, run in zip(self.children, self.run.children, strict=False):
            child.status = Theirs["INVALID" if stopped or run.status is None else run.status.name]
            if isinstance(child, Embedded):
                child._show_children(stopped)
