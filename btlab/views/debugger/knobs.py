"""The sliders on fields, and the switches on the stage's layers."""

from __future__ import annotations

from collections import deque
from functools import partial

import ipywidgets

from btlab.tracing.analysis.readings import reading
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.sliders import Slider
from btlab.views.stage.handles import LAYERS
from btlab.views.widgets.base import Bound, Guard, box, set_visible


class Sliders:
    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.knobs = [Knob(view, slider, guard) for slider in view._sliders]
        self.widget = box("btlab-sliders", *(knob.input.widget for knob in self.knobs))
        set_visible(self.widget, self.knobs)

    def refresh(self) -> None:
        for knob in self.knobs:
            knob.refresh()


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
        value = reading(self.view._shown, self.view.recording.focus, self.slider.field)
        if isinstance(value, int | float):
            notch = self.slider.notch(value)
            if notch != self.slider.notch(self.input.widget.value):
                self.shown.append(notch)
                self.input.show(value=notch)


class Layers:
    def __init__(self, view: Debugger, guard: Guard) -> None:
        self.view = view
        self.switches = {
            name: Bound(
                ipywidgets.Checkbox(description=name, indent=False), partial(self.turn, name), guard
            )
            for name in LAYERS
        }
        self.widget = box("btlab-row", *(switch.widget for switch in self.switches.values()))

    def turn(self, name: str, on: bool) -> None:
        self.view.layers = self.view.layers | {name} if on else self.view.layers - {name}

    def refresh(self) -> None:
        for name, switch in self.switches.items():
            switch.show(value=name in self.view.layers)
