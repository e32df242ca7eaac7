"""The one place where Graphviz runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import graphviz

from btlab.trees import TreeError


@lru_cache(maxsize=128)
def render(dot: str, file_format: str) -> bytes:
    """Lay out a graph, with the Graphviz in pygraphviz's wheel or else with the system's."""
    try:
        import pygraphviz
    except ImportError:
        return _with_system_graphviz(dot, file_format)
    with _no_stderr():
        return bytes(pygraphviz.AGraph(string=dot).draw(format=file_format, prog="dot"))


def _with_system_graphviz(dot: str, file_format: str) -> bytes:
    try:
        return bytes(graphviz.pipe("dot", file_format, dot.encode(), quiet=True))
    except graphviz.ExecutableNotFound:
        raise TreeError(
            "Drawing a tree needs Graphviz. Run `pip install pygraphviz`, or install it from "
            "https://graphviz.org/download/ so that `dot` is on the PATH."
        ) from None


@contextmanager
def _no_stderr() -> Iterator[None]:
    """Hide what Fontconfig says about the system's font settings, which a notebook would show."""
    saved = os.dup(2)
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
