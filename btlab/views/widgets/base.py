"""What our small browser components share."""

from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets

Message = dict[str, Any]
Guard = Callable[[Callable[[], object]], None]
"""Runs a callback and shows its error, which a notebook would otherwise swallow."""


class Component(anywidget.AnyWidget):
    """A widget whose script sends messages of the form {type, ...}."""

    def listen(self, guard: Guard, **handlers: Callable[[Message], object]) -> None:
        """Call the handler that is named for each message's type."""

        def receive(_: object, message: Message, __: object) -> None:
            if message.get("type") in handlers:
                guard(lambda: handlers[message["type"]](message))

        self.on_msg(receive)


def box(css_class: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
    return styled(ipywidgets.Box(children), css_class)


def styled(widget: Any, css_class: str) -> Any:
    for name in css_class.split():
        widget.add_class(name)
    return widget


def set_class(widget: Any, css_class: str, wanted: object) -> None:
    (widget.add_class if wanted else widget.remove_class)(css_class)


def set_visible(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


class Bound:
    """An input widget that shows a view's state, and reports only the changes a person makes."""

    def __init__(self, widget: Any, action: Callable[[Any], object], guard: Guard) -> None:
        self.widget, self._showing = widget, False

        def changed(change: Message) -> None:
            if not self._showing:
                guard(lambda: action(change["new"]))

        widget.observe(changed, "value")

    def show(self, **traits: object) -> None:
        self._showing = True
        try:
            for name, value in traits.items():
                if getattr(self.widget, name) != value:
                    setattr(self.widget, name, value)
        finally:
            self._showing = False
