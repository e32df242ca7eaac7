"""The table, and the matches that are most worth watching."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from btlab.course.tournament.entries import Entry
from btlab.course.tournament.match import Fault, Match

POINTS = {"won": 3, "drawn": 1}


@dataclass
class Row:
    """How one entry did."""

    entry: Entry
    place: int = 0
    results: Counter[str] = field(default_factory=Counter)
    stars_for: int = 0
    stars_against: int = 0
    faults: list[tuple[Fault, Match]] = field(default_factory=list)

    @property
    def points(self) -> int:
        return sum(points * self.results[result] for result, points in POINTS.items())

    @property
    def merit(self) -> tuple[int, int, int]:
        """What orders the table. Entries with the same merit share a place."""
        return self.points, self.stars_for - self.stars_against, self.stars_for


def standings(entries: Sequence[Entry], matches: Sequence[Match]) -> list[Row]:
    """Return a row for each entry, best first."""
    rows = {entry: Row(entry) for entry in entries}
    for match in matches:
        for side, row in enumerate(map(rows.__getitem__, match.entries)):
            row.results[match.result(side)] += 1
            if match.stars:
                row.stars_for += match.stars[side]
                row.stars_against += match.stars[1 - side]
            if fault := match.faults[side]:
                row.faults.append((fault, match))
    for row in rows.values():
        row.place = 1 + sum(other.merit > row.merit for other in rows.values())
    return sorted(rows.values(), key=lambda row: (row.place, row.entry.name.casefold()))


def highlights(table: Sequence[Row], matches: Sequence[Match]) -> Iterator[tuple[str, list[Match]]]:
    """Yield the title of each replay, and the matches that would suit it, best first."""
    places = {row.entry: row.place for row in table}
    played = [match for match in matches if match.stars]

    def height(match: Match) -> tuple[int, int, int]:
        left, right = match.stars
        return sum(places[entry] for entry in match.entries), abs(left - right), -left - right

    def surprise(match: Match) -> int:
        """How many places the winner is below the loser."""
        left, right = (places[entry] for entry in match.entries)
        return {"won": left - right, "lost": right - left}.get(match.result(0), 0)

    played.sort(key=height)
    yield "At the top", played
    yield "Many stars", sorted(played, key=lambda match: -sum(match.stars))
    yield "An upset", sorted((it for it in played if surprise(it) > 0), key=surprise, reverse=True)
