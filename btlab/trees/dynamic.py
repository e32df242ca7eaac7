"""The nodes whose children are made while the tree runs."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from reprlib import repr as brief
from types import GeneratorType

from btlab.trees.callback import Callback, Function
from btlab.trees.description import PASSES_ON, Description
from btlab.trees.engine import Node, Run
from btlab.trees.errors import TreeError
from btlab.trees.leaves import Test, as_test
from btlab.trees.status import RUNNING, SUCCESS, Status


class Growing(Node):
    """A node that gets its children from a function of the agent."""

    _may_yield = True

    def __init__(self, fn: Function, *, name: str | None = None) -> None:
        super().__init__(name=name)
        self.call = Callback(fn, repr(self.name), may_yield=self._may_yield)

    def describe_node(self) -> Description:
        return Description(detail=self.call.name, rule=PASSES_ON, spawns=True)


class Spawn(Growing):
    """At each start, build the child with `fn(agent)`; then answer as it does.

    Args:
        fn: A function of the agent that returns a node.
        name: What drawings and explanations call it.
    """

    symbol = "+"
    _may_yield = False

    def start(self, run: Run) -> None:
        run.spawn(self.call(run))

    def tick(self, run: Run) -> Status:
        return run.children[-1].tick()


class LazySequence(Growing):
    """A sequence with memory, whose children come one at a time from the iterable `fn(agent)`.

    Args:
        fn: A function of the agent that returns or yields nodes.
        name: What drawings and explanations call it.
    """

    symbol = "⇢"

    def start(self, run: Run) -> None:
        nodes = self.call(run)
        if not isinstance(nodes, Iterable):
            got = "a single node" if isinstance(nodes, Node) else brief(nodes)
            raise TreeError(
                f"{self.name!r} got {got} from {self.call.name!r}. "
                "Return a list of nodes, or `yield` them one by one."
            )
        run.state = iter(nodes)

    def tick(self, run: Run) -> Status:
        status = run.children[-1].tick() if run.status is RUNNING else SUCCESS
        nodes: Iterator[Node] = run.state
        node = None
        if status is SUCCESS:
            for node in nodes:
                status = run.spawn(node).tick()
                if status is not SUCCESS:
                    break
        if node is None and run.status is not RUNNING:
            run.because("was given no children")
        if status is not RUNNING:
            self._close(run)
        return status

    def halt(self, run: Run) -> None:
        self._close(run)

    def _close(self, run: Run) -> None:
        nodes, run.state = run.state, None
        if isinstance(nodes, GeneratorType):
            nodes.close()


@dataclass
class _Plan:
    child: Run | None = None
    thought: Generator[object, None, Node] | None = None


class Planner(Growing):
    """Think while acting: `fn(agent)` returns the next child, and may `yield` for some ticks first.

    It thinks when it has no child, or when `when(agent)` holds. The old child is ticked until the
    new one is ready. It answers as its child does, or RUNNING while it has none or is thinking.

    Args:
        fn: A function of the agent that returns a node.
        when: A test of the agent that says when to think again.
        name: What drawings and explanations call it.
    """

    symbol = "✎"

    def __init__(self, fn: Function, when: Test | None = None, *, name: str | None = None) -> None:
        super().__init__(fn, name=name)
        self.when = None if when is None else as_test(when, repr(self.name))

    def start(self, run: Run) -> None:
        run.state = _Plan()

    def tick(self, run: Run) -> Status:
        plan: _Plan = run.state
        if plan.thought is None and (plan.child is None or (self.when and self.when.holds(run))):
            idea = self.call(run)
            if isinstance(idea, GeneratorType):
                plan.thought = idea
            else:
                plan.child = run.spawn(idea)
        if plan.thought is not None:
            self._think(run, plan.thought)
        if plan.child is None:
            return RUNNING
        status = plan.child.tick()
        if status is not RUNNING:
            plan.child = None
        return status if plan.thought is None else RUNNING

    def _think(self, run: Run, thought: Generator[object, None, Node]) -> None:
        try:
            next(thought)
        except StopIteration as end:
            node = end.value
        else:
            run.because("is still thinking")
            return
        run.state.thought, run.state.child = None, run.spawn(node)

    def halt(self, run: Run) -> None:
        if run.state.thought is not None:
            run.state.thought.close()

    def describe_node(self) -> Description:
        when = f" when {self.when.name}" if self.when else ""
        return super().describe_node().but(detail=self.call.name + when)
