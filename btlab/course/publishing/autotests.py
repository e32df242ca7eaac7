"""Writing the tests that nbgrader's AUTOTEST marks ask for, by running the solved notebook."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from btlab.course.publishing.hidden import without_hidden
from btlab.course.publishing.marks import AUTOTEST
from btlab.course.publishing.student_cells import autotest_lines, blaming
from btlab.trees import TreeError

Evaluate = Callable[[str], str]
MEND = "Mend the notebook or autotests.yml."
UNFAIR = (
    "So a right answer would fail. Test only values that are the same in every run and need no "
    "hidden lines, or mend autotests.yml."
)


def expand_autotests(notebook: Any, source: Path) -> None:
    """Replace each mark that students would get by its tests, and see that the solutions pass."""
    cells = []
    for index, cell in enumerate(notebook.cells):
        with blaming(place := f"cell {index + 1} of {source.name}"):
            if cell.cell_type == "code":
                cells.append((index, cell, place, autotest_lines(cell)))
    if not (asking := [place for _, _, place, marks in cells if marks]):
        return
    with blaming(asking[0]):
        recipe = _recipe(source, notebook.metadata.get("kernelspec", {}).get("name"))
    # Each seed gives sets another order, and the same order in every release.
    with _kernel(source.parent, hash_seed=1, fix=MEND) as run:
        for index, cell, place, marks in cells:
            with blaming(place):
                cell.source = _expanded(cell.source, index, marks, recipe, partial(run, cell))
    with _kernel(source.parent, hash_seed=2, fix=UNFAIR) as run:
        for _, cell, place, _ in cells:
            with blaming(f"a second run of {place}, with the generated tests"):
                run(cell, without_hidden(cell.source))


def _expanded(source: str, index: int, marks: list[int], recipe: Any, evaluate: Evaluate) -> str:
    """Run one cell, and return it with tests in place of the lines that `marks` numbers."""
    salt = int(sha256(f"{source}{index}".encode(errors="replace")).hexdigest(), 16) % 10**6
    lines, written, done = source.split("\n"), [], 0
    for number, line in enumerate(lines):
        mark = AUTOTEST.match(line)
        snippets = list(filter(None, map(str.strip, mark["snippets"].split(";")))) if mark else []
        is_hashed = bool(mark and mark["hashed"])
        if number in marks:
            if is_hashed and not recipe.get("hash"):
                raise TreeError(f"line {number + 1} is HASHED. Add `hash` to autotests.yml.")
            evaluate("\n".join(lines[done:number]))
            done = number + 1
            if number == marks[0] and recipe.get("setup"):
                evaluate(recipe["setup"])
                written.append(recipe["setup"])
            for count, snippet in enumerate(snippets, salt + 1):
                tests = _tests(snippet, f"{count:x}" if is_hashed else "", recipe, evaluate)
                try:
                    written += [*tests, ""]
                except TreeError as error:
                    raise TreeError(f"line {number + 1} tests `{snippet}`, and {error}") from error
        else:
            written.append(line)
        salt += is_hashed * len(snippets)  # nbgrader counts the hidden ones too.
    evaluate("\n".join(lines[done:]))
    return "\n".join(written + ([recipe["success"]] if marks and recipe.get("success") else []))


def _tests(snippet: str, salt: str, recipe: Any, evaluate: Evaluate) -> Iterator[str]:
    """Yield the tests that suit the type of one expression. With a salt, they are hashed."""
    kind = evaluate(_fill(recipe["dispatch"], snippet=snippet))
    for each in recipe["templates"].get(kind, recipe["templates"]["default"]):
        code = _fill(recipe["normalize"], snippet=_fill(each["test"], snippet=snippet))
        code = _fill(recipe["hash"], snippet=code, salt=salt) if salt else code
        message = _fill(each["fail"], snippet=snippet).replace('"', r"\"")
        yield _fill(recipe["check"], snippet=code, value=evaluate(code), message=message)


def _fill(template: str, **values: str) -> str:
    from jinja2 import StrictUndefined, Template

    try:
        return str(Template(template, undefined=StrictUndefined).render(values))
    except Exception as error:  # A template's expressions may raise anything.
        raise TreeError(f"{template!r} fails ({error}). Mend it in autotests.yml.") from error


def _recipe(source: Path, kernel: str | None) -> Any:
    """Return the part of the nearest autotests.yml that is for this kernel."""
    import fastjsonschema
    import yaml

    def having(**keys: object) -> dict[str, object]:
        return {"type": "object", "required": list(keys), "properties": keys}

    text = {"type": "string"}
    tests = {"type": "array", "minItems": 1, "items": having(test=text, fail=text)}
    templates = having(default=tests) | {"additionalProperties": tests}
    part = having(dispatch=text, normalize=text, check=text, templates=templates)
    part["patternProperties"] = {"^(setup|hash|success)$": {"type": ["string", "null"]}}

    folders = source.parent, source.parent.resolve().parent, Path.cwd()
    if not (path := next(filter(Path.is_file, (it / "autotests.yml" for it in folders)), None)):
        raise TreeError(f"AUTOTEST needs nbgrader's autotests.yml. Put yours in {source.parent}.")
    try:
        with path.open("rb") as file:
            parts = yaml.safe_load(file)
        name = kernel if isinstance(parts, dict) and kernel in parts else "python3"
        return fastjsonschema.validate(having(**{str(name): part}), parts)[name]
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split()).removeprefix("data.")
        raise TreeError(f"AUTOTEST cannot use {path}: {cause}. Mend that file.") from error


@contextmanager
def _kernel(folder: Path, hash_seed: int, fix: str) -> Iterator[Callable[[Any, str], str]]:
    """Yield a function that runs code for a cell, and returns the text of its value."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError
    from nbformat import from_dict

    def run(cell: Any, code: str) -> str:
        piece = from_dict({**cell, "source": code, "outputs": []})  # type: ignore[no-untyped-call]
        try:
            shown = [it.data for it in client.execute_cell(piece, 0).outputs if "data" in it]
        except CellExecutionError as error:
            raise TreeError(f"the code raised {error.ename}: {error.evalue}. {fix}") from None
        except DeadKernelError:
            raise TreeError(f"the code stopped the kernel. {MEND}") from None
        return str(shown[-1].get("text/plain") if shown else None).strip('"').strip("'")

    scratch = from_dict({"cells": [{}], "metadata": {}})  # type: ignore[no-untyped-call]
    client = NotebookClient(scratch, kernel_name="python3", extra_arguments=["--log-level=ERROR"])
    env = {"BTLAB_PROGRESS": "off", "PYTHONHASHSEED": str(hash_seed)}
    with client.setup_kernel(cwd=folder, env=os.environ | env):
        yield run
