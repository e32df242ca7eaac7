"""Making sure that a hidden exercise is defined only in hidden lines, and used only there."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from btlab.course.publishing.hidden import hidden_lines, without_hidden
from btlab.course.publishing.imports import Module, origin, statements_of
from btlab.trees import TreeError

NOTEBOOK = "__main__"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Names:
    """What each name in some code is made from. Names are in full, as in "doors.enter".

    Args:
        cells: A notebook's code.
        modules: The teacher's modules.
    """

    def __init__(self, cells: Sequence[str], modules: Mapping[str, Module]) -> None:
        self.imported: dict[str, str] = {}
        self.stars: dict[str, list[str]] = defaultdict(list)
        self.made_from: dict[str, set[str]] = defaultdict(set)
        self.used: dict[str, set[str]] = defaultdict(set)
        """By module, every name that it reads or imports."""
        sources = [(NOTEBOOK, "", cell) for cell in cells]
        sources += [(name, module.package, module.source) for name, module in modules.items()]
        for module, package, source in sources:
            for statement in statements_of(source):
                self.used[module].update(_read(statement, module))
                for node in _outside_definitions(statement):
                    self._note(node, module, package)

    def _note(self, node: ast.AST, module: str, package: str) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = f"{origin(node, package)}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                if name == "*":
                    self.stars[module].append(above[:-1])
                else:
                    self.imported[f"{module}.{alias.asname or name}"] = above + name
                    self.used[module].add(above + name)
        elif isinstance(node, DEFINITIONS):
            self.made_from[f"{module}.{node.name}"].update(_read(node, module))
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.For | ast.comprehension):
            value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else node.iter
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in _read(target, module) if value else ():
                    self.made_from[name].update(_read(value or target, module))

    def resolve(self, name: str, depth: int = 20) -> str:
        """Return the name under which a thing was defined, by following imports."""
        parts = name.split(".")
        for length in range(len(parts), 1, -1) if depth else ():
            head, rest = ".".join(parts[:length]), parts[length:]
            if head in self.imported and self.imported[head] != head:
                return self.resolve(".".join([self.imported[head], *rest]), depth - 1)
            for star in self.stars[".".join(parts[: length - 1])]:
                found = self.resolve(".".join([star, *parts[length - 1 :]]), depth // 2)
                if found in self.made_from:
                    return found
            if head in self.made_from:
                return head
        return name

    def exercises_behind(self, names: Iterable[str]) -> set[str]:
        """Return the definitions of exercises that the names stand for, or are made from."""
        found, seen, waiting = set(), set(), list(names)
        while waiting:
            if (name := self.resolve(waiting.pop())) not in seen:
                seen.add(name)
                parts = self.made_from.get(name, set())
                if any(self.resolve(part).endswith(".exercise") for part in parts):
                    found.add(name)
                else:
                    waiting += parts
        return found

    def checked(self, cells: Iterable[str], *, hidden: bool) -> Iterator[str]:
        """Yield the names that the hidden lines, or else the others, give to `check`."""
        for cell in cells:
            lines = hidden_lines(cell)
            for node in (node for statement in statements_of(cell) for node in ast.walk(statement)):
                if isinstance(node, ast.Call) and (node.lineno in lines) == hidden:
                    called = self.resolve(f"{NOTEBOOK}.{ast.unparse(node.func)}")
                    given = [*node.args[:1], *(it for it in node.keywords if it.arg == "exercise")]
                    for part in given if called.endswith(".check") else ():
                        yield from _read(part, NOTEBOOK)


def refuse_leaks(
    solved: Sequence[str],
    modules: Mapping[str, Module],
    released: Sequence[str],
    copies: Mapping[str, Module],
) -> None:
    """Raise an error if students would get a hidden exercise, or lack something that they need.

    Args:
        solved: The code cells of the solved notebook.
        modules: The modules behind those cells.
        released: The code cells that students get.
        copies: The modules that students get.
    """
    whole, given = Names(solved, modules), Names(released, copies)
    shown = Names(list(map(without_hidden, solved)), modules)
    secret = whole.exercises_behind(whole.checked(solved, hidden=True))
    secret -= shown.exercises_behind(shown.checked(solved, hidden=False))

    def place(module: str) -> str:
        return modules[module].path.name if module in modules else "the notebook"

    for module, _, name in sorted(each.rpartition(".") for each in secret & given.made_from.keys()):
        raise TreeError(
            f"only hidden lines check `{name}`, but students would get its code in "
            f"{place(module)}. Put ### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS round its "
            "definition, or move it to a module that only hidden lines import."
        )
    for user, names in given.used.items():
        lost = {whole.resolve(it) for it in names if given.resolve(it) not in given.made_from}
        for module, _, name in sorted(it.rpartition(".") for it in lost & whole.made_from.keys()):
            if module in copies and module != user:
                raise TreeError(
                    f"{place(user)} uses `{name}` outside hidden lines, but students' "
                    f"{place(module)} would not have it. Put ### BEGIN HIDDEN TESTS and ### END "
                    "HIDDEN TESTS round the lines that import or use it too."
                )


def _read(node: ast.AST, module: str) -> Iterator[str]:
    """Yield each name in the code, with its attributes, as in "__main__.doors.enter"."""
    root = node
    while isinstance(root, ast.Attribute):
        root = root.value
    if isinstance(root, ast.Name):
        yield f"{module}.{ast.unparse(node)}"
    else:
        for child in ast.iter_child_nodes(node):
            yield from _read(child, module)


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in () if isinstance(node, DEFINITIONS) else ast.iter_child_nodes(node):
        yield from _outside_definitions(child)
