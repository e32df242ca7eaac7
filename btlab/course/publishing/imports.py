"""Finding the teacher's own modules that some code imports, without running any of it."""

import ast
import re
import tokenize
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.util import resolve_name
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from btlab.trees import TreeError

MAGIC = re.compile(r"^([ \t]*)(?:[\w, ]+=[ \t]*)?(?:%%?[a-z]|![^=]).*|^([ \t]*)[\w.]+\?+$", re.M)


class Module(NamedTuple):
    """A Python file beside a notebook, or in a package there."""

    path: Path
    package: str
    source: str
    encoding: str


def modules_behind(
    cells: Iterable[str], folder: Path, edit: Callable[[Module], str] = lambda module: module.source
) -> dict[str, Module]:
    """Return by name the modules in `folder` that the cells import, directly or through others.

    `edit` returns the source that a module is to have, in which its own imports are looked for.
    """
    found: dict[str, Module] = {}
    wanted = [name for cell in cells for name in _imported(cell, "")]
    while wanted:
        name = wanted.pop()
        if name not in found and (module := _find(name, folder)):
            found[name] = module = module._replace(source=edit(module))
            wanted += _imported(module.source, module.package)
    return dict(sorted(found.items()))


def parse_cell(source: str) -> ast.Module:
    """Parse Python that may have IPython's magics in it."""
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(MAGIC.sub(r"\1\2pass", source))


def statements_of(source: str) -> list[ast.stmt]:
    """Return the statements. Of code with a syntax error, return the lines that parse alone."""
    with suppress(SyntaxError):
        return parse_cell(source).body
    found = []
    for index, line in enumerate(source.split("\n")):
        with suppress(SyntaxError):
            found += ast.increment_lineno(ast.parse(line.strip()), index).body
    return found


def origin(statement: ast.ImportFrom, package: str) -> str:
    """Return the full name of the module after `from`, or nothing if there can be none."""
    with suppress(ImportError):
        return resolve_name("." * statement.level + (statement.module or ""), package)
    return ""


def _imported(source: str, package: str) -> Iterator[str]:
    """Yield every name that an import may load as a module, with the packages above it."""
    for node in (node for statement in statements_of(source) for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = origin(node, package).split(".") if isinstance(node, ast.ImportFrom) else []
            for alias in node.names:
                yield from accumulate([*above, *alias.name.split(".")], "{}.{}".format)


def _find(name: str, folder: Path) -> Module | None:
    stem = folder.joinpath(*name.split("."))
    places = {stem / "__init__.py": name, Path(f"{stem}.py"): name.rpartition(".")[0]}
    for path, package in places.items():
        try:
            if path.is_file() and path.is_relative_to(folder):
                with tokenize.open(path) as file:
                    return Module(path, package, file.read(), file.encoding)
        except OSError as error:
            raise TreeError(f"Cannot read {path}: {error.strerror}. Check its rights.") from error
        except (SyntaxError, UnicodeError) as error:
            raise TreeError(f"Python cannot read {path} as text. Save it as UTF-8.") from error
    return None
