"""What a class of node is made from, as its constructor says: child slots and typed settings."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import EnumType
from functools import lru_cache
from inspect import Parameter
from types import SimpleNamespace, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from btlab.trees.callback import Function
from btlab.trees.engine import Decorator, Node
from btlab.trees.leaves import Condition, Test
from btlab.trees.status import Status

REQUIRED = Parameter.empty
USUAL_TYPES: dict[str, object] = {
    **{"child": Node, "children": list[Node], "name": str, "status": Status},
    **dict.fromkeys(["fn", "on_start", "on_halt", "on_finish"], Function),
    **dict.fromkeys(["when", "until", "unless"], Test),
}
"""What a parameter of one of these names is taken for, if no annotation says."""


class Setting(NamedTuple):
    """A parameter that is not a child."""

    name: str
    type: Literal["flag", "choice", "words", "number", "test", "function", "group", "any"]
    """A "group" is several values in one, such as a state machine's transitions."""
    default: Any = REQUIRED
    choices: tuple[Any, ...] = ()


class Slot(NamedTuple):
    """The place for one child."""

    name: str
    optional: bool = False


class Blueprint(NamedTuple):
    parameters: list[Parameter]
    settings: dict[str, Setting]
    slots: tuple[Slot, ...]
    keyed: str
    """The setting that is a dict of children, such as a state machine's `states`, or ""."""
    rest: str
    """The parameter that takes any number of children, or ""."""


def _read(kind: type[Node]) -> Blueprint:
    parameters, settings, slots, keyed, rest = _parameters(kind), {}, [], "", ""
    for parameter in parameters:
        name, types = parameter.name, _options(parameter.annotation)
        is_starred = parameter.kind is Parameter.VAR_POSITIONAL
        if is_starred and (_is_child(types) or types == [REQUIRED]):
            rest = name
        elif _is_child(types):
            slots.append(Slot(name, optional=parameter.default is None))
        elif is_starred:
            settings[name] = Setting(name, "group", ())
        elif not (holder := _holder_of_children(types)):
            settings[name] = _setting(name, types, parameter.default)
        elif issubclass(holder, Mapping):
            keyed, settings[name] = name, Setting(name, "group", parameter.default)
        else:
            rest = name
    if rest and issubclass(kind, Decorator):  # However it is written, it takes just one child.
        lone = [] if slots else [Parameter("child", Parameter.POSITIONAL_ONLY)]
        parameters = [*lone, *(parameter for parameter in parameters if parameter.name != rest)]
        slots, rest = slots or [Slot("child")], ""
    return Blueprint(parameters, settings, tuple(slots), keyed, rest)


blueprint: Callable[[type], Blueprint] = lru_cache(maxsize=256)(_read)
"""Read a class's constructor."""


def _parameters(kind: type[Node]) -> list[Parameter]:
    """Return a constructor's parameters with their types, and those that `**options` passes up."""
    base = next((base for base in kind.__mro__[1:] if issubclass(base, Node)), None)
    inherited = {parameter.name: parameter for parameter in _parameters(base)} if base else {}
    given, found = inspect.signature(kind).parameters, list[Parameter]()
    for name, parameter in given.items():
        if parameter.kind is Parameter.VAR_KEYWORD:
            passed_up = (
                [key for key in blueprint(base).settings if key not in given] if base else []
            )
            found += [inherited[key].replace(kind=Parameter.KEYWORD_ONLY) for key in passed_up]
            continue
        hint = (
            REQUIRED
            if parameter.kind is Parameter.VAR_POSITIONAL
            else USUAL_TYPES.get(name, REQUIRED)
        )
        if hint is REQUIRED and name in inherited:
            hint = inherited[name].annotation
        if parameter.annotation is not REQUIRED:
            with suppress(Exception):  # An annotation may name what its module never imports.
                one = SimpleNamespace(__annotations__={name: parameter.annotation})
                scope = getattr(inspect.unwrap(kind.__init__), "__globals__", {})
                hint = get_type_hints(one, {"Node": Node} | scope)[name]
        found.append(parameter.replace(annotation=hint))
    return found


def _options(hint: object) -> list[Any]:
    """Return the types that an annotation allows, besides None."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    return [option for option in options if option is not type(None)]


def _is_child(types: list[Any]) -> bool:
    return Node in types or all(isinstance(one, type) and issubclass(one, Node) for one in types)


def _holder_of_children(types: list[Any]) -> type | None:
    """Return `list` for `list[Node]`, `dict` for `dict[str, Node]`, and so on."""
    for hint in types:
        holder = get_origin(hint)
        holds_nodes = any(Node in _options(item) for item in get_args(hint))
        if holds_nodes and isinstance(holder, type) and hasattr(holder, "__iter__"):
            return holder
    return None


def _setting(name: str, types: list[Any], default: object) -> Setting:
    first = types[0]
    plain = {get_origin(one) or one for one in types}
    if isinstance(default, bool) or (plain == {bool} and default is not None):
        return Setting(name, "flag", default)
    if len(types) == 1 and (isinstance(first, EnumType) or plain == {Literal}):
        return Setting(name, "choice", default, get_args(first) or tuple(first))
    if Callable in plain and str not in plain:
        return Setting(name, "test" if Condition in plain else "function", default)
    if plain <= {str, Callable}:
        return Setting(name, "words", default)
    return Setting(name, "number" if float in plain else "any", default)
