"""Turning a lesson into one HTML file of slides, whose views are replays that need no kernel."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from btlab.assets import asset
from btlab.course.notebooks import read_notebook
from btlab.templates import render
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError

PREAMBLE = "import btlab.views.export.replays as _replays; _replays.register(get_ipython())"
HEADING_OR_FENCE = re.compile(r"^(?:(```).*?^```|#{1,3} )", re.MULTILINE | re.DOTALL)


def slides(lesson: Path, out: Path | None = None) -> None:
    """Run a notebook, and write it as slides to `out`, by default beside it."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError
    from nbconvert import HTMLExporter
    from nbformat import v4

    out = out or lesson.with_suffix(".html")
    if out.suffix.lower() not in (".html", ".htm"):
        raise TreeError(f"Slides are a web page, so end {out.name!r} in .html.")
    notebook: Any = read_notebook(lesson)
    parts = [part for cell in notebook.cells for part in _split(cell, v4.new_markdown_cell)]
    notebook.cells = [v4.new_code_cell(PREAMBLE), *parts]  # type: ignore[no-untyped-call]
    client = NotebookClient(notebook, kernel_name="python3", store_widget_state=False)
    try:
        client.execute(cwd=lesson.parent)
    except CellExecutionError as error:
        raise TreeError(
            f"A cell of {lesson} raised {error.ename}: {error.evalue}. Mend it, or give it the tag "
            "raises-exception."
        ) from None
    del notebook.cells[0]
    exporter = HTMLExporter(
        exclude_input_prompt=True, exclude_output_prompt=True, exclude_anchor_links=True
    )  # type: ignore[no-untyped-call]
    html, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": lesson.stem}})
    page, _, _ = html.rpartition("</body>")
    write_whole(out, render("course/publishing/slides.html", page=page, asset=asset).encode())
    print(f"Wrote {out}")


def _split(cell: Any, new_cell: Any) -> Iterator[Any]:
    """Cut a cell of text at its headings, since each of those begins a slide."""
    if cell.cell_type != "markdown":
        yield cell
        return
    cuts = [found.start() for found in HEADING_OR_FENCE.finditer(cell.source) if not found[1]]
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        if text := cell.source[start:end].strip():
            yield new_cell(text, attachments=cell.get("attachments", {}))
