"""Run the solved lessons and the case studies in Pyodide, and compare them with the desktop.

The desktop's text is the stored output, which the tests keep true. This needs Node.js and npm.
With no arguments, every notebook is run.
"""

import shutil
import sys
from difflib import unified_diff
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.lite_kernel import build_runtime, run_cells, texts  # noqa: E402


def differences(runtime: Path, path: Path) -> tuple[int, list[str]]:
    """Return how many outputs a notebook has, and a report on each cell that differs."""
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    setup = "import os; os.environ['BTLAB_PROGRESS'] = 'off'; os.chdir({!r}); del os"
    with TemporaryDirectory() as work:
        folder = shutil.copytree(path.parent, Path(work, path.resolve().parent.name))
        sources = [setup.format(folder.name), *(cell.source for cell in cells)]
        _, *results = run_cells(runtime, work, sources)
    reports = []
    for cell, outputs in zip(cells, results, strict=True):
        if texts(cell.outputs) != texts(outputs):
            sides = ("\n".join(map(str, texts(it))).split("\n") for it in (cell.outputs, outputs))
            diff = unified_diff(*sides, "desktop", "Pyodide", lineterm="")
            reports.append("\n".join([cell.source, *diff, ""]))
    return sum(len(texts(cell.outputs)) for cell in cells), reports


if __name__ == "__main__":
    everything = [*ROOT.glob("tutorials/solutions/*.ipynb"), *ROOT.glob("notebooks/*.ipynb")]
    paths, differing = [Path(name) for name in sys.argv[1:]] or sorted(everything), 0
    with TemporaryDirectory() as place:
        runtime = build_runtime(Path(place))
        for path in paths:
            count, reports = differences(runtime, path)
            verdict = f"{len(reports)} cells differ" if reports else f"the same {count} outputs"
            print(f"{path.name}: {verdict}", *reports, sep="\n", flush=True)
            differing += bool(reports)
    print(f"{len(paths) - differing} of {len(paths)} notebooks give the same text.")
    sys.exit(bool(differing))
