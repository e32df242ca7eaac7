"""A node like another, but for one child.

Only a class knows what it makes of its children: a name, a count, a table, a check. So its
`__init__` is called again, with the new child among the old arguments. Any setting that this does
not give is copied, and if a copy could be wrong the change is refused.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import cached_property
from inspect import BoundArguments
from itertools import chain, takewhile
from operator import is_
from typing import TYPE_CHECKING, Any

from btlab.trees import mistakes
from btlab.trees.description import described
from btlab.trees.errors import TreeError
from btlab.trees.holding import Swaps, alike, held, swapped, variants
from btlab.trees.labels import is_built_in, label
from btlab.trees.subclassing import USED_UP, parameters
from btlab.trees.walking import distinct

if TYPE_CHECKING:
    from btlab.trees.engine import Node

Named = dict[str, Any]
BOOKKEEPING = ("children", "_depth", "_size", "_frozen", "_outline", "_arguments", "_instead")


class Rebuild:
    """The change of one child of `node`. `swaps` has that child, and what changed below it."""

    def __init__(self, node: Node, index: int, swaps: Swaps, base: type[Node]) -> None:
        self.node, self.index, self.swaps, self.base = node, index, swaps, base
        self.old: Node = node.children[index]
        self.other: Node | None = swaps[id(self.old)]
        self.children = tuple(self._changed(node.children, self.other))
        self.signature = parameters(type(node).__init__)
        self.given: Named = {}
        """The node's arguments, by the names of their parameters."""
        self.worked_out: set[str] = set()
        """The settings that were seen to depend on the old child."""

    def result(self) -> Node:
        """Return the new node, or raise a TreeError that says why there can be none."""
        with _frozen(self.node.children):  # The old tree has them too.
            twin = self._twin()
            new = None if twin is None else self._built_again(twin)
            if twin is None or new is None:
                new, to_copy = self._without_settings(), _settings(self.node)
            else:
                new = self._over(new, self.children)
                to_copy = self._differences(self.node, self._over(twin, self.node.children))
        for key, value in to_copy.items():
            object.__setattr__(new, key, self._copied(key, value))
        object.__setattr__(new, "children", self.children)
        self._mend_name(new, self.node if twin is None else twin)
        new._depth, new._size = mistakes.check_node(new, self.children, self.base)
        if key := self._stale(new, to_copy):
            raise self._by_hand(f"holds an old node in `{key}`, where it cannot be exchanged")
        self._check_roles(new)
        return new

    def _changed(self, items: Iterable[Any], other: object) -> list[Any]:
        """Return one item for each child, with `other` or nothing in the changed one's place."""
        result = list(items)
        result[self.index : self.index + 1] = [] if other is None else [other]
        return result

    def _build(self, arguments: Named) -> Node:
        # `__init__` may change a list of children, which the old node may have kept.
        own = {k: v.copy() for k, v in arguments.items() if type(v) is list and held(v, self.base)}
        bound = BoundArguments(self.signature, arguments | own)
        return type(self.node)(*bound.args, **bound.kwargs)

    def _over(self, model: Node, children: tuple[Node, ...]) -> Node:
        """Return a node like `model` that has these children, in place of any that it made."""
        if all(map(is_, model.children, children)):
            return model
        (*args, options), cls = model._arguments, type(model)
        new = cls.__new__(cls, *args, **options)
        new._instead = children
        try:
            cls.__init__(new, *args, **options)
        except Exception as error:
            raise self._refused(error) from None
        return new

    def _twin(self) -> Node | None:
        """Return the node as it was when new, if its arguments still give that."""
        *args, options = self.node._arguments
        with suppress(Exception):  # Someone's own class may raise anything.
            given = self.signature.bind(*args, **options).arguments
            self.given = {k: [*self.node.children] if v is USED_UP else v for k, v in given.items()}
            twin = self._build(self.given)
            if len(twin.children) == len(self.node.children):
                return twin
        return None

    def _built_again(self, twin: Node) -> Node | None:
        """Return what `__init__` makes of the change, or None if no arguments can express it."""
        # A child that `__init__` makes itself is a new object each time, so any will do there.
        pairs = zip(self.node.children, twin.children, strict=True)
        passed = [ours if ours is theirs else Any for ours, theirs in pairs]
        is_own = passed[self.index] is Any and self.other is not None
        wanted = self._changed(passed, Any if is_own else self.other)
        # The old child may be among the arguments twice: as two children, or as a setting too.
        everywhere = swapped(self.given, self.swaps, self.base)
        best, errors = None, []
        # Removing any of a row of one same child gives the same children, but not the same pairs.
        before = reversed(self.node.children[: self.index] if self.other is None else ())
        to_pass = len(list(takewhile(lambda child: child is self.old, before)))
        for arguments in chain(variants(self.given, self.swaps, self.base), [everywhere]):
            try:
                new = self._build_evenly(arguments)
            except Exception as error:
                errors.append(error)
                continue
            if len(new.children) == len(wanted) and all(map(_fits, wanted, new.children)):
                best = new
                if not self._stale(new) and (to_pass := to_pass - 1) < 0:
                    break
            elif passed[self.index] is self.old:
                self.worked_out |= self._differences(twin, new).keys()
        if best is None and errors:
            raise self._refused(errors[0])
        if best is not None:
            self.worked_out.clear()
        return best

    def _differences(self, one: Node, other: Node) -> Named:
        """Return the settings of one node that another does not have too."""
        theirs, pair = _settings(other), {id(one): other}
        return {
            key: value
            for key, value in _settings(one).items()
            if key not in theirs or not alike(value, theirs[key], pair, self.base)
        }

    def _build_evenly(self, arguments: Named) -> Node:
        """Build a node. A list of a value per child loses one only if the class insists on it."""
        if self.other is not None or is_built_in(type(self.node).__init__):
            return self._build(arguments)
        options = BoundArguments(self.signature, arguments).kwargs
        lists = {k: v for k, v in (arguments | options).items() if self._is_per_child(v)}
        lists = {k: v for k, v in lists.items() if not self._takes_options(k)}
        try:
            new = self._build(arguments)
        except Exception:
            if not lists:
                raise
            (key, values), *more = lists.items()
            if more or key not in arguments or type(values) not in (list, tuple):
                raise _Unsure(key) from None
            return self._build(arguments | {key: type(values)(self._changed(values, None))})
        if lists:
            raise _Unsure(*lists)
        return new

    def _takes_options(self, key: str) -> bool:
        parameter = self.signature.parameters.get(key)
        return parameter is not None and parameter.kind is parameter.VAR_KEYWORD

    def _is_per_child(self, value: object) -> bool:
        """Say whether a value has an entry for each of the old children."""
        if isinstance(value, (str, self.base)) or not isinstance(value, Sized):
            return False
        return getattr(value, "ndim", 1) > 0 and len(value) == len(self.node.children)

    def _without_settings(self) -> Node:
        """Return a node with no settings yet, for a change that `__init__` cannot check."""
        if self.other is None and (not self.children or self._roles(self.node)[self.index]):
            raise self._needed()
        new = object.__new__(type(self.node))
        new._arguments = self.node._arguments
        return new

    def _copied(self, key: str, value: object) -> object:
        """Return a setting of the old node, with the new child wherever it held the old."""
        if not isinstance(value, str):
            moved = {id(each) for each in held(value, self.base)} & self.swaps.keys()
            if moved and moved & _ids_in(self._changed(self.node.children, None)):
                raise self._by_hand(f"has that node at two places, and `{key}` could mean either")
        if key in self.worked_out:
            raise self._by_hand(f"works out `{key}` from its children, and would arrange them anew")
        new = swapped(value, self.swaps, self.base)
        is_count = type(new) is int and new == len(self.node.children)
        if self.other is None and (is_count or self._is_per_child(new)):
            raise self._refused(_Unsure(key))
        return new

    def _mend_name(self, new: Node, model: Node) -> None:
        """Change a name that `__init__` made from a child which it cannot be given again."""
        made = model.children[self.index]
        if model is self.node:
            words = [made.name]
        elif made is self.old or new.name != self.node.name:
            return
        else:
            names = {each.name for each in _nodes_in([made])}
            given = (v.name if isinstance(v, self.base) else label(v) for v in self.given.values())
            words = [word for word in given if word in names]
        *args, options = self.node._arguments
        if not any(each is model.name for each in (*args, *options.values())):
            for word in set(words) - {each.name for each in _nodes_in(self.children)} - {""}:
                parts = re.split(rf"(?<!\w){re.escape(word)}(?!\w)", model.name)
                if len(parts) > 1 and self.node.name in (model.name, self.old.name.join(parts)):
                    kind = type(self.node).__name__
                    new.name = kind if self.other is None else self.other.name.join(parts)

    def _stale(self, new: Node, copied: Iterable[str] = ()) -> str:
        """Return the name of a setting that holds a node which has left its place, or ""."""
        settings = _settings(new)
        kept = {id(each) for each in (new, *self.children)}
        # A function given to a built-in node may name any node, since it is never run as a child.
        for key in copied if is_built_in(type(new)) else settings:
            if found := {id(each) for each in held(settings[key], self.base)} - kept:
                gone = _ids_in([self.node]) - _ids_in(self.children)
                if id(self.old) in found or found & gone:
                    return key
        return ""

    def _roles(self, node: Node) -> list[str]:
        roles = described(node).roles
        return [roles[place] if place < len(roles) else "" for place in range(len(node.children))]

    def _check_roles(self, new: Node) -> None:
        if self.other is None:
            before = self._changed(self._roles(self.node), None)
            for child, was, now in zip(new.children, before, self._roles(new), strict=True):
                if was not in ("", now):
                    raise self._needed(f", or {child.name!r} would no longer be its `{was}`")

    def _needed(self, otherwise: str = "") -> TreeError:
        name = repr(self.node.name)
        return TreeError(
            f"{name} needs a child in that place{otherwise}. "
            f"Put another node there, or remove {name} itself."
        )

    def _refused(self, error: Exception) -> TreeError:
        """Say what went wrong in `__init__`."""
        if isinstance(error, _Unsure):
            return self._by_hand(
                f"may have `{error.args[0]}` to match its {len(self.node.children)} children, "
                "and btlab cannot tell how that should change"
            )
        if self.other is None and (not self.children or isinstance(error, TypeError)):
            return self._needed()
        cause = str(error) if isinstance(error, TreeError) else repr(error)
        return self._by_hand(f"cannot keep its settings ({cause.rstrip('.')})")

    def _by_hand(self, problem: str) -> TreeError:
        name = repr(self.node.name)
        return TreeError(f"{name} {problem}. Build a new {name} yourself, and replace all of it.")


class _Unsure(Exception):
    """A setting, named here, may or may not depend on how many children there are."""


def _fits(wanted: object, child: Node) -> bool:
    return wanted is Any or wanted is child


def _settings(node: Node) -> Named:
    """Return a node's attributes, with those in slots, and without those that it has cached."""
    state: Any = object.__getstate__(node)
    found = state[0] | state[1] if isinstance(state, tuple) else state
    cached = [key for key in found if isinstance(getattr(type(node), key, None), cached_property)]
    return {key: value for key, value in found.items() if key not in (*BOOKKEEPING, *cached)}


def _nodes_in(trees: Iterable[Node]) -> Iterator[Node]:
    return chain.from_iterable(map(distinct, trees))


def _ids_in(trees: Iterable[Node]) -> set[int]:
    return set(map(id, _nodes_in(trees)))


@contextmanager
def _frozen(nodes: Iterable[Node]) -> Iterator[None]:
    """Forbid changes to these nodes for a while."""
    thawed = [node for node in nodes if not node._frozen]
    try:
        for node in thawed:
            object.__setattr__(node, "_frozen", True)
        yield
    finally:
        for node in thawed:
            object.__setattr__(node, "_frozen", False)
