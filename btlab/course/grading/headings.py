"""What a lesson calls its exercises."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from btlab.course.grading.job import ExerciseInfo
from btlab.course.notebooks import read_notebook
from btlab.course.publishing.hidden import without_hidden
from btlab.course.publishing.marks import SOLUTION, marks_in


class Task(NamedTuple):
    """One answer that a lesson asks for, with every exercise that judges it."""

    heading: str
    exercises: list[ExerciseInfo]


def tasks_of(solved: Path, exercises: Iterable[ExerciseInfo]) -> list[Task]:
    """Return a task for each variable, named by the heading above the cell that checks it."""
    above = _headings(solved, solved.stat().st_mtime_ns)
    groups: dict[str, list[ExerciseInfo]] = {}
    for exercise in exercises:
        groups.setdefault(exercise.variable, []).append(exercise)
    headings = {}
    for variable, group in groups.items():
        # Hidden checks may be gathered at the end, far from the text that sets the task.
        shown = [exercise for exercise in group if not exercise.is_hidden] or group[:1]
        found = dict.fromkeys(filter(None, (above.get(exercise.cell) for exercise in shown)))
        headings[variable] = "; ".join(found) or shown[0].title
    uses = Counter(headings.values())
    return [
        Task(heading if uses[heading] == 1 else f"{heading} (`{variable}`)", groups[variable])
        for variable, heading in headings.items()
    ]


@lru_cache(maxsize=1)
def _headings(solved: Path, _changed: int) -> dict[int, str]:
    """Return by cell number the last heading that students see above that cell."""
    import mistune
    from bs4 import BeautifulSoup

    found, heading = {}, ""
    for number, cell in enumerate(read_notebook(solved).cells, 1):
        if cell.cell_type == "markdown":
            page = BeautifulSoup(str(mistune.html(_shown(cell.source))), "html.parser")
            for tag in page.select("h1, h2, h3, h4, h5, h6"):
                for code in tag.select("code"):
                    code.replace_with(f"`{code.get_text()}`")
                heading = tag.get_text().strip()
        found[number] = heading
    return found


def _shown(text: str) -> str:
    lines = without_hidden(text).split("\n")
    marks = [mark.line for mark in marks_in(lines) if mark.kind == SOLUTION]
    return "\n".join(lines[: marks[0]] + lines[marks[-1] + 1 :] if marks else lines)
