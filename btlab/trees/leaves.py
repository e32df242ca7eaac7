"""Leaves: the nodes that look at the world and act on it."""

import math
from copy import copy
from types import GeneratorType

from btlab.trees import mistakes
from btlab.trees.blackboard import write
from btlab.trees.callback import Callback, Function
from btlab.trees.description import Description
from btlab.trees.engine import Node, Run
from btlab.trees.errors import TreeError, finite
from btlab.trees.labels import label
from btlab.trees.progress import ActionProgress
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status, one_of
from btlab.trees.trace import Note, logger

LETTERS = {"S": SUCCESS, "F": FAILURE, "R": RUNNING}


class Leaf(Node):
    """A node without children."""

    def describe_node(self) -> Description:
        return Description(shape="action")


class Condition(Leaf):
    """Ask a question: SUCCESS if `fn(agent)` is true, and FAILURE if it is false.

    Args:
        fn: A function of the agent.
        name: What drawings and explanations call it. By default it is the function's name.

    >>> Condition(lambda duck: duck.hunger > 5, name="is hungry")
    (is hungry)
    """

    symbol = ""

    def __init__(self, fn: Function, *, name: str | None = None) -> None:
        self.call = Callback(fn, called(self, name))
        super().__init__(name=self.call.name if name is None else name)
        self.call.name = self.name  # A node that takes this as its test shows the same name.

    def tick(self, run: Run) -> Status:
        fn = run.state
        if fn is None:
            fn = run.state = self.call.bind(run)
        answer = fn(run.agent)
        if answer is True:
            return SUCCESS
        return FAILURE if answer is False or not self.call.truth(answer) else SUCCESS

    def describe_node(self) -> Description:
        return Description(shape="condition")


Test = Function | Condition


def as_test(test: Test, owner: str, also: str = "") -> Callback:
    """Accept a Condition wherever a function would do as a test."""
    return test.call if isinstance(test, Condition) else Callback(test, owner, also=also)


def called(node: Node, name: str | None) -> str:
    """Return what an error calls a node that is still being built."""
    return type(node).__name__ if name is None else repr(name)


class Action(Leaf):
    """Do something, and answer what `fn(agent)` returns: a status, True or False.

    If `fn` is a generator function, each `yield` is RUNNING until the next tick, what it returns is
    the answer (nothing is SUCCESS), and a halt runs its `finally`. The hooks are given the agent.

    Args:
        fn: A function of the agent.
        on_start: Called before the first tick of each start.
        on_halt: Called if the action is stopped while RUNNING.
        on_finish: Called when it answers SUCCESS or FAILURE.
        name: What drawings and explanations call it. By default it is the function's name.
    """

    symbol = ""

    def __init__(
        self,
        fn: Function,
        *,
        on_start: Function | None = None,
        on_halt: Function | None = None,
        on_finish: Function | None = None,
        name: str | None = None,
    ) -> None:
        self.call = Callback(fn, called(self, name), may_yield=True)
        super().__init__(name=self.call.name if name is None else name)
        self.on_start, self.on_halt, self.on_finish = (
            None if hook is None else Callback(hook, f"A hook of {self.name!r}")
            for hook in (on_start, on_halt, on_finish)
        )

    def tick(self, run: Run) -> Status:
        # Most actions are a plain function, so the run keeps that, and a tick only calls it.
        fn = run.state
        if fn is None:
            hooked = self.on_start or self.on_finish
            fn = run.state = ActionProgress(self, run) if hooked else self.call.bind(run)
        answer = fn(run.agent)
        if type(answer) is Status:
            return answer
        if isinstance(answer, GeneratorType):
            progress = run.state = ActionProgress(self, run)
            return progress.follow(answer)
        return self._status_of(answer)

    def _status_of(self, answer: object) -> Status:
        if isinstance(answer, Status):
            return answer
        if type(answer).__name__ in ("bool", "bool_"):  # NumPy has a bool of its own.
            return SUCCESS if answer else FAILURE
        raise mistakes.not_a_status(self, answer, ", or use Effect if there is nothing to report")

    def halt(self, run: Run) -> None:
        fn, run.state = run.state, None
        try:
            if isinstance(fn, ActionProgress) and fn.generator is not None:
                fn.generator.close()
        finally:
            if self.on_halt is not None:
                self.on_halt(run)


class Stub(Leaf):
    """Play a script of answers, a letter per visit, and then repeat the last.

    Args:
        name: What drawings and explanations call it.
        script: The letters S, F and R, for SUCCESS, FAILURE and RUNNING.

    >>> Stub("open door", "RRS")
    [open door RRS]
    """

    symbol = ""

    def __init__(self, name: str, script: str = "S") -> None:
        super().__init__(name=name)
        if not isinstance(script, str) or not script or set(script) - set(LETTERS):
            raise TreeError(
                f"{name!r} has the script {script!r}. "
                'Use one or more of the letters S, F and R, such as "RRS".'
            )
        self.script = script

    def tick(self, run: Run) -> Status:
        visits = run.state or 0
        run.state = min(visits + 1, len(self.script) - 1)
        return LETTERS[self.script[visits]]

    def _next_answer(self, run: Run | None) -> Status:
        return LETTERS[self.script[(run and run.state) or 0]]

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self.script, next_answer=self._next_answer)


