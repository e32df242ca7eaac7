"""The decorators and timers of BehaviorTree.CPP that no node of btlab's matches."""

from btlab.formats.origin import Ported
from btlab.formats.xml import settings
from btlab.formats.xml.scripted import finding
from btlab.robots.runs import ElementRun, XmlNode, element, skip, was_skipped
from btlab.trees import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Callback,
    Decorator,
    Function,
    Node,
    Run,
    Status,
    taps,
)
from btlab.trees.decorators import AGAIN, REPEATS
from btlab.trees.description import PASSES_ON, Description
from btlab.trees.leaves import LETTERS, Leaf


class UnknownDecorator(Ported, Decorator):
    """A robot's own decorator. It ticks its child, unless `fn` or `script` holds that back.

    They are asked whenever the child is not RUNNING. False or RUNNING waits, and FAILURE fails.
    """

    def __init__(
        self, child: Node, fn: Function | None = None, script: str = "S", *, name: str | None = None
    ) -> None:
        super().__init__(child, name=name)
        self.script = script
        self.call = None if fn is None else Callback(fn, repr(self.name))

    def tick(self, run: Run) -> Status:
        child = run.children[0]
        if child.status is not RUNNING and (answer := self._ask(run)) is not SUCCESS:
            run.because(f"held its child back{element(run).visit.quoted()}")
            return answer
        return child.tick()

    def _ask(self, run: Run) -> Status:
        if self.call is None:
            run.state = min(len(self.script) - 1, 0 if run.state is None else run.state + 1)
            return LETTERS[self.script[run.state]]
        if isinstance(answer := self.call(run), Status):
            return answer
        return SUCCESS if self.call.truth(answer) else RUNNING

    def describe_node(self) -> Description:
        return super().describe_node().but(next_answer=lambda run: None)


class EagerRepeat(Ported, Decorator):
    """Run the child `times` times, or for ever if that is -1, until it fails.

    A child that had been RUNNING runs again in the same tick, and any other on the next.
    """

    symbol = "↻"
    _again_after: Status = SUCCESS
    _port = settings.CYCLES

    def __init__(self, child: Node, times: int, *, name: str) -> None:
        super().__init__(child, name=name)
        self.times = times

    def start(self, run: Run) -> None:
        if element(run).stored is not RUNNING:  # It keeps its count over a skip.
            run.state = 0

    def keeps(self, child: ElementRun) -> bool:
        return False

    def tick(self, run: Run) -> Status:
        times, child = self._port.now(run, self.times), run.children[0]
        if 0 <= times <= run.state:
            run.because(f"has a count of {times}{element(run).visit.quoted()}")
            return self._again_after
        while True:
            at_once, status = child.status is not RUNNING, child.tick()
            if status is not self._again_after or was_skipped(child):
                return status
            run.state += 1
            if status is FAILURE:  # Only a Retry notices that its child has changed the count.
                times = self._port.now(run, times)
            if 0 <= times <= run.state:
                return status
            if at_once:
                run.because(AGAIN + element(run).visit.quoted(), child)
                return RUNNING


class EagerRetry(EagerRepeat):
    """The same, until the child succeeds."""

    symbol = "↺"
    _again_after = FAILURE
    _port = settings.ATTEMPTS


class Timer(Ported):
    """A node that reads a span of time from its port as it starts."""

    seconds: float
    _port = settings.MSEC

    def start(self, run: Run) -> None:
        run.state = None

    def _is_due(self, run: Run) -> bool:
        run.state = run.state or (self._port.now(run, self.seconds), taps.now(run))
        return taps.now(run).has_waited(*run.state)


class Sleep(Timer, Leaf):
    """Answer RUNNING for as long as an entry says."""

    symbol = "◔"

    def __init__(self, seconds: float, *, name: str) -> None:
        super().__init__(name=name)
        self.seconds = seconds

    def tick(self, run: Run) -> Status:
        if self._is_due(run):
            return SUCCESS
        run.because(f"is waiting until {run.state[0]:g} s have passed")
        return RUNNING


class Delay(Timer, Decorator):
    """Answer RUNNING for `seconds`, and then tick the child."""

    symbol = "◔"
    _port = settings.DELAY

    def __init__(self, child: Node, seconds: float, *, name: str) -> None:
        super().__init__(child, name=name)
        self.seconds = seconds

    def tick(self, run: Run) -> Status:
        if not self._is_due(run):
            run.because(f"is waiting until {run.state[0]:g} s have passed")
            return RUNNING
        return run.children[0].tick()


class TimeLimit(Delay):
    """A Timeout whose time may come from an entry, and which is off if that is 0."""

    symbol = "◷"
    _port = settings.MSEC

    def tick(self, run: Run) -> Status:
        if self._is_due(run) and run.state[0]:
            run.because(f"ran out of time after {run.state[0]:g} s")
            return FAILURE
        return run.children[0].tick()


class SubTree(Ported, Decorator):
    """Another tree of the file, used as a node."""

    symbol = "⊞"

    def describe_node(self) -> Description:
        return super().describe_node().but(is_subtree=True)


class RunOnce(XmlNode, Decorator):
    """Let the child finish once, and be skipped from then on."""

    symbol = "①"

    def tick(self, run: Run) -> Status:
        child, then_skip = run.children[0], settings.THEN_SKIP.now(run, True)
        answer: Status | None = run.state
        if answer is None:
            status = child.tick()
            run.state = None if status is RUNNING or was_skipped(child) else status
            return status
        run.because("has already had its one run" if then_skip else REPEATS[answer is SUCCESS])
        return skip(run) if then_skip else answer


class Gate(XmlNode):
    """Tick `child` if `test` answers `opens_on`, and else answer `otherwise` or be skipped.

    It tests unless the child is under way, or also then if `reactive`.
    """

    symbol = "⊢"
    lingers_after_a_skip = False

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
        if excuse := self._excuse(run):
            run.passed_over([test], excuse)
        elif (answer := test.tick()) is RUNNING:
            return RUNNING
        elif answer is not self.opens_on:
            child.halt()
            if element(run).is_gate:
                element(run).reset()
            return self._refuse(run, answer)
        status = child.tick()
        run.state = status is RUNNING or was_skipped(child)
        return status

    def _excuse(self, run: Run) -> str:
        """Say why it does not test on this tick, or return "" if it does."""
        at = element(run)
        if at.is_gate and at.core.stored in (SUCCESS, FAILURE):
            return "tests only after a reset, which its parent has not done"
        # A <Precondition> counts its child as under way even after a halt or a skip.
        under_way = at.core.stored is RUNNING if at.is_gate else run.state
        return "tests only on entry" if under_way and not self.reactive else ""

    def _refuse(self, run: Run, answer: Status) -> Status:
        test, child = run.children
        if found := finding(test):
            run.passed_over([child], f"found that {found}")
            run.because("", test)
        else:
            outcome = "held" if answer is SUCCESS else "did not hold"
            run.because(f"found that `{test.node.name}` {outcome}")
        is_gate = element(run).is_gate
        otherwise: Status | None = (
            self.otherwise if is_gate else settings.ELSE.now(run, self.otherwise)
        )
        return skip(run) if otherwise is None else otherwise

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=PASSES_ON)
