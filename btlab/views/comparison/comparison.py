"""What `compare` returns: several recordings, shown tick by tick together."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property

from btlab.tracing import Recording, Subject, record
from btlab.tracing.analysis.explain import Explanation
from btlab.tracing.difference import first_difference
from btlab.tracing.selection import Selection
from btlab.trees import Path, TreeError, watchdog
from btlab.views.debugger.marks import rings
from btlab.views.playback.playback import Playback, PlaybackState
from btlab.views.stage.shown import ShownFrame, shown_frame
from btlab.views.timeline.charts import Plot, checked_plot


class ComparisonState(PlaybackState):
    def __init__(self, subjects: Mapping[str, Subject | Recording], ticks: int, plot: Plot) -> None:
        if not isinstance(subjects, Mapping) or not 2 <= len(subjects) <= 4:
            raise TreeError(
                'compare takes a dict of two to four things: compare({"a": tree, "b": other_tree}).'
            )
        with watchdog.watched():
            self.recordings = recordings = {
                str(label): copy(it) if isinstance(it, Recording) else record(it, ticks=ticks)
                for label, it in subjects.items()
            }
        super().__init__(min(each.store.pace for each in recordings.values()))
        if self.span[0] > self.span[1]:
            raise TreeError(
                "These recordings have no tick in common. Record them over the same ticks."
            )
        self.plot = checked_plot(plot, recordings.values())
        self.difference = first_difference(recordings)
        self.differs_at = self.difference.tick
        self.selected: tuple[str, Selection] | None = None

    @cached_property
    def span(self) -> tuple[int, int]:
        """The ticks that were compared, even if a live recording has grown since."""
        recordings = self.recordings.values()
        return max(each.store.oldest for each in recordings), min(each.ticks for each in recordings)

    def charted(self) -> dict[str, Recording]:
        return self.recordings

    def advance(self) -> bool:
        return super().advance() and not (self.playing and self.at == self.differs_at)

    def click(self, label: str, path: Path) -> None:
        with self.action():
            picked = label, Selection.of(self.recordings[label][self.at], path)
            self.selected = None if path == self._selected_in(label) else picked

    def _selected_in(self, label: str) -> Path | None:
        if self.selected is None or self.selected[0] != label:
            return None
        return self.selected[1].path_in(self.recordings[label][self.at])

    def shown(self, label: str, tick: int | None = None) -> ShownFrame:
        return shown_frame(self.recordings[label], self.at if tick is None else tick)

    def paint(self, label: str) -> dict[str, object]:
        """Return what to show on one recording's tree, besides the trace."""
        path = self._selected_in(label)
        marked = {} if path is None else rings(path, self._why)
        return {"tick": None if self.playing else self.at, "rings": marked}

    @property
    def caption(self) -> str:
        early = self.differs_at is not None and self.at < self.differs_at
        return self._why or (self.difference.until_then if early else self.difference.text)

    @property
    def _why(self) -> Explanation | None:
        if self.selected is None:
            return None
        label, selection = self.selected
        return selection.why(self.recordings[label][self.at])


class Comparison(Playback[ComparisonState]):
    """Recordings side by side. Playing stops at their first difference. Use `compare` to make one.

    Args:
        state: The recordings, and where they differ.
    """

    @property
    def recordings(self) -> dict[str, Recording]:
        """The recordings, by label."""
        return dict(self.state.recordings)

    @property
    def first_difference(self) -> int | None:
        """The first tick on which two of the recordings differ, or None if no shared tick does.

        A difference in behaviour counts before an earlier one in settings or conditions.
        """
        return self.state.difference.tick

    @property
    def difference(self) -> str:
        """A sentence that describes the first difference."""
        return self.state.difference.text

    def jump(self) -> None:
        """Show the first difference."""
        self.state.selected = None
        self.seek(self.at if self.state.differs_at is None else self.state.differs_at)

    def __repr__(self) -> str:
        return self.difference
