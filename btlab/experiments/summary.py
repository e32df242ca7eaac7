"""The means and intervals of a sweep's rows, as a table and a few sentences."""

import math
from collections.abc import Sequence
from numbers import Real

from btlab.experiments.intervals import Estimate, of_change_in_share, of_mean, of_share
from btlab.experiments.plan import Label, Row
from btlab.tracing.table import Table, aligned

MAX_LINES = 40
COUNTING_TEXT = 'To count a word, compare it, as in `{"won": outcome == "won"}`.'

Group = tuple[Label, ...]
"""The labels of the settings that vary."""


class Summary:
    """An estimate for each measure and each combination of settings."""

    def __init__(self, rows: Sequence[Row], combinations: Sequence[Row]) -> None:
        names = list(combinations[0])
        self.levels = {
            name: labels
            for name in names
            if len(labels := list(dict.fromkeys(each[name] for each in combinations))) > 1
        }
        """The labels of each setting that varies."""
        self.groups: dict[Group, list[Row]] = {self._group(each): [] for each in combinations}
        for row in rows:
            self.groups.setdefault(self._group(row), []).append(row)
        keys = dict.fromkeys(key for row in rows for key in row if key not in ("seed", *names))
        given = {key: [row[key] for row in rows if row.get(key) is not None] for key in keys}
        self.measures = [key for key in keys if _are_all(given[key], Real)]
        self.others = [key for key in keys if key not in self.measures]
        self.has_text = any(_are_all(given[key], str) for key in keys)
        self.shares = [key for key in self.measures if _are_all(given[key], bool)]
        self.estimates: dict[str, dict[Group, Estimate]] = {key: {} for key in self.measures}
        for measure, estimates in self.estimates.items():
            estimate = of_share if measure in self.shares else of_mean
            for group in self.groups:
                if values := self._by_seed(measure, group):
                    estimates[group] = estimate([value for _, value in values])

    def _group(self, row: Row) -> Group:
        return tuple(row.get(name) for name in self.levels)

    def _by_seed(self, measure: str, group: Group) -> list[tuple[object, float]]:
        pairs = ((row.get("seed"), row.get(measure)) for row in self.groups[group])
        return [(seed, float(v)) for seed, v in pairs if v is not None and math.isfinite(v)]

    def table(self) -> Table | None:
        lines = [
            [measure, *map(text_of, group), *_cells(estimates.get(group))]
            for measure, estimates in self.estimates.items()
            for group in self.groups
        ]
        heading = ["measure", *self.levels, "n", "mean", "95% interval"]
        return aligned([heading, *lines[:MAX_LINES]]) if lines else None

    def notes(self) -> list[str]:
        """Return what a reader of the table should know."""
        notes = [note for measure in self.measures if (note := self._difference(measure))]
        trials = sum(map(len, self.groups.values()))
        for measure, estimates in self.estimates.items():
            if missing := trials - sum(each.n for each in estimates.values()):
                notes.append(
                    f"`{measure}` is None or not finite in {missing} of {trials} trials, "
                    "which its means leave out."
                )
        if self.others:
            names = ", ".join(f"`{name}`" for name in self.others)
            notes.append(f"Only numbers and True or False have a mean, so this leaves out {names}.")
        if self.has_text:
            notes.append(COUNTING_TEXT)
        if (more := len(self.measures) * len(self.groups) - MAX_LINES) > 0:
            notes.append(f"The table leaves out {more} more lines. The list has every row.")
        if self._ignores_seed():
            notes.append("Every seed gave the same result. Does the trial use its `seed`?")
        return notes

    def _difference(self, measure: str) -> str | None:
        """Compare two designs seed by seed, which takes out the luck that they share."""
        if len(self.groups) != 2:
            return None
        first, second = (dict(self._by_seed(measure, group)) for group in self.groups)
        differences = [second[seed] - first[seed] for seed in first if seed in second]
        if len(differences) < 2:
            return None
        estimate = of_change_in_share if measure in self.shares else of_mean
        n, mean, interval = _cells(estimate(differences))
        a, b = (", ".join(map(text_of, group)) for group in self.groups)
        return (
            f"`{measure}` with `{b}` minus `{measure}` with `{a}`, on the same {n} seeds: "
            f"{mean} (95% interval {interval})."
        )

    def _ignores_seed(self) -> bool:
        repeated = [rows for rows in self.groups.values() if len(rows) > 1]
        same = (row | {"seed": 0} == rows[0] | {"seed": 0} for rows in repeated for row in rows)
        return bool(repeated) and all(same)


def text_of(label: Label) -> str:
    return f"{label:.12g}" if isinstance(label, float) else str(label)


def _are_all(values: list[object], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _cells(estimate: Estimate | None) -> list[str]:
    """Write n, the mean and the interval, with enough decimals to show the width."""
    if estimate is None:
        return ["0", "", ""]
    n, mean, interval = estimate
    if interval is None:
        return [str(n), f"{mean:.6g}", "needs 2 seeds"]
    low, high = interval
    places = max(1, 1 - math.floor(math.log10(high - low))) if 0 < high - low < math.inf else None
    form = ".6g" if places is None else f"z.{places}f"
    return [str(n), f"{mean:{form}}", f"{low:{form}} to {high:{form}}"]
