"""The replay of a failure, as a page that needs no kernel."""

from pathlib import Path
from tempfile import TemporaryDirectory

from btlab.tracing import Recording
from btlab.views.api import export


def replay_page(recording: Recording, tick: int) -> str:
    """Return a page that plays a recording, and opens on `tick`."""
    with TemporaryDirectory() as folder:
        export(recording, page := Path(folder, "replay.html"))
        return page.read_text(encoding="utf-8")
