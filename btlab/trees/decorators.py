"""Decorators: the nodes that change when one child runs, or what it seems to answer."""

from typing import Literal

from btlab.trees import mistakes
from btlab.trees.callback import Callback, Function
from btlab.trees.description import CONVERTS, Description
from btlab.trees.engine import Decorator, Node, Run
from btlab.trees.errors import TreeError, finite, whole
from btlab.trees.leaves import Test, as_test
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status, one_of
from btlab.trees.trace import SKIPPED

AGAIN = "will run that again"
REPEATS = [f"{did} before, and only repeats that answer" for did in ("failed", "succeeded")]


def did_not_hold(test: str) -> str:
    return f"found that `{test}` did not hold"


class Invert(Decorator):
    """Swap SUCCESS and FAILURE, and pass RUNNING on.

    Args:
        child: The node that it wraps.
        name: What drawings and explanations call it.
    """

    symbol = "¬"

    def tick(self, run: Run) -> Status:
        status = run.children[0].tick()
        return FAILURE if status is SUCCESS else SUCCESS if status is FAILURE else RUNNING

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=CONVERTS)


class Force(Decorator):
    """Answer `status` when the child finishes, however it finished.

    Args:
        child: The node that it wraps.
        status: The answer to give in place of SUCCESS or FAILURE.
        name: What drawings and explanations call it.
    """

    symbol = "≡"

    def __init__(self, child: Node, status: Status, *, name: str | None = None) -> None:
        super().__init__(child, name=name)
        self.status = one_of(repr(self.name), "status", status)

    def tick(self, run: Run) -> Status:
        return RUNNING if run.children[0].tick() is RUNNING else self.status

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=str(self.status), rule=CONVERTS)


class Swap(Decorator):
    """Answer `new` where the child answers `old`.

    Args:
        child: The node that it wraps.
        old: The child's answer to replace.
        new: The answer to give in its place.
        name: What drawings and explanations call it.
    """

    symbol = "⇄"

    def __init__(self, child: Node, old: Status, new: Status, *, name: str | None = None) -> None:
        super().__init__(child, name=name)
        self.old = one_of(repr(self.name), "old", old)
        self.new = one_of(repr(self.name), "new", new)

    def tick(self, run: Run) -> Status:
        status = run.children[0].tick()
        return self.new if status is self.old else status

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=f"{self.old} to {self.new}", rule=CONVERTS)


