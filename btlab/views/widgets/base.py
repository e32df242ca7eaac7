"""What panels are made of: browser components, boxes, and widgets that follow a view's state."""

from collections.abc import Callable, Iterable
from secrets import token_hex
from typing import Any

import anywidget
import ipywidgets
import traitlets

from btlab.views.markup.pieces import sentence_html

Widget = Any
Message = dict[str, Any]
Action = Callable[..., object]
Read = Callable[[], object]
Options = Callable[[], Iterable[tuple[str, object]]]
ErrorGuard = Callable[[Read], None]
"""Runs a callback and shows its error, which a notebook would otherwise swallow."""


class Component(anywidget.AnyWidget):
    """A widget whose script sends messages of the form {type, ...}."""

    own_id = traitlets.Unicode().tag(sync=True)
    """Lets late.js find the widget, of which anywidget shows a script only a part."""

    def __init__(self, **traits: Any) -> None:
        name = token_hex(16)
        super().__init__(model_id=name, own_id=name, **traits)

    def listen(self, guard: ErrorGuard, **handlers: Callable[[Message], object]) -> None:
        """Call the handler that is named for each message's type."""

        def receive(_: object, message: Message, __: object) -> None:
            if message.get("type") in handlers:
                guard(lambda: handlers[message["type"]](message))

        self.on_msg(receive)


def box(css_class: str, *children: Widget | None) -> Widget:
    """Return a box of widgets, leaving out any that is None."""
    return styled(ipywidgets.Box([child for child in children if child]), css_class)


def styled(widget: Widget, css_class: str) -> Widget:
    for name in css_class.split():
        widget.add_class(name)
    return widget


def set_class(widget: Widget, css_class: str, wanted: object) -> None:
    (widget.add_class if wanted else widget.remove_class)(css_class)


def set_visible(widget: Widget, visible: object) -> None:
    assign(widget.layout, "display", None if visible else "none")


def assign(widget: Widget, trait: str, value: object) -> None:
    """Set a trait, if that changes it. Comparing is much quicker than a widget's own checks."""
    if getattr(widget, trait) != value:
        setattr(widget, trait, value)


class WidgetGroup:
    """Makes widgets that are redrawn together: those of a panel, or those of one drawer.

    Each widget is given a function that reads the view's state, and so keeps itself up to date.
    """

    def __init__(self, guard: ErrorGuard) -> None:
        self.guard, self._redrawing = guard, False
        self._updates: list[Read] = []

    def follow(self, *updates: Read) -> None:
        """Have functions called on every redraw, in the order in which they were given."""
        self._updates += updates

    def refresh(self) -> None:
        """Bring every widget up to date, even if one of them fails."""
        if self._redrawing:
            return
        self._redrawing = True
        try:
            for update in self._updates:
                self.guard(update)
        finally:
            self._redrawing = False

    def bind(self, widget: Widget, action: Action, value: Read | None = None) -> Widget:
        """Return an input that shows `value()`, and calls `action` when a person changes it."""

        def changed(change: Message) -> None:
            if not self._redrawing:
                self.guard(lambda: action(change["new"]))

        widget.observe(changed, "value")
        if value:
            self.follow(lambda: setattr(widget, "value", value()))
        return widget

    def row(self, *children: Widget) -> Widget:
        return box("btlab-row", *children)

    def column(self, *children: Widget) -> Widget:
        return box("btlab-column", *children)

    def html(self, markup: Callable[[], str], css_class: str = "") -> Widget:
        widget = styled(ipywidgets.HTML(), css_class)
        self.follow(lambda: assign(widget, "value", markup()))
        return widget

    def sentence(self, text: Callable[[], str], css_class: str = "") -> Widget:
        return self.html(lambda: sentence_html(text()), css_class)

    def button(self, label: str, action: Action, tip: str = "", when: Read | None = None) -> Widget:
        """Return a button. Given `when`, it can be pressed only while that is true."""
        widget = ipywidgets.Button(description=label, tooltip=tip)
        widget.on_click(lambda _: self.guard(action))
        if when:
            self.follow(lambda: assign(widget, "disabled", not when()))
        return widget

    def form(self, label: str, verb: str, action: Action, example: str = "") -> list[Widget]:
        """Return a text box and a button. The button, or Enter, calls `action` with the text."""
        entry = ipywidgets.Text(description=label, placeholder=example)
        button = self.button(verb, lambda: action(entry.value))
        entry.on_msg(lambda _, sent, __: sent.get("event") == "submit" and button.click())
        return [entry, button]

    def checkbox(self, label: str, action: Action, is_on: Read) -> Widget:
        return self.bind(ipywidgets.Checkbox(description=label, indent=False), action, is_on)

    def menu(
        self, label: str, options: Options, action: Action | None = None, chosen: Read | None = None
    ) -> Widget:
        """Return a menu of (text, value) options. Without `chosen`, it keeps its own choice."""
        widget = ipywidgets.Dropdown(description=label)

        def update() -> None:
            offered, value = tuple(options()), chosen() if chosen else widget.value
            if (offered, value) != (widget.options, widget.value):  # Setting them is slow.
                values = [each for _, each in offered] or [None]
                with widget.hold_sync():  # New options choose the first, which must not show.
                    widget.options, widget.value = offered, value if value in values else values[0]

        self.follow(update)
        return self.bind(widget, action) if action else widget
