"""The frame round every view: its styles, its keys and the place where errors show."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import ipywidgets

from btlab.assets import asset
from btlab.views.markup import error_html
from btlab.views.view import View
from btlab.views.widgets.base import Component, box, set_visible, styled


class Bridge(Component):
    _esm = asset("views/widgets/bridge.js")
    _css = asset("views/widgets/panel.css")


class Panel(ABC):
    """The widgets of one view."""

    def __init__(self, view: View) -> None:
        self.owner = view
        self.bridge = Bridge()
        self.alert = styled(ipywidgets.HTML(), "btlab-alert")
        self.root = box("btlab")
        self.show_error(None)

    def arrange(self, *rows: ipywidgets.Widget) -> None:
        self.root.children = (*rows, self.bridge)
        self.refresh()

    @abstractmethod
    def redraw(self) -> None:
        """Bring the widgets up to date with the view."""

    def refresh(self) -> None:
        try:
            self.redraw()
        except Exception as error:
            self.fail(error)
        else:
            self.show_error(self.owner._error)

    def guard(self, action: Callable[[], object]) -> None:
        """Run a widget's callback. A notebook shows nothing if one raises, so we do."""
        try:
            action()
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        self.owner._fail(error)
        self.show_error(error)

    def show_error(self, error: Exception | None) -> None:
        self.alert.value = error_html(error) if error else ""
        set_visible(self.alert, error)

    def bundle(self) -> dict[str, Any]:
        data: dict[str, Any] = self.root._repr_mimebundle_()
        return data
