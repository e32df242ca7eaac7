"""What `compare` returns: several runs in step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from typing import TYPE_CHECKING

from btlab.tracing.analysis.difference import first_difference
from btlab.tracing.analysis.explain import Explanation
from btlab.tracing.live.simulation import Subject
from btlab.tracing.recording import Recording, record
from btlab.trees import watchdog
from btlab.trees.errors import TreeError
from btlab.trees.trace import Path
from btlab.views.player import Player
from btlab.views.stage.handles import checked_layers
from btlab.views.stage.shot import Shot, shot_of
from btlab.views.timeline.charts import checked_plot

if TYPE_CHECKING:
    from PIL.Image import Image

    from btlab.views.widgets.panel import Panel


class Comparison(Player):
    """Runs side by side. Playing stops at their first difference."""

    def __init__(
        self,
        subjects: Mapping[str, Subject | Recording],
        ticks: int,
        plot: str | Iterable[str] | None,
    ) -> None:
        """Use `compare` to make one."""
        if not isinstance(subjects, Mapping) or not 2 <= len(subjects) <= 4:
            raise TreeError(
                'compare takes a dict of two to four things: compare({"a": tree, "b": other_tree}).'
            )
        with watchdog.watched():
            self._runs = {
                str(label): copy(it) if isinstance(it, Recording) else record(it, ticks=ticks)
                for label, it in subjects.items()
            }
        runs = self._runs.values()
        super().__init__(min(run.store.pace for run in runs))
        self._ends = max(run.store.oldest for run in runs), min(run.ticks for run in runs)
        if self._ends[0] > self._ends[1]:
            raise TreeError(
                "These recordings have no tick in common. Record them over the same ticks."
            )
        self._at, self._plot = self._ends[0], checked_plot(plot, runs)
        self._difference = first_difference(self._runs)
        self._selected: tuple[str, Path] | None = None

    @property
    def recordings(self) -> dict[str, Recording]:
        """The runs, by label."""
        return dict(self._runs)

    @property
    def first_difference(self) -> int | None:
        """The first tick on which two of the runs differ, or None."""
        return self._difference.tick if self._difference else None

    @property
    def difference(self) -> str:
        """A sentence on that difference."""
        same = f"The runs are the same up to tick {self._ends[1]}."
        return self._difference.text if self._difference else same

    def jump(self) -> None:
        """Show the first difference."""
        self._selected = None
        self.seek(self._at if self._difference is None else self._difference.tick)

    @property
    def _span(self) -> tuple[int, int]:
        return self._ends

    def _advance(self) -> bool:
        return super()._advance() and not (self._playing and self._at == self.first_difference)

    def _click(self, label: str, path: Path) -> None:
        with self._action():
            self._selected = None if self._selected == (label, path) else (label, path)

    @property
    def _why(self) -> Explanation | None:
        if self._selected is None:
            return None
        run, path = self._runs[self._selected[0]], self._selected[1]
        there = run[self._at].agent_state.trace and run[self._at].path_of(path) is not None
        return run.why(path, self._at) if there else None

    @property
    def _shots(self) -> dict[str, Shot]:
        layers = checked_layers(None)
        return {label: shot_of(run, self._at, layers) for label, run in self._runs.items()}

    def _make_panel(self) -> Panel:
        from btlab.views.comparison.panel import ComparePanel

        return ComparePanel(self)

    def _picture(self, scale: float) -> Image:
        from btlab.views.stills import columns

        tick = self._at or self.first_difference or 0
        layers = checked_layers(None)
        return columns(
            {label: shot_of(run, tick, layers) for label, run in self._runs.items()}, scale
        )

    def __repr__(self) -> str:
        return self.difference
