"""A gradebook with one assignment chosen, and which of its rows a submission belongs to."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from btlab.course.grading.downloads.layouts import Sender
from btlab.course.grading.rosters.forms import NUMBER, Assignment, read_form
from btlab.course.grading.rosters.table import read_table
from btlab.trees import TreeError


class Match(NamedTuple):
    """The rows that a submission belongs to. With no rows, `note` says why."""

    rows: tuple[int, ...] = ()
    note: str = ""
    doubt: str = ""


class Roster:
    """A platform's gradebook. `column` chooses the assignment, if there are several."""

    def __init__(self, path: Path, column: str | None = None) -> None:
        self.table = read_table(path)
        self.form = read_form(self.table)
        self.platform = self.form.platform
        self.assignment = self.choose(column)
        self.most = self.read_most()
        self.by_id: dict[str, list[int]] = defaultdict(list)
        self.by_any_id: dict[str, list[int]] = defaultdict(list)
        self.by_name: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for row in self.assignment.rows:
            cells = [_plain(self.table.rows[row][column]) for column in self.form.ids]
            self.by_id[self.id_of(row)].append(row)
            self.by_name[_words(self.name_of(row))].append(row)
            for key in {*cells, *(cell.partition("@")[0] for cell in cells)} - {""}:
                self.by_any_id[key].append(row)

    def choose(self, column: str | None) -> Assignment:
        """Return the assignment that `--column` names, or the only one."""
        name, every = self.table.name, self.form.assignments
        if not every:
            raise TreeError(
                f"{name} has no column for marks in points. Make the assignment on "
                f"{self.platform}, show it as points, and export the gradebook again."
            )
        named = [it for it in every if column is None or _plain(column) in map(_plain, it.names)]
        if len(named) == 1:
            return named[0]
        trouble = "Several columns of" if named else f"--column {column} is not an assignment in"
        raise TreeError(
            f"{trouble} {name}{' could be the assignment' if named else ''}. Choose one with "
            "--column:" + "".join(f'\n  --column "{it.names[0]}"' for it in named or every)
        )

    def read_most(self) -> float | None:
        """Return the assignment's highest mark, if the roster states it."""
        text = self.assignment.most.strip()
        start = f"In {self.table.name}, the highest mark of {self.assignment.names[0]} is {text}"
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            raise TreeError(f"{start}, which can be read in two ways. Write it with two decimals.")
        if text and not number_in(text):
            raise TreeError(f"{start}. Give it points, and export the gradebook again.")
        return number_in(text)

    def id_cell(self, row: int) -> str:
        """Return the first id that a row has, without what a platform or a spreadsheet added."""
        cells = (self.table.rows[row][column].strip().lstrip("#") for column in self.form.ids)
        return re.sub(r"^(\d+)\.0$", r"\1", next(filter(None, cells), ""))

    def id_of(self, row: int) -> str:
        """Return a row's id as the platform's download writes it."""
        cell = _plain(self.id_cell(row))
        return re.sub(r"\D", "", cell) if self.platform == "Moodle" else cell

    def name_of(self, row: int) -> str:
        """Return a row's name, which is empty in an anonymous roster."""
        return " ".join(self.table.rows[row][column].strip() for column in self.form.names).strip()

    def shown(self, row: int) -> str:
        """Return what the report calls a row."""
        name, id_ = self.name_of(row), self.id_cell(row)
        return f"{name} ({id_})" if name else id_

    def full_name(self, sender: Sender) -> str:
        """Return the roster's name and id for a platform's sender, if it has one."""
        match = self.match(sender)
        is_plain_match = sender.platform and match.rows and match == Match(match.rows)
        return self.shown(match.rows[0]) if is_plain_match and self.form.names else ""

    def is_enrolled(self, sender: Sender) -> bool:
        """Say whether the roster has this sender, beyond doubt."""
        match = self.match(sender)
        return bool(match.rows) and not (match.doubt and self.platform == "Moodle")

    def match(self, sender: Sender) -> Match:
        """Return the rows of a sender. A name decides only where there is no id to go by."""
        if not sender.platform:
            name = re.sub(r" ?\(\d+\)$", "", sender.name)
            return self.only(self.by_any_id.get(_plain(name)), name) or self.named(name)
        if sender.platform != self.platform:
            return Match(note=f"It is from {sender.platform}, and the roster is not.")
        if sender.is_anonymous:
            return Match(
                note="It is anonymous. Canvas takes no marks by upload until they are posted."
            )
        rows = tuple(self.by_id.get(_plain(sender.id), ()) if sender.id else ())
        if rows and self.has_name(rows[0], sender):
            return Match(rows)
        if self.platform == "Brightspace":  # Its folders' numbers need not be in its gradebook.
            return self.named(sender.name)
        # Moodle numbers groups and students separately, so a group's number may be a student's.
        if self.platform == "Moodle" and (members := self.members(sender.name)):
            return Match(members, f"It is for {', '.join(map(self.shown, members))}.")
        if not rows:
            return Match(note=f"The roster has nobody with the id {sender.id or sender.name}.")
        doubt = f"It came under the name {sender.name}, with the id of {self.shown(rows[0])}."
        if self.platform == "Canvas":
            doubt += " If it is a group's, enter the other members' marks: Canvas names only one."
        return Match(rows, doubt=doubt)

    def has_name(self, row: int, sender: Sender) -> bool:
        """Say whether nothing in a sender's name speaks against this row."""
        theirs, ours = _words(sender.name), _words(self.name_of(row))
        if self.platform == "Canvas":  # It runs the words together.
            return all(word in _letters(sender.name) for word in ours)
        if self.platform == "Moodle":
            anonymous = _letters(self.table.rows[row][0]).removesuffix(self.id_of(row))
            return _letters(sender.name).endswith(anonymous) or set(ours or "?") <= set(theirs)
        return self.platform == "Blackboard" or set(ours) <= set(theirs)

    def members(self, group: str) -> tuple[int, ...]:
        """Return the rows of a Moodle group."""
        if _words(group) in self.by_name:  # It is a person, perhaps with a namesake who marks.
            return ()
        return next((tuple(it[key]) for it in self.groups if (key := _letters(group)) in it), ())

    @cached_property
    def groups(self) -> list[dict[str, list[int]]]:
        """The rows that have each value, in Group or, if that is translated, in any column."""
        groups: list[dict[str, list[int]]] = []
        for column in self.table.find("Group") or self.form.ids[1:]:
            groups.append(defaultdict(list))
            for row, cell in enumerate(self.table.column(column), 1):
                if key := _letters(cell):
                    groups[-1][key].append(row)
        return groups

    def named(self, name: str) -> Match:
        """Return the one student who has this name."""
        note = "It was matched to the roster by name, since it has no id that the roster has."
        rows = self.by_name.get(_words(name)) if _words(name) else None
        return self.only(rows, name, note) or Match(note=f"The roster has nobody called {name}.")

    def only(self, rows: list[int] | None, name: str, note: str = "") -> Match | None:
        """Return the rows as a match if they are one student's, or None if there are none."""
        if rows and len(set(map(self.id_of, rows))) > 1:
            return Match(note=f"{name} could be {' or '.join(map(self.shown, rows[:5]))}.")
        return Match(tuple(rows), note) if rows else None


def number_in(cell: str) -> float | None:
    """Return the number in a cell, whose last point or comma is its decimal mark.

    >>> number_in("8,50"), number_in("1,000.00"), number_in("EX")
    (8.5, 1000.0, None)
    """
    if not NUMBER.fullmatch(cell.strip()):
        return None
    *whole, last = re.split("[.,]", cell.strip())
    return float(f"{''.join(whole)}.{last}" if whole else last)


def _plain(text: str) -> str:
    """Return an id or a name without capitals, or the # that Brightspace puts before an id."""
    return unicodedata.normalize("NFKC", text).strip().lstrip("#").casefold()


def _words(name: str) -> tuple[str, ...]:
    """Return the words of a name, so that "Okafor, Ada" and "Ada Okafor" are the same."""
    return tuple(sorted(re.findall(r"[^\W_]+", re.sub("['’]", "", _plain(name)))))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", _plain(name))
