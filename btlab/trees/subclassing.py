"""What `Node` does for each subclass, so that `walk` and `replace` ask nothing of it."""

import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import MISSING
from functools import lru_cache
from io import BytesIO
from typing import Any, Self

from btlab.trees.labels import is_built_in

USED_UP = ...
"""Remembered in place of an iterator, which `__init__` empties, and of what `pickle` refuses."""


@lru_cache(maxsize=256)
def parameters(init: Callable[..., None]) -> inspect.Signature:
    """Return the signature of an `__init__`, without `self`."""
    return inspect.signature(init.__get__(object()))


class _SignatureOfInit:
    """Has `help` show a class's `__init__`, where Python would show the `__new__` below."""

    def __get__(self, instance: object, cls: Any) -> inspect.Signature | None:
        return parameters(cls.__init__) if instance is None else None


class Remembering:
    """An object that remembers the arguments that it was made with."""

    _arguments: tuple[Any, ...] = ({},)
    """The positional arguments and then a dict of the others."""
    __signature__ = _SignatureOfInit()

    def __new__(cls, /, *args: Any, **options: Any) -> Self:
        self = super().__new__(cls)
        named = {key: _kept(value) for key, value in options.items()}
        holder = tuple if is_built_in(cls) else Arguments
        object.__setattr__(self, "_arguments", holder((*map(_kept, args), named)))
        return self


def put_arguments_last(thing: Remembering) -> None:
    """Have `pickle` reach a node's children directly, since it recurses and a tree may be deep."""
    arguments = thing._arguments
    with suppress(AttributeError):
        object.__delattr__(thing, "_arguments")
    object.__setattr__(thing, "_arguments", arguments)


class Arguments(tuple[Any, ...]):
    """What a user's class was given. An open file that it did not keep must not stop `pickle`."""

    def __reduce__(self) -> tuple[type, tuple[object]]:
        *args, named = self
        return Arguments, ((*map(_pickled, args), {key: _pickled(named[key]) for key in named}),)


class _Trial(pickle.Pickler):
    def persistent_id(self, thing: object) -> str | None:
        return "a node, which answers for itself" if isinstance(thing, Remembering) else None


def _pickled(argument: object) -> object:
    try:
        _Trial(BytesIO()).dump(argument)
    except Exception:  # Each kind of object refuses in its own way.
        return USED_UP
    return argument


def _kept(argument: object) -> object:
    return USED_UP if hasattr(type(argument), "__next__") else argument


def give_way(cls: type, base: type, *names: str) -> None:
    """Leave these names of `base` to a subclass that has them as fields, or from a later base."""
    for name in names:
        if inspect.getattr_static(cls, name) is vars(base)[name]:
            later = cls.__mro__[cls.__mro__.index(base) + 1 :]
            if theirs := [vars(each)[name] for each in later if name in vars(each)]:
                setattr(cls, name, theirs[0])
            elif name in vars(cls).get("__annotations__", ()):
                setattr(cls, name, MISSING)  # Or a dataclass would take the method as a default.
