"""A copy of an agent or a world that shares nothing with its original.

`deepcopy` copies data but not code, and code can reach the original through a global list, a
closure, a class or a node's setting. So a replica has its own value for each such variable, and
lends it to the variable while it ticks.
"""

from __future__ import annotations

import gc
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from types import FunctionType
from typing import Any, TypeVar
from weakref import WeakSet

from btlab.copies.authorship import is_users
from btlab.copies.copying import CannotCopy, Memo, copied, is_fixed, originals
from btlab.copies.reach import bystanders, leading_to, reached
from btlab.copies.variables import Variable, class_variables
from btlab.copies.watch import Watch
from btlab.motion.fields import is_code
from btlab.motion.sprite import Sprite, world_of
from btlab.motion.world import World
from btlab.trees import Brain, Node, TreeError, taps
from btlab.trees.walking import distinct

T = TypeVar("T")


class Replica:
    """A copy of a subject, of its events, and of the variables that lead to either.

    Args:
        subject: The brain or the world to copy. CannotCopy is raised if that is impossible.
        events: Values to copy with it. If that is impossible, the replica has none.
        script: Functions that will be called with it.
        variables: Variables to copy, whatever they lead to.
    """

    def __init__(
        self,
        subject: Brain | World,
        events: list[object],
        script: Iterable[object] = (),
        variables: Iterable[Variable] = (),
    ) -> None:
        memo: Memo = {}
        self.subject, self.events = copied(subject, memo), list[object]()
        _check_copied(subject, memo)
        self.actors = [x for x in originals(memo) if issubclass(type(x), Brain | World | Sprite)]
        """The original world, sprites and brains."""
        with suppress(CannotCopy):
            self.events = copied(events, memo)
        versions = [Variable(x, "version", "version") for x in _watches(self.actors, memo)]
        self.values = {each: copied(each.get(), memo) for each in (*versions, *variables)}
        self._replaced: dict[Variable, object] | None = None
        """What the variables held before, while they have this replica's values."""
        self._shared: Memo = {}
        """What the values hold that is not the replica's own."""
        self._copy_classes(memo)
        self._outside = self._take_in(list(script), memo)
        for each in versions:
            self.values[each].doubles |= each.owner.copied_with(memo)
        self._memo = memo
        """Our objects, by the ids of those that they were copied from."""
        self._is_first = True
        self._sources: dict[int, int] | None = None
        self._family = WeakSet([self])
        self._lenders: set[Replica] = set()
        """Those of the family whose objects may have been given to another, and so must live."""

    def again(self) -> Replica:
        """Return another replica like this first one, without looking for variables again."""
        other = copy(self)
        other._memo, other._shared = dict(self._shared), {}
        other._is_first, other._sources = False, None
        parts = self.subject, self.events, list(self.values.values())
        other.subject, other.events, values = copied(parts, other._memo)
        other.values = dict(zip(self.values, values, strict=True))
        self._family.add(other)
        return other

    @contextmanager
    def installed(self) -> Iterator[None]:
        """Have the variables lead to this replica during the block."""
        if self._replaced is not None:
            yield
            return
        self._replaced = {}
        try:
            self._install()
            yield
        finally:
            replaced, self._replaced = self._replaced, None
            for variable, original in reversed(replaced.items()):
                self.values[variable] = variable.swap(original)

    def _install(self) -> None:
        for variable, value in self.values.items():
            if self._replaced is not None and variable not in self._replaced:
                self._replaced[variable] = variable.swap(value)

    def adopt(self, *code: object) -> None:
        """From now on, have new functions reach this replica where they would reach another."""
        self._take_in(list(code), self._counterparts(code))
        self._install()

    def kept(self, value: T) -> T:
        """Return a value as it is now, for `own` to read later. Parts of replicas stay in it."""
        return value if is_fixed(value) else self._copy_of(value, self._parts_of(value)[0])

    def own(self, value: T, *, anew: bool = True) -> T:
        """Return a copy of a value, in which this replica's parts stand for any other's.

        With `anew=False`, a value that holds no such part is returned as it is.
        """
        if is_fixed(value):
            return value
        parts, counterparts, code = self._parts_of(value)
        if code:
            self.adopt(*code)
        return self._copy_of(value, parts | counterparts) if anew or counterparts else value

    def _parts_of(self, value: object) -> tuple[Memo, Memo, list[object]]:
        """Return what in a value must not be copied, our counterparts for that, and new code."""
        counterparts = self._counterparts(value)
        found = reached([value], counterparts)
        ours = {key: counterparts[key] for key in found if key in counterparts}
        # What the program can reach for itself must stay itself, or `mode is IDLE` would fail.
        known = {key for key in found if key in self._outside and _has_identity(found[key])}
        code = [found[key] for key in found.keys() - known if _is_code(found[key])]
        return {key: found[key] for key in (*known, *ours)}, ours, code

    def _copy_of(self, value: T, memo: Memo) -> T:
        try:
            return copied(value, memo)
        except CannotCopy:
            return value

    def _counterparts(self, thing: object) -> Memo:
        """Return our object for each part of the original or of a replica that a thing reaches."""
        family = list(self._family)
        sources = ChainMap(*(each._first_ids() for each in family))
        found = reached([thing], sources)
        ours = {key: self._memo.get(sources[key], found[key]) for key in found if key in sources}
        self._lenders.update(x for x in family if not x._first_ids().keys().isdisjoint(ours))
        # A sprite that was added during a run is known only by its name.
        for key, each in found.items():
            if key not in ours and issubclass(type(each), Sprite):
                world = ours.get(id(world_of(each)))
                if world is not None and each.name in world:
                    ours[key] = world[each.name]
        return ours

    def _first_ids(self) -> dict[int, int]:
        """Map the id of each of our objects to that of the first replica's.

        The first replica never runs, so it does this for the original's objects instead.
        """
        if self._sources is None:
            pairs = ((id(each), id(self._memo[id(each)])) for each in originals(self._memo))
            self._sources = dict(pairs) if self._is_first else {new: old for old, new in pairs}
        return self._sources

    def _copy_classes(self, memo: Memo) -> None:
        """Copy the data that the user's classes hold for their objects, such as `seen = []`."""
        classes = {base for cls in set(map(type, originals(memo))) for base in cls.__mro__}
        for variable in [
            each for cls in filter(is_users, classes) for each in class_variables(cls)
        ]:
            value = variable.get()
            is_pythons = variable.key.startswith(("__", "_abc_"))
            if not (is_code(value) or is_pythons or variable in self.values):
                with suppress(CannotCopy):
                    self.values[variable] = copied(value, memo)

    def _take_in(self, script: list[object], memo: Memo) -> Memo:
        """Copy the variables by which code reaches what is in `memo`. Return all it reaches.

        The code is the script, and whatever the copies hold that was not copied with them.
        """
        for each in reached(script, memo).values():
            if issubclass(type(each), Sprite) and world_of(each) is None:
                with suppress(CannotCopy):
                    copied(each, memo)  # A script that adds it to the world would change it.
        copies = [memo[id(each)] for each in originals(memo)]
        ours = set(map(id, copies))
        held = [each for each in gc.get_referents(*copies) if id(each) not in ours]
        found = reached(script + held, ours | memo.keys())
        found = {key: each for key, each in found.items() if key not in ours}
        variables, leading = leading_to(memo, found)
        shared = bystanders(memo, found, leading)
        self._shared |= shared
        memo |= shared
        for variable in variables:
            if variable not in self.values:
                self.values[variable] = _copied_value(variable, memo)
        return found


