"""Finding the code that cannot run until a student has answered an exercise."""

import ast
import re
import symtable
from collections.abc import Iterator
from contextlib import suppress

from btlab.course.publishing.deck.statements import lines_of
from btlab.course.publishing.imports import statements_of

BLANK = re.compile(r"# *your (answer|code) here|^ *\w+ *= *\.\.\. *(#.*)?$", re.I | re.MULTILINE)
"""The blanks that `btlab release` and nbgrader write, and those that are written by hand."""
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Unanswered:
    """Follows the missing answers through a notebook, from name to name.

    >>> missing = Unanswered()
    >>> missing.cut("low = ...  # Your answer here\\nhigh = 9")
    'pass\\nhigh = 9'
    >>> missing.cut("gap = high - low"), missing.cut("print(gap)"), missing.cut("print(high)")
    ('pass', 'pass', 'print(high)')
    """

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._calls: dict[str, set[str]] = {}
        """The names that each function or class will look up when it is used."""

    def cut(self, source: str) -> str:
        """Return the next cell's code, with `pass` for each statement that needs an answer."""
        lines = source.split("\n")
        blanks = {number for number, line in enumerate(lines, 1) if BLANK.search(line)}
        body = statements_of(source)
        # A blank that stands between the statements may be meant to change any of their values.
        is_loose = bool(blanks.difference(*map(lines_of, body)))
        for statement in body:
            reads, binds = _names_in(statement)
            span = lines_of(statement)
            is_import = isinstance(statement, ast.Import | ast.ImportFrom)
            is_blank = (is_loose and not is_import) or not blanks.isdisjoint(span)
            if is_blank or self._needs_answer(reads):
                self.names |= binds | set(_changed_by(statement))
                lines[span.start - 1 : span.stop - 1] = ["pass", *[""] * (len(span) - 1)]
            else:
                self.names -= binds
                is_later = isinstance(statement, DEFINITIONS)
                self._calls |= dict.fromkeys(binds, reads if is_later else set())
        return "\n".join(lines)

    def _needs_answer(self, reads: set[str]) -> bool:
        while more := set().union(*(self._calls.get(name, ()) for name in reads)) - reads:
            reads = reads | more
        return not self.names.isdisjoint(reads)


def _names_in(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """Return the global names that a statement reads, and those that it sets."""
    reads, binds = set[str](), set[str]()
    with suppress(SyntaxError):  # The kernel will say what is wrong with it.
        top = symtable.symtable(ast.unparse(statement), "cell", "exec")
        binds = {it.get_name() for it in top.get_symbols() if it.is_assigned() or it.is_imported()}
        scopes = [top]
        for scope in scopes:
            scopes += scope.get_children()
            used = (it for it in scope.get_symbols() if it.is_referenced())
            reads |= {it.get_name() for it in used if scope is top or it.is_global()}
    if isinstance(statement, ast.AugAssign):
        reads |= binds
    if isinstance(statement, ast.For | ast.With):
        reads -= set(_targets(statement))
    return reads, binds


def _targets(statement: ast.For | ast.With) -> Iterator[str]:
    heads = [statement.target] if isinstance(statement, ast.For) else statement.items
    for node in (node for head in heads for node in ast.walk(head)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """Yield `world` for `world.add(it)`, `world.size = it` and `world["fox"].tree = it`."""
    for node in [] if isinstance(statement, DEFINITIONS) else ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                pass
            case ast.Attribute(owner, ctx=ast.Store()) | ast.Subscript(owner, ctx=ast.Store()):
                pass
            case _:
                continue
        while isinstance(owner, ast.Attribute | ast.Subscript):
            owner = owner.value
        if isinstance(owner, ast.Name):
            yield owner.id
