"""Finding the lesson's demonstrations, which need not be run again for every student.

Most of a lesson's time goes on recordings that no answer uses. They work on copies, so leaving one
out changes nothing but the names that it binds.
"""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from btlab.course.grading.job import Cell

SIMULATORS = {"compare", "debug", "draw", "export", "playground", "predict", "record"}


class Demo(NamedTuple):
    """A statement that simulates, or that reads what a simulation gave."""

    line: int
    column: int
    reads: set[str]
    changes: set[str]


class Demos:
    """The demonstrations of a lesson, by the source of their cell."""

    def __init__(self, lesson: Iterable[Cell] = ()) -> None:
        self.demos: dict[str, list[Demo]] = {}
        self.other_reads: dict[str, set[str]] = {}
        simulated = set(SIMULATORS)
        for cell in lesson:
            with suppress(SyntaxError):
                demos, others = [], set()
                for statement in ast.parse(cell.source).body:
                    names = [x for x in ast.walk(statement) if isinstance(x, ast.Name)]
                    reads = {name.id for name in names}
                    if reads & simulated:
                        changes = _changes(statement)
                        demos.append(Demo(statement.lineno, statement.col_offset, reads, changes))
                        simulated |= changes
                    else:
                        others |= {name.id for name in names if isinstance(name.ctx, ast.Load)}
                self.demos[cell.source], self.other_reads[cell.source] = demos, others

    def unused(self, cells: list[Cell], variables: Iterable[str]) -> list[str]:
        """Return the steps of unedited demonstrations on which nothing else in `cells` depends."""
        needed = set(variables)
        idle: dict[str, Demo] = {}
        for cell in cells:
            if cell.source in self.demos:
                needed |= self.other_reads[cell.source]
                idle |= {cell.step(x.line, x.column): x for x in self.demos[cell.source]}
            else:
                needed.update(re.findall(r"\w+", cell.source))
        while used := [step for step, demo in idle.items() if demo.changes & needed]:
            for step in used:
                needed |= idle.pop(step).reads
        return list(idle)


def _changes(node: ast.AST) -> set[str]:
    """Return the names that a statement binds, assigns into, or calls a method of by itself."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.alias():
            return {node.asname or node.name.partition(".")[0]}
        case ast.comprehension():
            return set()
        case (
            ast.Name(ctx=ast.Store())
            | ast.Attribute(ctx=ast.Store())
            | ast.Subscript(ctx=ast.Store())
            | ast.Expr(ast.Call(ast.Attribute()))
        ):
            while isinstance(node, ast.Expr | ast.Call | ast.Attribute | ast.Subscript):
                node = node.func if isinstance(node, ast.Call) else node.value
            return {node.id} - SIMULATORS if isinstance(node, ast.Name) else set()
    return {name for child in ast.iter_child_nodes(node) for name in _changes(child)}
