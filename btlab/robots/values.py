"""What operators and entries do with values: integers, doubles and text.

A ValueError here says what was wrong, in words that follow "the script".
"""

import math
import operator
import re
from collections.abc import Callable, Mapping
from enum import Enum
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any

from btlab.robots.syntax import WORDS

Enums = Mapping[str, float]

MAX_TEXT = 100_000
LARGEST = 2**63
TOLERANCE = 2**-23
"""Numbers that differ by no more than this are equal."""
NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
BITS = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{">": operator.gt, "<=": operator.le, ">=": operator.ge},
}


def scripts_view(value: Any) -> Any:
    """Return a Python value as an int, a float or a str if it is like one. A bool is an int."""
    value = value.value if isinstance(value, Enum) else value
    if isinstance(value, Integral) or _is_bool(value):
        return int(value) if abs(int(value)) < LARGEST else math.copysign(math.inf, value > 0 or -1)
    return float(value) if isinstance(value, Real) else value


def _is_bool(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy has a bool of its own.


def as_text(value: object) -> str:
    value = scripts_view(value)
    return f"{value:f}" if isinstance(value, float) else str(value)


def as_number(text: str) -> int | float | None:
    """Return the number that a whole text spells, or None."""
    if re.fullmatch(r"\s*[-+]?\d{1,18}\s*", text, re.ASCII):
        return int(text)
    return float(text) if NUMBER.fullmatch(text.rstrip()) else None


def truth(value: object) -> bool:
    value = scripts_view(value)
    if isinstance(value, float) or (isinstance(value, int) and value in (0, 1)):
        return value != 0
    example = "!= 0" if isinstance(value, int) else "== 'true'"
    raise ValueError(
        f"needs true or false, and has {brief(value)}. Compare it, as in `x {example}`."
    )


def number(value: object, sign: str) -> float:
    if isinstance(value := scripts_view(value), int | float):
        return float(value)
    advice = "Join text to a number with `..`." if sign == "+" else "Give it a number."
    if isinstance(value, str) and as_number(value) is not None:
        advice = f"That is text, as SetBlackboard makes. For a number, use a script: n := {value}"
    raise ValueError(f"cannot use `{sign}` on {brief(value)}. {advice}")


def prefixed(sign: str, value: object) -> float:
    size = number(value, sign)
    if sign == "~":
        return float(~_whole(math.trunc(size) if math.isfinite(size) else size, sign))
    return float(not size) if sign == "!" else -size if sign == "-" else size


def combined(left: Any, sign: str, right: Any) -> float | str:
    """Apply an operator that stands between two operands, and is no comparison."""
    left, right = scripts_view(left), scripts_view(right)
    texts = isinstance(left, str) + isinstance(right, str)
    if sign in ("&&", "||"):
        return float((all if sign == "&&" else any)([truth(left), truth(right)]))
    if sign == ".." or (sign == "+" and texts == 2):
        if not texts or not all(isinstance(each, int | float | str) for each in (left, right)):
            raise ValueError(f"cannot join {brief(left)} and {brief(right)}. Start with a text.")
        if len(joined := as_text(left) + as_text(right)) > MAX_TEXT:
            raise ValueError(f"passes the limit of {MAX_TEXT:,} characters in a text. Clear it.")
        return joined
    if sign in BITS:
        return float(BITS[sign](_whole(left, sign), _whole(right, sign)))
    top, bottom = number(left, sign), number(right, sign)
    if sign in SUMS:
        return float(SUMS[sign](top, bottom))
    return top / bottom if bottom else top * math.copysign(math.inf, bottom)


def _whole(value: Any, sign: str) -> int:
    if not number(value, sign).is_integer() or abs(value) >= LARGEST:
        raise ValueError(f"cannot use `{sign}` on {value!r}. Give it a whole number.")
    return int(value)


def compared(left: Any, sign: str, right: Any, enums: Enums) -> bool:
    if isinstance(left := scripts_view(left), str) & isinstance(right := scripts_view(right), str):
        return ORDERS[sign](left, right)
    left, right = _read_as_number(left, sign, enums), _read_as_number(right, sign, enums)
    if sign in ("==", "!="):
        return bool(left == right or abs(left - right) <= TOLERANCE) == (sign == "==")
    return ORDERS[sign](left, right)


def _read_as_number(value: object, sign: str, enums: Enums) -> float:
    if not isinstance(value, str):
        return number(value, sign)
    if value in WORDS or value in enums:
        return float({**enums, **WORDS}[value])
    if leading := NUMBER.match(value):
        return float(leading[0])
    raise ValueError(f"cannot compare {brief(value)} with a number. Compare it with a text.")


def match(one: object, other: object, enums: Enums) -> bool:
    """Say whether a Switch takes two values for the same: as text, or as numbers."""
    texts = as_text(one), as_text(other)
    first, second = (enums.get(text, as_number(text)) for text in texts)
    if first is None or second is None:
        return texts[0] == texts[1]
    return abs(first - second) < TOLERANCE


def fitted(new: Any, old: Any, key: str, is_declared: bool = True) -> object:
    """Return what an entry that holds `old` makes of `new`, since an entry keeps its type.

    An integer that no program has declared becomes a double if it is given text.
    """
    was, now = scripts_view(old), scripts_view(new)
    if not isinstance(was, int | float | str) or new is None:
        return new
    if isinstance(now, str) and not isinstance(was, str):
        now = WORDS.get(now.lower(), as_number(now))
        was = was if is_declared else float(was)
    if isinstance(was, str) and isinstance(now, str):
        return new
    if isinstance(was, float) and isinstance(now, int | float):
        return float(now)
    if isinstance(was, int) and isinstance(now, int | float) and abs(now) < LARGEST:
        if _is_bool(old) and now in (0, 1):
            return bool(now)
        if not _is_bool(old) and now == int(now):
            members = type(old) if isinstance(old, Enum) else ()
            return next((member for member in members if member.value == now), int(now))
    held = (
        "true or false" if _is_bool(old) else {int: "an integer", float: "a number"}.get(type(was))
    )
    example = f", such as {was}.0" if type(old) is int and isinstance(now, float) else ""
    raise ValueError(
        f"cannot put {brief(new)} in `{key}`, which holds {held or 'text'}. An entry keeps its "
        f"type, so start it with the other kind of value{example}, or use another key."
    )