def _watches(actors: list[object], memo: Memo) -> list[Watch]:
    """Return the watches that the brains' nodes keep on objects of the program."""
    brains = (each for each in actors if isinstance(each, Brain))
    trees = {id(tree): tree for brain in brains for tree in taps.trees_of(brain).values()}
    held = (vars(node).get("watch") for tree in trees.values() for node in distinct(tree))
    watches = list(dict.fromkeys(x for x in held if isinstance(x, Watch) and x.holders))
    for watch in watches:
        for index in watch.copied_with(memo):
            watch.warn_once(
                f"The agent and the behaviours both hold `{watch.names[index]}`, but each has its "
                "own copy in a recording. To keep them one, write from_py_trees(root, agent)."
            )
    return watches


def _has_identity(thing: object) -> bool:
    return type(thing).__eq__ is object.__eq__


def _is_code(thing: object) -> bool:
    return issubclass(type(thing), FunctionType | type | Node)


def _copied_value(variable: Variable, memo: Memo) -> Any:
    try:
        return copied(variable.get(), memo)
    except CannotCopy as error:
        raise TreeError(
            f"The program uses `{variable.name}`, which leads to the agent or the world. btlab "
            f"works on a copy of that, and cannot copy `{variable.name}` with it: {error}. "
            "Use a list there, or reach things through the function's own parameter: "
            'agent.hunger, or agent.world["fox"].'
        ) from error


def _check_copied(subject: Brain | World, memo: Memo) -> None:
    """Raise if an agent that can change has come through a copy as itself."""
    for agent in [subject.agent] if isinstance(subject, Brain) else [subject, *subject.sprites]:
        can_change = not is_fixed(agent) and type(agent) is not tuple
        if can_change and memo.get(id(agent), agent) is agent:
            what = "a class" if isinstance(agent, type) else f"a {type(agent).__name__}"
            raise CannotCopy(f"a deep copy of {what} is the same object")
