"""A drawer is a part of a view that opens on demand, and costs nothing while it is shut."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from btlab.views.widgets.base import Widget, WidgetGroup


class Drawer(NamedTuple):
    name: str
    """What `panels=` calls it."""
    title: str
    make: Callable[[WidgetGroup, Any], Widget]
    """Returns its widget, given a group to make widgets with, and the view."""
    is_useful: Callable[[Any], object] = lambda state: True
    """Says from the view's state whether to offer it."""
    beside_the_tree: bool = False
