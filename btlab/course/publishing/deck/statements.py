"""Picking statements out of a cell's code, to leave them off a slide or a page."""

import ast
import re
from collections.abc import Callable, Sequence
from typing import Any

FOR_STUDENTS = {"check", "progress"}
Pick = Callable[[list[ast.stmt]], list[ast.stmt]]


def for_students(cells: Sequence[Any]) -> Pick:
    """Return what picks the calls of `check` and `progress`, unless the cells define their own."""
    own = {name for cell in cells for name in re.findall(r"^def (\w+)", cell.source, re.MULTILINE)}
    return lambda body: [it for it in body if called(it) in FOR_STUDENTS - own]


def without(source: str, pick: Pick) -> str:
    """Return the code less the statements that `pick` returns, if they have lines of their own."""
    try:
        body = ast.parse(source).body
    except SyntaxError:  # It may have magics, which only the kernel understands.
        return source
    picked = pick(body)
    kept = {line for statement in body if statement not in picked for line in lines_of(statement)}
    cut = {line for it in picked if kept.isdisjoint(lines_of(it)) for line in lines_of(it)}
    lines = [line for number, line in enumerate(source.split("\n"), 1) if number not in cut]
    return "\n".join(lines).strip("\n") if cut else source


def lines_of(statement: ast.stmt) -> range:
    first = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])
    return range(first, (statement.end_lineno or first) + 1)


def called(statement: ast.stmt) -> str | None:
    """Return the name of the function, if the statement is only a call of it."""
    match statement:
        case ast.Expr(
            ast.Call(ast.Name(name))
            | ast.Call(ast.Attribute(ast.Call(ast.Name(name)), "require"))
            | ast.Call(ast.Attribute(ast.Name("course") | ast.Attribute(attr="course"), name))
        ):
            return name
    return None


def plumbing(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the imports, and what sets a prediction's question, options and answer."""
    asks = [statement for statement in body if called(statement) == "predict"]
    names: set[str] = set()
    for ask in asks:
        match ask:
            case ast.Expr(ast.Call(args=[question, subject], keywords=options)):
                names |= {ast.unparse(it) for it in [question, *(each.value for each in options)]}
                names -= {ast.unparse(subject)}

    def is_plumbing(statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign([ast.Name(name)]) | ast.FunctionDef(name):
                return name in names
        return isinstance(statement, ast.Import | ast.ImportFrom) or statement in asks

    return list(filter(is_plumbing, body))
