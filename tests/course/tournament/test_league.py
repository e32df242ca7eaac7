"""Who meets whom, and how the table is worked out."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, permutations

import pytest

from btlab.course.tournament import league as leagues
from btlab.course.tournament.entries import Entry
from btlab.course.tournament.league import League
from btlab.course.tournament.match import Fault, Match
from btlab.course.tournament.standings import highlights, standings


class Scripted(League):
    """The higher number wins, and entry 3 runs out of time against those in `stalls`."""

    stalls = ()

    def play(self, match):
        numbers = [int(entry.name) for entry in match.entries]
        self.asked.append(numbers)
        if 3 in numbers and sum(numbers) - 3 in self.stalls:
            faults = tuple(Fault("took more than 1 s") if n == 3 else None for n in numbers)
            return match._replace(faults=faults), []
        return match._replace(stars=tuple(numbers)), []


def scripted(count, seeds=range(1), stalls=(), jobs=1):
    league = Scripted([Entry(str(n), str(n), None) for n in range(count)], seeds, None)
    league.asked, league.stalls = [], stalls
    with ThreadPoolExecutor(jobs) as pool:
        return league, league.play_all(pool, lambda: None)


@pytest.mark.parametrize("count", [2, 3, 16, 17, 40])
def test_every_pair_meets_on_each_seed_from_both_sides(count):
    league, matches = scripted(count, range(7, 9))
    wanted = [(pair, seed) for pair in permutations(league.entries, 2) for seed in (7, 8)]
    assert len(matches) == len(league) == len(wanted)
    assert {(match.entries, match.seed) for match in matches} == set(wanted)


def test_no_entry_is_in_two_matches_at_once_and_few_have_a_process():
    for needed, pairs in scripted(50)[0]._waves():
        assert len(needed) <= 2 * leagues.GROUP
        assert needed >= {entry for pair in pairs for entry in pair}
        assert all(set(one).isdisjoint(other) for one, other in combinations(pairs, 2))


def test_an_entry_that_is_stopped_twice_keeps_its_other_matches():
    league, matches = scripted(6, stalls=[0])
    row = next(row for row in standings(league.entries, matches) if row.entry.name == "3")
    assert row.results == {"won": 4, "lost": 4, "forfeited": 2}


@pytest.mark.parametrize("jobs", [1, 8])
def test_an_entry_that_is_stopped_three_times_forfeits_to_everyone(jobs):
    league, matches = scripted(6, stalls=[1, 2, 4, 5], jobs=jobs)
    table = standings(league.entries, matches)
    assert [(row.entry.name, row.points) for row in table] == [
        ("5", 30),
        ("4", 24),
        ("2", 18),
        ("1", 12),
        ("0", 6),
        ("3", 0),
    ]
    assert sum(3 in numbers for numbers in league.asked) == 2 + leagues.STOPS
    assert table[-1].faults[0][0].reason.endswith("it took more than 1 s in 3 matches")


def test_stars_break_ties_and_equals_share_a_place():
    a, b, c, d = everyone = [Entry(name, name, None) for name in "abcd"]
    scores = {(a, b): (1, 2), (b, c): (3, 9), (c, a): (0, 1), (d, a): (), (d, b): ()}
    matches = [Match(pair, 0, it, trouble="" if it else "full") for pair, it in scores.items()]
    table = standings(everyone, matches)
    assert [(row.place, row.entry, row.points) for row in table] == [
        (1, c, 3),
        (2, a, 3),
        (3, b, 3),
        (4, d, 0),
    ]
    assert [row.place for row in standings(everyone, [Match((c, d), 0, (2, 2))])] == [1, 1, 3, 3]
    best = {title: suitable[0].entries for title, suitable in highlights(table, matches)}
    assert best == {"At the top": (c, a), "Many stars": (b, c), "An upset": (c, a)}
