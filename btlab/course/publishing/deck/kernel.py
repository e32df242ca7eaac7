"""What runs first in the kernel that makes a deck."""

from collections.abc import Callable, Iterable
from typing import Any

from IPython.display import publish_display_data

from btlab.course.checks.result import Result
from btlab.tracing import Recording
from btlab.views.debugger.debugger import Debugger
from btlab.views.export.replays import stand_ins
from btlab.views.view import View


def prepare(shell: Any, html_of: Callable[[View[Any]], Iterable[str]] = stand_ins) -> None:
    """Make each view display as the HTML that stands for it, and a check's verdict not at all."""

    def display(view: View[Any]) -> None:
        for html in html_of(view):
            publish_display_data({"text/html": str(html)})  # type: ignore[no-untyped-call]

    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(View, display)
    formatter.for_type(Recording, lambda recording: display(Debugger(recording)))
    formatter.for_type(Result, lambda _: None)
