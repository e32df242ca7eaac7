"""The file in a course folder that remembers how checks came out, and what was predicted.

Each line is a JSON object that stands alone, and lines are only ever added. So kernels can share
the file, a damaged line spoils no other, and nothing in it depends on where the folder is.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from btlab.course.copies import receipt
from btlab.course.syllabus import lessons

FILE = ".btlab-progress.jsonl"
VERSION = 1


class Entry(NamedTuple):
    """One answer to an exercise, whose status is "passed" or "failed"."""

    module: str
    exercise: str
    status: str


class GuessEntry(NamedTuple):
    """A guess, under a key that stands for one prediction in one cell."""

    prediction: str
    option: str | None
    marks: dict[str, str]
    feedback: list[str]


_UNSAVED: dict[Path, list[Entry | GuessEntry]] = {}
"""What could not or must not be written, by the notebook's folder. It lasts until a restart."""


class Journal:
    """The entries so far, for a notebook in the folder `here`."""

    def __init__(self, here: Path) -> None:
        self.here, self.course = here, _course_folder(here)
        self._lines: list[Entry | GuessEntry] = []
        self.caveat = self._why_not_kept()
        """What the student should know if the entries are not all there, or will not be kept."""
        self._path = self.course / FILE if self.course and not self.caveat else None
        self._ends_a_line = True
        if self._path:
            self._read(self._path)
        if unsaved := _UNSAVED.get(here):
            self._lines += unsaved
            self.caveat = self.caveat or (
                f"{FILE} cannot be written, so new progress lasts only until the kernel restarts. "
                "To keep it, work in a folder that you can write to."
            )

    @property
    def entries(self) -> list[Entry]:
        return [line for line in self._lines if isinstance(line, Entry)]

    @property
    def guesses(self) -> dict[str, GuessEntry]:
        """The latest guess at each prediction."""
        return {line.prediction: line for line in self._lines if isinstance(line, GuessEntry)}

    def add(self, entry: Entry | GuessEntry) -> None:
        """Keep an entry, unless it only repeats the last one for its exercise."""
        waiting = _UNSAVED.pop(self.here, [])
        if isinstance(entry, GuessEntry) or self.statuses(*entry[:2])[-1:] != [entry.status]:
            waiting.append(entry)
        if waiting and not self._append(waiting):
            _UNSAVED[self.here] = waiting

    def statuses(self, module: str, exercise: str) -> list[str]:
        """Return how an exercise's answers came out, from the first to the latest."""
        return [entry.status for entry in self.entries if entry[:2] == (module, exercise)]

    def _why_not_kept(self) -> str:
        if self.here.name == "solutions":
            return "The checks in a solved lesson do not count towards your own progress."
        if os.environ.get("BTLAB_PROGRESS") == "off" or os.environ.get("NBGRADER_EXECUTION"):
            return (
                "Progress is switched off, so this counts only the checks since the kernel began."
            )
        if self.course is None:
            return (
                "This notebook is not in a course folder, so progress lasts only until the kernel "
                f"restarts. To keep it, make an empty file called {FILE} beside the notebook."
            )
        return ""

    def _read(self, path: Path) -> None:
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            return
        except OSError as error:
            self.caveat = f"{FILE} cannot be read ({error.strerror}), so earlier work is not shown."
            return
        self._ends_a_line = content[-1:] in b"\n"
        newer = damaged = cut_off = ""
        for number, line in enumerate(content.splitlines(), 1):
            match _parse(line):
                case {
                    "version": 1,
                    "module": str(module),
                    "exercise": str(exercise),
                    "status": "passed" | "failed" as status,
                }:
                    self._lines.append(Entry(module, exercise, status))
                    cut_off = ""  # Such a line stays for ever, so its warning ends here.
                case {
                    "version": 1,
                    "prediction": str(key),
                    "option": str() | None as option,
                    "marks": dict(marks),
                    "feedback": list(feedback),
                }:
                    self._lines.append(GuessEntry(key, option, marks, feedback))
                case {"version": int(version)} if version > VERSION:
                    newer = f"A newer btlab wrote some of {FILE}. Upgrade btlab to see all of it."
                case _ if b"}" in line:
                    damaged = damaged or f"Line {number} of {FILE} is faulty. Mend or delete it."
                case _ if line.strip():
                    cut_off = f"Line {number} of {FILE} is cut off. Run your last check again."
        self.caveat = newer or damaged or cut_off

    def _append(self, entries: list[Entry | GuessEntry]) -> bool:
        """Add lines in a single write, so that no other kernel's can come into the middle."""
        if self._path is None:
            return False
        lines = (json.dumps({"version": VERSION, **entry._asdict()}) + "\n" for entry in entries)
        try:
            with self._path.open("ab") as file:
                file.write(("\n" * (not self._ends_a_line) + "".join(lines)).encode())
        except OSError:
            return False
        return True


def _parse(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _course_folder(here: Path) -> Path | None:
    """Return the nearest folder with btlab's files or tutorials/, or `here` if it has a lesson."""
    names = [lesson.file for lesson in lessons()]
    signs = [FILE, receipt.FILE, *(f"tutorials/{name}" for name in names)]
    for folder in (here, *here.parents):
        if _has_any(folder, signs):
            return folder
    return here if _has_any(here, names) else None


def _has_any(folder: Path, names: list[str]) -> bool:
    # Path.exists would raise for a folder that the student may not look into.
    return any(os.path.exists(folder / name) for name in names)  # noqa: PTH110
