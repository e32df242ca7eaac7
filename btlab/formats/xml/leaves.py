"""The leaves of a file: stubs to click, unless the user has something to put there."""

import inspect
from contextlib import suppress
from functools import partial
from reprlib import repr as brief

from btlab.formats.origin import Origin, Ported
from btlab.formats.parts import Part
from btlab.trees import Description, Node, TreeError, taps
from btlab.trees.leaves import Action, Condition, Stub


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


def stand_in(given: object, name: str, origin: Origin, is_condition: bool) -> Part:
    """Return a part called `name`, for the function or node that the user has given."""
    if type(given) is Stub:
        return stub(name, given.script, is_condition)
    if isinstance(given, Node):
        return Part(type(given), whole=taps.renamed(given, name))
    if not callable(given):
        raise TreeError(
            f"leaves has {brief(given)} for {name!r}. Give a function of the agent, or a node "
            f'such as Stub({name!r}, "RRS").'
        )
    with suppress(TypeError, ValueError):  # Some built-in functions have no signature.
        wanted = list(inspect.signature(given).parameters)[1:]
        if ports := {key: text for key, text in origin.ports.items() if key in wanted}:
            given = partial(given, **ports)
    return Part(PortedCondition if is_condition else PortedAction, {"fn": given, "name": name})
