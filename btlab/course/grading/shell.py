"""What a notebook expects of IPython, without the cost of importing it."""

import ast
import builtins
import codeop
import inspect
import runpy
import shlex
import sys
from pathlib import Path
from types import ModuleType

from btlab.course.checks.tally import progress
from btlab.course.predicting import predict
from btlab.experiments.api import sweep
from btlab.views.api import compare, debug, draw, export, playground

VIEW_IDS = set(map(id, (compare, debug, draw, export, playground, predict, progress, sweep)))


class Shell:
    """Runs statements in a fresh `__main__`, and passes over magics that define nothing."""

    def __init__(self) -> None:
        sys.modules["__main__"] = main = ModuleType("__main__")
        self.names = vars(main)
        self._compile = codeop.Compile()  # It remembers `from __future__ import`.
        self._compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        vars(builtins).update(get_ipython=lambda: self, display=self.system)

    def run(self, statement: ast.stmt, filename: str) -> None:
        """Run a statement, unless all it does is to show a view or the arena's ladder."""
        match statement:
            case ast.Expr(ast.Call(ast.Name(name))) if id(self.names.get(name)) in VIEW_IDS:
                return
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("Arena"), "ladder"))):
                return
        code = self._compile(ast.Module([statement], []), filename, "exec")  # type: ignore[arg-type]
        result = eval(code, self.names)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            asyncio.run(result)

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "run":
            self.names.update(runpy.run_path(shlex.split(line)[-1], self.names, "__main__"))

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            *options, path = shlex.split(line)
            with Path(path).open("a" if options else "w", encoding="utf-8") as file:
                file.write(body)

    def system(self, *_: object, **__: object) -> None:
        """Pass over a `!command`, or a call of `display`."""

    def getoutput(self, _: str) -> list[str]:
        return []
