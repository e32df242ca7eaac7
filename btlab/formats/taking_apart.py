"""From nodes to parts. A node is taken apart only if its parts give the same node again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from btlab.formats.blueprint import KINDS, blueprint
from btlab.formats.origin import Ported
from btlab.formats.parts import GAP, Part
from btlab.trees import Callback, Node, label
from btlab.trees.decorators import RepeatWhen
from btlab.trees.description import origin_of
from btlab.trees.leaves import Condition, Test
from btlab.trees.taps import attributes_of

Children = list[Node | None]


def take_apart(tree: Node) -> Part:
    """Return a tree's parts. A subtree that is used twice gives the same part twice."""
    done: dict[int, Part] = {}

    def visit(node: Node) -> Part:
        if id(node) not in done:
            part, children = _read(node)
            if part.room:
                parts = [visit(child) if child else GAP for child in children]
                if part.blueprint.paired:
                    parts = list(map(Part.paired_with, parts, _besides(node, children)))
                part = replace(part, children=tuple(parts))
            done[id(node)] = part
        return done[id(node)]

    return visit(tree)


def _read(node: Node) -> tuple[Part, Children]:
    """Return a node's own part, and the nodes that go in its slots."""
    kind, origin = type(node), origin_of(node)
    part = Part(kind, _settings_of(node), origin=origin)
    # A built-in node may have been changed after it was made, and its settings still tell all.
    is_known = kind in KINDS.values() or issubclass(kind, Ported)
    for by_name in (False, True):
        children = _children_of(node, by_name) if part.room else []
        if is_known or _rebuilds(part, children, node):
            return part if part.room else replace(part, leaf=node), children
    return Part(kind, origin=origin, whole=node), []


def _children_of(node: Node, by_name: bool) -> Children:
    """Return the children as they stand, or read each slot from the attribute of its name."""
    rest: Children = list(node.children)
    named: Children = []
    for slot in blueprint(type(node)).slots if by_name else ():
        held = getattr(node, slot.name, None)
        places = [index for index, child in enumerate(rest) if child is held]
        named.append(rest.pop(places[0]) if places else None)
    return [*named, *rest]


def _besides(node: Node, children: Children) -> list[Any]:
    """Return what each child is paired with, from the attribute that keeps the pairs."""
    plan = blueprint(type(node))
    firsts = [first for first, _ in getattr(node, plan.rest)] if plan.paired else []
    values = [first.fn if isinstance(first, Callback) else first for first in firsts]
    return [None] * (len(children) - len(values)) + values


def _settings_of(node: Node) -> dict[str, Any]:
    """Read each setting back from the attribute of its name, and leave out the defaults."""
    plan, settings = blueprint(type(node)), {}
    for key, setting in plan.settings.items():
        value: Any = getattr(node, key, setting.default)
        if key == "fn" and isinstance(call := getattr(node, "call", None), Callback):
            value = call.fn
        elif isinstance(value, Callback):
            value = given_as(value, also="status" if isinstance(node, RepeatWhen) else "")
        elif key == plan.keyed and isinstance(value, Mapping):
            value = {name: None if isinstance(end, Node) else end for name, end in value.items()}
        elif setting.type == "number" and type(node) in KINDS.values():
            value = value if _same(value, setting.default) else _without_point(value)
        if not _same(value, setting.default):
            settings[key] = value
    name = plan.settings.get("name")
    if name and name.default is None and node.name == Part(type(node), settings).own_name:
        del settings["name"]
    return settings


def _without_point(value: object) -> object:
    """Undo a built-in node's turning of `seconds=2` into 2.0."""
    if type(value) is tuple:
        return tuple(map(_without_point, value))
    return int(value) if type(value) is float and value.is_integer() and value < 1e9 else value


def given_as(call: Callback, also: str = "") -> Test:
    """Return the function that a node was given, or the Condition where that makes a difference."""
    plain = call.name == label(call.fn) and call.also == also
    return call.fn if plain else Condition(call.fn, name=call.name)


def _rebuilds(part: Part, children: Children, node: Node) -> bool:
    try:
        ours, theirs = _facts(part.assemble(children, _besides(node, children))), _facts(node)
        return ours.keys() == theirs.keys() and all(_same(ours[key], theirs[key]) for key in ours)
    except Exception:  # Someone's own class may raise anything.
        return False


def _facts(node: Node) -> dict[str, object]:
    return {key: _bare(value) for key, value in attributes_of(node).items()}


def _bare(value: Any) -> object:
    """Return a value with its function in place of each Callback, which equals no other."""
    if type(value) in (tuple, list):
        return type(value)(map(_bare, value))
    return value.fn if isinstance(value, Callback) else value


def _same(one: object, other: object) -> bool:
    # `is True`, since comparing two arrays gives a third.
    return one is other or (type(one) is type(other) and (one == other) is True)
