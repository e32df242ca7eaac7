"""Every notebook is a test: nbval compares its outputs, and then it must run a second time."""

import nbval.kernel
import pytest
from nbval.plugin import IPyNbFile

# nbval lays out every message for a log that is off, which takes as long as some lessons do.
nbval.kernel.pformat = lambda message: message


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".ipynb":
        return Notebook.from_parent(parent, path=file_path)
    return None


class Notebook(IPyNbFile):
    """The cells of one notebook, in a new kernel."""

    def collect(self):
        self.add_marker(pytest.mark.slow)
        # Pictures depend on the installed fonts. Each of these outputs has plain text to compare.
        self.skip_compare += ("image/svg+xml", "text/html")
        yield from super().collect()
        yield SecondTime.from_parent(self, name="runs again in the same kernel")


class SecondTime(pytest.Item):
    """Students run a notebook again without restarting it."""

    def runtest(self):
        # The first time drew every view, and there is no need to do that again.
        self.execute("get_ipython().ast_node_interactivity = 'none'")
        for cell in self.parent.nb.cells:
            if cell.cell_type == "code":
                self.execute(cell.source)

    def execute(self, source):
        client = self.parent.kernel.kc
        reply = client.execute_interactive(source, timeout=300, output_hook=lambda message: None)
        if reply["content"]["status"] != "ok":
            error = "{ename}: {evalue}".format_map(reply["content"])
            pytest.fail(f"{source}\n\nThe second time, this cell raised {error}", pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.nodeid
