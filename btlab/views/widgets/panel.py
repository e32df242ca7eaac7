"""The frame round every view: its styles, its keys and the place where errors show."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import ipywidgets
import traitlets

from btlab.assets import asset
from btlab.templates import render
from btlab.views.markup.errors import error_text
from btlab.views.markup.pieces import sentence_html
from btlab.views.view import View
from btlab.views.widgets.base import (
    Component,
    Widget,
    WidgetGroup,
    assign,
    box,
    set_visible,
    styled,
)

if TYPE_CHECKING:
    from btlab.views.stage.pictures import Picture

ViewT = TypeVar("ViewT", bound=View[Any])


class Bridge(Component):
    _esm = asset("views/widgets/bridge.js")
    _css = asset("views/widgets/panel.css")
    still = traitlets.Unicode().tag(sync=True)
    """The CSS class and the display id of the picture that is saved in the view's place."""


class Panel(WidgetGroup, ABC, Generic[ViewT]):
    """The widgets of one view. They render `view.state`, and call the view's methods."""

    def __init__(self, view: ViewT, panel_of: Callable[[View[Any]], "Panel[Any]"]) -> None:
        super().__init__(lambda action: self._guard(self.alert, action))
        self.view, self.panel_of = view, panel_of
        self.bridge = Bridge(still=f"btlab-still-{token_hex(8)}")
        self._alerts: list[Widget] = []
        self.alert = self._new_alert()
        self._caught: tuple[Exception | None, Widget] = None, self.alert
        self.root = box("btlab", *self.build(), self.bridge)
        self.follow(self._show_error)  # Last, since any other update may fail.
        view.state.panel = self
        self.refresh()

    @abstractmethod
    def build(self) -> list[Widget]:
        """Return the rows of widgets, with `self.alert` where errors should show."""

    @staticmethod
    @abstractmethod
    def picture(view: ViewT, scale: float) -> "Picture":
        """Return what stands in for the widgets where there is no kernel."""

    def part(self) -> tuple[WidgetGroup, Widget]:
        """Return a group for widgets that are far from `self.alert`, and a place for its errors."""
        alert = self._new_alert()
        return WidgetGroup(partial(self._guard, alert)), alert

    def _new_alert(self) -> Widget:
        self._alerts.append(alert := styled(ipywidgets.HTML(), "btlab-alert"))
        return alert

    def _guard(self, alert: Widget, action: Callable[[], object]) -> None:
        """Call a widget's callback. A notebook shows nothing if one raises, so we do."""
        try:
            action()
        except Exception as error:
            self.view.state.fail(error)
            self._caught = error, alert
            self.refresh()

    def _show_error(self) -> None:
        error, html = self.view.state.error, ""
        if error:
            message, line = error_text(error)
            html = render("views/widgets/alert.html", message=sentence_html(message), line=line)
        place = self._caught[1] if self._caught[0] is error else self.alert
        for alert in self._alerts:
            assign(alert, "value", html if alert is place else "")
            set_visible(alert, alert.value)