class Repeat(Decorator):
    """Run the child again and again, once per tick, until it fails.

    It succeeds after `times` successes, or when `until(agent)` holds after one; with neither it
    goes on for ever.

    Args:
        child: The node that it wraps.
        times: How many successes to stop after.
        until: A test of the agent, asked after each success.
        same_tick: Whether to start the child again without waiting for the next tick.
        name: What drawings and explanations call it.
    """

    symbol = "↻"

    def __init__(
        self,
        child: Node,
        times: int | None = None,
        until: Test | None = None,
        *,
        same_tick: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(child, name=name)
        self.times = None if times is None else whole(repr(self.name), "times", times)
        self.until = None if until is None else as_test(until, repr(self.name))
        self.same_tick = same_tick

    def start(self, run: Run) -> None:
        run.state = 0

    def tick(self, run: Run) -> Status:
        if self.times == 0:
            run.because("has nothing to do")
            return SUCCESS
        while (status := run.children[0].tick()) is SUCCESS:
            run.state += 1
            if run.state == self.times or (self.until and self.until.holds(run)):
                return SUCCESS
            if not self.same_tick:
                run.because(AGAIN, run.children[0])
                return RUNNING
            mistakes.check_repeat(run, "The child must answer RUNNING now and then")
        return status

    def describe_node(self) -> Description:
        ends = [] if self.times is None else [f"×{self.times}"]
        ends += [f"until {self.until.name}"] if self.until else []
        detail = (" or ".join(ends) or "for ever") + (", same tick" if self.same_tick else "")
        return super().describe_node().but(detail=detail)


class Retry(Decorator):
    """Try the child again, once per tick, until it succeeds or has failed `attempts` times.

    Args:
        child: The node that it wraps.
        attempts: How many failures to give up after. With None it never gives up.
        name: What drawings and explanations call it.
    """

    symbol = "↺"

    def __init__(self, child: Node, attempts: int | None = None, *, name: str | None = None):
        super().__init__(child, name=name)
        owner = repr(self.name)
        self.attempts = None if attempts is None else whole(owner, "attempts", attempts, 1)

    def start(self, run: Run) -> None:
        run.state = 0

    def tick(self, run: Run) -> Status:
        status = run.children[0].tick()
        if status is not FAILURE:
            return status
        run.state += 1
        if run.state == self.attempts:
            return FAILURE
        run.because(AGAIN, run.children[0])
        return RUNNING

    def describe_node(self) -> Description:
        detail = "for ever" if self.attempts is None else f"×{self.attempts}"
        return super().describe_node().but(detail=detail)


class RepeatWhen(Decorator):
    """Tick the child again in the same tick while `when(agent, status)` holds.

    Args:
        child: The node that it wraps.
        when: A function of the agent and the child's answer, or the status to repeat on.
        name: What drawings and explanations call it.
    """

    symbol = "⟳"

    def __init__(self, child: Node, when: Test | Status, *, name: str | None = None) -> None:
        super().__init__(child, name=name)
        self.when = when if isinstance(when, Status) else as_test(when, repr(self.name), "status")

    def tick(self, run: Run) -> Status:
        while self._again(run, status := run.children[0].tick()):
            mistakes.check_repeat(run, "`when` must stop holding, as it could for RUNNING")
        return status

    def _again(self, run: Run, status: Status) -> bool:
        if isinstance(self.when, Status):
            return status is self.when
        return self.when.holds(run, status) if self.when.also else self.when.holds(run)

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self.when.name)


class Timed(Decorator):
    """A decorator with a span of simulated time."""

    def __init__(self, child: Node, seconds: float, *, name: str | None = None) -> None:
        super().__init__(child, name=name)
        self.seconds = finite(repr(self.name), "seconds", seconds)

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=f"{self.seconds:g} s", gate="test")


class Timeout(Timed):
    """Fail, without ticking the child, once `seconds` have passed since the start.

    Args:
        child: The node that it wraps.
        seconds: How much simulated time the child may take.
        name: What drawings and explanations call it.
    """

    symbol = "◷"

    def start(self, run: Run) -> None:
        run.state = run.brain._now

    def tick(self, run: Run) -> Status:
        if run.brain._now.has_waited(self.seconds, since=run.state):
            run.because("ran out of time")
            return FAILURE
        return run.children[0].tick()


class Cooldown(Timed):
    """After the child succeeds, fail for `seconds` without ticking it.

    Args:
        child: The node that it wraps.
        seconds: How much simulated time must pass after a success.
        name: What drawings and explanations call it.
    """

    symbol = "✻"

    def tick(self, run: Run) -> Status:
        now, succeeded = run.brain._now, run.state
        if succeeded is not None and not now.has_waited(self.seconds, since=succeeded):
            run.because(f"was cooling down for another {self.seconds - now.since(succeeded):g} s")
            return FAILURE
        status = run.children[0].tick()
        if status is SUCCESS:
            run.state = now
        return status

    def describe_node(self) -> Description:
        return super().describe_node().but(gate="pace")


class Once(Decorator):
    """Let the child finish once, and repeat its answer until the brain is reset.

    Args:
        child: The node that it wraps.
        name: What drawings and explanations call it.
    """

    symbol = "①"

    def tick(self, run: Run) -> Status:
        status: Status = run.state
        if run.state is not None:
            run.because(REPEATS[status is SUCCESS])
        elif (status := run.children[0].tick()) is not RUNNING:
            run.state = status
        return status

    def describe_node(self) -> Description:
        return super().describe_node().but(gate="test")


