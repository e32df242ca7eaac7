"""The leaves of a file: stubs to click, unless the user has something to put there."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from reprlib import repr as brief

from btlab.formats.origin import Origin, Ported
from btlab.formats.parts import Part, Settings
from btlab.trees import Description, Function, Node, TreeError, taps
from btlab.trees.leaves import Action, Condition, Stub

Leaves = Mapping[str, Function | Node]


class Supplies:
    """What the user has given in `leaves`."""

    def __init__(self, leaves: Leaves) -> None:
        self.leaves = leaves
        self.asked: dict[str, None] = {}
        """Every key that could have been used."""

    def find(self, *keys: str) -> Function | Node | None:
        """Return what is given for the first of `keys` that is there, or None."""
        self.asked |= dict.fromkeys(filter(None, keys))
        for key in filter(None, keys):
            if key in self.leaves:
                return _usable(self.leaves[key], key)
        return None


class ActionStub(Ported, Stub):
    """A stub that shows its ports."""

    def describe_node(self) -> Description:
        ported = super().describe_node()
        lines = [self.script * (self.script != "S"), ported.detail]
        return ported.but(detail="\n".join(filter(None, lines)))


class ConditionStub(ActionStub):
    """A switch: a stub that is drawn as a condition, and that a click turns on or off."""

    def describe_node(self) -> Description:
        return super().describe_node().but(shape="condition")


class PortedAction(Ported, Action):
    """An action that shows its ports."""


class PortedCondition(Ported, Condition):
    """A condition that shows its ports."""


def stub(name: str, script: str, is_condition: bool) -> Part:
    return Part(ConditionStub if is_condition else ActionStub, {"name": name, "script": script})


def stand_in(given: Function | Node, name: str, origin: Origin, is_condition: bool) -> Part:
    """Return a part called `name`, for the function or node that the user has given."""
    if type(given) is Stub:
        return stub(name, given.script, is_condition)
    if isinstance(given, Node):
        return Part(type(given), whole=taps.renamed(given, name))
    kind = PortedCondition if is_condition else PortedAction
    return Part(kind, {"fn": with_texts(given, origin), "name": name})


def holding_back(given: Function | Node, origin: Origin) -> Settings:
    """Return the settings that make a robot's decorator tick its child when `given` says so."""
    if type(given) is Stub:
        return {"script": given.script}
    if isinstance(given, Condition | Action):
        return {"fn": given.call.fn}
    if isinstance(given, Node):
        raise TreeError(
            f"leaves has a {type(given).__name__} for the decorator {origin.name!r}. Give a "
            "function that says whether to tick its child, a Stub, or a class of Decorator."
        )
    return {"fn": with_texts(given, origin)}


def _usable(given: object, key: str) -> Function | Node:
    if isinstance(given, Node) or callable(given):
        return given
    raise TreeError(
        f"leaves has {brief(given)} for {key!r}. Give a function of the agent, or a node "
        f'such as Stub({key!r}, "RRS").'
    )


def with_texts(fn: Function, origin: Origin) -> Function:
    """Fill in each parameter that is named after a port with the port's text."""
    with suppress(TypeError, ValueError):  # Some built-in functions have no signature.
        _, *wanted = inspect.signature(fn).parameters.values()
        sources = (
            (p.name, origin.wiring if p.default is p.empty else origin.ports) for p in wanted
        )
        if texts := {name: ports[name] for name, ports in sources if name in ports}:
            return partial(fn, **texts)
    return fn
