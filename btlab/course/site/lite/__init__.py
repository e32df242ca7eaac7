"""The part of the site that runs notebooks: JupyterLite, with btlab in its kernel."""

import json
import re
import shutil
from collections.abc import Callable, Mapping
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from btlab.assets import asset
from btlab.course import student_wheel
from btlab.course.notebooks import read_notebook
from btlab.course.site import runtime
from btlab.course.site.lite.builder import APPS, extension_wheels, run_builder
from btlab.course.writing import write_files
from btlab.templates import render

LOADER = re.compile(r"\.\./config-utils\.js\?_=\w+")
KERNELSPEC = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
CONFIG = {
    # The store of students' work has no name here, so JupyterLite names it after the site's folder.
    "appName": "btlab",
    "appUrl": "./tree",
    "exposeAppInBrowser": True,
    "litePluginSettings": {
        KERNEL: {
            "pyodideUrl": "./runtime/kernel.mjs",
            "disablePyPIFallback": True,
            # JupyterLite would install Jedi if it were not named here.
            "loadPyodideOptions": {"packages": ["micropip", "ipython", "jedi", "comm", "btlab"]},
        }
    },
    "settingsOverrides": {
        "@jupyter-notebook/application-extension:top": {"visible": "no"},
        # A long output would go in a small box, which hides an error's last line.
        "@jupyter-notebook/notebook-extension:scroll-output": {"autoScrollOutputs": False},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/completer-extension:manager": {"providerTimeout": 30_000},
    },
}


def link(path: str) -> str:
    """Return the address that opens one of the course's files, from the top of the site.

    >>> link("tutorials/01-ticks.ipynb")
    'run/notebooks/index.html?path=tutorials/01-ticks.ipynb'
    """
    return f"run/{'notebooks' if path.endswith('.ipynb') else 'edit'}/index.html?path={quote(path)}"


def build(files: Mapping[str, bytes], out: Path, say: Callable[[str], None]) -> None:
    """Fill `out`, which is the site's folder `run`, with JupyterLite and the course's files."""
    with TemporaryDirectory() as work:
        runtime.assemble(
            Path(work, "runtime"), student_wheel.build(Path(work), notebooks=False), say
        )
        extensions = extension_wheels(say)
        say("Building JupyterLite")
        editions = _write_contents(files, Path(work, "files"))
        run_builder(Path(work, "files"), extensions, CONFIG, out)
        shutil.move(Path(work, "runtime"), out)
    (out / "runtime/kernel.mjs").write_bytes(Path(__file__).with_name("kernel.mjs").read_bytes())
    for app in APPS:
        _add_bar(out / app / "index.html", editions)


def _write_contents(files: Mapping[str, bytes], folder: Path) -> dict[str, str]:
    """Write the files, and return the edition of each notebook."""
    write_files(files, folder)
    editions = {}
    for name in files:
        if (file := folder / name).suffix == ".ipynb":
            notebook = _prepared(read_notebook(file))
            file.write_bytes(json.dumps(notebook).encode())
            editions[name] = notebook.metadata.btlab_edition
    return editions


def _prepared(notebook: NotebookNode) -> NotebookNode:
    """Return the notebook so that it opens with no question, and says which edition it is."""
    notebook.metadata.kernelspec = KERNELSPEC
    notebook.metadata.btlab_edition = edition_of(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata.trusted = True  # Or Jupyter would strip the styles of stored outputs.
    return notebook


def edition_of(notebook: NotebookNode) -> str:
    """Return a digest of the cells' text. corrections.js makes the same of a student's copy."""
    text = "\0".join(cell["source"] for cell in notebook["cells"])
    return sha256(text.encode(errors="replace")).hexdigest()[:8]


def _add_bar(page: Path, editions: Mapping[str, object]) -> None:
    """Put btlab's bar on one of JupyterLite's pages, and let the bar's script start JupyterLite."""
    html = BeautifulSoup(page.read_bytes(), "html.parser")
    [starter] = [script for script in html.select("script") if LOADER.search(script.text)]
    [loader] = LOADER.findall(starter.extract().text)
    site = {"loader": loader, "version": version("jupyterlite-core"), "editions": editions}
    bar = render("course/site/lite/page.html", site=site, asset=asset)
    [body] = html.select("body")
    body.clear()
    body.append(BeautifulSoup(bar, "html.parser"))
    page.write_bytes(html.encode())
