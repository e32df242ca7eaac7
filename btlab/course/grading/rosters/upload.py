"""upload.csv: the roster with the marks filled in, and a list of whoever got none."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from btlab.course.grading.job import Outcome
from btlab.course.grading.results import as_text
from btlab.course.grading.rosters.roster import Roster, number_in
from btlab.course.grading.submissions import Submission

LEFT = "left in upload.csv as the roster had them"
KEPT = {"EX": "excused", "N/A": "not assigned, or anonymous and not yet posted"}


class Upload:
    """Fills in a roster. It adds to the outcomes' doubts and notes as it goes."""

    def __init__(
        self,
        roster: Roster,
        submissions: Mapping[str, Submission],
        outcomes: Mapping[str, Outcome],
        out_of: float,
    ) -> None:
        self.roster, self.outcomes, self.out_of = roster, outcomes, out_of
        self.rows = [list(row) for row in roster.table.rows]
        self.decimal_mark = _decimal_mark(roster)
        self.filled: dict[int, str] = {}
        """The submission whose mark each row was given."""
        self.replaced = 0
        self.unaccounted: list[tuple[str, str]] = []
        claims = defaultdict(list)
        for name, submission in submissions.items():
            match = roster.match(submission.sender)
            outcomes[name].doubts += filter(None, [match.doubt])
            if match.rows:
                outcomes[name].notes += filter(None, [match.note])
            else:
                self.unaccounted.append((name, f"It is not in upload.csv. {match.note}"))
            for row in match.rows:
                claims[row].append(name)
        for row in roster.assignment.rows:
            if not (reason := self.why_not(row, claims[row])):
                self.fill(row, claims[row][0])
            elif claims[row]:
                for name in claims[row]:
                    outcomes[name].doubts.append(f"{roster.shown(row)} is {LEFT}, {reason}.")
            else:
                self.unaccounted.append((roster.shown(row), f"They are {LEFT}, {reason}."))

    def __bytes__(self) -> bytes:
        rows = [list(row) for row in self.rows]
        for row in rows[1:]:  # The platform goes by ids, so it does not mind the apostrophe.
            for column in self.roster.form.names:
                row[column] = as_text(row[column])
        return self.roster.table.written(rows)

    def advice(self, marks: Path, feedback: Path | None) -> str:
        """Return what to tell the teacher about the files to upload."""
        roster, most = self.roster, self.roster.most or self.out_of
        lines = [
            f"{marks} has marks out of {most:g} for {len(self.filled)} of the roster's "
            f"{len(roster.assignment.rows)} students, under {roster.assignment.names[0]}."
        ]
        if self.replaced:
            lines += [f"It replaces {self.replaced} of the marks that were in that column."]
        if not roster.most:
            lines += ["The roster states no highest mark, so these are the lesson's own points."]
        if feedback:
            lines += [f"{feedback} has the feedback for {roster.platform}."]
        if roster.platform == "Moodle":
            lines += [
                "Upload the marks first. If Moodle skips rows, allow it to update records that "
                "were modified more recently."
            ]
        return "\n".join(lines)

    def why_not(self, row: int, names: list[str]) -> str:
        """Return why a row gets no mark from the submissions that match it, if it gets none."""
        cells, column = self.rows[row], self.roster.assignment.column
        if (cell := cells[column].strip().upper()) in KEPT:
            return f"because it says {cell} ({KEPT[cell]})"
        if not names:
            return "because no submission of theirs was found"
        results = {(self.outcomes[name].status, self.outcomes[name].total) for name in names}
        if len(results) > 1:
            return f"because {' and '.join(names)} match them, with different results"
        if results.pop()[0] != "graded":
            return "for you to mark"
        can_change = "".join(cells[column + 2 : column + 3]).strip()
        if self.roster.platform == "Moodle" and re.fullmatch(r"(?i)n\w{1,3}", can_change):
            return "because Moodle says that their grade cannot be changed"
        return ""

    def fill(self, row: int, name: str) -> None:
        """Give a row the mark of a submission, scaled to the assignment's highest."""
        roster, cells, outcome = self.roster, self.rows[row], self.outcomes[name]
        column, most = roster.assignment.column, roster.most or self.out_of
        # Moodle skips a mark that rounding has taken past the maximum.
        mark = min(round((outcome.total or 0) / (self.out_of or 1) * most, 2), most)
        if number_in(cells[column]) not in (None, mark):
            self.replaced += 1
            outcome.notes.append(f"It replaces the mark {cells[column]} of {roster.shown(row)}.")
        cells[column], self.filled[row] = self.written(mark), name
        outcome.notes.append(f"In upload.csv it is {cells[column]} of {most:g}.")
        if len(found := roster.table.find("late_submission_penalty", "score")) == 2:  # nbgrader's
            cells[found[1]] = self.written(max(0, mark - (number_in(cells[found[0]]) or 0)))

    def written(self, mark: float) -> str:
        """Return a mark with two decimals, or more if the maximum itself has more."""
        text = f"{mark:.2f}" if round(mark, 2) == mark else f"{mark:.10g}"
        return text.replace(".", self.decimal_mark)


def _decimal_mark(roster: Roster) -> str:
    """Return the decimal mark of the roster's own numbers, or the usual one for its separator."""
    every = [roster.assignment, *roster.form.assignments]
    marks = [cell for each in every for cell in roster.table.column(each.column)]
    for cell in marks + [each.most for each in every]:
        if found := re.fullmatch(r"[\d.,]+([.,])\d+", cell.strip()):
            return found[1]
    return "," if roster.table.separator == ";" else "."
