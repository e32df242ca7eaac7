"""A plain place to keep an agent's values."""

import inspect
from collections.abc import Iterator, MutableMapping
from typing import Any

from btlab.trees.errors import suggest


class Blackboard:
    """Named values, reached as attributes or as items.

    Args:
        values: The first values, by name.

    >>> board = Blackboard(hunger=3)
    >>> board.hunger += 1
    >>> board["hunger"]
    4
    """

    # It has no public methods, so that no key (`items`, `keys`, `values`) can clash with one.

    def __init__(self, /, **values: object) -> None:
        vars(self).update(values)

    def __getattr__(self, key: str) -> Any:
        # name=None stops Python from adding a second suggestion of its own.
        raise AttributeError(_missing(self, key), name=None)

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(_missing(self, key))
        return vars(self)[key]

    def __setitem__(self, key: str, value: object) -> None:
        vars(self)[key] = value

    def __delitem__(self, key: str) -> None:
        self[key]
        del vars(self)[key]

    def __contains__(self, key: object) -> bool:
        return key in vars(self)

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __repr__(self) -> str:
        return f"Blackboard({', '.join(f'{key}={self[key]!r}' for key in self)})"


def _missing(board: Blackboard, key: str) -> str:
    advice = suggest(key, board) if vars(board) else f"Set it first: Blackboard({key}=...)."
    return f"The blackboard has no {key!r}. {advice}"


def read(agent: object, key: str) -> Any:
    """Return a field of any agent, a dict included, or None if it has no such field."""
    return agent.get(key) if isinstance(agent, MutableMapping) else getattr(agent, key, None)


def write(agent: object, key: str, value: object) -> None:
    """Set a field of any agent, a dict included."""
    if isinstance(agent, MutableMapping):
        agent[key] = value
    else:
        setattr(agent, key, value)


def is_declared_float(agent: object, key: str) -> bool:
    """Say whether an agent's class annotates a field as a float."""
    declared = (inspect.get_annotations(cls).get(key) for cls in type(agent).__mro__)
    return next(filter(None, declared), None) in (float, "float")
