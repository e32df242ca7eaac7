"""Sliders that show what they are told to, and report only what a person does."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

from btlab.assets import asset
from btlab.views.widgets.base import Component, ErrorGuard, Message, assign


class FieldSlider(Component):
    """A slider of our own, since that of ipywidgets rounds any value to one of its notches."""

    _esm = asset("views/widgets/slider.js")
    description = traitlets.Unicode().tag(sync=True)
    span = traitlets.Tuple().tag(sync=True)
    """The lowest notch, the highest, and the step."""
    value = traitlets.Float(None, allow_none=True).tag(sync=True)
    text = traitlets.Unicode().tag(sync=True)
    answered = traitlets.Unicode().tag(sync=True)
    """The id of the last message that has been dealt with."""

    def obey(
        self, guard: ErrorGuard, slid: Callable[[float], object], typed: Callable[[str], object]
    ) -> None:
        """Say what to call when a person moves the slider, or types a value beside it."""

        def receive(_: object, sent: Message, __: object) -> None:
            with self.hold_sync():
                guard(lambda: slid(sent["to"]) if sent["type"] == "slide" else typed(sent["text"]))
                self.answered = sent["id"]

        self.on_msg(receive)


class TickSlider(ipywidgets.IntSlider):  # type: ignore[misc]
    """A slider whose range grows."""

    def move(self, value: int, first: int, last: int) -> None:
        """Change the value and the range, in one message."""
        if (value, first, last) == (self.value, self.min, self.max):
            return
        wide = {"min": min(first, self.min), "max": max(last, self.max)}
        with self.hold_sync():
            for trait, number in *wide.items(), ("value", value), ("min", first), ("max", last):
                assign(self, trait, number)

    def get_state(self, *args: Any, **options: Any) -> dict[str, Any]:
        """Put the value after the range. Otherwise the browser clamps it and sends it back."""
        state = super().get_state(*args, **options)
        return {trait: state[trait] for trait in sorted(state, key="value".__eq__)}
