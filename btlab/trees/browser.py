"""What btlab must know when it runs in a browser, in Pyodide. docs/browser.md lists what differs.

There it has no threads, no other processes, and none of Pillow, Shapely and pygraphviz. The
course's site supplies the module `btlab_wasm` in their place (course/site/runtime/btlab.mjs).
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from typing import Any

from btlab.trees.errors import TreeError

IN_BROWSER = sys.platform == "emscripten"


def wasm() -> ModuleType:
    """Return the module that has Graphviz, GEOS and an alarm."""
    try:
        return import_module("btlab_wasm")
    except ImportError:
        raise TreeError(
            "In a browser, btlab needs the Graphviz and GEOS that `btlab site` packs with it. "
            "Open this notebook on a site that was built by that command."
        ) from None


def needs_desktop(what: str, instead: str) -> None:
    """Refuse, in a browser, something that cannot work there."""
    if IN_BROWSER:
        raise TreeError(f"{what} does not work in a browser. {instead}")


@contextmanager
def pretending_pillow() -> Iterator[None]:
    """Let ipycanvas be imported. It asks for Pillow, but only for calls that btlab never makes."""
    if not IN_BROWSER or find_spec("PIL"):
        yield
        return
    sys.modules["PIL"] = SimpleNamespace(Image=None)  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["PIL"]


def mend_kernel(shell: Any) -> None:
    """Make JupyterLite's kernel behave as the desktop's does."""
    hook = shell.displayhook
    finish = hook.finish_displayhook
    # It would add an empty output after any value that displays itself, such as a check's result.
    hook.finish_displayhook = lambda: finish() if hook.data else None
    _keep_nulls(import_module("comm").create_comm, import_module("pyodide.ffi").jsnull)


def _keep_nulls(comm: Any, null: object) -> None:
    """The kernel drops each None on its way to a widget, which would leave hidden parts hidden."""

    def with_nulls(data: object) -> object:
        if isinstance(data, dict):
            return {key: with_nulls(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [with_nulls(value) for value in data]
        return null if data is None else data

    def publish_msg(self: Any, kind: str, data: object = None, *rest: Any, **keys: Any) -> None:
        publish(self, kind, with_nulls(data or {}), *rest, **keys)

    publish, comm.publish_msg = comm.publish_msg, publish_msg
