"""The decorators of BehaviorTree.CPP that no node of btlab's matches."""

from btlab.formats.origin import Ported
from btlab.trees import FAILURE, RUNNING, SUCCESS, Decorator, Node, Run, Status, taps
from btlab.trees.decorators import AGAIN
from btlab.trees.description import PASSES_ON, Description
from btlab.trees.trace import SKIPPED


class UnknownDecorator(Ported, Decorator):
    """A decorator that only passes its child's answer on."""


class EagerRepeat(Ported, Decorator):
    """Run the child `times` times, or for ever if that is -1, until it fails.

    A child that had been RUNNING runs again in the same tick, and any other on the next.
    """

    symbol = "↻"
    _again_after: Status = SUCCESS

    def __init__(self, child: Node, times: int, *, name: str) -> None:
        super().__init__(child, name=name)
        self.times = times

    def start(self, run: Run) -> None:
        run.state = 0

    def tick(self, run: Run) -> Status:
        if self.times == 0:
            run.because("has a count of 0")
            return self._again_after
        child = run.children[0]
        while True:
            at_once, status = child.status is not RUNNING, child.tick()
            run.state += status is self._again_after
            if status is not self._again_after or run.state == self.times:
                return status
            if at_once:
                run.because(AGAIN, child)
                return RUNNING


class EagerRetry(EagerRepeat):
    """The same, until the child succeeds."""

    symbol = "↺"
    _again_after = FAILURE


class Delay(Ported, Decorator):
    """Answer RUNNING for `seconds`, and then tick the child."""

    symbol = "◔"

    def __init__(self, child: Node, seconds: float, *, name: str) -> None:
        super().__init__(child, name=name)
        self.seconds = seconds

    def start(self, run: Run) -> None:
        run.state = taps.now(run)

    def tick(self, run: Run) -> Status:
        if not taps.now(run).has_waited(self.seconds, since=run.state):
            run.because(f"is waiting until {self.seconds:g} s have passed")
            return RUNNING
        return run.children[0].tick()


class Relay(Node):
    """A node through which a skip reaches the control node above. Its state says if one did."""

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=PASSES_ON)

    def tick(self, run: Run) -> Status:
        child = run.children[-1]
        status = child.tick()
        run.state = SKIPPED if child.state is SKIPPED else None
        return status

    def _skip(self, run: Run, phrase: str) -> Status:
        run.state, above = SKIPPED, run.parent
        taps.note(run, SKIPPED)
        while above and isinstance(above.node, Relay):
            above = above.parent
        carry_on = above.node.skipped_child_answers if above else None
        run.because(phrase)
        return SUCCESS if carry_on is None else carry_on


class SubTree(Ported, Relay, Decorator):
    """Another tree of the file, used as a node."""

    symbol = "⊞"

    def describe_node(self) -> Description:
        return super().describe_node().but(is_subtree=True)


class RunOnce(Relay, Decorator):
    """Let the child finish once, and be skipped from then on."""

    symbol = "①"

    def tick(self, run: Run) -> Status:
        child = run.children[0]
        if child.status in (SUCCESS, FAILURE) and child.state is not SKIPPED:
            return self._skip(run, "has already had its one run")
        return super().tick(run)


class Gate(Relay):
    """Tick `child` if `test` answers `opens_on`, and else answer `otherwise` or be skipped.

    It tests whenever the child is not RUNNING, or on every tick if `reactive`.
    """

    symbol = "⊢"

    def __init__(
        self,
        test: Node,
        child: Node,
        opens_on: Status,
        otherwise: Status | None,
        *,
        reactive: bool = False,
        name: str,
    ) -> None:
        super().__init__(test, child, name=name)
        self.opens_on, self.otherwise, self.reactive = opens_on, otherwise, reactive

    def tick(self, run: Run) -> Status:
        test, child = run.children
        run.state = None
        if child.status is RUNNING and not self.reactive:
            run.passed_over([test], "tests only on entry")
        elif (answer := test.tick()) is RUNNING:
            return RUNNING
        elif answer is not self.opens_on:
            child.halt()
            outcome = "held" if answer is SUCCESS else "did not hold"
            found = f"found that `{test.node.name}` {outcome}"
            if self.otherwise is None:
                return self._skip(run, found)
            run.because(found)
            return self.otherwise
        return super().tick(run)
