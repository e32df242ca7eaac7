"""What `xml_node` must be given to make a part again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from btlab.formats.origin import Origin
from btlab.formats.parts import GAP, Part
from btlab.formats.xml.building import part_over
from btlab.formats.xml.equivalents import equivalent
from btlab.formats.xml.leaves import ActionStub, PortedAction, PortedCondition
from btlab.robots.runs import XmlNode
from btlab.trees import Function, Node
from btlab.trees.leaves import Stub


class Recipe(NamedTuple):
    children: list[Part]
    """The parts for the elements inside it."""
    leaves: dict[str, Function | Node]


def is_implied(part: Part) -> bool:
    """Say whether a part's origin tells no more than its class and its settings do."""
    if (origin := part.origin) is None or not (origin.tag or origin.attributes):
        return True
    if issubclass(part.kind, XmlNode) or origin.wiring != origin.ports:
        return False
    stubs = tuple(Part(Stub, {"name": "child"}) for _ in part.children)
    with suppress(Exception):  # It may be unfinished, and someone's own class may raise anything.
        usual = equivalent(replace(part, origin=None, modifiers={}, children=stubs))[0]
        return (usual.tag, usual.attributes) == (origin.tag, origin.attributes)
    return False


def recipe_for(part: Part) -> Recipe | None:
    """Return the recipe for an element's outermost part, or None if reading gives another."""
    if not (origin := part.origin) or not origin.tag:
        return None
    with suppress(Exception):  # It may be unfinished, and someone's own class may raise anything.
        bare = replace(origin, tests=(), gate="", is_robots_leaf=False)
        own, children = divided(part)
        read = divided(part_over(bare, children, {}))[0]
        leaves = {
            ours.title: _given(ours, origin)
            for ours, usual in zip(own, read, strict=True)
            if not _alike(ours, usual)
        }
        if leaves:
            read = divided(part_over(bare, children, leaves))[0]
        is_plain = not any(inner.modifiers for inner in own[1:])
        if is_plain and all(_alike(*pair) for pair in zip(own, read, strict=True)):
            return Recipe(children, leaves)
    return None


def divided(part: Part) -> tuple[list[Part], list[Part]]:
    """Return the parts that stand for one element, with its gates and tests, and its children."""
    origin = part.origin or Origin("", {})
    children = [] if origin.is_robots_leaf else [*part.children]
    places = slice(0, 2 * len(origin.tests), 2)
    own = [part, *children[places]]
    del children[places]
    if origin.gate:
        inner, children = divided(*children)
        own += inner
    elif not part.blueprint.rest:
        while children[-1:] == [GAP] and part.slots[len(children) - 1].optional:
            children.pop()
    return own, children


def _given(part: Part, origin: Origin) -> Function | Node:
    """Return what `leaves` must have had, to give a part that the element alone does not."""
    if part.kind in (PortedAction, PortedCondition):
        fn: Function = part.settings["fn"]
        if type(fn) is not partial:
            return fn
        own = {key: text for key, text in fn.keywords.items() if origin.wiring.get(key) != text}
        return partial(fn.func, *fn.args, **own) if own or fn.args else fn.func
    if issubclass(part.kind, ActionStub):
        return Stub(part.title, part.value("script"))
    return replace(part, origin=None, modifiers={}).node


def _alike(ours: Part, read: Part) -> bool:
    """Say whether two parts are the same, apart from their children."""
    origins = (part.origin and replace(part.origin, tree_id="") for part in (ours, read))
    facts = [origin if origin != Origin("", {}) else None for origin in origins]
    if (ours.kind, ours.title, facts[0]) != (read.kind, read.title, facts[1]):
        return False
    # A part that was read whole is the very node that `_given` made.
    return read.whole is not None or [*_settings(ours)] == [*_settings(read)]


def _settings(part: Part) -> Iterator[Any]:
    for key in part.blueprint.settings:
        if key != "name":
            value = part.value(key)
            yield (value.func, value.args, value.keywords) if type(value) is partial else value
