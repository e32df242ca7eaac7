"""Finding the code that a node runs."""

from functools import lru_cache
from types import CodeType, FunctionType

from btlab.trees.callback import Callback, Function
from btlab.trees.description import described
from btlab.trees.engine import Node
from btlab.trees.labels import is_built_in


def functions_of(node: Node) -> list[Function]:
    """Return the functions that a node holds in its attributes or lists in its description."""
    held = [value for value in vars(node).values() if not isinstance(value, type)]
    found = [*filter(callable, held), *described(node).functions]
    bare = (fn.fn if isinstance(fn, Callback) else fn for fn in found)
    return list({id(fn): fn for fn in bare}.values())


@lru_cache(maxsize=256)
def calls_spawn(cls: type) -> bool:
    """Say whether `spawn` occurs in the methods that a user wrote, or in functions they name."""
    own = [value for base in cls.__mro__ if not is_built_in(base) for value in vars(base).values()]
    waiting, seen = [getattr(value, "__func__", value) for value in own], set()
    while waiting:
        fn = waiting.pop()
        if isinstance(fn, FunctionType) and fn not in seen and not is_built_in(fn):
            seen.add(fn)
            if "spawn" in (names := _names_in(fn.__code__)):
                return True
            waiting += [*map(fn.__globals__.get, names), getattr(fn, "__wrapped__", None)]
    return False


def _names_in(code: CodeType) -> set[str]:
    inner = [_names_in(value) for value in code.co_consts if isinstance(value, CodeType)]
    return set(code.co_names).union(*inner)
