"""Telling the user's own code from that of libraries."""

import sys
from types import FunctionType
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
    return package == "btlab" or package in sys.stdlib_module_names or "-packages" in file
