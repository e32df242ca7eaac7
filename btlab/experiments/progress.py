"""A progress bar that leaves nothing behind, in a notebook or a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from btlab.templates import render
from btlab.trees.browser import IN_BROWSER

INTERVAL = 0.2

Report = Callable[[int, int], object]
"""It is told how many trials have ended, and how many of those failed."""


def progress_bar(total: int, hidden: bool) -> AbstractContextManager[Report]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel") and not hidden:
        return _in_notebook(total)
    return nullcontext(lambda done, failed: None) if hidden or IN_BROWSER else _in_terminal(total)


@contextmanager
def _in_notebook(total: int) -> Iterator[Report]:
    """Update one plain output. A widget would be saved, and show as an error with no kernel."""
    from IPython.display import DisplayHandle

    output, due = DisplayHandle(), 0.0  # type: ignore[no-untyped-call]

    def show(data: dict[str, str]) -> None:
        output.update(data, raw=True)  # type: ignore[no-untyped-call]

    def report(done: int, failed: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + INTERVAL
            html = render("experiments/progress.html", done=done, total=total, failed=failed)
            show({"text/html": html, "text/plain": f"{done} of {total} trials"})

    # It begins as it ends, so tools that ignore updates see the same output as those that do not.
    output.display({}, raw=True)  # type: ignore[no-untyped-call]
    try:
        report(0, 0)
        yield report
    finally:
        show({})


@contextmanager
def _in_terminal(total: int) -> Iterator[Report]:
    from tqdm import tqdm

    # With disable=None, nothing is written to a file or a pipe.
    with tqdm(total=total, unit="trial", leave=False, disable=None, miniters=1) as bar:

        def report(done: int, failed: int) -> None:
            bar.set_postfix_str(f"{failed} failed" if failed else "", refresh=False)
            bar.update(done - bar.n)

        yield report
