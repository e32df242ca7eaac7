"""Replacing the solutions in one cell by blanks that still run."""

import ast
import re
from collections.abc import Iterator

from btlab.course.publishing.imports import parse_cell
from btlab.course.publishing.marks import SOLUTION, regions
from btlab.trees import TreeError

BLANK = re.compile(r"((raise \w+|pass|\.\.\.)  )?# Your (answer|code) here$", re.MULTILINE)
"""Matches each blank that `blank_code` writes."""
PROMPT = "*Your answer here.*"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.ClassDef)


def blank_text(source: str) -> str:
    """Return a markdown or raw cell with a prompt in place of each solution."""
    lines = source.split("\n")
    for block in reversed(regions(lines, SOLUTION)):
        lines[block.start : block.stop] = [_indent(lines[block.start]) + PROMPT]
    return "\n".join(lines)


def blank_code(source: str) -> str:
    r"""Return a code cell with each solution replaced by what fits its place.

    >>> blank_code("### BEGIN SOLUTION\nlow = 20\n### END SOLUTION")
    'low = ...  # Your answer here'
    """
    lines = source.split("\n")
    if not (blocks := regions(lines, SOLUTION)):
        return source
    statements = list(_statements(_parse(source, "it is not valid Python")))
    spans: list[range] = []
    for block in blocks:
        cut = [_lines(node) for node, _ in statements if _cuts(block, node)]
        span = _cover(block, *cut)
        while spans and spans[-1].stop > span.start:
            span = _cover(spans.pop(), span)
        spans.append(span)
    for span in reversed(spans):
        inside = [(node, scope) for node, scope in statements if _lines(node).start in span]
        code = (line for line in lines[span.start : span.stop] if line.strip()[:1] not in "#")
        indent = _indent(next(code, lines[span.start]))
        blank = [indent + _blank(inside, nested=bool(indent))]
        if span not in blocks:
            outline = _outline(lines, span, blocks, indent)
            # In this order, an outline that is filled in wins over a blank that is left behind.
            blank = outline + blank if "raise " in blank[0] else blank + outline
        lines[span.start : span.stop] = blank
    blanked = "\n".join(lines)
    _parse(blanked, "it is not valid Python without its solution")
    return blanked


def has_blank(source: str) -> bool:
    """Say whether a cell has a blank that has not been filled in.

    >>> has_blank("low = ...  # Your answer here"), has_blank("low = 20  # Your answer here")
    (True, False)
    """
    blanks = (BLANK.search(line.strip()) for line in source.split("\n"))
    return PROMPT in source or any(it and (it[1] or not it.start()) for it in blanks)


def _parse(source: str, complaint: str) -> ast.Module:
    try:
        return parse_cell(source)
    except SyntaxError as error:
        raise TreeError(
            f"{complaint} ({error.msg}). Put the marks round whole statements that run."
        ) from error


def _statements(
    node: ast.AST, scope: ast.AST | None = None
) -> Iterator[tuple[ast.stmt, ast.AST | None]]:
    """Yield every statement in order, with the function or class that it belongs to."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child, scope
        yield from _statements(child, child if isinstance(child, SCOPES) else scope)


def _parts(node: ast.AST) -> Iterator[ast.expr | ast.arg]:
    """Yield a statement's own expressions, without those of the statements under it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr | ast.arg):
            yield child
        if not isinstance(child, ast.stmt | ast.comprehension):
            yield from _parts(child)


def _lines(node: ast.stmt | ast.expr | ast.arg) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first - 1, node.end_lineno or first)


def _cover(*spans: range) -> range:
    return range(min(span.start for span in spans), max(span.stop for span in spans))


def _cuts(block: range, statement: ast.stmt) -> bool:
    """Say whether the block holds some of the statement itself, and not just of its body."""
    parts = [_lines(part) for part in _parts(statement)]
    overlaps = any(part.start < block.stop and block.start < part.stop for part in parts)
    return overlaps or _lines(statement).start in block


def _blank(inside: list[tuple[ast.stmt, ast.AST | None]], *, nested: bool) -> str:
    scope = inside[0][1] if inside else None
    if isinstance(scope, FUNCTIONS):
        return "raise NotImplementedError  # Your code here"
    if scope:
        return "pass  # Your code here"
    if names := [name for node, owner in inside if not owner for name in _binds(node)]:
        return f"{names[-1]} = ...  # Your answer here"
    return "pass  # Your answer here" if nested and inside else "# Your answer here"


def _binds(statement: ast.stmt) -> list[str]:
    if isinstance(statement, SCOPES):
        return [statement.name]
    names = (part for part in _parts(statement) if isinstance(part, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _outline(lines: list[str], span: range, blocks: list[range], indent: str) -> list[str]:
    """Return a statement with holes in it as comments, since no filler suits every call."""
    outline = []
    for index in span:
        block = next((block for block in blocks if index in block), None)
        if block is None:
            outline.append(lines[index])
        elif index == block.start:
            outline.append(_indent(lines[index]) + "...")
    return [f"{indent}# {line.removeprefix(indent)}".rstrip() for line in outline]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
