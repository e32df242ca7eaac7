"""Packing a trial and its settings, so that every call gets its own copy of the user's program.

A trial in the notebook's own process is unpacked as one on a cluster is. That is why the rows are
the same wherever it runs.
"""

import inspect
import linecache
import marshal
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property, lru_cache
from importlib import import_module
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import cloudpickle

from btlab.copies.authorship import is_library, is_users_function
from btlab.experiments.classes import classes_now
from btlab.experiments.plan import Plan
from btlab.trees import TreeError, label
from btlab.trees.labels import is_built_in
from btlab.trees.subclassing import Arguments

SHARED_DICE = ("random", "_inst"), ("numpy.random.mtrand", "_rand")
"""Where `from random import choice` and the like get their numbers."""
CLASS_MAKERS = "_make_skeleton_class", "_make_skeleton_enum"
CACHED = type(lru_cache(print))


def pack(plan: Plan) -> list[bytes]:
    """Return a parcel for each combination: a pickle of the trial, settings and btlab's classes."""
    classes, parcels = classes_now(), []
    with _own_modules_by_value():
        for combination in plan.combinations:
            try:
                parcels.append(_parcel((plan.trial, combination.values, classes)))
            except Exception as error:
                fields = {
                    f"{cls.__name__}.{name}": value
                    for cls, state in classes.items()
                    for name, value in state.values.items()
                }
                things = {label(plan.trial): plan.trial} | combination.values | fields
                culprit = _culprit(things, set())
                raise TreeError(
                    f"sweep gives each trial its own copy of what it uses, and cannot copy "
                    f"`{culprit or label(plan.trial)}`: {error}. Make that object inside the "
                    "trial, or leave it out."
                ) from None
    return parcels


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.dice = {id(getattr(sys.modules.get(a), b, self)): (a, b) for a, b in SHARED_DICE}

    def reducer_override(self, thing: Any) -> Any:
        if id(thing) in self.dice:  # A copy would give every trial the same numbers.
            return _imported, self.dice[id(thing)]
        if isinstance(thing, ModuleType) and _is_own(thing):
            names = {key: value for key, value in vars(thing).items() if not key.startswith("__")}
            return _ModuleCopy, (self.globals_ref.setdefault(id(vars(thing)), {}),), names
        if isinstance(thing, Arguments):  # These may be lambdas, which plain pickle would drop.
            return Arguments, (tuple(thing),)
        # These two would be sent as mere names, which mean something else in a worker, or nothing.
        if _is_users(thing) and is_built_in(thing):  # `functools.wraps` gave it a name of btlab's.
            return self._dynamic_function_reduce(thing)
        if type(thing) is CACHED and _is_users(thing.__wrapped__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if type(thing) is cached_property:  # It holds a lock.
            return cached_property, (thing.func,), {"attrname": thing.attrname}
        if isinstance(thing, CodeType):  # cloudpickle would forget which cell it is from.
            return _code, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        recipe = super().reducer_override(thing)
        if isinstance(thing, type) and recipe is not NotImplemented:
            make, arguments, *rest = recipe
            if make.__name__ in CLASS_MAKERS:
                # Given the class's id, cloudpickle would overwrite the notebook's own class.
                return make, (*arguments[:-2], None, arguments[-1]), *rest
        return recipe


class _ModuleCopy:
    """Shares its names with the copies of its functions, so that `game.SPEED = 3` reaches them."""

    def __init__(self, names: dict[str, object]) -> None:
        self.__dict__ = names


def _imported(module: str, name: str) -> object:
    return getattr(import_module(module), name)


def _is_users(thing: object) -> TypeGuard[FunctionType]:
    return isinstance(thing, FunctionType) and is_users_function(thing)


def _cached(fn: FunctionType, options: dict[str, Any]) -> object:
    return lru_cache(**options)(fn)


def _code(compiled: bytes, lines: list[str]) -> CodeType:
    """Rebuild code with its text, which names a lambda and shows the line of an error."""
    code: CodeType = marshal.loads(compiled)
    if linecache.getlines(code.co_filename) != lines:
        linecache.cache[code.co_filename] = 0, None, lines, code.co_filename
    return code


def _parcel(content: object) -> bytes:
    _Packer(file := BytesIO()).dump(content)
    return file.getvalue()


def _is_own(module: ModuleType) -> bool:
    file = str(vars(module).get("__file__"))
    return file.endswith(".py") and "-packages" not in file and not is_library(module.__name__)


@contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """A worker may have imported an older version of the user's file, or may not have the file."""
    already = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            is_new = type(module) is ModuleType and module.__name__ == name and name not in already
            if is_new and _is_own(module):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _culprit(things: Mapping[str, object], seen: set[int]) -> str | None:
    """Return the name of the innermost variable that cannot be packed."""
    for name, thing in things.items():
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        try:
            _parcel(thing)
        except Exception:
            if _is_users(thing):
                used = inspect.getclosurevars(thing)
                return _culprit({**used.globals, **used.nonlocals}, seen) or name
            if isinstance(thing, type | ModuleType):
                own = {f"{name}.{key}": it for key, it in vars(thing).items() if key[:2] != "__"}
                return _culprit(own, seen) or name
            return name
    return None
