"""Every pair's matches, played in an order that does not depend on how many run at once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from itertools import combinations
from math import ceil

from btlab.course.grading.process import Limits, Trouble
from btlab.course.tournament.entries import Entry, Home
from btlab.course.tournament.match import Fault, Match, Moves, referee

GROUP = 16
"""Only two groups of this many entries have a process at a time, however large the class is."""
STOPS = 3
"""An entry that goes past a limit this often forfeits every match, or it would take hours."""


def usual_rounds(entries: int) -> int:
    """Return enough rounds for about 50 matches each, and at most five.

    >>> [usual_rounds(entries) for entries in (2, 10, 30)]
    [5, 3, 1]
    """
    return min(5, ceil(25 / (entries - 1)))


class League:
    """Plays the matches, and keeps the entries' processes until it is closed."""

    def __init__(self, entries: Sequence[Entry], seeds: range, limits: Limits) -> None:
        self.entries, self.seeds, self.limits = entries, seeds, limits
        self.homes: dict[Entry, Home] = {}
        self.stops: dict[Entry, list[Fault]] = {entry: [] for entry in entries}

    def __len__(self) -> int:
        return len(self.entries) * (len(self.entries) - 1) * len(self.seeds)

    def play_all(self, pool: Executor, on_match: Callable[[], object]) -> list[Match]:
        def meet(pair: tuple[Entry, Entry]) -> list[Match]:
            matches = []
            for seed in self.seeds:
                for sides in pair, pair[::-1]:
                    matches.append(self._play_or_forfeit(Match(sides, seed)))
                    on_match()
            return matches

        played = []
        for needed, pairs in self._waves():
            self.close(but=needed)
            played += [match for matches in pool.map(meet, pairs) for match in matches]
        # Whether an opponent came early or late must make no difference.
        return [self._with_disqualified(match) for match in played]

    def play(self, match: Match) -> tuple[Match, Moves]:
        """Play a match. If the machine has trouble, try once more with new processes."""
        for _ in range(2):
            try:
                for entry in match.entries:
                    if entry not in self.homes:
                        self.homes[entry] = Home(entry)
                return referee(match, [self.homes[it] for it in match.entries], self.limits)
            except (Trouble, OSError) as error:
                if self.limits.cancelled.is_set():
                    raise
                trouble = str(error)
                for entry in filter(self.homes.__contains__, match.entries):
                    self.homes.pop(entry).close()
        return Match(match.entries, match.seed, trouble=trouble), []

    def close(self, but: Collection[Entry] = ()) -> None:
        for entry in [entry for entry in self.homes if entry not in but]:
            self.homes.pop(entry).close()

    def _play_or_forfeit(self, match: Match) -> Match:
        if any(len(self.stops[entry]) >= STOPS for entry in match.entries):
            return match
        match, _ = self.play(match)
        for entry, fault in zip(match.entries, match.faults, strict=True):
            if fault and fault.is_past_a_limit:
                self.stops[entry].append(fault)
        return match

    def _with_disqualified(self, match: Match) -> Match:
        faults = tuple(_disqualification(self.stops[entry]) for entry in match.entries)
        return Match(match.entries, match.seed, faults=faults) if any(faults) else match

    def _waves(self) -> Iterator[tuple[set[Entry], list[tuple[Entry, Entry]]]]:
        """Yield pairs that share no entry, after the entries that the next waves will need."""
        waves = defaultdict(list)
        for (i, one), (j, other) in combinations(enumerate(self.entries), 2):
            waves[i // GROUP, j // GROUP, (i + j) % GROUP].append((one, other))
        for key in sorted(waves):
            needed = {it for i, it in enumerate(self.entries) if i // GROUP in key[:2]}
            yield needed, waves[key]


def _disqualification(stops: list[Fault]) -> Fault | None:
    if len(stops) < STOPS:
        return None
    reasons = " or ".join(dict.fromkeys(fault.reason for fault in stops))
    return Fault(f"was disqualified, because it {reasons} in {STOPS} matches")
