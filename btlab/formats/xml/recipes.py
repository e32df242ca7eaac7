"""What `xml_node` must be given to make a part again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from btlab.formats.parts import GAP, Part
from btlab.formats.xml.equivalents import equivalent
from btlab.formats.xml.rereading import (
    given_to,
    inner_elements,
    layers,
    places_of_tests,
    read,
    tag_of,
)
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
        own, children = divided(part)
        leaves = {
            origin.name if key == origin.id else key: given for key, given in given_to(part).items()
        }
        again = divided(read(replace(origin, gate=""), children, len(children), leaves))[0]
        is_plain = not any(inner.modifiers for inner in own[1:])
        if is_plain and all(_alike(*pair) for pair in zip(own, again, strict=True)):
            return Recipe(children, leaves)
    return None


def divided(part: Part) -> tuple[list[Part], list[Part]]:
    """Return the parts that stand for one element, with its gates and tests, and its children."""
    own = layers(part)
    tests = [layer.children[at] for layer in own for at in places_of_tests(layer)]
    core, children = own[-1], inner_elements(own[-1])
    if children[-1:] == [GAP] and not core.blueprint.rest and core.slots[-1].optional:
        children.pop()
    return own + tests, children


def _alike(ours: Part, again: Part) -> bool:
    """Say whether two parts are the same, apart from their children."""
    origins = [(origin := tag_of(part)) and replace(origin, tree_id="") for part in (ours, again)]
    if (ours.kind, ours.title, origins[0]) != (again.kind, again.title, origins[1]):
        return False
    # A part that was read whole is the very node that `leaves` gave.
    return again.whole is not None or [*_settings(ours)] == [*_settings(again)]


def _settings(part: Part) -> Iterator[Any]:
    for key in part.blueprint.settings:
        if key != "name":
            value = part.value(key)
            yield (value.func, value.args, value.keywords) if type(value) is partial else value
