"""Bringing the tally on a student's welcome page up to date, with no kernel."""

import os
import re
from contextlib import closing, suppress
from pathlib import Path

from btlab.course.checks.journal import Journal
from btlab.course.checks.tally import Progress, output_data
from btlab.course.notebooks import read_notebook
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError

ENDS_WITH_TALLY = re.compile(r"^progress\(\)\s*\Z", re.M)


def update_tally(page: Path) -> None:
    """Store today's output under each cell that ends with `progress()`, and change nothing else.

    A page that cannot be read or written is left as it is.
    """
    from nbformat import v4
    from nbformat.sign import NotebookNotary

    with suppress(TreeError, OSError):
        before, notebook = read_notebook(page), read_notebook(page)
        data = output_data(Progress(Journal(page.parent)))
        for cell in notebook.cells:
            if cell.cell_type == "code" and ENDS_WITH_TALLY.search(cell.source):
                others = [output for output in cell.get("outputs", []) if not _is_tally(output)]
                cell.outputs = [*others, v4.new_output("display_data", data)]  # type: ignore[no-untyped-call]
        if notebook == before or not os.access(page, os.W_OK):
            return
        text = v4.writes(notebook)  # type: ignore[no-untyped-call]
        write_whole(page, f"{text}\n".encode(errors="backslashreplace"))
        # Jupyter trusts a notebook by its signature, and would now hide the other outputs.
        notary = NotebookNotary()  # type: ignore[no-untyped-call]
        with closing(notary.store):
            if notary.check_signature(before):  # type: ignore[no-untyped-call]
                notary.sign(notebook)  # type: ignore[no-untyped-call]


def _is_tally(output: object) -> bool:
    match output:
        case {"data": {"text/html": str(html)}}:
            return 'class="btlab-progress"' in html
    return False
