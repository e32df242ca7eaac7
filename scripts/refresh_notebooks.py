"""Run the solved lessons and the case studies, and store their outputs.

Stored outputs are text and still pictures only. A stored widget has no kernel behind it, and
would show as "model not found". A solved lesson is also released to tutorials/. With no
arguments, every notebook is run.
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from btlab.course.publishing.release import release
from btlab.views.markup.pieces import in_view_html
from btlab.views.output.showing import WIDGET

ROOT = Path(__file__).parents[1]
SOLUTIONS = ROOT / "tutorials" / "solutions"


def stored(output: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Return an output with one form of each picture, and no script."""
    data = output.get("data", {})
    if "image/png" in data:
        output.data = {kind: data[kind] for kind in ("image/png", "text/plain")}
    elif "text/html" in data:
        data["text/html"] = data["text/html"].removesuffix(in_view_html())
    return output


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, store_widget_state=False, record_timing=False)
    client.coalesce_streams = True
    client.execute(cwd=path.parent)
    notebook.metadata.language_info = {"name": "python"}
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                stored(out) for out in cell.outputs if WIDGET not in out.get("data", {})
            ]
    nbformat.write(notebook, path)
    if path.resolve().parent == SOLUTIONS.resolve():
        release([path], SOLUTIONS.parent)


if __name__ == "__main__":
    os.environ["BTLAB_PROGRESS"] = "off"
    everything = [*SOLUTIONS.glob("*.ipynb"), *ROOT.glob("notebooks/*.ipynb")]
    for path in [Path(name) for name in sys.argv[1:]] or sorted(everything):
        print(path.name, flush=True)
        refresh(path)
