"""Turning a lesson into one HTML file of slides, which needs no kernel and no network."""

import os
import sys
from pathlib import Path
from typing import Any

from btlab.assets import asset
from btlab.course.notebooks import read_notebook
from btlab.templates import render
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError

PREAMBLE = "__import__('btlab.course.publishing.deck.kernel', fromlist=['']).prepare(get_ipython())"


def slides(lesson: Path, out: Path | None = None) -> None:
    """Run a notebook, and write it as slides to `out`, by default beside it."""
    from btlab.course.publishing.deck.blocks import Blocks
    from btlab.course.publishing.deck.cells import prepared

    out = out or lesson.with_suffix(".html")
    if out.suffix.lower() not in (".html", ".htm"):
        raise TreeError(f"Slides are a web page, so end {out.name!r} in .html.")
    notebook = read_notebook(lesson)
    cells = prepared(notebook.cells, lesson)
    print(f"Running {lesson} ...", flush=True)
    _run(notebook, lesson)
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


def _run(notebook: Any, lesson: Path) -> None:
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError
    from nbformat import v4

    notebook.cells.insert(0, v4.new_code_cell(PREAMBLE))  # type: ignore[no-untyped-call]
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],  # A kernel warns that its local sockets are plain.
    )
    try:
        client.execute(cwd=lesson.parent, env=os.environ | {"BTLAB_PROGRESS": "off"})
    except CellExecutionError as error:
        raise TreeError(
            f"A cell of {lesson} raised {error.ename}: {error.evalue}. Mend it, or give it the tag "
            "raises-exception."
        ) from None
    except DeadKernelError:
        raise TreeError(
            f"A cell of {lesson} stopped the kernel. Run the notebook in Jupyter to find it."
        ) from None