class Effect(Leaf):
    """Call `fn(agent)` and succeed, whatever it returns.

    Args:
        fn: A function of the agent.
        name: What drawings and explanations call it. By default it is the function's name.
    """

    symbol = "!"

    def __init__(self, fn: Function, *, name: str | None = None) -> None:
        self.call = Callback(fn, called(self, name))
        super().__init__(name=self.call.name if name is None else name)

    def tick(self, run: Run) -> Status:
        self.call(run)
        return SUCCESS


class Always(Leaf):
    """Answer `status`.

    Args:
        status: SUCCESS, FAILURE or RUNNING.
        name: What drawings and explanations call it.
    """

    symbol = "="

    def __init__(self, status: Status, *, name: str | None = None) -> None:
        super().__init__(name=name)
        self.status = one_of(repr(self.name), "status", status)

    def tick(self, run: Run) -> Status:
        return self.status

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=str(self.status))


class Wait(Leaf):
    """Answer RUNNING until `seconds` have passed or `until(agent)` holds, and then succeed.

    `seconds=(low, high)` draws a new time at each start.

    Args:
        seconds: How much simulated time to wait, or the least and the most.
        until: A test of the agent that ends the wait.
        name: What drawings and explanations call it.
    """

    symbol = "◔"

    def __init__(
        self,
        seconds: float | tuple[float, float] | None = None,
        until: Test | None = None,
        *,
        name: str | None = None,
    ) -> None:
        super().__init__(name=name)
        owner = repr(self.name)
        self.until = None if until is None else as_test(until, owner)
        self.seconds: float | tuple[float, float] | None = None
        if isinstance(seconds, tuple | list) and len(seconds) == 2:
            low = finite(owner, "seconds", seconds[0])
            self.seconds = low, finite(owner, "seconds", seconds[1], low)
        elif seconds is not None:
            self.seconds = finite(owner, "seconds", seconds)

    def start(self, run: Run) -> None:
        seconds = math.inf if self.seconds is None else self.seconds
        if isinstance(seconds, tuple):
            seconds = run.brain.random.uniform(*seconds)
        run.state = seconds, run.brain._now

    def tick(self, run: Run) -> Status:
        if run.brain._now.has_waited(*run.state) or (self.until and self.until.holds(run)):
            return SUCCESS
        return RUNNING

    def describe_node(self) -> Description:
        ends = [f"until {self.until.name}"] if self.until else []
        if isinstance(self.seconds, tuple):
            ends.insert(0, "{:g} to {:g} s".format(*self.seconds))
        elif self.seconds is not None:
            ends.insert(0, f"{self.seconds:g} s")
        return super().describe_node().but(detail=" or ".join(ends) or "for ever")


class Set(Leaf):
    """Set the agent's field `key` to `value`, or to `value(agent)`, and succeed.

    Args:
        key: The name of the field.
        value: The new value, or a function of the agent that returns it.
        name: What drawings and explanations call it.
    """

    symbol = "≔"

    def __init__(self, key: str, value: object, *, name: str | None = None) -> None:
        super().__init__(name=name)
        if not isinstance(key, str):
            raise TreeError(f'{self.name!r} has key={key!r}. Name a field, as in Set("hunger", 0).')
        self.key, self.value = key, _fresh(value)
        self.call = Callback(value, repr(self.name)) if callable(value) else None

    def tick(self, run: Run) -> Status:
        write(run.agent, self.key, self.call(run) if self.call else _fresh(self.value))
        return SUCCESS

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=f"{self.key} = {label(self.value)}")


def _fresh(value: object) -> object:
    """Copy a list, dict or set, and those inside it, so that agents never share one."""
    if type(value) is list:
        return [_fresh(item) for item in value]
    if type(value) is dict:
        return {key: _fresh(item) for key, item in value.items()}
    return copy(value) if isinstance(value, list | dict | set) else value


class Log(Leaf):
    """Write `text`, or `text(agent)`, to the `btlab` logger and the recording, and succeed.

    Args:
        text: The line, or a function of the agent that returns it.
        name: What drawings and explanations call it.
    """

    symbol = "¶"

    def __init__(self, text: str | Function, *, name: str | None = None) -> None:
        super().__init__(name=name)
        self.text = text
        self.call = Callback(text, repr(self.name)) if callable(text) else None

    def tick(self, run: Run) -> Status:
        line = str(self.call(run) if self.call else self.text)
        logger.info("%s", line)
        run._note(Note("logged", line))
        return SUCCESS

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=label(self.text))


class SetTree(Leaf):
    """Answer RUNNING, and when the tick ends move the brain to its tree of this name.

    Args:
        tree: The name of one of the brain's trees.
        name: What drawings and explanations call it.
    """

    symbol = "⇥"

    def __init__(self, tree: str, *, name: str | None = None) -> None:
        super().__init__(name=name)
        if not isinstance(tree, str):
            raise TreeError(f'{self.name!r} takes the name of a tree, as in SetTree("sleep").')
        self.tree = tree

    def tick(self, run: Run) -> Status:
        run.brain._next = run.brain._known(self.tree)
        run._note(Note("switched", self.tree))
        return RUNNING

    def describe_node(self) -> Description:
        return super().describe_node().but(detail=self.tree)
