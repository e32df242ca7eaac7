"""Replays of the best matches. They show the field, and nothing of the students' trees."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from btlab.course.tournament.league import League
from btlab.course.tournament.match import Match
from btlab.course.tournament.standings import Row, highlights
from btlab.tracing import record
from btlab.views.export.player import player_html
from btlab.worlds.arena.remote import Rerun

TRIES = 3


class Replay(NamedTuple):
    title: str
    match: Match
    player: Markup


def replays(league: League, table: Sequence[Row], matches: Sequence[Match]) -> Iterator[Replay]:
    """Yield each replay, of a different pair.

    The steering of every match would not fit in memory, so these few are played again. If a tree
    reads the clock, say, its match may go another way, and then the next best is taken.
    """
    shown = []
    for title, suitable in highlights(table, matches):
        for match in islice((it for it in suitable if set(it.entries) not in shown), TRIES):
            again, moves = league.play(match)
            if again == match:
                arena = Rerun(match.seed, moves)
                recording = record(arena, ticks=arena.duration)
                shown.append(set(match.entries))
                yield Replay(title, match, player_html({"": recording}, layers=(), at=0))
                break
