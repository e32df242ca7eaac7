"""Finding out which submissions have a tree, and keeping each tree ready to play."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.course.grading.cells import read_cells
from btlab.course.grading.demos import Demos
from btlab.course.grading.job import ExerciseInfo, Job
from btlab.course.grading.marking import Marking, raise_any_shortage
from btlab.course.grading.nursery import Task
from btlab.course.grading.process import Limits, Report, Trouble, Workers
from btlab.course.grading.scratch import copy_folder
from btlab.course.grading.submissions import Submission
from btlab.course.syllabus import MATERIAL
from btlab.course.tournament.contender import Notebook, load
from btlab.trees import TreeError

LESSON = MATERIAL / "tutorials" / "14-arena.ipynb"

# What the page says of someone who does not play, by how their status starts.
ABSENCES = {
    "missing": "no notebook was handed in",
    "unreadable": "the notebook cannot be read",
    "no tree": "the notebook has no tree to play",
    "unfinished": "the notebook took too long",
    "unmarked": "the machine had trouble, which is not the student's fault",
}


@dataclass(eq=False)
class Entry:
    """One submission. Only `name` and `absence` may be shown to the class."""

    student: str
    name: str
    submission: Submission
    status: str = "entered"
    """If it does not play, a key of `ABSENCES`, a colon and the reason."""
    notebook: Notebook | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def absence(self) -> str:
        """Why it does not play, in words that hold nothing of the student's."""
        return ABSENCES.get(self.status.partition(":")[0], "the notebook could not be run")


class Admission:
    """Runs each notebook once, step by step, to learn which of its statements must be left out."""

    def __init__(self, variable: str, limits: Limits, folder: Path) -> None:
        self.variable, self.limits, self.demos = variable, limits, Demos(read_cells(LESSON))
        self.workers = Workers(folder, partial(import_module, Notebook.__module__))

    def close(self) -> None:
        self.workers.close()

    def admit(self, entry: Entry) -> None:
        """Give an entry its `notebook`, or a `status` that says why it has none."""
        submission = entry.submission
        entry.notes += [*submission.doubts, *submission.notes]
        try:
            entry.status = self._try(entry, submission.notebook) if submission.notebook else ""
        except TreeError as error:
            entry.status = f"unreadable: {error}"
        except (Trouble, OSError) as error:
            entry.status = f"unmarked: The machine had trouble of its own ({error})."
        entry.status = entry.status or submission.problem

    def _try(self, entry: Entry, path: Path) -> str:
        cells, variable = read_cells(path), self.variable
        mismatch, folders = entry.submission.mismatch, [*filter(None, [entry.submission.folder])]
        if mismatch and not folders and not any(variable in cell.source for cell in cells):
            return f"no tree: {mismatch}"  # Another lesson's demonstrations would take long.
        job = Job(cells, [], str(LESSON.parent), 0, self.demos.unused(cells, [variable]))
        trial = _Trial(Notebook(job, variable), self.limits, self.workers, folders)
        outcome = trial.run()
        entry.notes += outcome.problems.values()
        if outcome.status != "graded":
            return outcome.status
        if trial.verdict["has_tree"]:
            entry.notebook = trial.notebook
            return "entered"
        raise_any_shortage(outcome.problems.values())
        if instead := trial.verdict["instead"]:
            return f"no tree: `{variable}` is of the type {instead}, which is not a tree."
        return f"no tree: {mismatch or f'Nothing puts a tree in `{variable}`.'}"


class _Trial(Marking):
    """Runs a notebook as the grader does. Afterwards, `notebook` skips what had to be stopped."""

    def __init__(
        self, notebook: Notebook, limits: Limits, workers: Workers, folders: list[Path]
    ) -> None:
        super().__init__(notebook.job, limits, workers, folders)
        self.notebook, self.verdict = notebook, Report()

    def task(self, job: Job) -> Task:
        self.notebook = Notebook(job, self.notebook.variable)
        return self.notebook.try_out

    def on_report(self, exercises: list[ExerciseInfo], report: Report) -> None:
        if "has_tree" in report:
            self.verdict = report
        super().on_report(exercises, report)


class Home:
    """A folder with an entry's files, and a process in it that has run the entry's notebook.

    Each match is played by a new copy of that process, so nothing lasts from one to the next.
    """

    def __init__(self, entry: Entry) -> None:
        assert entry.notebook
        self.notebook = entry.notebook
        with ExitStack() as stack:
            self.folder = scratch_copy(entry.submission.folder, stack)
            self.workers = Workers(self.folder, partial(load, self.notebook))
            stack.enter_context(closing(self.workers))
            self.close = stack.pop_all().close


def scratch_copy(folder: Path | None, stack: ExitStack) -> Path:
    """Return a copy of a folder, or an empty one, that lasts as long as `stack`."""
    copy = stack.enter_context(TemporaryDirectory(prefix="btlab-", ignore_cleanup_errors=True))
    if folder:
        copy_folder(folder, Path(copy))
    return Path(copy)
