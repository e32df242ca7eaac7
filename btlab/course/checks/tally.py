"""What a student has done so far, and how a notebook shows it."""

import os
from contextlib import suppress
from pathlib import Path
from reprlib import repr as brief
from types import ModuleType
from typing import NamedTuple
from urllib.parse import quote

from btlab.course.checks.exercises import Exercise
from btlab.course.checks.journal import Entry, Journal
from btlab.course.copies.versions import latest_work, waiting
from btlab.course.syllabus import lessons
from btlab.templates import render
from btlab.trees import TreeError
from btlab.views.markup.pieces import sentence_html
from btlab.views.theme import STYLES

_DISPLAYED: set[ModuleType | None] = set()
"""The lessons whose tallies this kernel has put on the page. None is the whole course."""


class _Task(NamedTuple):
    """An exercise, and how far the student has got with it."""

    title: str
    mark: str
    state: str
    words: str

    @property
    def done(self) -> bool:
        return self.state == "success"


class _Row(NamedTuple):
    """A lesson, with the address of its notebook if that is in the course folder."""

    module: str
    title: str
    link: str
    tasks: list[_Task]

    @property
    def done(self) -> int:
        return sum(task.done for task in self.tasks)

    @property
    def left(self) -> list[_Task]:
        return [task for task in self.tasks if not task.done]


def progress(lesson: ModuleType | None = None) -> "Progress":
    """Show which exercises have been passed, and where to carry on.

    `check` keeps its results in the course folder, so they outlast the kernel. An exercise that has
    been passed once stays passed. A tally on the page updates itself after each later check.

    Args:
        lesson: A module of exercises, such as `lesson04`, to list them one by one. By default, all
            the lessons of the course are shown.

    >>> from btlab.course import lesson01
    >>> progress(lesson01).total
    2
    """
    if lesson is not None and not (isinstance(lesson, ModuleType) and _exercises(lesson)):
        given = lesson.__name__ if isinstance(lesson, ModuleType) else brief(lesson)
        raise TreeError(
            f"progress was given {given}, which is not a module of exercises. Write "
            "progress(lesson04) after `from btlab.course import lesson04`, or progress() for the "
            "whole course."
        )
    return Progress(Journal(Path.cwd()), lesson)


def remember(exercise: Exercise, status: str) -> None:
    """Keep what came of a check, and bring the tallies on the page up to date."""
    if status == "unanswered":
        return
    with suppress(FileNotFoundError):  # The notebook's folder has been deleted.
        Journal(Path.cwd()).add(Entry(exercise.module, exercise.name, status))
        for lesson in _DISPLAYED:
            _display(Progress(Journal(Path.cwd()), lesson), lesson, update=True)


class Progress:
    """What `progress` returns. A notebook shows it as a tally, with links to the lessons.

    Args:
        journal: The results so far.
        lesson: The module whose exercises are counted, or None for the whole course.
    """

    def __init__(self, journal: Journal, lesson: ModuleType | None = None) -> None:
        self._lesson, self._caveat = lesson, journal.caveat
        course = [_row(journal, each.module, each.title, each.file) for each in lessons()]
        self._rows = course
        offered = waiting(journal.course) if journal.course and not lesson else []
        self._updated = [(path.name, _link(path, journal)) for path in offered]
        if lesson:
            own = [row for row in course if row.module == lesson.__name__]
            self._rows = own or [_row(journal, lesson, lesson.__name__)]
        order = [row.module for row in course]
        worked_on = [entry.module for entry in journal.entries if entry.module in order]
        latest = lesson.__name__ if lesson else (worked_on or order)[-1 if worked_on else 0]
        self._started, self._next = bool(worked_on), None
        if latest in order:  # Students may skip lessons, so look onwards from there first.
            start = order.index(latest)
            self._next = next((row for row in course[start:] + course[:start] if row.left), None)

    @property
    def passed(self) -> int:
        """How many of the exercises have been passed."""
        return sum(row.done for row in self._rows)

    @property
    def total(self) -> int:
        """How many exercises there are."""
        return sum(len(row.tasks) for row in self._rows)

    @property
    def _heading(self) -> str:
        return f"{self.passed} of {self.total} exercise{'s' * (self.total != 1)} passed."

    @property
    def _advice(self) -> tuple[str, _Row | None]:
        """Return some words, and the lesson that ends their sentence if there is one."""
        if self._lesson and self.passed < self.total:
            return "", None
        if self._next is None:
            return f"You have finished {'this lesson' if self._lesson else 'the course'}.", None
        return "Carry on with" if self._started else "Start with", self._next

    def __repr__(self) -> str:
        words, row = self._advice
        lines = [" ".join(filter(None, [self._heading, words, row and f"{row.title}."]))]
        if self._lesson:
            lines += [f"{task.mark} {task.title}: {task.words}" for task in self._rows[0].tasks]
        else:
            lines += [f"{row.title}: {row.done} of {len(row.tasks)}" for row in self._rows]
        lines += [f"A new version is beside your work: {name}" for name, _ in self._updated]
        return "\n".join(filter(None, [*lines, self._caveat]))

    def _repr_html_(self) -> str:
        words, row = self._advice
        texts = {"heading": self._heading, "advice": words, "caveat": self._caveat}
        parts = {"next": row, "rows": self._rows, "by_exercise": self._lesson is not None}
        look = {"styles": STYLES, "sentence": sentence_html}
        return render("course/checks/tally.html", **texts, **parts, **look, updated=self._updated)

    def _ipython_display_(self) -> None:
        _DISPLAYED.add(self._lesson)
        _display(self, self._lesson)


def output_data(tally: Progress) -> dict[str, str]:
    """Return a tally as the data of a cell's output."""
    return {"text/html": tally._repr_html_(), "text/plain": repr(tally)}


def _display(tally: Progress, lesson: ModuleType | None, *, update: bool = False) -> None:
    from IPython.display import display

    name = f"btlab-progress-{lesson.__name__ if lesson else 'course'}"
    display(output_data(tally), raw=True, display_id=name, update=update)  # type: ignore[no-untyped-call]


def _exercises(module: ModuleType) -> list[Exercise]:
    found = (value for value in vars(module).values() if isinstance(value, Exercise))
    return [each for each in dict.fromkeys(found) if each.module == module.__name__]


def _row(journal: Journal, module: ModuleType, title: str, file: str | None = None) -> _Row:
    folders = [journal.here, *([journal.course / "tutorials"] if journal.course else [])]
    found = [folder / file for folder in folders if file and (folder / file).is_file()]
    link = _link(latest_work(found[0], journal.course), journal) if found else ""
    return _Row(module.__name__, title, link, [_task(journal, x) for x in _exercises(module)])


def _link(path: Path, journal: Journal) -> str:
    return quote(Path(os.path.relpath(path, journal.here)).as_posix())


def _task(journal: Journal, exercise: Exercise) -> _Task:
    title, statuses = exercise.title.rstrip("."), journal.statuses(exercise.module, exercise.name)
    if not statuses:
        return _Task(title, "○", "skipped", "not answered yet")
    if "passed" not in statuses:
        return _Task(title, "✗", "failure", "tried, and not passed yet")
    later = "" if statuses[-1] == "passed" else " earlier, though your latest answer did not"
    return _Task(title, "✓", "success", f"passed{later}")
