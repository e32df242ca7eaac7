"""What runs first in the kernel that makes a deck."""

from typing import Any

from IPython.display import publish_display_data

from btlab.course.checks.result import Result
from btlab.tracing import Recording
from btlab.views.debugger.debugger import Debugger
from btlab.views.export.replays import stand_ins
from btlab.views.view import View


def prepare(shell: Any) -> None:
    """Make each view display as what stands for it on a slide, and a check's verdict not at all."""
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(View, _display)
    formatter.for_type(Recording, lambda recording: _display(Debugger(recording)))
    formatter.for_type(Result, lambda _: None)


def _display(view: View[Any]) -> None:
    for html in stand_ins(view):
        publish_display_data({"text/html": str(html)})  # type: ignore[no-untyped-call]
