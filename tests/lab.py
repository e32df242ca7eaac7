"""Driving a real JupyterLab, for the browser tests and the benchmarks."""

import ast
import json
import math
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.request import urlopen

import nbformat
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
JUPYTERLAB = [sys.executable, "-m", "jupyterlab", "--expose-app-in-browser"]
JUPYTERLAB += ["--LabApp.extension_manager=readonly"]
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}
TROUBLE = """() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
    .flatMap((cell) => cell.outputs ?? [])
    .filter((output) => output.output_type === "error" || output.name === "stderr")"""
NOTEBOOK = "jupyterapp.shell.currentWidget.content"
KERNEL = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
LOADED_WIDTH = "(image) => image.decode().then(() => image.naturalWidth)"
EXECUTE = f"""async (request) =>
    (await {KERNEL}.requestExecute({{ silent: true, ...request }}).done).content"""
# The Launcher that follows a closed notebook can come up in front of the next one. And a page that
# missed a new kernel's first status has none until it asks for something.
HAS_KERNEL = f"""() => {{
    const {{ shell }} = jupyterapp;
    const notebook = [...shell.widgets("main")].findLast((widget) => widget.context);
    if (notebook && !shell.currentWidget?.context) shell.activateById(notebook.id);
    const kernel = {KERNEL};
    if (["idle", "busy"].includes(kernel?.status)) return true;
    if (kernel?.connectionStatus !== "connected") return false;
    kernel.requestExecute({{ code: "", silent: true }});
}}"""
# A notebook stops being dirty before its save has ended. To close it then opens a dialog.
WATCH_SAVE = """jupyterapp.commands.commandExecuted.connect((_, { id, result }) => {
    if (id === "docmanager:save") result.then(() => { window.saveEnded = true; });
})"""
# Leaves the kernel with what it has imported, but with no playing view, widget or variable.
FORGET = """
import asyncio, ipywidgets
for task in asyncio.all_tasks():
    if task.get_coro().cr_frame.f_globals["__name__"].startswith("btlab."):
        task.cancel()
ipywidgets.Widget.close_all()
get_ipython().reset(new_session=False)
"""
# anywidget says this on a busy machine, and views/widgets/late.js then brings the widget to life.
LATE = "[anywidget] Failed to initialize model."
PATIENCE = 60 if os.environ.get("CI") else 15

expect.set_options(timeout=PATIENCE * 1000)


