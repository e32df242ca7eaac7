"""Driving the classic Notebook, so that tests which were written for JupyterLab run in it too."""

from urllib.parse import urljoin

from tests.lab import FORGET, Lab, View

READY = """() => window.Jupyter?.notebook?._fully_loaded
    && Jupyter.notebook.kernel?.is_connected()
    && Jupyter.notebook.kernel.widget_manager"""
EXECUTE = """([code, user_expressions]) => new Promise((answer) => Jupyter.notebook.kernel.execute(
    code, { shell: { reply: ({ content }) => answer(content) } }, { user_expressions }))"""
WATCH_SAVE = """Jupyter.notebook.events.one(
    "notebook_saved.Notebook", () => { window.saveEnded = true; })"""
REPLACE_CELLS = """(sources) => {
    const { notebook } = Jupyter;
    const old = notebook.get_cells().map((_, index) => index);
    for (const source of sources) notebook.insert_cell_at_bottom("code").set_text(source.trim());
    notebook.delete_cells(old);
}"""


class Classic(Lab):
    """One page of Notebook 6. It stays on its notebook, whose cells `run` replaces."""

    watch_save = WATCH_SAVE

    def wait_for_app(self):
        self.page.wait_for_function(READY, timeout=120_000)
        self.page.evaluate("Jupyter.notebook.set_autosave_interval(0)")
        # ipywidgets 7 now asks the kernel for old widgets, in one way and then in another. Widgets
        # that are made between the two questions can be lost, so wait behind each of them.
        for _ in range(2):
            self.execute("")

    def open(self, path, run=True):
        self.page.goto(urljoin(self.page.url, f"/notebooks/{path}"))
        self.wait_for_app()
        if run:
            self._run_all()

    def run(self, *cells):
        self.page.evaluate(REPLACE_CELLS, cells)
        self._run_all()
        return self.view(0)

    def _run_all(self):
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")
        self.execute("")  # It waits its turn behind the cells.
        assert self.trouble() == []

    def run_cell(self, index):
        self.page.evaluate("(index) => Jupyter.notebook.execute_cells([index])", index)

    def reload(self):
        self.page.evaluate("Jupyter.notebook.save_notebook().then(() => {})")
        self.page.reload()
        self.wait_for_app()

    def cells(self):
        return self.page.evaluate("Jupyter.notebook.toJSON().cells")

    def cell(self, index):
        return self.page.locator("#notebook .cell").nth(index)

    @property
    def active(self):
        return self.page.evaluate("Jupyter.notebook.get_selected_index()")

    @property
    def is_saved(self):
        return not self.page.evaluate("Jupyter.notebook.dirty")

    def trouble(self):
        outputs = [output for cell in self.cells() for output in cell.get("outputs", [])]
        return [it for it in outputs if it["output_type"] == "error" or it.get("name") == "stderr"]

    def execute(self, code, **expressions):
        reply = self.page.evaluate(EXECUTE, [code, expressions])
        assert reply["status"] == "ok", reply
        return reply

    def view(self, index):
        return View(self.page.locator("#notebook .btlab").nth(index))

    def close(self, keep_kernel=False):
        self.page.evaluate(REPLACE_CELLS, [""])
        self.execute(FORGET)
