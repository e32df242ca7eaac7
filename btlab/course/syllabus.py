"""Where the course's own notebooks are, and which lessons it has."""

import json
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

# A wheel carries tutorials/ and notebooks/ inside the package. A checkout has them at its top.
_PACKAGED = Path(__file__).parent / "material"
MATERIAL = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]


class Lesson(NamedTuple):
    """One of the course's lessons, known by the file name of its notebook."""

    file: str

    @property
    def module(self) -> ModuleType:
        """The module that holds its exercises."""
        return import_module(f"btlab.course.lesson{self.file[:2]}")

    @property
    def title(self) -> str:
        """The notebook's first heading, such as "2. Sequence"."""
        notebook = json.loads((MATERIAL / "tutorials" / self.file).read_bytes())
        return "".join(notebook["cells"][0]["source"]).partition("\n")[0].lstrip("# ")


@cache
def lessons() -> tuple[Lesson, ...]:
    """Return the lessons in order, without the welcome page."""
    found = sorted(MATERIAL.glob("tutorials/[0-9][0-9]-*.ipynb"))
    return tuple(Lesson(path.name) for path in found if not path.name.startswith("00"))
