"""Showing views, trees, worlds and recordings, none of which know their widgets."""

import sys
from typing import Any

from btlab.motion import World
from btlab.tracing import Recording
from btlab.tracing.analysis.explain import Explanation
from btlab.tracing.table import Table
from btlab.trees import Node
from btlab.trees.browser import IN_BROWSER, mend_kernel
from btlab.views.api import debug, draw
from btlab.views.view import View, ViewState


def register() -> None:
    """Give views their display, and the rest theirs if a notebook's kernel is running."""
    ViewState.display = _bundle
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        if IN_BROWSER:
            mend_kernel(shell)
        formats = shell.display_formatter  # type: ignore[union-attr]
        formats.ipython_display_formatter.for_type(View, _show)
        formats.ipython_display_formatter.for_type(Recording, lambda it: _show(debug(it), repr(it)))
        formats.mimebundle_formatter.for_type(Node, lambda tree: draw(tree)._repr_mimebundle_())
        formats.mimebundle_formatter.for_type(World, _world)
        formats.formatters["text/html"].for_type(Table, _table)
        formats.formatters["text/html"].for_type(Explanation, _sentence)


def _bundle(view: View[Any]) -> Any:
    from btlab.views.output.showing import bundle

    return bundle(view)


def _show(view: View[Any], text: str | None = None) -> None:
    from btlab.views.output.showing import show

    show(view, text)


def _world(world: World) -> Any:
    from btlab.views.stills import world_still

    return world_still(world)


def _table(table: Table) -> str:
    from btlab.views.markup.pieces import table_html

    return table_html(table)


def _sentence(sentence: Explanation) -> str:
    from btlab.views.markup.pieces import sentence_html

    return str(sentence_html(sentence))
