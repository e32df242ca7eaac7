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
from typing import Any

import cloudpickle

from btlab.experiments.plan import Plan
from btlab.motion import Sprite, World
from btlab.tracing.model.authorship import is_library, is_users_function
from btlab.trees import TreeError, label
from btlab.trees.labels import is_built_in
from btlab.trees.subclassing import Arguments

SHARED_DICE = ("random", "_inst"), ("numpy.random.mtrand", "_rand")
"""Where `from random import choice` and the like get their numbers."""
CLASS_MAKERS = "_make_skeleton_class", "_make_skeleton_enum"
CACHED = type(lru_cache(print))

Defaults = dict[tuple[type, str], object]


def pack(plan: Plan) -> list[bytes]:
    """Return a parcel for each combination: a pickle of the trial, settings and class defaults."""
    defaults, parcels = class_defaults(), []
    with _own_modules_by_value():
        for combination in plan.combinations:
            try:
                parcels.append(_parcel((plan.trial, combination.values, defaults)))
            except Exception as error:
                fields = {f"{cls.__name__}.{key}": it for (cls, key), it in defaults.items()}
                things = {label(plan.trial): plan.trial} | combination.values | fields
                culprit = _culprit(things, set())
                raise TreeError(
                    f"sweep gives each trial its own copy of what it uses, and cannot copy "
                    f"`{culprit or label(plan.trial)}`: {error}. Make that object inside the "
                    "trial, or leave it out."
                ) from None
    return parcels


def class_defaults() -> Defaults:
    """Return the fields of btlab's own classes, which a notebook may set: `Fox.max_speed = 5`."""
    classes: list[type] = [Sprite, World]
    for cls in classes:
        classes += filter(is_built_in, cls.__subclasses__())
    return {
        (cls, name): value
        for cls in classes
        for name, value in vars(cls).items()
        if not name.startswith("_")
        if not hasattr(type(value), "__get__") or _is_users_code(value)
    }


def _is_users_code(value: object) -> bool:
    """Say whether a method, a property or the like runs a function of the user's."""
    inner = (getattr(value, key, None) for key in ("fget", "func", "__wrapped__"))
    return any(isinstance(fn, FunctionType) and is_users_function(fn) for fn in (value, *inner))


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
        if type(thing) is CACHED and _is_users_code(thing):  # It would be sent as a mere name.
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
            if isinstance(thing, FunctionType):
                used = inspect.getclosurevars(thing)
                return _culprit({**used.globals, **used.nonlocals}, seen) or name
            if isinstance(thing, type | ModuleType):
                own = {f"{name}.{key}": it for key, it in vars(thing).items() if key[:2] != "__"}
                return _culprit(own, seen) or name
            return name
    return None
