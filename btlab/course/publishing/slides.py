"""Turning a lesson into one HTML file of slides, which needs no kernel and no network."""

import sys
from pathlib import Path

from btlab.assets import asset
from btlab.course.notebooks import read_notebook
from btlab.templates import render
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError
from btlab.trees.browser import needs_desktop


def slides(lesson: Path, out: Path | None = None) -> None:
    """Run a notebook, and write it as slides to `out`, by default beside it."""
    needs_desktop("Making slides", "Download the notebook, and run `btlab slides` on a computer.")
    from btlab.course.publishing.deck.blocks import Blocks
    from btlab.course.publishing.deck.cells import prepared
    from btlab.course.publishing.deck.running import Runner

    out = out or lesson.with_suffix(".html")
    if out.suffix.lower() not in (".html", ".htm"):
        raise TreeError(f"Slides are a web page, so end {out.name!r} in .html.")
    notebook = read_notebook(lesson)
    cells = prepared(notebook.cells, lesson)
    print(f"Running {lesson} ...", flush=True)
    Runner(notebook, "btlab.course.publishing.deck.kernel").run(lesson.parent, str(lesson))
    blocks = Blocks(lesson.parent)
    for cell in cells:
        blocks.add(cell)
    page = render(
        "course/publishing/deck/slides.html", title=lesson.stem, blocks=blocks.html, asset=asset
    )
    write_whole(out, page.encode(errors="replace"))
    for note in blocks.notes:
        print(note, file=sys.stderr)
    print(f"Wrote {out}")
