"""What `Node` does for each subclass, so that `walk` and `replace` ask nothing of it."""

import inspect
from collections.abc import Callable
from dataclasses import MISSING
from functools import lru_cache
from typing import Any, Self

USED_UP = ...
"""Remembered in place of an iterator, which `__init__` empties and `pickle` may refuse."""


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
    """The positional arguments and then a dict of the others. Flat, so that deep trees pickle."""
    __signature__ = _SignatureOfInit()

    def __new__(cls, /, *args: Any, **options: Any) -> Self:
        self = super().__new__(cls)
        named = {key: _kept(value) for key, value in options.items()}
        object.__setattr__(self, "_arguments", (*map(_kept, args), named))
        return self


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
