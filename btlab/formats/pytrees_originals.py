"""The originals that a tree's functions name, and that the program may change between ticks."""

from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from py_trees.behaviour import Behaviour

from btlab.copies.copying import Memo
from btlab.copies.holders import is_holder
from btlab.copies.reach import leading_to, reached
from btlab.copies.variables import Variable, attributes, slots_of
from btlab.copies.watch import Follower, Unheard, Watch
from btlab.formats.pytrees_copy import Copy
from btlab.trees import Node

CODE = FunctionType, type, ModuleType, Node
WIRING = {"id", "logger", "blackboards", "status", "iterator", "tick", "stop"}
WIRING |= {"parent", "children", "decorated", "current_child", "policy"}
"""The attributes of a behaviour that only py_trees should change."""


class Originals:
    """Watches the variables that lead to a first copy's originals, and all that they lead to.

    Args:
        root: The program's own top behaviour.
        first: Its first copy.
        parts: The agent and its parts, which brains do not copy.
    """

    def __init__(self, root: Behaviour, first: Copy, parts: Memo) -> None:
        self._first = first
        self._variables = [each for each in first.values if each not in first.counters]
        self._objects: Memo = {}
        self._places: list[tuple[int, str]] = []
        """For each holder after the variables, the id of its object and its name in that."""
        holders, names = list[Any](self._variables), [each.name for each in self._variables]
        for variable in self._variables:
            for each in self._copied_from(variable.get()):
                for key, holder in _holders_in(each).items():
                    self._places.append((id(each), key))
                    holders.append(holder)
                    names.append(variable.name)
        # A recording gives these its own agent, which is not a change by the program.
        _, to_agent = leading_to(parts, self._objects | parts)
        inside = set(map(id, root.iterate()))

        def is_news(old: object, new: object) -> bool:
            # A cell that is run again makes new behaviours, which belong to another tree.
            met = reached([new], closed=(*CODE, Behaviour))
            is_foreign = any(isinstance(met[key], Behaviour) for key in met.keys() - inside)
            return id(old) not in to_agent and not is_foreign

        self.watch = Watch(holders, names, is_news)
        for name in ("tick", "stop") if holders else ():
            if not isinstance(method := getattr(root, name), Unheard):
                method = vars(root)[name] = Unheard(method)
            method.watches.add(self.watch)

    def _copied_from(self, *values: object) -> Iterator[object]:
        """Yield the copied objects that values lead to, if they have not been met before."""
        for key, each in reached(values, self._objects, (*CODE, Behaviour)).items():
            if key not in self._objects and self._first.memo.get(key, each) is not each:
                self._objects[key] = each
                yield each
                if isinstance(each, Behaviour):
                    yield from self._copied_from(*(x.get() for x in _holders_in(each).values()))

    def follower(self, copy: Copy, stand_ins: Memo) -> Follower | None:
        """Return what keeps a copy of the first copy up to date, if anything is watched."""
        if not self._variables:
            return None
        firsts = {key: id(self._first.memo[key]) for key in self._objects}
        memo = stand_ins | {key: copy.memo[x] for key, x in firsts.items() if x in copy.memo}
        values: Any = copy.values
        variables: list[Any] = self._variables
        holders: list[Any] = [Variable(values, each, each.name) for each in variables]
        holders += [_holders_in(memo.get(owner)).get(key) for owner, key in self._places]
        return Follower(self.watch, holders, memo)


def _holders_in(thing: object) -> dict[str, Any]:
    """Return all in which an object keeps values, under names that fit its copies too."""
    if isinstance(thing, Behaviour):
        return {each.key: each for each in attributes(thing) if each.key not in WIRING}
    cls: type = type(thing)
    holders: dict[str, Any] = {key: Variable(thing, key, key) for key in slots_of(cls)}
    if cls.__dictoffset__:
        holders["__dict__"] = object.__getattribute__(thing, "__dict__")
    return holders | ({"": thing} if is_holder(thing) else {})
