"""Short names for functions and values, to write on nodes, and whose they are."""

import ast
import linecache
from functools import lru_cache, partial
from reprlib import repr as brief
from types import CodeType


def is_built_in(code: object) -> bool:
    """Say whether a class or a function is part of btlab."""
    return str(getattr(code, "__module__", "")).startswith("btlab.")


def label(thing: object) -> str:
    """Name a function, by its source if it is a lambda, or abbreviate any other value.

    >>> label(partial(round, ndigits=2))
    'round(ndigits=2)'
    """
    if isinstance(thing, partial):
        arguments = [label(value) for value in thing.args]
        arguments += [f"{key}={label(value)}" for key, value in thing.keywords.items()]
        return f"{label(thing.func)}({', '.join(arguments)})"
    if not callable(thing):
        return brief(thing)
    name: str = getattr(thing, "__name__", type(thing).__name__)
    if name == "<lambda>" and hasattr(thing, "__code__"):
        return lambda_source(thing.__code__)[1] or "lambda"
    return name


@lru_cache(maxsize=1024)
def lambda_source(code: CodeType) -> tuple[str, str]:
    """Return the text of a compiled lambda and of its body, or "" where that cannot be had."""
    source = "".join(linecache.getlines(code.co_filename))
    found = [node for node in _lambdas(source) if node.lineno == code.co_firstlineno]
    if len(found) > 1:
        found = [node for node in found if _holds(node, code)]
    if not found:
        return "", ""
    innermost = found[-1]
    whole, body = (ast.get_source_segment(source, n) or "" for n in (innermost, innermost.body))
    return whole, ast.unparse(innermost.body) if "\n" in body else body


def _holds(node: ast.Lambda, code: CodeType) -> bool:
    """Say whether every instruction of `code` comes from the body of this lambda."""
    start = node.body.lineno, node.body.col_offset
    end = node.body.end_lineno or 0, node.body.end_col_offset or 0
    inside = [
        start <= (line, column or 0) and (end_line or line, end_column) <= end
        for line, end_line, column, end_column in code.co_positions()
        if line is not None and end_column
    ]
    if not inside:  # Python 3.12 gives no position to a body that is just a constant.
        return ast.unparse(node.body) == repr(code.co_consts[-1])
    return all(inside)


@lru_cache(maxsize=16)
def _lambdas(source: str) -> list[ast.Lambda]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Lambda)]
    except (SyntaxError, ValueError):
        return []
