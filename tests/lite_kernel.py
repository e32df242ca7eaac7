"""JupyterLite's kernel on the site's runtime, under Node, which needs no browser."""

import json
import subprocess
from io import BytesIO
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from btlab.course import student_wheel
from btlab.course.site.lite.builder import extension_wheels
from btlab.course.site.runtime import assemble

WIDGET = "application/vnd.jupyter.widget-view+json"


def build_runtime(folder):
    """Fill a folder with the runtime, and its folder `kernel` with JupyterLite's Python."""
    with TemporaryDirectory() as work:
        assemble(folder, student_wheel.build(Path(work), notebooks=False), print)
    (kernel,) = (it for it in extension_wheels(print) if "pyodide_kernel" in it.name)
    with ZipFile(kernel) as extension:
        for name in extension.namelist():
            if Path(name).name.startswith(("pyodide_kernel-", "ipykernel-", "piplite-")):
                ZipFile(BytesIO(extension.read(name))).extractall(folder / "kernel")
    return folder


def run_cells(runtime, folder, cells):
    """Run cells in a new kernel that works in `folder`, and return the outputs of each."""
    with TemporaryDirectory() as work:
        given, taken = Path(work, "cells.json"), Path(work, "outputs.json")
        given.write_text(json.dumps(cells))
        command = ["node", Path(__file__).with_suffix(".mjs"), runtime, folder, given, taken]
        done = subprocess.run(command, capture_output=True, text=True, timeout=1200)
        assert done.returncode == 0, done.stderr[-3000:]
        return json.loads(taken.read_bytes())


def texts(outputs):
    """Return the text of a cell's outputs. Widgets have none, and a stream's pieces are joined."""
    shown = [output for output in outputs if WIDGET not in output.get("data", {})]
    found = []
    for stream, group in groupby(shown, lambda output: output.get("name")):
        if stream:
            found.append("".join(output["text"] for output in group))
        else:
            found += [it["data"].get("text/plain") if "data" in it else _error(it) for it in group]
    return found


def _error(output):
    return f"{output['ename']}: {output['evalue']}"
