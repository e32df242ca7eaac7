"""Fetching a wheel when it is first imported. btlab.mjs runs this inside Pyodide."""

import json
import sys
import sysconfig
from collections.abc import Callable
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from typing import Any
from zipfile import ZipFile


class OnDemand:
    """The last of Python's finders, so it is asked only for what is not yet installed."""

    def __init__(self, read: Callable[[str], Any]) -> None:
        self.read = read
        packages = json.loads(read("pyodide-lock.json").to_bytes())["packages"].values()
        self.wheels = {name: each["file_name"] for each in packages for name in each["imports"]}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self.wheels:
            return None
        try:
            content = self.read(self.wheels[name]).to_bytes()
        except Exception as error:
            raise ImportError(
                f"{name} could not be fetched from the course's site. Check your connection, and "
                "run the cell again."
            ) from error
        ZipFile(BytesIO(content)).extractall(sysconfig.get_path("purelib"))
        invalidate_caches()
        return PathFinder.find_spec(name)


def install(read: Callable[[str], Any]) -> None:
    sys.meta_path.append(OnDemand(read))
