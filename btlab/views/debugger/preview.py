"""The tick after a change by hand, which the stage draws as arrows while the view is paused."""

from time import monotonic

from btlab.tracing.live.recorder import Recorder
from btlab.tracing.live.rehearsal import rehearse
from btlab.tracing.model import StoredFrame

PATIENCE = 0.5
"""The most seconds to spend on a replay, for one change."""
QUICK = 0.025
"""The pointer reports every 0.04 seconds, so a slower rehearsal would leave a drag behind."""


class Preview:
    """Rehearses once for each change, and not when that would keep a person waiting."""

    def __init__(self) -> None:
        self._changed: StoredFrame | None = None
        self._coming: StoredFrame | None = None
        self._pause: tuple[Recorder, int] | None = None
        self._seconds = 0.0
        """How long the last rehearsal in this pause took."""

    def after(self, changed: StoredFrame, live: Recorder, *, dragging: bool) -> StoredFrame | None:
        """Return the frame that will follow `changed`, or None if that is not known."""
        if changed is self._changed:
            return self._coming
        if self._pause != (live, changed.tick):
            self._pause, self._seconds = (live, changed.tick), 0.0
        gave_up = self._seconds > PATIENCE and self._coming is None
        if gave_up or (dragging and self._seconds > QUICK):
            return None
        began = monotonic()
        self._changed, self._coming = changed, rehearse(live.simulation, PATIENCE)
        self._seconds = monotonic() - began
        return self._coming
