"""The warnings that hold on each tick of a recording. Each tick is read once, and in order."""

from bisect import bisect_right
from operator import itemgetter

from btlab.tracing.analysis.patterns.finding import Finding
from btlab.tracing.analysis.patterns.orbit import Orbits
from btlab.tracing.analysis.patterns.seesaw import Seesaws
from btlab.tracing.analysis.patterns.starvation import Starvation
from btlab.tracing.model.store import Store

__all__ = ["Finding", "diagnose"]


class Diagnosis:
    """One agent's warnings, on every tick that has been read so far."""

    def __init__(self, first: int) -> None:
        self.unread = first
        self.watchers = Seesaws(), Starvation(), Orbits()
        self.changes: list[tuple[int, list[Finding]]] = [(first, [])]
        """Each tick on which the warnings changed, with those that held from then on."""

    def read(self, store: Store, name: str, until: int) -> None:
        for tick, agent in store.history(name, range(self.unread, until + 1)):
            found = [finding for each in self.watchers for finding in each.see(tick, agent)]
            if found != self.changes[-1][1]:
                self.changes.append((tick, found))
            self.unread = tick + 1

    def on(self, tick: int) -> list[Finding]:
        return list(self.changes[bisect_right(self.changes, tick, key=itemgetter(0)) - 1][1])


def diagnose(store: Store, name: str, tick: int) -> list[Finding]:
    """Return what looks wrong with one agent after a tick, going only by the ticks up to it."""
    diagnosis = store.diagnoses.get(name)
    if not isinstance(diagnosis, Diagnosis) or diagnosis.unread < store.oldest:
        diagnosis = store.diagnoses[name] = Diagnosis(store.oldest)
    diagnosis.read(store, name, tick)
    return diagnosis.on(tick)
