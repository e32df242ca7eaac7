"""What `btlab tournament` writes. Only entries.csv holds anything that a student wrote."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from btlab.assets import asset
from btlab.course.grading.results import as_text
from btlab.course.tournament.entries import Entry
from btlab.course.tournament.match import Match
from btlab.course.tournament.replays import Replay
from btlab.course.tournament.standings import Row
from btlab.course.writing import write_all
from btlab.templates import render

RESULTS = "won", "drawn", "lost", "forfeited", "unplayed"
ROWS = 16
"""How many rows fit on a screen. A longer table goes on in a second column."""


class Tournament(NamedTuple):
    """All that is known at the end."""

    entries: list[Entry]
    loose: list[tuple[str, str]]
    """The files that are nobody's, each with the reason."""
    matches: list[Match]
    table: list[Row]
    replays: list[Replay]

    @property
    def absent(self) -> list[Entry]:
        """Those who do not play. Their order must not give away who is behind an alias."""
        return sorted((it for it in self.entries if not it.notebook), key=lambda it: it.name)


def write_results(tournament: Tournament, out: Path) -> None:
    """Write every file or none."""
    sheets = {"standings": _standings, "matches": _matches, "entries": _entries}
    files = [(out / f"{name}.csv", _sheet(rows(tournament))) for name, rows in sheets.items()]
    write_all([*files, (out / "tournament.html", _page(tournament))])


def _standings(tournament: Tournament) -> Iterator[Sequence[object]]:
    numbers = "points", *RESULTS, "stars_for", "stars_against"
    yield "place", "name", *numbers, "note"
    for row in tournament.table:
        counts = [row.results[result] for result in RESULTS]
        stars = row.stars_for, row.stars_against
        yield row.place, row.entry.name, row.points, *counts, *stars, _forfeits(row)
    for entry in tournament.absent:
        yield "", entry.name, *[""] * len(numbers), f"Did not play: {entry.absence}."


def _matches(tournament: Tournament) -> Iterator[Sequence[object]]:
    sides = "left", "right"
    yield "seed", *sides, *(f"{side}_{it}" for it in ("stars", "result") for side in sides), "note"
    for match in sorted(tournament.matches, key=lambda it: (_names(it), it.seed)):
        faults = zip(sides, match.faults, strict=True)
        notes = [f"The {side} tree {fault.reason}." for side, fault in faults if fault]
        notes += ["The machine had trouble."] * bool(match.trouble)
        stars, results = match.stars or ("", ""), (match.result(0), match.result(1))
        yield match.seed, *_names(match), *stars, *results, " ".join(notes)


def _entries(tournament: Tournament) -> Iterator[Sequence[object]]:
    rows = {row.entry: row for row in tournament.table}
    yield "student", "name", "place", "status", "notes"
    for entry in tournament.entries:
        notes = list(entry.notes)
        if row := rows.get(entry):
            for fault, match in row.faults[:1]:
                where = "In {} against {} on seed {}".format(*_names(match), match.seed)
                notes.append(f"{where}, it {fault.reason}. {fault.detail}".strip())
            troubles = (it.trouble for it in tournament.matches if entry in it.entries)
            notes += [f"A match was not played: {it}" for it in dict.fromkeys(troubles) if it]
        yield entry.student, entry.name, row.place if row else "", entry.status, "\n".join(notes)
    for file, reason in tournament.loose:
        yield "", "", "", f"nobody's: {file}", reason


def _page(tournament: Tournament) -> bytes:
    table = tournament.table
    screens = [table[start : start + 2 * ROWS] for start in range(0, len(table), 2 * ROWS)]
    return render(
        "course/tournament/page.html",
        asset=asset,
        tournament=tournament,
        screens=[_columns(rows, 2 if len(table) > ROWS * 3 // 4 else 1) for rows in screens],
        places={row.entry: row.place for row in table},
        forfeits=[(row.entry, _forfeits(row)) for row in table if row.faults],
        unplayed=sum(bool(match.trouble) for match in tournament.matches),
    ).encode(errors="replace")


def _columns(rows: list[Row], count: int) -> list[list[Row]]:
    length = -(-len(rows) // count)
    return [rows[start : start + length] for start in range(0, len(rows), length)]


def _forfeits(row: Row) -> str:
    if not row.faults:
        return ""
    reasons = dict.fromkeys(fault.reason.partition(" on tick ")[0] for fault, _ in row.faults)
    return f"Forfeited {len(row.faults)} of {row.results.total()}: it {', or '.join(reasons)}."


def _names(match: Match) -> list[str]:
    return [entry.name for entry in match.entries]


def _sheet(rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file, with the byte-order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(x) if isinstance(x, str) else x for x in r] for r in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
