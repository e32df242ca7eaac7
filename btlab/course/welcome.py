"""Bringing the tally on a student's welcome page up to date, with no kernel.

A hub does this at each login, and nbformat takes seconds to import. So the page is plain JSON here.
"""

import json
import re
from contextlib import closing, suppress
from pathlib import Path

from btlab.course.checks.journal import Journal
from btlab.course.checks.tally import Progress, output_data
from btlab.course.copies.disk import may_replace, put

ENDS_WITH_TALLY = re.compile(r"^progress\(\)\s*\Z", re.M)


def update_tally(page: Path) -> None:
    """Store today's output under each cell that ends with `progress()`, and change nothing else.

    A page that is a link, or cannot be read or written, is left as it is.
    """
    with suppress(OSError, ValueError, RecursionError, LookupError, TypeError, AttributeError):
        if not page.is_file() or not may_replace(page):
            return
        notebook = json.loads(saved := page.read_bytes())
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        has_others = any(not _is_tally(it) for cell in code for it in cell.get("outputs", []))
        for cell in code:
            if ENDS_WITH_TALLY.search("".join(cell["source"])):
                others = [output for output in cell.get("outputs", []) if not _is_tally(output)]
                cell["outputs"] = [*others, _tally(page.parent)]
        if notebook != json.loads(saved):
            text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
            content = f"{text}\n".encode(errors="backslashreplace")
            put(page, content, over=saved)
            if has_others:
                _pass_on_trust(saved, content)


def _tally(folder: Path) -> dict[str, object]:
    data = output_data(Progress(Journal(folder)))
    lines = {kind: text.splitlines(keepends=True) for kind, text in data.items()}
    return {"output_type": "display_data", "data": lines, "metadata": {}}


def _is_tally(output: object) -> bool:
    match output:
        case {"data": {"text/html": str() | list() as html}}:
            return 'class="btlab-progress"' in "".join(html)
    return False


def _pass_on_trust(before: bytes, after: bytes) -> None:
    """Jupyter trusts a notebook by its signature, and would hide a changed one's other outputs."""
    from nbformat import v4
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()  # type: ignore[no-untyped-call]
    with closing(notary.store):
        if notary.check_signature(v4.reads(before)):  # type: ignore[no-untyped-call]
            notary.sign(v4.reads(after))  # type: ignore[no-untyped-call]
