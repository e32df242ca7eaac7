"""Writing down one value of any kind, truly and in a bounded time.

Numbers, strings and containers become JSON data. Any other object becomes text like a repr, which
shows all its public fields. Whatever is left out is marked with "...".
"""

import sys
from array import array
from collections import Counter, deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import is_dataclass
from enum import Enum
from itertools import chain, islice
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

from btlab.copies.links import is_array
from btlab.motion import Vector
from btlab.tracing.model import objects
from btlab.trees.blackboard import Blackboard

MAX_ITEMS = 2_000_000
"""How many numbers and strings one value may hold."""
CONTAINER_COST = 20
"""A container or an object counts as this many items, since it takes so much longer to write."""
KEY_COST = 2
MAX_NESTING = 20
MAX_LINKED_NESTING = 4
MAX_REFERENCE = 200
LARGEST = 1e308
CUT = "..."
AS_THEY_ARE = frozenset({str, bool, type(None)})
NUMBERS = frozenset({int, float})
SIMPLE = AS_THEY_ARE | NUMBERS
_ROWS = frozenset({list, tuple, Vector})
_LISTS = list, tuple, set, frozenset, deque, array


class _Loop(Exception):
    """A value was met inside itself."""


class Transcript:
    """One walk through a value.

    Linked data, such as a map whose cells list their neighbours, has too many paths to follow. So
    once a loop is found the walk starts again, and then a cell within a cell is written in brief:
    with its own simple fields, and none of its links.
    """

    def __init__(self, owner: object = None, *, linked: bool = False) -> None:
        self.owner, self.linked = owner, linked
        self.room = MAX_ITEMS
        self.path: list[object] = []
        self.kinds: list[object] = []
        self.brief = False
        self.tangled: set[type] = set()
        self.links: objects.Links = {}

    @classmethod
    def of(cls, value: object, owner: object = None) -> Any:
        try:
            return cls(owner).data(value)
        except _Loop:
            return cls(owner, linked=True).data(value)

    def data(self, value: Any) -> Any:
        """Return a value as JSON data."""
        if type(value) in AS_THEY_ARE or (type(value) in NUMBERS and abs(value) < LARGEST):
            return value
        if isinstance(value, Enum):
            return self.text(value)
        if is_array(type(value)):
            return self.data(self._unwrapped(value))
        if isinstance(value, _LISTS):
            return self._enter(value, self._list)
        if isinstance(value, Mapping | Blackboard):
            return self._enter(value, self._dict)
        if isinstance(value, Real):
            return _number(value)
        return str.__str__(value) if isinstance(value, str) else self.text(value)

    def text(self, value: Any) -> str:
        """Return a value as text, which is its repr wherever that tells everything."""
        if type(value) in SIMPLE:
            return repr(value) if type(value) is not int else str(_number(value))
        if type(value) is Vector:  # Its repr is rounded.
            x, y = (f"{n:g}" if float(f"{n:g}") == n else self.text(n) for n in value)
            return f"Vector({x}, {y})"
        if is_array(type(value)):
            inner = self.text(self._unwrapped(value))
            return f"array({inner})" if value.ndim else inner
        if isinstance(value, objects.REFERENCES):
            text = self._own_text(value) or f"{type(value).__name__}({CUT})"
            return text if len(text) <= MAX_REFERENCE else text[:MAX_REFERENCE] + CUT
        is_container = isinstance(value, (*_LISTS, Mapping)) and not hasattr(type(value), "_asdict")
        return str(self._enter(value, self._container if is_container else self._object))

    def keys(self, keys: list[Any]) -> list[str]:
        """Return a dict's keys as text, with no two alike.

        >>> Transcript().keys([1, "1", (0, 1)])
        ['1 (int)', '1', '(0, 1)']
        """
        names = self._each(keys, self._key)
        if len(taken := set(names)) < len(names):
            counts, numbers = Counter(names), Counter[str]()
            for index, (key, name) in enumerate(zip(keys, names, strict=False)):
                while counts[name] > 1 and type(key) is not str and names[index] in taken:
                    numbers[stem := f"{name} ({type(key).__name__}"] += 1
                    names[index] = f"{stem} {numbers[stem]})" if numbers[stem] > 1 else f"{stem})"
                taken.add(names[index])
        return names

    def _key(self, key: Any) -> str:
        if type(key) in SIMPLE or (type(key) is tuple and SIMPLE.issuperset(map(type, key))):
            self.room -= KEY_COST
            return str(key)
        has_own_str = objects.has_own(type(key), "__str__")
        return (has_own_str and self._own_text(key, str)) or self.text(key)

    def _enter(self, value: Any, write: Callable[[Any], Any]) -> Any:
        """Write something that holds other things, unless it must be left out."""
        if any(value is outer for outer in self.path):
            if not self.linked:
                raise _Loop
            return CUT
        is_owner = value is self.owner and not isinstance(value, _LISTS)
        if is_owner or len(self.path) > MAX_NESTING or (self.brief and not _is_flat(value)):
            return CUT
        was_brief, kind = self.brief, _kind(value) if self.linked else None
        self.path.append(value)
        self.room -= CONTAINER_COST
        if self.linked:
            self.brief = (kind is not None and kind in self.kinds) or self._is_deep()
        self.kinds.append(kind)
        try:
            return write(value)
        except _Loop:
            raise
        except Exception:  # A container of the user's own may fail to list its items.
            return f"<{type(value).__name__}>"
        finally:
            self.brief = was_brief
            self.path.pop()
            self.kinds.pop()

    def _is_deep(self) -> bool:
        """Lists and dicts may link to each other with no object between them to tell us."""
        last = self.path[-MAX_LINKED_NESTING:]
        return sum(isinstance(each, list | dict) for each in last) == MAX_LINKED_NESTING

    def _each(self, items: Collection[Any], write: Callable[[Any], Any]) -> list[Any]:
        """Write as many items as there is room for."""
        done = []
        for item in items:
            if self.room <= 0:
                break
            self.room -= 1
            done.append(write(item))
        return done

    def _list(self, items: Any) -> list[Any]:
        # Grids and trails are the large values, and need no Python code for each number.
        done = list(islice(items, max(self.room, 0)))
        if _are_plain(done):
            self.room -= len(done)
        elif (cells := self._cells(done)) is not None:
            done, self.room = list(map(list, done)), self.room - len(done) - cells
        else:
            done = self._each(done, self.data)
        if isinstance(items, set | frozenset):
            done.sort(key=repr)
        return done + rest_of(items, done)

    def _cells(self, rows: list[Any]) -> int | None:
        """Count the cells, if these are rows of plain data and there is room for them all."""
        if len(self.path) > MAX_NESTING or not _ROWS.issuperset(map(type, rows)):
            return None
        count = sum(map(len, rows))
        fits = count + len(rows) <= self.room
        return count if fits and _are_plain(list(chain.from_iterable(rows))) else None

    def _dict(self, mapping: Any) -> dict[str, Any]:
        mapping = vars(mapping) if isinstance(mapping, Blackboard) else mapping
        spare = self.room // 2  # The keys must leave room for the values.
        self.room -= spare
        keys = self.keys(list(islice(mapping, max(self.room, 0))))
        self.room += spare
        done = dict(zip(keys, self._each(mapping.values(), self.data), strict=False))
        return done | dict.fromkeys(rest_of(mapping, done), CUT)

    def _container(self, items: Any) -> str:
        if isinstance(items, Mapping):
            done = self._each(items.items(), lambda pair: ": ".join(map(self.text, pair)))
        else:
            done = self._each(items, self.text)
        is_set = isinstance(items, set | frozenset)
        inner = ", ".join((sorted(done) if is_set else done) + rest_of(items, done))
        if isinstance(items, tuple):
            text = f"({inner},)" if len(items) == 1 else f"({inner})"
        else:
            text = f"{{{inner}}}" if is_set or isinstance(items, Mapping) else f"[{inner}]"
        if is_set and not items:
            text = ""
        is_bare = text and type(items) in (list, tuple, dict, set)
        return text if is_bare else f"{type(items).__name__}({text})"

    def _object(self, thing: Any) -> str:
        cls: type = type(thing)
        lists_fields = objects.lists_its_fields(thing)
        found = objects.shown_fields(thing) if lists_fields or objects.is_opened(cls) else {}
        done = self._each(found.values(), self.text)
        shown = dict(zip(found, done, strict=False))
        if lists_fields or (found and not objects.has_own(cls, "__repr__")):
            own = None
        elif own := self._own_text(thing):
            shown = objects.missing_from(own, shown)
        pairs = ", ".join([f"{key}={text}" for key, text in shown.items()] + rest_of(found, done))
        if own:
            return f"{own} with {pairs}" if pairs else own
        name = cls.__qualname__ if is_dataclass(cls) else cls.__name__
        name = "namespace" if cls is SimpleNamespace else name
        return f"{name}({pairs if pairs or lists_fields else CUT})"

    def _own_text(self, thing: object, write: Callable[[object], str] = repr) -> str | None:
        """Return what an object says of itself, unless asking it might take for ever."""
        if type(thing) in self.tangled:
            return None
        paths = objects.count_paths(thing, self.links)
        self.room -= paths
        if paths == objects.MAX_PATHS:
            self.tangled.add(type(thing))
            return None
        text = objects.written(thing, write)
        self.room -= len(text) // CONTAINER_COST
        return text if len(text) <= MAX_ITEMS else text[:MAX_ITEMS] + CUT

    def _unwrapped(self, value: Any) -> Any:
        """Return a NumPy array as lists, or a NumPy scalar as Python's."""
        if value.dtype.kind in "mM":  # Some dates would become bare numbers.
            value = value.astype(str)
        elif value.dtype.char in "gG":  # Python has no numbers this long.
            value = value.astype(float if value.dtype.char == "g" else complex)
        if max(value.size, *value.shape[:1], 0) <= self.room or not value.ndim:
            return value.tolist()
        return _Rows(sys.modules["numpy"].asarray(value))


