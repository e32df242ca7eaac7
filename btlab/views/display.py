"""Showing views, trees, worlds and recordings, none of which know their widgets."""

import sys
from typing import Any

from btlab.motion import World
from btlab.tracing import Recording
from btlab.tracing.analysis.explain import Explanation
from btlab.tracing.table import Table
from btlab.trees import Node
from btlab.views.api import debug, draw
from btlab.views.view import View, ViewState


def register() -> None:
    """Give views their display, and the rest theirs if a notebook's kernel is running."""
    ViewState.display = _view
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        formatter = shell.display_formatter.mimebundle_formatter  # type: ignore[union-attr]
        formatter.for_type(Node, lambda tree: draw(tree)._repr_mimebundle_())
        formatter.for_type(World, _world)
        formatter.for_type(Recording, lambda found: _view(debug(found), repr(found)))
        html = shell.display_formatter.formatters["text/html"]  # type: ignore[union-attr]
        html.for_type(Table, _table)
        html.for_type(Explanation, _sentence)


def _view(view: View[Any], text: str | None = None) -> Any:
    from btlab.views.panels import panel_of, picture_of
    from btlab.views.stage.painting import still

    data, metadata = still(picture_of(view, 1.5), 1.5)
    widgets = panel_of(view).root._repr_mimebundle_()
    return {**widgets, **data, "text/plain": text or repr(view)}, metadata


def _world(world: World) -> Any:
    from btlab.views.stills import world_still

    return world_still(world)


def _table(table: Table) -> str:
    from btlab.views.markup.pieces import table_html

    return table_html(table)


def _sentence(sentence: Explanation) -> str:
    from btlab.views.markup.pieces import sentence_html

    return str(sentence_html(sentence))
