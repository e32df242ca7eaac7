"""Strangers: behaviours and visitors that a copy's code can read, but that never run with it."""

from collections.abc import Iterable, Iterator
from types import ModuleType

from py_trees.behaviour import Behaviour
from py_trees.visitors import VisitorBase

from btlab.copies.reach import reached
from btlab.copies.variables import attributes
from btlab.formats.pytrees_copy import Copy
from btlab.trees import Node, Run

Stranger = Behaviour | VisitorBase


def held_by(behaviours: Iterable[Behaviour]) -> Iterator[object]:
    """Yield the code and the values from which behaviours can reach anything else."""
    for each in behaviours:
        yield from (type(each), type(each).update)  # py_trees can make a class of a function.
        yield from (field.get() for field in attributes(each))


def strangers(copy: Copy, known: Iterable[object]) -> tuple[list[Stranger], str]:
    """Return the strangers, and a warning of the first. What is `known` is not looked into."""
    inside = list(copy.root.iterate())
    ids = set(map(id, inside))
    stop = {*ids, *map(id, known), *(id(old) for old, twin in copy.twins if id(twin) in ids)}

    def met_by(*users: Behaviour) -> Iterator[Stranger]:
        found = reached(held_by(users), stop, (ModuleType, Node, Run, Copy, Behaviour))
        return (x for key, x in found.items() if key not in stop and issubclass(type(x), Stranger))

    with copy.lent():
        met = list(met_by(*inside))
        pairs = ((user, each) for user in inside for each in met_by(user))
        return met, _warning(*next(pairs), inside) if met else ""


def _warning(user: Behaviour, used: Stranger, inside: list[Behaviour]) -> str:
    if isinstance(used, VisitorBase):
        return (
            f"{user.name!r} can read a {type(used).__name__}, but btlab runs no visitors. "
            "If it relies on that, have it read the behaviours themselves."
        )
    if any(each.id == used.id for each in inside):
        return (
            f"{user.name!r} can read the {used.name!r} of an earlier run, which a variable or a "
            "cache has kept. Keep it in an attribute of a behaviour, so that each run has its own."
        )
    return (
        f"{user.name!r} uses the behaviour {used.name!r}, which is not in its tree, so btlab "
        "never ticks it. Import one tree that holds both, or pass the news on the blackboard."
    )
