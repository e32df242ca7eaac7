"""The three answers that a node can give."""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import Any, Final, NoReturn

from btlab.trees.errors import TreeError


class Status(Enum):
    """A node's answer to a tick: done, cannot, or not finished yet."""

    SUCCESS = "success"
    FAILURE = "failure"
    RUNNING = "running"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__

    def __bool__(self) -> NoReturn:
        raise TreeError(
            f"{self} is neither true nor false, because a node has three answers. "
            "Compare it instead: `if status is SUCCESS:`."
        )


SUCCESS: Final = Status.SUCCESS
FAILURE: Final = Status.FAILURE
RUNNING: Final = Status.RUNNING

_SUCCESSES = frozenset({"SUCCESS", "SUCCEEDED", "SUCCEED"})
_FAILURES = frozenset({"FAILURE", "FAILED", "FAIL"})


def is_true(answer: object, asker: Callable[[], str]) -> bool:
    """Return `bool(answer)`, unless that would take another library's FAILURE as true.

    `asker` says what returned the answer, and is called only for an error.
    """
    cls: type = type(answer)
    if hasattr(cls, "__members__") and cls is not Status:  # An enum from C++ has these too.
        name = str(getattr(answer, "name", "")).upper()
        if name in _SUCCESSES:
            return True
        is_foreign = name in _FAILURES or _has_success(cls)
    else:
        # In small letters, "running" may well be what a duck is doing.
        is_text = isinstance(answer, str)
        is_foreign = is_text and (str(answer).upper() in _FAILURES or answer == "RUNNING")
    if is_foreign and answer:
        raise TreeError(
            f"{asker()} returned {answer!r}, which is not btlab's status and would count as true. "
            "Return True or False, or btlab's own SUCCESS or FAILURE without quotes."
        )
    return bool(answer)


@lru_cache(maxsize=64)
def _has_success(cls: Any) -> bool:
    return any(name.upper() in _SUCCESSES for name in cls.__members__)


def one_of(owner: str, setting: str, value: object, *allowed: Status) -> Status:
    """Return `value` if it is one of the `allowed` statuses, or any status if none is named."""
    *others, last = allowed or Status
    if isinstance(value, Status) and value in (*others, last):
        return value
    names = f"{', '.join(map(str, others))} or {last}"
    raise TreeError(f"{owner} has {setting}={value!r}. Use {names}, without quotes.")
