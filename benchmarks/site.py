"""What the site costs a student on the first visit: python -m benchmarks.site [--site BUILT]"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
import psutil
from packaging.utils import canonicalize_name, parse_wheel_filename
from playwright.sync_api import sync_playwright

from btlab.course.site import build, lite, runtime
from btlab.course.site.lite.builder import extension_wheels, run_builder
from tests.lab import FIND, NOTEBOOK, wait_until
from tests.static_site import STARTING, Lite, compressed, own_browser, serve_sites

LESSON = "tutorials/01-ticks.ipynb"
UNLOCKED = ["comm", "ipython-pygments-lexers"]
"""The kernel needs these too, and Pyodide's lock file lacks them."""
PATIENTLY = {"polling": 250, "timeout": STARTING * 1000}
HAS_SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel != null"
HAS_DUCK = f"""() => [...document.querySelectorAll(".btlab-stage canvas")]
    .some((canvas) => ({FIND})(canvas, [255, 216, 61]))"""


def build_bare(out, work):
    """Build JupyterLite as it comes, with the packages that Pyodide's own lock file names."""
    pinned = json.loads((runtime.HERE / "npm.json").read_bytes())
    [pyodide] = [name for name in pinned if name.startswith("pyodide@")]
    subprocess.run([shutil.which("npm"), "pack", "--silent", pyodide], cwd=work, check=True)
    shutil.unpack_archive(next(work.glob("pyodide-*.tgz")), work)
    folder = work / "package"
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    names = ["micropip", "ipython", "jedi"]
    for name in names:
        needs = map(canonicalize_name, lock["packages"][name]["depends"])
        names += [it for it in needs if it not in names]
    wanted = [f"{name}=={lock['packages'][name]['version']}" for name in names]
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    subprocess.run([*pip, "--python-version=3.14", "-d", folder, *UNLOCKED, *wanted], check=True)
    for wheel in folder.glob("*.whl"):
        name, version, *_ = parse_wheel_filename(wheel.name)
        like = lock["packages"]["micropip"] | {"name": name, "version": str(version), "imports": []}
        entry = lock["packages"].setdefault(name, like)
        entry.update(file_name=wheel.name, sha256=sha256(wheel.read_bytes()).hexdigest())
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))

    (work / "files").mkdir()
    cells = [nbformat.v4.new_code_cell("6 * 7")]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": lite.KERNELSPEC})
    nbformat.write(notebook, work / "files/bare.ipynb")
    kernel = [wheel for wheel in extension_wheels(print) if "pyodide_kernel" in wheel.name]
    options = {"packages": ["micropip", "ipython", "jedi", *UNLOCKED]}
    settings = {"pyodideUrl": "./runtime/pyodide.mjs", "loadPyodideOptions": options}
    config = {"exposeAppInBrowser": True, "litePluginSettings": {lite.KERNEL: settings}}
    run_builder(work / "files", kernel, config, out / "run")
    shutil.move(folder, out / "run/runtime")


def moving_picture(tab, address, site):
    tab.goto(address + next(site.rglob("01-ticks.html")).relative_to(site).as_posix())
    tick = tab.locator(".btlab-opening [name=tick]")
    first = tick.input_value()
    wait_until(lambda: tick.input_value() != first, "the picture moves")


def run_cells(tab, address, path, *indexes):
    tab.goto(address + lite.link(path))
    tab.wait_for_function(HAS_SESSION, **PATIENTLY)
    for index in indexes:
        Lite(tab).run_cell(index)


def bare_answer(tab, address, site):
    run_cells(tab, address, "bare.ipynb", 0)
    tab.wait_for_function(f"{NOTEBOOK}.node.textContent.includes('42')", **PATIENTLY)


def live_duck(tab, address, site):
    run_cells(tab, address, LESSON, 1, 2)
    tab.locator(".btlab-stage canvas").first.scroll_into_view_if_needed()
    tab.wait_for_function(HAS_DUCK, **PATIENTLY)


def cpu_seconds():
    """Return the CPU time so far of every process of the browser."""
    processes = [it for it in psutil.Process().children(recursive=True) if "chrom" in it.name()]
    return sum(sum(it.cpu_times()[:4]) for it in processes)


def first_visit(chromium, site, steps):
    """Return the bytes, the bytes with gzip, the CPU seconds and the seconds, in a new browser."""
    with (
        TemporaryDirectory() as profile,
        serve_sites({"/course/": site}) as host,
        own_browser(chromium, profile) as context,
    ):
        tab = context.new_page()
        cpu, began = cpu_seconds(), time.monotonic()
        steps(tab, f"{host.address}/course/", site)
        cpu, seconds, sent = cpu_seconds() - cpu, time.monotonic() - began, list(host.sent)
    return sum(map(os.path.getsize, sent)), sum(len(compressed(it)) for it in sent), cpu, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="a site of btlab's course that is already built")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        work = Path(folder)
        site = (options.site or work / "site").absolute()
        if not options.site:
            build.site(site)
        build_bare(work / "bare", work)
        visits = {
            "a moving picture on lesson 01's page": (site, moving_picture),
            "the answer to `6 * 7` in a bare JupyterLite": (work / "bare", bare_answer),
            "the first live duck in lesson 01": (site, live_duck),
        }
        rounds = [
            [first_visit(playwright.chromium, *visit) for visit in visits.values()]
            for _ in range(options.rounds)
        ]
    rows = [list(map(median, zip(*each, strict=True))) for each in zip(*rounds, strict=True)]
    print("| Until | Fetched | With gzip | Browser's CPU time | Time |\n|---|---|---|---|---|")
    for name, (size, small, cpu, seconds) in zip(visits, rows, strict=True):
        sizes = f"{size / 1e6:.2f} MB | {small / 1e6:.2f} MB"
        print(f"| {name} | {sizes} | {cpu:.1f} s | {seconds:.1f} s |")
    ratios = (f"{duck / bare:.2f}" for bare, duck in zip(*rows[1:], strict=True))
    print(f"| the duck, as a ratio to the bare kernel | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
