"""What the parent hands to a child, and what the child's reports add up to."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Cell:
    """A code cell as plain Python. `number` counts every cell, and `count` is its `In [ ]`."""

    number: int
    source: str
    count: int | None = None

    def step(self, line: int, column: int) -> str:
        """Return the name of the step that runs the statement which starts there."""
        return f"Cell {self.number}, line {line}:{column}"


class ExerciseInfo(NamedTuple):
    """What the parent knows of an exercise that the lesson checks, without importing it."""

    module: str
    name: str
    variable: str
    title: str
    points: float
    hints: tuple[str, ...] = ()
    cell: int = 0
    """The number of the solved lesson's cell that checks it."""
    is_hidden: bool = False


@dataclass(frozen=True)
class Job:
    """Cells to run, and exercises to judge. With no exercises, the child looks for them.

    `skip` names the steps that are not needed. A step is parsing a cell, running one of its
    statements, or judging one answer.
    """

    cells: list[Cell]
    exercises: list[ExerciseInfo]
    lesson_folder: str
    seed: int
    skip: list[str] = field(default_factory=list)
    stopped: dict[str, str] = field(default_factory=dict)
    """The steps on which earlier children were stopped, and why."""
    lesson_words: frozenset[str] = frozenset()
    """Every word of the solved lesson's code. Any other name is the student's own."""
    starters: dict[str, str] = field(default_factory=dict)
    """The cell with each variable's blank, as students were given it."""

    @property
    def as_executed(self) -> list[Cell]:
        """The cells in the order of their `In [ ]` numbers, or none if that is top to bottom."""
        executed = [cell for cell in self.cells if cell.count]
        in_order = sorted(executed, key=lambda cell: cell.count or 0)
        return in_order if in_order != executed else []


class Mark(NamedTuple):
    """The judgement of one answer."""

    status: str = "unanswered"
    score: float = 0
    message: str = ""
    misconception: str = ""
    where: str = ""
    answer: str = ""
    """The student's own code: the cell that gave the answer, or that failed to."""
    replay: str = ""
    """The path of a page that replays the failure. It lasts until the Grader is closed."""


@dataclass
class Outcome:
    """How one submission went. `problems` are by step, and `status` ends with any reason."""

    status: str = "graded"
    marks: dict[ExerciseInfo, Mark] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    """Why a person should look at this row. These are for the teacher alone."""
    notes: list[str] = field(default_factory=list)
    """What else the teacher may want to know, such as which file was taken."""

    @property
    def total(self) -> float | None:
        """The sum of the scores, or None if there was nothing to run."""
        return sum(mark.score for mark in self.marks.values()) if self.marks else None