class _Rows(list[Any]):
    """The rows of an array that is too large to turn into lists all at once."""

    def __init__(self, whole: Any) -> None:
        most = MAX_ITEMS // max(1, whole[:1].size) + 1
        super().__init__(whole[:most] if whole.ndim > 1 else whole[:most].tolist())
        self.count_in_all = len(whole)

    def __len__(self) -> int:
        return self.count_in_all


def _number(value: Any) -> float | str:
    try:
        number = int(value) if isinstance(value, Integral) else float(value)
    except OverflowError:
        return f"<{type(value).__name__} too large for a float>"
    if abs(number) < LARGEST:
        return number
    return repr(number) if isinstance(number, float) else f"<{number.bit_length()}-bit int>"


def _are_plain(items: list[Any]) -> bool:
    """Say whether JSON can hold all these items as they are."""
    kinds = set(map(type, items))
    if kinds <= AS_THEY_ARE or not kinds <= SIMPLE:
        return kinds <= AS_THEY_ARE
    numbers = items if kinds <= NUMBERS else [item for item in items if type(item) in NUMBERS]
    try:
        return bool(sum(map(abs, numbers)) < LARGEST)
    except OverflowError:
        return False


def _is_flat(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, (*_LISTS, dict)) and SIMPLE.issuperset(map(type, items))


def _kind(value: Any) -> object:
    """Return what two cells of one map have in common. Lists have nothing."""
    if isinstance(value, dict):
        return frozenset(islice(value, 20))
    return None if isinstance(value, _LISTS) else type(value)


def rest_of(items: Collection[Any], done: Collection[Any]) -> list[str]:
    """Return the mark for the items that there was no room for, if there are any."""
    return [f"{CUT} and {len(items) - len(done):,} more"] if len(done) < len(items) else []
