"""Sliders that show what they are told to, and report only what a person does."""

from typing import Any

import ipywidgets

from btlab.views.widgets.base import assign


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
