"""Telling the user's own code from that of libraries."""

import sys
from functools import cache
from types import FunctionType, ModuleType
from typing import Any


def is_users(cls: type) -> bool:
    # In Python 3.11, `make_dataclass` says that its classes come from the module `types`.
    is_made = cls.__module__ == "types" and cls.__name__ not in vars(sys.modules["types"])
    return is_made or not is_library(cls.__module__)


def is_users_function(fn: FunctionType) -> bool:
    return not is_library(fn.__globals__.get("__name__"))  # A wrapper may borrow its __module__.


def is_library(name: Any) -> bool:
    """Say whether a module is btlab's, Python's or an installed package's."""
    if name == "__main__" or name not in sys.modules:
        return False
    package = name.partition(".")[0]
    file = str(getattr(sys.modules.get(package), "__file__", ""))
    if package in ("btlab", "py_trees") or package in sys.stdlib_module_names:
        return True
    return "-packages" in file and not _imports_py_trees(name)


@cache
def _imports_py_trees(name: str) -> bool:
    """Say whether a module is part of a robot's program, which ROS installs like a library."""
    for value in list(getattr(sys.modules[name], "__dict__", {}).values()):
        key = "__name__" if type(value) is ModuleType else "__module__"
        is_code = type(value) is ModuleType or issubclass(type(value), type | FunctionType)
        if is_code and str(getattr(value, key, "")).partition(".")[0] == "py_trees":
            return True
    return False
