"""The functions that users hand to nodes: checked early, and called the way they ask."""

import inspect
from collections.abc import Callable
from functools import partial
from reprlib import repr as brief
from types import FunctionType
from typing import Any, NamedTuple

from btlab.trees.engine import Node, Run
from btlab.trees.errors import TreeError
from btlab.trees.labels import label
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, is_true
from btlab.trees.trace import Change

Function = Callable[..., Any]


class _Choice(NamedTuple):
    """What is called for the agents of one class."""

    given: Function
    name: str
    """The name of the method that `given` stands for, or "" if it is none of this class's."""
    method: object
    fn: Function
    extras: tuple[str, ...]


class Callback:
    """A function that a node was given. `callback(run)` calls it as the built-in nodes do.

    It is given the agent, and `event` and a robot's `ports` if it has parameters so named. For a
    method such as `Duck.flee`, an override in the agent's own class wins. What cannot be called so
    is refused now.

    Args:
        fn: A function of the agent.
        owner: What an error calls the node, such as `repr(self.name)`.
        also: The name of an argument that follows the agent, as in `callback(run, status)`.
        may_yield: Whether `fn` may be a generator function.
    """

    def __init__(
        self, fn: Function, owner: str, *, also: str = "", may_yield: bool = False
    ) -> None:
        self.fn, self.owner, self.also, self._may_yield = fn, owner, also, may_yield
        self._extras = self._check(fn)
        self.name = label(fn)
        """The function's name, or a lambda's source."""
        self._by_class: dict[type, _Choice] = {}

    def __call__(self, run: Run, *more: object) -> Any:
        return self.bind(run)(run.agent, *more)

    def __getstate__(self) -> dict[str, object]:
        # Having been called must not make it differ from a new one, when `replace` compares them.
        return {**vars(self), "_by_class": {}}

    def bind(self, run: Run) -> Function:
        """Return the plain function to call with a run's agent.

        Args:
            run: The run of the node that will call it.
        """
        cls = type(run.agent)
        given, name, method, fn, extras = self._by_class.get(cls) or self._choose(run)
        # While a recording ticks, `self.fn` may be its own copy. And a cell may replace a method.
        if given is not self.fn or (name and getattr(cls, name, None) != method):
            *_, fn, extras = self._choose(run)
        if not extras:
            return fn
        fn = self._with_ports(fn, run) if "ports" in extras else fn
        return partial(_with_event, fn, run) if "event" in extras else fn

    def _with_ports(self, fn: Function, run: Run | None) -> Function:
        """Give a function the ports of the nearest node that came from a file."""
        while run is not None:
            if hasattr(run, "ports"):
                return partial(fn, ports=run.ports)
            run = run.parent
        if inspect.signature(fn).parameters["ports"].default is None:
            return fn
        raise TreeError(
            f"{self.owner} has no `ports` to pass to {label(fn)!r}, since it is in no tree from a "
            "file. Give it to load_xml in `leaves`, or use functools.partial(fn, ports=...)."
        )

    def _choose(self, run: Run) -> _Choice:
        cls = type(run.agent)
        name = _method_name(self.fn, cls)
        method: Any = getattr(cls, name, None)
        fn = _in_place_of(self.fn, method) if name else self.fn
        if inspect.ismethod(fn) and fn.__self__ is run.agent:
            raise self._wrong_parameters(fn, ["agent"])
        extras = self._extras if fn is self.fn else self._check(fn)
        self._by_class[cls] = _Choice(self.fn, name, method, fn, extras)
        return self._by_class[cls]

    def holds(self, run: Run, *more: object) -> bool:
        """Call the function as a test, whose answer is read as a Condition's is.

        Args:
            run: The run of the node that asks.
            more: The argument that `also` names, if any.
        """
        return self.truth(self(run, *more))

    def truth(self, answer: object) -> bool:
        """Read an answer as a yes or a no, as a Condition does.

        Args:
            answer: What the function returned.
        """
        if answer is True or answer is SUCCESS:
            return True
        if answer is False or answer is FAILURE:
            return False
        if answer is None:
            problem = "None. Add the missing `return`, or write `... is not None`."
        elif answer is RUNNING:
            problem = "RUNNING. A condition answers at once; use an Action for what takes time."
        elif inspect.isroutine(answer):
            problem = f"the function {label(answer)} without calling it. Add the missing ()."
        elif inspect.iscoroutine(answer):
            answer.close()
            problem = "a coroutine. Call a plain function, and not an `async def`."
        elif inspect.isgenerator(answer):
            problem = "a generator. Conditions cannot `yield`; return True or False, or any(...)."
        else:
            return is_true(answer, lambda: f"The condition {self.owner_and_name}")
        raise TreeError(f"The condition {self.owner_and_name} returned {problem}")

    @property
    def owner_and_name(self) -> str:
        """What an error calls the function."""
        named = repr(self.name)
        return named if self.owner in (named, "Condition") else f"{named} of {self.owner}"

    def _check(self, fn: Function) -> tuple[str, ...]:
        """Check that `fn` takes what it will be given, and return the extras that it asks for."""
        _check_kind(fn, self.owner, self._may_yield)
        try:
            signature = inspect.signature(fn)
        except (TypeError, ValueError):  # Some built-in functions have none.
            return ()
        given = ["agent", self.also] if self.also else ["agent"]
        extras = ["event"] * ("event" in signature.parameters and self.also != "event")
        if "ports" in list(signature.parameters)[len(given) :]:
            default = signature.parameters["ports"].default
            extras += ["ports"] * (default is None or default is inspect.Parameter.empty)
        try:
            bound = signature.bind_partial(*given, **dict.fromkeys(extras))
        except TypeError:
            raise self._wrong_parameters(fn, [*given, *extras]) from None
        for name, parameter in signature.parameters.items():
            optional = parameter.default is not parameter.empty
            if inspect.ismethod(fn) and optional and bound.arguments.get(name) == "agent":
                raise self._wrong_parameters(fn, given)  # duck.flee would take it as `speed=1`.
            variable = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if not optional and not variable and name not in bound.arguments:
                hint = " For a robot's ports, call it `ports`." * (name == "port")
                raise TreeError(
                    f"{self.owner} has nothing to pass for {name!r} in {label(fn)!r}. Fill it "
                    f"in with functools.partial(fn, {name}=...) or with a lambda.{hint}"
                )
        return tuple(extras)

    def _wrong_parameters(self, fn: Function, given: list[str]) -> TreeError:
        takes = ", ".join(given)
        example = f"def f({takes}) or lambda {takes}: ..."
        if inspect.ismethod(fn) and not isinstance(fn.__self__, type):
            example = f"{type(fn.__self__).__name__}.{fn.__name__}, on the class"
        return TreeError(
            f"{self.owner} cannot call {label(fn)!r} with ({takes}). "
            f"Pass a plain function that takes the agent, such as {example}."
        )


