"""Carrying what a notebook did to btlab's sprite and world classes over to a trial.

A worker imports those classes anew, so it knows nothing of `Fox.max_speed = 5`.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType, MemberDescriptorType
from typing import NamedTuple

from btlab.copies.authorship import is_users_function
from btlab.motion import Sprite, World
from btlab.tracing.model.transcript import SIMPLE
from btlab.trees.labels import is_built_in


class ClassState(NamedTuple):
    names: set[str]
    """All that the class has. Anything else has been deleted."""
    values: dict[str, object]
    """What may differ in a worker: all but the methods that are where they were written."""


Classes = dict[type, ClassState]


def classes_now() -> Classes:
    classes: list[type] = [Sprite, World]
    for cls in classes:
        classes += filter(is_built_in, cls.__subclasses__())
    states = {}
    for cls in classes:
        own = _attributes(cls)
        values = {name: it for name, it in own.items() if not _is_original(it, cls, name)}
        states[cls] = ClassState(set(own), values)
    return states


@contextmanager
def classes_as(classes: Classes) -> Iterator[None]:
    """Put the classes in a state, and afterwards undo that and whatever else was done to them."""
    before = {cls: _attributes(cls) for cls in classes}
    try:
        for cls, (names, values) in classes.items():
            _assign(cls, before[cls], names, values)
        yield
    finally:
        for cls, own in before.items():
            _assign(cls, _attributes(cls), set(own), own)


def _attributes(cls: type) -> dict[str, object]:
    """Leave out Python's own bookkeeping, such as `__doc__`, but not `__init__` and its like."""
    return {
        name: value
        for name, value in vars(cls).items()
        if name[:2] != "__" or (type(value) is FunctionType and name != "__annotate_func__")
    }


def _is_original(value: object, cls: type, name: str) -> bool:
    if isinstance(value, FunctionType):
        is_in_place = value.__code__.co_qualname == f"{cls.__qualname__}.{name}"
        return is_in_place and not is_users_function(value)
    if isinstance(value, property):
        return all(_is_original(it, cls, name) for it in (value.fget, value.fset) if it)
    return isinstance(value, MemberDescriptorType)


def _assign(
    cls: type, now: Mapping[str, object], names: set[str], values: Mapping[str, object]
) -> None:
    for name in now.keys() - names:
        delattr(cls, name)
    for name, value in values.items():
        old = now.get(name, ...)
        # Setting an attribute slows its class for a while.
        if not (old is value or (type(old) is type(value) in SIMPLE and old == value)):
            setattr(cls, name, value)
