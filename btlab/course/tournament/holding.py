"""`btlab tournament`: from a download to a folder of results."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from tqdm import tqdm

from btlab.course.grading.process import Limits
from btlab.course.grading.submissions import Wanted, open_download
from btlab.course.publishing.release import make_folder
from btlab.course.tournament import names
from btlab.course.tournament.entries import LESSON, Admission, Entry
from btlab.course.tournament.league import League, usual_rounds
from btlab.course.tournament.replays import replays
from btlab.course.tournament.results import Tournament, write_results
from btlab.course.tournament.standings import standings
from btlab.trees import TreeError

MOST_NAMED = 10
ADVICE = "Check the disk's room, the memory and the files' rights, and run it again."


def hold(
    source: Path,
    out: Path,
    variable: str,
    aliases: bool,
    seed: int,
    rounds: int | None,
    jobs: int,
    limits: Limits,
) -> None:
    """Play every pair of trees under `source`, and write the results to `out` once all are in."""
    source, out = (path.expanduser().resolve() for path in (source, out))
    if out == source:
        raise TreeError("The results would be mixed with the submissions. Choose another --out.")
    try:
        with open_download(source, [out]) as download, ExitStack() as stack:
            submissions, loose = download.find(Wanted([variable], LESSON))
            make_folder(out)
            shown = (names.aliases if aliases else names.real_names)(submissions)
            entries = [Entry(row, shown[row], it) for row, it in submissions.items()]
            admission = Admission(variable, limits, download.scratch)
            with closing(admission), _pool(jobs, limits) as pool:
                list(tqdm(pool.map(admission.admit, entries), "Loading", len(entries)))
            playing = _at_least_two(entries, variable)
            seeds = range(seed, seed + (rounds or usual_rounds(len(playing))))
            league = stack.enter_context(closing(League(playing, seeds, limits)))
            with _pool(jobs, limits) as pool:
                with tqdm(desc="Playing", total=len(league)) as progress:
                    matches = league.play_all(pool, progress.update)
                if all(match.trouble for match in matches):
                    raise TreeError(f"No match could be played ({matches[0].trouble}). {ADVICE}")
                table = standings(playing, matches)
                best = pool.submit(list, replays(league, table, matches)).result()
        write_results(tournament := Tournament(entries, loose, matches, table, best), out)
    except KeyboardInterrupt:
        sys.exit(f"Interrupted. Any earlier results in {out} are as they were.")
    _sum_up(tournament, out, aliases)


@contextmanager
def _pool(jobs: int, limits: Limits) -> Iterator[Executor]:
    """Give threads to a block. If it fails, end their children before waiting for them."""
    with ThreadPoolExecutor(jobs) as pool:
        try:
            yield pool
        except BaseException:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise


def _at_least_two(entries: list[Entry], variable: str) -> list[Entry]:
    if len(playing := [entry for entry in entries if entry.notebook]) >= 2:
        return sorted(playing, key=lambda entry: entry.name)  # Real names must order nothing.
    absent = [f"\n  {it.student}: {it.status}" for it in entries if not it.notebook]
    raise TreeError(
        f"A tournament needs two notebooks with a tree in `{variable}`, and there are "
        f"{len(playing)}. If the tree has another name, give it as --variable."
        + "".join(absent[:MOST_NAMED])
    )


def _sum_up(tournament: Tournament, out: Path, aliases: bool) -> None:
    """Say how it went. The terminal may be on the projector, so it shows no more than the page."""
    for entry in tournament.absent:
        print(f"{entry.name} did not play: {entry.absence}.", file=sys.stderr)
    table, matches = tournament.table, tournament.matches
    forfeited = sum(any(match.faults) for match in matches)
    print(
        f"{len(table)} of {len(tournament.entries)} played, in {len(matches)} matches, of which "
        f"{forfeited} were forfeited. See {out / 'tournament.html'}"
    )
    key = " It has the real names, so keep it to yourself." if aliases else ""
    print(f"{out / 'entries.csv'} says what became of each submission and file.{key}")
    unlucky = any(entry.status.startswith("unmarked") for entry in tournament.entries)
    if unlucky or any(match.trouble for match in matches):
        raise TreeError(f"Some matches were not played, because the machine had trouble. {ADVICE}")
