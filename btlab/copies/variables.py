"""Variables: the places in which a function, a class or an object keeps a value under a name."""

import dis
import sys
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, MemberDescriptorType
from typing import Any


class _Unset(Enum):
    UNSET = "the value of a variable that has none"


UNSET = _Unset.UNSET


@dataclass(eq=False, slots=True)
class Variable:
    """A key of a dict such as `globals()`, or an attribute of a class, a cell or a function."""

    owner: Any = field(repr=False)
    key: str
    name: str
    """What the program calls it."""

    def get(self) -> Any:
        if isinstance(self.owner, dict):
            return self.owner.get(self.key, UNSET)
        if isinstance(self.owner, type):
            return vars(self.owner).get(self.key, UNSET)
        try:
            return object.__getattribute__(self.owner, self.key)
        except (AttributeError, ValueError):  # A slot or a cell is empty.
            return UNSET

    def swap(self, value: object) -> Any:
        """Give it a value, and return the one that it had."""
        owner, old = self.owner, self.get()
        base: Any = type if isinstance(owner, type) else object
        if value is old:
            pass
        elif isinstance(owner, dict) and value is UNSET:
            del owner[self.key]
        elif isinstance(owner, dict):
            owner[self.key] = value
        elif value is UNSET:
            base.__delattr__(owner, self.key)
        else:
            base.__setattr__(owner, self.key, value)
        return old

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variable) and self.owner is other.owner and self.key == other.key

    def __hash__(self) -> int:
        return hash((id(self.owner), self.key))


def entries(namespace: dict[str, Any]) -> list[Variable]:
    """Return the variables in a dict such as `vars(module)`, but for Python's own."""
    return [Variable(namespace, key, key) for key in list(namespace) if not _is_special(key)]


def class_variables(cls: type) -> list[Variable]:
    return [Variable(cls, key, f"{cls.__name__}.{key}") for key in vars(cls)]


def attributes(thing: object) -> list[Variable]:
    """Return an object's attributes and slots, without running any code of its class."""
    cls: type = type(thing)
    own = object.__getattribute__(thing, "__dict__") if cls.__dictoffset__ else {}
    places = [(own, key) for key in own] + [(thing, key) for key in slots_of(cls)]
    return [Variable(owner, key, f"{cls.__name__}.{key}") for owner, key in places]


@lru_cache(maxsize=1024)
def slots_of(cls: type) -> list[str]:
    members = [vars(base).items() for base in cls.__mro__ if "__slots__" in vars(base)]
    return [key for each in members for key, slot in each if type(slot) is MemberDescriptorType]


def closure_of(fn: FunctionType) -> list[Variable]:
    cells = zip(fn.__code__.co_freevars, fn.__closure__ or (), strict=True)
    return [Variable(cell, "cell_contents", name) for name, cell in cells]


def defaults_of(fn: FunctionType) -> list[Variable]:
    name = f"a default of {fn.__name__}"
    keys = "__defaults__", "__kwdefaults__"
    return [Variable(fn, key, name) for key in keys if getattr(fn, key)]


def globals_of(fn: FunctionType) -> list[Variable]:
    """Return the global variables that a function names."""
    names = _named(fn.__code__, "LOAD_GLOBAL", "LOAD_NAME")
    return [Variable(fn.__globals__, name, name) for name in sorted(names)]


def unnamed_globals_of(fn: FunctionType) -> list[Variable]:
    """Return every global variable, if a function may look them up by text."""
    names = _named(fn.__code__, "LOAD_GLOBAL", "LOAD_NAME")
    return [] if names.isdisjoint(("globals", "eval", "exec")) else entries(fn.__globals__)


def imported_by(fn: FunctionType) -> list[object]:
    return [sys.modules.get(name) for name in _named(fn.__code__, "IMPORT_NAME")]


def _is_special(key: object) -> bool:
    return not isinstance(key, str) or key.startswith("__")


@lru_cache(maxsize=4096)
def _named(code: CodeType, *operations: str) -> frozenset[str]:
    # co_names will not do: it lists attributes too, and would take `duck.world` for `world`.
    names = {op.argval for op in dis.get_instructions(code) if op.opname in operations}
    inner = [_named(value, *operations) for value in code.co_consts if isinstance(value, CodeType)]
    return frozenset(names.union(*inner))
