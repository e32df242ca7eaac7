"""A slider on a field, as a widget."""

from collections import deque

import ipywidgets

from btlab.tracing.analysis.readings import reading
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.sliders import Slider
from btlab.views.widgets.base import Bound, Guard


class Knob:
    """One slider. The browser rounds what it is shown and sends that back, which is not a move."""

    def __init__(self, view: Debugger, slider: Slider, guard: Guard) -> None:
        self.view, self.slider = view, slider
        self.shown = deque([slider.notch(slider.start)], maxlen=20)
        widget = ipywidgets.FloatSlider(
            self.shown[0],
            min=slider.low,
            max=slider.high,
            step=slider.step,
            description=slider.field,
            readout_format=f".{slider.decimals}f",
        )
        self.input = Bound(widget, self.moved, guard)

    def moved(self, value: float) -> None:
        notch = self.slider.notch(value)
        if value != notch and notch in self.shown:
            self.shown.remove(notch)
        else:
            self.shown.clear()
            self.view.set(self.slider.field, notch)

    def refresh(self) -> None:
        value = reading(self.view.state.stored, self.view.recording.focus, self.slider.field)
        if isinstance(value, int | float):
            notch = self.slider.notch(value)
            if notch != self.slider.notch(self.input.widget.value):
                self.shown.append(notch)
                self.input.show(value=notch)
