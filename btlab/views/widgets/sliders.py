"""A slider that shows what it is told to, and reports only what a person does."""

from collections.abc import Callable

import traitlets

from btlab.assets import asset
from btlab.views.widgets.base import Component, ErrorGuard, Message, assign

Span = tuple[float, float, float]


class SliderComponent(Component):
    """That of ipywidgets rounds any value to a notch, and measures the page whenever it moves."""

    _esm = asset("views/widgets/slider.js")
    description = traitlets.Unicode().tag(sync=True)
    span = traitlets.Tuple().tag(sync=True)
    """The lowest notch, the highest, and the step."""
    value = traitlets.Float(None, allow_none=True).tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)
    answered = traitlets.Unicode().tag(sync=True)
    """The id of the last message that has been dealt with."""

    def show(self, value: float | None, text: str, span: Span | None = None) -> None:
        """Move the slider, and perhaps its ends, in one message."""
        with self.hold_sync():
            for trait, new in ("span", span or self.span), ("value", value), ("text", text):
                assign(self, trait, new)

    def obey(
        self, guard: ErrorGuard, slid: Callable[[float], object], typed: Callable[[str], object]
    ) -> None:
        """Say what to call when a person moves the slider, or types a value beside it."""

        def receive(_: object, sent: Message, __: object) -> None:
            with self.hold_sync():
                guard(lambda: slid(sent["to"]) if sent["type"] == "slide" else typed(sent["text"]))
                self.answered = sent["id"]

        self.on_msg(receive)