def find_chromium(playwright):
    """Return the path of a Chromium: $BTLAB_CHROMIUM, one on the PATH, or Playwright's own."""
    # The headless shell is first because it has no window of its own to keep up.
    names = [os.environ.get("BTLAB_CHROMIUM"), "chromium-headless-shell", "chromium"]
    names += ["chromium-browser", "google-chrome", playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


def wait_until(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting until {what}."
        time.sleep(0.05)
    return answer


@contextmanager
def serve(folder, program=JUPYTERLAB, page="lab", **variables):
    """Run Jupyter on loopback with settings of its own, and yield the address of a page."""
    home, token = folder / ".jupyter", secrets.token_hex()
    for plugin, values in SETTINGS.items():
        settings = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(json.dumps(values))
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    places += ["JUPYTERLAB_WORKSPACES_DIR"]
    environment = os.environ | {name: str(home / name) for name in places}
    environment["JUPYTERLAB_SETTINGS_DIR"] = str(home / "settings")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment |= variables | {"JUPYTER_TOKEN": token}
    command = [*program, "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]

    def is_up():
        try:
            return urlopen(f"http://127.0.0.1:{port}/api").status == 200
        except OSError:
            return False

    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            wait_until(is_up, "Jupyter answers", 120)
            yield f"http://127.0.0.1:{port}/{page}?token={token}"
        finally:
            server.terminate()
            server.wait(60)


class Lab:
    """One page of JupyterLab, with one notebook open at a time. The notebooks share a kernel."""

    numbers = count()
    watch_save = WATCH_SAVE

    def __init__(self, page, folder, address):
        self.page, self.folder, self.errors = page, folder, []
        self.kernel = {"name": "python3"}
        page.on("pageerror", self._note_error)
        page.set_default_timeout(PATIENCE * 1000)
        if address:
            page.goto(f"{address}&reset")
        self.wait_for_app()

    def _note_error(self, error):
        if LATE not in error.message:
            self.errors.append(error.stack or error.message)

    def wait_for_app(self):
        self.page.wait_for_function("window.jupyterapp?.restored", timeout=120_000)
        self.page.evaluate("jupyterapp.restored.then(() => {})")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def reload(self):
        """Save, and load the page again. The kernel lives on."""
        path = self.page.evaluate("jupyterapp.shell.currentWidget.context.path")
        self.command("docmanager:save")
        self.page.reload()
        self.wait_for_app()
        self.command("docmanager:open", path=path)
        self.wait_for_kernel()

    def command(self, name, **arguments):
        run = "([name, options]) => jupyterapp.commands.execute(name, options).then(() => {})"
        self.page.evaluate(run, [name, arguments])

    def run(self, *cells):
        """Run the cells as a new notebook, and return its first view."""
        name = f"test-{next(self.numbers)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
        cells = [nbformat.v4.new_code_cell(source.strip()) for source in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        self.open(name)
        return self.view(0)

    def open(self, path, run=True):
        """Open a notebook, and run all of it."""
        self.command("docmanager:open", path=path, kernel=self.kernel)
        self.wait_for_kernel()
        self.kernel = {"id": self.page.evaluate(f"{KERNEL}.id")}
        self.execute(f"__import__('os').chdir({str((self.folder / path).parent)!r})")
        if run:
            self.command("notebook:run-all-cells")
            # It scrolls to the last cell a little later, which could be in the middle of a click.
            self.page.wait_for_function(f"!{NOTEBOOK}._isScrolling")
        assert self.trouble() == []

    def trouble(self):
        """Return the notebook's errors and warnings."""
        return self.page.evaluate(TROUBLE)

    def cells(self):
        return self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")

    @property
    def active(self):
        """The index of the selected cell."""
        return self.page.evaluate(f"{NOTEBOOK}.activeCellIndex")

    @property
    def is_saved(self):
        return not self.page.evaluate(f"{NOTEBOOK}.model.dirty")

    def save(self):
        """Save with real keys, and again if a view changed the notebook in the meantime."""

        def save_once():
            self.page.evaluate(f"() => {{ window.saveEnded = false; {self.watch_save}; }}")
            self.page.keyboard.press("Control+s")
            self.page.wait_for_function("window.saveEnded")
            return self.is_saved

        wait_until(save_once, "the notebook is saved")

    def cell(self, index):
        return self.page.locator(".jp-Notebook:visible .jp-Cell").nth(index)

    def shift_enter(self):
        """Run the selected cell with real keys, wait for it, and return it."""
        index = self.active
        before = self.cells()[index]
        self.page.keyboard.press("Shift+Enter")
        wait_until(lambda: self.active == index + 1, "the next cell is selected")
        if before["cell_type"] == "code":
            self.execute("")  # It waits its turn behind the cell.
            count = f"{NOTEBOOK}.widgets[{index}].model.executionCount"
            self.page.wait_for_function(f"{count} !== null")
        return self.cell(index)

    def expect_on_screen(self, part):
        """Wait until the page has stopped moving with all of `part` inside the window."""
        expect(part).to_be_visible()
        wait_until(lambda: part.evaluate(STAYS_ON_SCREEN), f"{part} stays on the screen")

    def wait_for_kernel(self):
        try:
            self.page.wait_for_function(HAS_KERNEL, polling=200, timeout=120_000)
        except PlaywrightTimeout as error:
            dialogs = self.page.get_by_role("dialog").all_inner_texts()
            raise AssertionError(f"No kernel came. These dialogs are open: {dialogs}") from error

    def run_cell(self, index):
        select = "(index) => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }"
        self.page.evaluate(select, index)
        self.command("notebook:run-cell")

    def execute(self, code, **expressions):
        """Run code in the notebook's kernel, outside any cell, and return the reply."""
        reply = self.page.evaluate(EXECUTE, {"code": code, "user_expressions": expressions})
        assert reply["status"] == "ok", reply
        return reply

    def evaluate(self, expression):
        """Return the value of a Python expression in the notebook's kernel."""
        answer = self.execute("", answer=f"repr({expression})")["user_expressions"]["answer"]
        assert answer["status"] == "ok", answer
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    def view(self, index):
        return View(self.page.locator(".jp-Notebook .btlab").nth(index))

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(self.page.locator("body")).to_have_attribute(
            "data-jp-theme-name", f"JupyterLab {theme}"
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def close(self, keep_kernel=False):
        """Close the notebook, and either empty its kernel for the next one or shut it down."""
        if keep_kernel:
            self.execute(FORGET)
        self.page.evaluate("""() => {
            for (const widget of [...jupyterapp.shell.widgets("main")]) {
                if (widget.context) widget.dispose();
            }
        }""")
        if not keep_kernel:
            self.kernel = {"name": "python3"}
            self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


class View:
    """One btlab view on the page."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.canvas = root.locator(".btlab-stage canvas").first
        self.caption = root.locator(".btlab-caption").first
        self.alert = root.get_by_role("alert")
        self.readout = root.locator(".btlab-ticks [type=text]")
        self.bring_into_view()

    def bring_into_view(self):
        wait_until(lambda: self.root.evaluate(SHOWS_AND_LISTENS), "the view is on the screen")
        self.root.dispatch_event("wheel")  # A new view holds the page still until someone scrolls.

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def step(self, times=1, button="Step"):
        for _ in range(times):
            expected = self.tick + (1 if button == "Step" else -1)
            self.press(button)
            expect(self.readout).to_have_value(str(expected))
            self.expect_drawn(expected)

    def expect_drawn(self, tick):
        expect(self.root.locator(".btlab-tree").first).to_have_attribute("data-tick", str(tick))

    @property
    def tick(self):
        """The tick in the box just now. It can trail the tree and the stage by a message."""
        return int(self.readout.input_value())

    def node(self, path):
        return self.root.locator(f'[data-path="{path}"]').first

    def switch(self, path):
        """Return the switch that changes a stub's next answer."""
        return self.root.locator(f'.switch[data-switch="{path}"]').first

    def states(self):
        """Return the state of every node that is not idle, by path."""
        read = "(nodes) => nodes.map((node) => [node.dataset.path, node.dataset.state])"
        pairs = self.root.locator("[data-path]").evaluate_all(read)
        return {path: state for path, state in pairs if state != "idle"}

    def expect_states(self, states):
        wait_until(lambda: self.states() == states, f"the states are {states}")

    def find(self, color):
        """Return the centre of the canvas's pixels of a colour, in the stage's units, or None."""
        return self.canvas.evaluate(FIND, [int(color[i : i + 2], 16) for i in (1, 3, 5)])

    def wait_for(self, color, near=None, within=15):
        def found():
            place = self.find(color)
            return place if place and (near is None or math.dist(place, near) < within) else None

        return wait_until(found, f"{color} is on the canvas near {near}")

    def on_screen(self, point):
        box, width = (
            self.canvas.bounding_box(),
            self.canvas.evaluate("(canvas) => canvas.width / 2"),
        )
        return [box[axis] + n * box["width"] / width for axis, n in zip("xy", point, strict=True)]

    def drag(self, start, end, release=True):
        self.canvas.scroll_into_view_if_needed()  # A click brings only its button into view.
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=4)
        if release:
            self.page.mouse.up()


# A view and each of its stages have a script, which sets the tab index when it starts to listen.
SHOWS_AND_LISTENS = """(root) => {
    root.scrollIntoView({ block: "center" });
    const stages = [...root.querySelectorAll(".btlab-stage")].filter((it) => it.checkVisibility());
    return [root, ...stages].every((it) => it.tabIndex === 0);
}"""
# JupyterLab keeps scrolling back to the selected cell for 750 ms after it is chosen.
STAYS_ON_SCREEN = """async (part) => {
    const frame = part.closest(".jp-WindowedPanel-outer").getBoundingClientRect();
    for (const end = performance.now() + 800; performance.now() < end; ) {
        await new Promise(requestAnimationFrame);
        const { top, bottom } = part.getBoundingClientRect();
        if (top < frame.top - 1 || bottom > frame.bottom + 1) return false;
    }
    return true;
}"""
FIND = """(canvas, [red, green, blue]) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [x, y, count] = [0, 0, 0];
    for (let i = 0; i < data.length; i += 4) {
        if (data[i] === red && data[i + 1] === green && data[i + 2] === blue && data[i + 3]) {
            [x, y, count] = [x + ((i / 4) % width), y + Math.floor(i / 4 / width), count + 1];
        }
    }
    return count > 20 ? [x / count / 2, y / count / 2] : null;
}"""
