"""Serving a built site and driving its JupyterLite, for the browser tests and the benchmark."""

import gzip
import io
import threading
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.lab import NOTEBOOK, PATIENCE, QUIET, Lab, find_chromium

INSECURE_HOST = "course.test"
"""Another name for loopback, which a browser does not trust as it does localhost."""
ONLY_LOOPBACK = (
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
)
STARTING = 240
"""The seconds that a kernel may take to start, on a machine that is busy with other tests."""


@cache
def compressed(file):
    return gzip.compress(file.read_bytes(), 6)


class Host(ThreadingHTTPServer):
    """A plain static host on loopback, with each site in a sub-folder and nothing above it."""

    request_queue_size = 100

    def __init__(self, sites):
        super().__init__(("127.0.0.1", 0), Handler)
        self.sites, self.sent, self.missing = sites, [], []
        self.address = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request, client_address):
        """Say nothing of a page that was closed while it loaded."""


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        for folder, site in self.server.sites.items():
            if path.startswith(folder):
                self.directory = str(site)
                return super().translate_path(path.removeprefix(folder))
        return ""

    def copyfile(self, source, target):
        if not isinstance(source, io.BytesIO):
            self.server.sent.append(Path(source.name))
        super().copyfile(source, target)

    def log_request(self, code="-", size="-"):
        if code == 404:
            self.server.missing.append(self.path)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve_sites(sites):
    """Serve folders, given by such paths as "/class/trees/", and yield the host."""
    with Host(sites) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def own_browser(chromium, profile, **options):
    """Yield a Chromium that keeps its data in `profile`. Fail if it asks another host."""
    context = chromium.launch_persistent_context(
        profile,
        executable_path=find_chromium(SimpleNamespace(chromium=chromium)),
        args=[*QUIET, ONLY_LOOPBACK],
        viewport={"width": 1366, "height": 768},
        **options,
    )
    asked = []
    context.on("request", lambda request: asked.append(urlsplit(request.url)))
    context.set_default_timeout(PATIENCE * 1000)
    try:
        yield context
    finally:
        context.close()
    hosts = {url.hostname for url in asked if url.scheme.startswith(("http", "ws"))}
    assert hosts <= {"127.0.0.1", INSECURE_HOST}


class Lite(Lab):
    """A page of the site that shows one notebook."""

    def __init__(self, page):
        self.page, self.errors = page, []
        self.python = page.locator("#btlab-python")
        page.on("pageerror", self._note_error)

    def wait_for_notebook(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.context?.isReady", timeout=STARTING * 1000
        )

    def wait_for_kernel(self):
        expect(self.python).to_have_text("Python is ready.", timeout=STARTING * 1000)

    def index_of(self, text):
        """Return the index of the first cell of code that holds `text`."""
        code = (cell["source"] * (cell["cell_type"] == "code") for cell in self.cells())
        return next(index for index, source in enumerate(code) if text in source)

    def click_into(self, text):
        """Put the cursor in the first cell of code that holds `text`, and return that cell."""
        index = self.index_of(text)
        self.page.evaluate(f"{NOTEBOOK}.scrollToItem({index}, 'center')")
        self.cell(index).locator(".cm-content").click()
        return self.cell(index)

    def retype(self, text, source):
        """Type over the first cell of code that holds `text`, with real keys."""
        self.click_into(text)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(source)
