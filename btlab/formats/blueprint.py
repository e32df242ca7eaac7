"""The kinds of node, and what each one's constructor says of it: child slots and typed settings."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import EnumType
from functools import lru_cache
from inspect import Parameter
from types import SimpleNamespace, UnionType
from typing import Any, Literal, NamedTuple, TypeGuard, Union, get_args, get_origin, get_type_hints

from btlab.motion import moves
from btlab.trees import (
    Function,
    Status,
    composites,
    decorators,
    dynamic,
    label,
    leaves,
    machine,
    utility,
)
from btlab.trees.engine import Decorator, Node
from btlab.trees.errors import TreeError, suggest
from btlab.trees.leaves import Condition, Test

KINDS: dict[str, type[Node]] = {
    name: kind
    for module in (composites, utility, decorators, leaves, dynamic, machine, moves)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and kind.__module__ == module.__name__ and "symbol" in vars(kind)
}
"""The built-in nodes by name. Each has a symbol of its own, which a shared base class has not."""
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
    parameters: dict[str, Parameter]
    settings: dict[str, Setting]
    slots: tuple[Slot, ...]
    keyed: str
    """The setting that is a dict of children, such as a state machine's `states`, or ""."""
    rest: str
    """The parameter that takes any number of children, or ""."""
    paired: Setting | None = None
    """What goes before each of those children, if they come in pairs such as `(score, child)`."""


def kind_named(kind: str | type[Node], kinds: Mapping[str, type[Node]] = KINDS) -> type[Node]:
    """Return a class of node, given it or its name in any case."""
    if is_kind(kind):
        return kind
    if not isinstance(kind, str):
        raise TreeError(f'{label(kind)} is not a kind of node. Use a class, or "Sequence".')
    for name, known in kinds.items():
        if name.lower().replace("_", "") == kind.lower().replace("_", ""):
            return known
    raise TreeError(f"There is no kind of node named {kind!r}. {suggest(kind.title(), kinds)}")


def is_kind(kind: object) -> TypeGuard[type[Node]]:
    return isinstance(kind, type) and issubclass(kind, Node)


def _read(kind: type[Node]) -> Blueprint:
    parameters, settings, slots, keyed, rest = dict(_parameters(kind)), {}, [], "", ""
    for name, parameter in parameters.items():
        types = _options(parameter.annotation)
        is_child, holder = Node in types or all(map(is_kind, types)), _holder_of_children(types)
        is_starred = parameter.kind is Parameter.VAR_POSITIONAL
        if holder and issubclass(holder, Mapping):
            keyed, settings[name] = name, Setting(name, "group", parameter.default)
        elif holder or (is_starred and (is_child or types == [REQUIRED])):
            rest = name
        elif is_starred:
            settings[name] = Setting(name, "group", ())
        elif is_child:
            slots.append(Slot(name, optional=parameter.default is None))
        else:
            settings[name] = _setting(name, types, parameter.default)
    if rest and issubclass(kind, Decorator):  # However it is written, it takes just one child.
        del parameters[rest]
        lone = {} if slots else {"child": Parameter("child", Parameter.POSITIONAL_ONLY)}
        parameters, slots, rest = lone | parameters, slots or [Slot("child")], ""
    paired = _paired(kind, parameters[rest]) if rest else None
    return Blueprint(parameters, settings, tuple(slots), keyed, rest, paired)


def _paired(kind: type[Node], rest: Parameter) -> Setting | None:
    """Read `*options: tuple[Annotated[float, "weight"], Node]`. The name is "value" by default."""
    match get_args(rest.annotation):
        case [first, second] if second is Node and first is not Node:
            if rest.kind is Parameter.VAR_POSITIONAL and get_origin(rest.annotation) is tuple:
                bases = filter(is_kind, kind.__mro__)
                hints = (_hint(base, rest.name, include_extras=True) for base in bases)
                extras = getattr(get_args(next(filter(None, hints)))[0], "__metadata__", ())
                name = next((extra for extra in extras if isinstance(extra, str)), "value")
                return _setting(name, _options(first), REQUIRED)
    return None


blueprint: Callable[[type], Blueprint] = lru_cache(maxsize=256)(_read)
"""Read a class's constructor."""


def _parameters(kind: type[Node]) -> Iterator[tuple[str, Parameter]]:
    """Yield a constructor's parameters with their types, and those that `**options` passes up."""
    base = next(map(blueprint, filter(is_kind, kind.__mro__[1:])), None)
    inherited, given = base.parameters if base else {}, inspect.signature(kind).parameters
    for name, parameter in given.items():
        if base and parameter.kind is Parameter.VAR_KEYWORD:
            passed_up = (inherited[key] for key in base.settings if key not in given)
            yield from ((p.name, p.replace(kind=Parameter.KEYWORD_ONLY)) for p in passed_up)
            continue
        hint = USUAL_TYPES.get(name, inherited[name].annotation if name in inherited else REQUIRED)
        yield name, parameter.replace(annotation=_hint(kind, name) or hint)


def _hint(kind: type[Node], name: str, include_extras: bool = False) -> object:
    """Return the type that a constructor's annotation gives a parameter, or None."""
    with suppress(Exception):  # An annotation may name what its module never imports.
        if (written := inspect.signature(kind).parameters[name].annotation) is not REQUIRED:
            one = SimpleNamespace(__annotations__={name: written})
            scope = getattr(inspect.unwrap(kind.__init__), "__globals__", {})
            return get_type_hints(one, {"Node": Node} | scope, include_extras=include_extras)[name]
    return None


def _options(hint: object) -> list[Any]:
    """Return the types that an annotation allows, besides None."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    return [option for option in options if option is not type(None)]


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
