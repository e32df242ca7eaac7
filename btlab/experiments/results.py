"""What a sweep returns: its rows, and an account of any that are missing."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from btlab.experiments.plan import Plan, Row
from btlab.experiments.summary import Summary

INTERRUPTED = "The sweep was interrupted."
MAX_REPORTS = 5


class Outcome(NamedTuple):
    """How one trial ended: with a row, or with an error."""

    row: Row | None
    error: str = ""
    where: str = ""
    printed: str = ""


class Failure(NamedTuple):
    """A trial that gave no row."""

    seed: int
    settings: Row
    error: str
    where: str


class Results(list[Row]):
    """What `sweep` returns: a list with a dict for each trial that gave a result."""

    def __init__(self, plan: Plan, outcomes: Mapping[int, Outcome], stopped: str) -> None:
        self.failures: list[Failure] = []
        """The trials that failed. Each has a `seed`, `settings`, an `error` and `where`."""
        for number, (row, error, where, _) in sorted(outcomes.items()):
            if row is None:
                settings = plan.heading(number)
                self.failures.append(Failure(settings.pop("seed"), settings, error, where))
            else:
                self.append(row)
        self.complete: bool = len(self) == len(plan)
        """Whether every trial gave its row."""
        self._combinations = [each.labels for each in plan.combinations]
        counts = f"{len(self)} of {len(plan)} trials gave a result"
        self._caution = "" if self.complete else f"Incomplete: {counts}"
        self._stopped = stopped

    def __repr__(self) -> str:
        summary = Summary(self, self._combinations)
        return "\n".join(filter(None, [*shortfall(self), summary.table(), *summary.notes()]))

    def _repr_html_(self) -> str:
        from btlab.experiments.charts import summary_html

        return summary_html(Summary(self, self._combinations), self._caution, shortfall(self))


def shortfall(results: Results) -> list[str]:
    """Return paragraphs that say how many rows are missing, and why."""
    if results.complete:
        return []
    return [f"{results._caution}. {results._stopped}".strip(), *reports(results.failures)]


def reports(failures: list[Failure]) -> list[str]:
    """Return a report for each line that raised, with the first trial that it stopped."""
    alike = defaultdict(list)
    for failure in failures:
        alike[failure.where, failure.error.partition(":")[0]].append(failure)
    found = []
    for (seed, settings, error, where), *others in list(alike.values())[:MAX_REPORTS]:
        call = ", ".join(f"{name}={label!r}" for name, label in {"seed": seed, **settings}.items())
        more = f", and so did {len(others)} more" if others else ""
        lines = [f"The trial with {call} failed{more}:", *error.splitlines(), where]
        found.append("\n    ".join(filter(None, lines)))
    if len(alike) > MAX_REPORTS:
        found.append("There are other kinds of failure too. The result's `.failures` has them all.")
    return found
