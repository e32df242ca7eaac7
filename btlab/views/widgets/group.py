"""Widgets that keep themselves up to date. Each is given a function that reads the view's state."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets

from btlab.views.markup.pieces import sentence_html
from btlab.views.widgets.base import Bound, Guard, box, styled

Widget = Any
Action = Callable[..., object]


class Group:
    """Makes widgets that are redrawn together: those of a panel, or those of one drawer."""

    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._updates: list[Callable[[], object]] = []

    def follow(self, *updates: Callable[[], object]) -> None:
        """Have functions called on every redraw, in the order in which they were given."""
        self._updates += updates

    def redraw(self) -> None:
        """Bring every widget up to date, even if one of them fails."""
        for update in self._updates:
            self.guard(update)

    def row(self, *children: Widget) -> Widget:
        return box("btlab-row", *children)

    def column(self, *children: Widget) -> Widget:
        return box("btlab-column", *children)

    def html(self, markup: Callable[[], str], css_class: str = "") -> Widget:
        widget = styled(ipywidgets.HTML(), css_class)
        self.follow(lambda: setattr(widget, "value", markup()))
        return widget

    def sentence(self, text: Callable[[], str], css_class: str = "") -> Widget:
        return self.html(lambda: sentence_html(text()), css_class)

    def button(
        self,
        label: str,
        action: Action,
        tooltip: str = "",
        when: Callable[[], object] | None = None,
    ) -> Widget:
        """Return a button. Given `when`, it can be pressed only while that is true."""
        widget = ipywidgets.Button(description=label, tooltip=tooltip)
        widget.on_click(lambda _: self.guard(action))
        if when:
            self.follow(lambda: setattr(widget, "disabled", not when()))
        return widget

    def entry(self, label: str, example: str = "\u200b") -> Widget:
        return ipywidgets.Text(description=label, placeholder=example)

    def checkbox(self, label: str, action: Action, is_on: Callable[[], bool]) -> Widget:
        bound = Bound(ipywidgets.Checkbox(description=label, indent=False), action, self.guard)
        self.follow(lambda: bound.show(value=is_on()))
        return bound.widget

    def menu(
        self,
        label: str,
        options: Callable[[], Iterable[tuple[str, object]]],
        action: Action = lambda _: None,
        chosen: Callable[[], object] | None = None,
    ) -> Widget:
        """Return a menu of (text, value) options. Without `chosen`, it keeps its own choice."""
        bound = Bound(ipywidgets.Dropdown(description=label), action, self.guard)

        def update() -> None:
            offered, value = tuple(options()), chosen() if chosen else bound.widget.value
            values = [each for _, each in offered] or [None]
            bound.show(options=offered, value=value if value in values else values[0])

        self.follow(update)
        return bound.widget
