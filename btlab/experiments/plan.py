"""The trials of a sweep, checked before any of them runs."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from itertools import islice, product
from math import prod
from numbers import Integral, Real
from reprlib import repr as brief
from typing import Any, NamedTuple

from btlab.copies.links import is_array
from btlab.motion import Sprite, Vector, World
from btlab.trees import Node, TreeError, label, suggest, whole
from btlab.trees.blackboard import Blackboard

MAX_TRIALS = 1_000_000
SINGLE = str, bytes, Vector, Node, Sprite, World, Blackboard, Enum
"""Each of these is one value, even if a loop could go through it."""

Label = str | float | bool | None
"""What stands for a setting's value in a row."""
Row = dict[str, Any]


class Combination(NamedTuple):
    """One value for each setting."""

    labels: dict[str, Label]
    values: dict[str, object]


@dataclass(frozen=True)
class Plan:
    """Trials are numbered in the order of the rows: by combination, and then by seed."""

    trial: Callable[..., object]
    seeds: list[int]
    combinations: list[Combination]

    @classmethod
    def of(cls, trial: Any, seeds: object, settings: Mapping[str, object], variables: Row) -> Plan:
        """`variables` are the caller's, and give a label to a value that has no name."""
        _check_parameters(trial, list(settings))
        numbers = _seeds(seeds)
        choices = [_choices(name, given, variables) for name, given in settings.items()]
        if len(numbers) * prod(map(len, choices)) > MAX_TRIALS:
            raise _too_many()
        combinations = [
            Combination(
                dict(zip(settings, labels, strict=True)),
                {n: each[key] for n, each, key in zip(settings, choices, labels, strict=True)},
            )
            for labels in product(*choices)
        ]
        return cls(trial, numbers, combinations)

    def __len__(self) -> int:
        return len(self.combinations) * len(self.seeds)

    def heading(self, number: int) -> Row:
        """Return the start of a trial's row: its seed, and the labels of its settings."""
        combination, seed = divmod(number, len(self.seeds))
        return {"seed": self.seeds[seed], **self.combinations[combination].labels}


def _check_parameters(trial: Any, names: list[str]) -> None:
    example = f"def trial({', '.join(['seed', *names])})"
    if not callable(trial):
        raise TreeError(
            f"sweep was given a {type(trial).__name__} where it needs a function. Write "
            f"`{example}`, and pass it without calling it: sweep(trial, ...)."
        )
    if "seed" in names:
        raise TreeError("sweep has seed=. Write seeds=, as in seeds=range(200) or seeds=[7].")
    parameters = inspect.signature(trial).parameters.values()
    known = [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    for name in ["seed", *names]:
        if name in known or takes_any:
            continue
        if name == "seed":
            advice = f"Write `{example}`, and pass the seed on to the world."
        elif name == "n_jobs":
            advice = "To choose the cores, put the sweep under `with joblib.parallel_config(...)`."
        else:
            advice = suggest(name, [each for each in [*known, "seeds"] if each != "seed"])
        raise TreeError(f"{label(trial)!r} has no parameter {name!r}. {advice}")
    for each in parameters:
        is_needed = each.default is each.empty and each.name in known
        if is_needed and each.name not in ["seed", *names]:
            raise TreeError(
                f"sweep has nothing to pass for {each.name!r} in {label(trial)!r}. "
                f"Add the values to try: sweep(..., {each.name}=[...])."
            )


def _seeds(given: object) -> list[int]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = range(whole("sweep", "seeds", given, 1))
    seeds = _listed("seeds", given)
    for seed in seeds:
        if isinstance(seed, bool) or not isinstance(seed, Integral):
            raise TreeError(f"sweep has the seed {brief(seed)}. Use whole numbers.")
    _check_distinct("seeds", numbers := list(map(int, seeds)))
    return numbers


def _choices(name: str, given: object, variables: Row) -> dict[Label, object]:
    """Return a setting's values by their labels."""
    if isinstance(given, dict):
        keys, values = _listed(name, given), list(given.values())
    else:
        is_single = isinstance(given, SINGLE) or not isinstance(given, Iterable)
        keys = values = [given] if is_single else _listed(name, given)  # type: ignore[arg-type]
    labels = [_label(key, variables) for key in keys]
    _check_distinct(name, [a for a, key in zip(labels, keys, strict=True) if _is_simple(key)])
    counts = Counter(labels)
    labels = [f"{a} #{n}" if counts[a] > 1 else a for n, a in enumerate(labels, 1)]
    return dict(zip(labels, values, strict=True))


def _listed(name: str, given: Iterable[Any]) -> list[Any]:
    values = list(islice(given, MAX_TRIALS + 1))
    if len(values) > MAX_TRIALS:
        raise _too_many()
    if not values:
        raise TreeError(f"sweep has no values for {name}. Give at least one.")
    if isinstance(given, set | frozenset):  # Its order differs from one kernel to the next.
        values.sort(key=lambda value: (0, value) if isinstance(value, Real) else (1, label(value)))
    return values


def _is_simple(value: object) -> bool:
    return isinstance(value, str | Real | None) and not isinstance(value, Enum)


def _label(value: Any, variables: Row) -> Label:
    """Return a number or a string as it is, and a short name for anything else."""
    if is_array(type(value)):
        value = value.tolist()
    if _is_simple(value):
        return value  # type: ignore[no-any-return]
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, tuple):
        return brief(value)
    if isinstance(value, Node) and value.name != type(value).__name__:
        return value.name
    if inspect.isclass(value) or (inspect.isroutine(value) and value.__name__ != "<lambda>"):
        return label(value)
    for name, held in variables.items():
        if held is value and not name.startswith("_"):
            return name
    # Any other repr may hold an address, which differs on every run.
    has_text = isinstance(value, list | dict | set | partial) or inspect.isroutine(value)
    return label(value) if has_text else type(value).__name__


def _check_distinct(name: str, values: list[Any]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise TreeError(
                f"sweep has {value!r} more than once in {name}. Give each once: a repeated trial "
                "has the same result, and would make the intervals too narrow."
            )


def _too_many() -> TreeError:
    return TreeError(f"A sweep can have {MAX_TRIALS:,} trials at most. Use fewer seeds or values.")