class Guard(Decorator):
    """Fail unless `when(agent)` holds: on every tick, or with `memory` only on entry.

    Args:
        child: The node that it wraps.
        when: A function of the agent, or a Condition, that must hold.
        memory: Whether to test only when it starts.
        name: What drawings and explanations call it.
    """

    symbol = "⊢"

    def __init__(
        self, child: Node, when: Test, *, memory: bool = False, name: str | None = None
    ) -> None:
        super().__init__(child, name=name)
        self.when, self.memory = as_test(when, repr(self.name)), memory
        if memory:
            self.symbol += "*"

    def tick(self, run: Run) -> Status:
        if (self.memory and run.status is RUNNING) or self.when.holds(run):
            return run.children[0].tick()
        run.because(did_not_hold(self.when.name))
        return FAILURE

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self.when.name, gate="test", memory=self.memory)


class Skip(Decorator):
    """Have the parent carry on as if the child were absent, unless `unless(agent)` holds on entry.

    The parent must be a Sequence, Selector, Parallel or Root, or set `skipped_child_answers`.

    Args:
        child: The node that it wraps.
        unless: A function of the agent, or a Condition. The child runs only if it holds.
        name: What drawings and explanations call it.
    """

    symbol = "↷"
    _skippable = True

    def __init__(self, child: Node, unless: Test, *, name: str | None = None) -> None:
        super().__init__(child, name=name)
        self.unless = as_test(unless, repr(self.name))

    def start(self, run: Run) -> None:
        run.state = None if self.unless.holds(run) else SKIPPED

    def tick(self, run: Run) -> Status:
        if not was_skipped(run):
            return run.children[0].tick()
        run._note(SKIPPED)
        run.because(did_not_hold(self.unless.name))
        carry_on = run.parent.node.skipped_child_answers if run.parent else None
        return SUCCESS if carry_on is None else carry_on

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=f"unless {self.unless.name}", gate="test")


def was_skipped(run: Run) -> bool:
    return run.node._skippable and run.state is not None


class MapEvent(Decorator):
    """Show the subtree `fn(agent, event)` in place of the event.

    Args:
        child: The node that it wraps.
        fn: A function of the agent and the event, which returns the new event.
        name: What drawings and explanations call it.
    """

    symbol = "↦"

    def __init__(self, child: Node, fn: Function, *, name: str | None = None) -> None:
        super().__init__(child, name=name)
        self.call = Callback(fn, repr(self.name), also="event")

    def tick(self, run: Run) -> Status:
        event = run.event
        run.brain._event = self.call(run, event)
        try:
            return run.children[0].tick()
        finally:
            run.brain._event = event

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self.call.name)


def modify(
    node: Node,
    precondition: Test | None = None,
    times: int | None = None,
    until: Test | None = None,
    result: Status | Literal["invert"] | None = None,
) -> Node:
    """Put modifiers on any node, by wrapping it in Repeat, then Force or Invert, then Skip.

    Args:
        node: The node to wrap.
        precondition: A test of the agent. If it does not hold, the node is skipped.
        times: How many successes to repeat the node for.
        until: A test of the agent that ends the repeats.
        result: SUCCESS or FAILURE to force that answer, or "invert" to swap the two.

    >>> from btlab import Stub
    >>> modify(Stub("quack"), times=3, result="invert")
    ¬ Invert
    └─ ↻ Repeat ×3
       └─ [quack S]
    """
    mistakes.check_child(None, node, Node, "modify was given")
    if times is not None or until is not None:
        node = Repeat(node, times, until)
    if result == "invert":
        node = Invert(node)
    elif result is SUCCESS or result is FAILURE:
        node = Force(node, result)
    elif result is not None:
        raise TreeError(f'modify has result={result!r}. Use SUCCESS, FAILURE or "invert".')
    return node if precondition is None else Skip(node, precondition)