def _check_kind(fn: object, owner: str, may_yield: bool) -> None:
    advice = "Pass a plain function that takes the agent"
    if isinstance(fn, Node) or (isinstance(fn, type) and issubclass(fn, Node)):
        raise TreeError(
            f"{owner} was given a node where it needs a function. {advice}. A node goes into a "
            "tree as it is, with no Action or Condition round it."
        )
    if inspect.iscoroutine(fn):
        fn.close()  # Or Python adds a warning that it was never awaited.
    if isinstance(fn, property):
        raise TreeError(
            f"{owner} was given a property, which is not a function. "
            f"{advice}: lambda agent: agent.{label(fn.fget)}."
        )
    if not callable(fn):
        raise TreeError(
            f"{owner} was given {brief(fn)}, which is not a function. "
            f"{advice}, without calling it: flee, not flee()."
        )
    if inspect.iscoroutinefunction(fn) or inspect.isasyncgenfunction(fn):
        raise TreeError(
            f"{owner} was given {label(fn)!r}, an `async def`. {advice}; "
            "an action can `yield` to wait for the next tick."
        )
    if inspect.isgeneratorfunction(fn) and not may_yield:
        raise TreeError(
            f"{owner} was given {label(fn)!r}, which has a `yield`. Conditions, effects and hooks "
            "cannot `yield`, since they finish at once; use an Action for what takes time."
        )


def _with_event(fn: Function, run: Run, *arguments: object) -> Any:
    return fn(*arguments, event=run.event)


def _method_name(fn: Function, cls: type) -> str:
    """Return the name of `fn`, if it is or was a method that `cls` inherits, or else ""."""
    if isinstance(fn, partial):
        return _method_name(fn.func, cls)
    name = getattr(fn, "__name__", "")
    for base in cls.__mro__:
        now = vars(base).get(name)
        if same_method(fn, now) or (isinstance(now, FunctionType) and _was_written_in(fn, base)):
            return name
    return ""


def _was_written_in(fn: Function, cls: type) -> bool:
    place = cls.__module__, f"{cls.__qualname__}.{fn.__name__}"
    return isinstance(fn, FunctionType) and (fn.__module__, fn.__code__.co_qualname) == place


def _in_place_of(fn: Function, method: Function) -> Function:
    """Return `method`, with any arguments that a partial `fn` fills in."""
    if not isinstance(fn, partial):
        return method
    inner = _in_place_of(fn.func, method)
    return fn if inner is fn.func else partial(inner, *fn.args, **fn.keywords)


def same_method(fn: Function, other: object) -> bool:
    """Say whether two functions are one, or come from two runs of the cell with their class."""
    if isinstance(fn, FunctionType) and isinstance(other, FunctionType):
        # A wrapper may borrow a method's __qualname__, but its code keeps its own.
        ours = fn.__module__, fn.__code__.co_qualname
        return fn is other or ours == (other.__module__, other.__qualname__)
    return fn is other


def as_listener(listener: Function) -> Callable[[Change], object]:
    """Return a new function that gives `listener` a change, whole or as five arguments."""
    if not callable(listener):
        raise TreeError(f"subscribe was given {brief(listener)}. Pass a function of one change.")
    if _takes(listener, 1):
        return lambda change: listener(change)
    if _takes(listener, len(Change._fields)):
        return lambda change: listener(*change)
    raise TreeError(
        f"subscribe cannot call {label(listener)!r}. A listener takes (change), "
        "or (tick, path, node, old, new)."
    )


def _takes(fn: Function, arguments: int) -> bool:
    try:
        inspect.signature(fn).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # Some built-in functions have no signature.
        pass
    return True
