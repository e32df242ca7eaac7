"""The one place where Graphviz runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from xml.etree import ElementTree as XML

import graphviz

from btlab.trees import TreeError
from btlab.trees.browser import IN_BROWSER, wasm


@lru_cache(maxsize=128)
def render(dot: str, file_format: str) -> bytes:
    """Lay out a graph, with the Graphviz in pygraphviz's wheel or else with the system's."""
    if IN_BROWSER:
        return str(wasm().layout(dot, file_format)).encode()
    try:
        import pygraphviz
    except ImportError:
        return _with_system_graphviz(dot, file_format)
    with _no_stderr():
        return bytes(pygraphviz.AGraph(string=dot).draw(format=file_format, prog="dot"))


def parse_svg(dot: str) -> tuple[XML.Element, dict[str, XML.Element]]:
    """Lay out a graph, and return its SVG without ids, and the groups that had them."""
    document = XML.fromstring(render(dot, "svg"))
    groups = {}
    for element in document.iter():
        element.tag = element.tag.rpartition("}")[2]
        if "id" in element.attrib:
            groups[element.attrib.pop("id")] = element
    for group in groups.values():
        for title in group.findall("title"):
            group.remove(title)
    *_, width, height = document.attrib["viewBox"].split()
    document.attrib.update(xmlns="http://www.w3.org/2000/svg", width=width, height=height)
    return document, groups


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
