"""A recording as a file that needs no kernel: a GIF, or a page that plays and explains."""

from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path

from btlab.assets import asset
from btlab.templates import render
from btlab.tracing import Recording
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError
from btlab.trees.browser import needs_desktop
from btlab.views.export.player import player_html
from btlab.views.stage.shown import checked_layers


def write(recording: Recording, path: str | PathLike[str], layers: Iterable[str] | None) -> None:
    if not isinstance(recording, Recording):
        raise TreeError("export takes a recording: export(record(world), path), or view.recording.")
    path, layers = Path(path), checked_layers(layers)
    if path.suffix.lower() == ".gif":
        needs_desktop("Making a GIF", "End the name in .html, for a page that plays.")
        from btlab.views.export.animation import gif

        write_whole(path, gif(recording, layers))
    elif path.suffix.lower() in (".html", ".htm"):
        write_whole(path, page(recording, layers).encode())
    else:
        raise TreeError(f"Cannot tell what to write to {path.name!r}. End it in .html or .gif.")


def page(recording: Recording, layers: Collection[str]) -> str:
    player = player_html({"": recording}, layers, at=recording.store.oldest, dark_too=True)
    return render("views/export/page.html", asset=asset, player=player)
