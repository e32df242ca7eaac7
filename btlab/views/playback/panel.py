"""The row of controls that steps, plays and rewinds."""

import math
from typing import Any, TypeVar

import ipywidgets

from btlab.views.playback.pacer import Pacer
from btlab.views.playback.playback import Playback
from btlab.views.widgets.base import Bound, box, set_class, styled
from btlab.views.widgets.group import Action, Widget
from btlab.views.widgets.panel import Panel

SPEEDS = (1, 2, 5, 10, 15, 30, 60)
ViewT = TypeVar("ViewT", bound=Playback[Any])


class PlaybackPanel(Panel[ViewT]):
    def controls(self, **more_keys: Action) -> Widget:
        """Return the row, and make its keys work, along with any others that are given."""
        view, state, guard = self.view, self.view.state, self.guard
        self.pacer = Pacer(view, guard, lambda frame: self.bridge.send({"ping": frame}))
        keys = {"ArrowRight": state.step_and_pause, "ArrowLeft": view.back, **more_keys}
        keys[" "] = state.play_or_pause
        self.bridge.listen(
            guard,
            echo=lambda message: self.pacer.echo(message["frame"]),
            gone=lambda _: view.pause(),
            key=lambda message: message["key"] in keys and keys[message["key"]](),
        )
        self._play = styled(self.button("Play", state.play_or_pause, "Space bar"), "btlab-play")
        self._slider = Bound(ipywidgets.IntSlider(description="Tick", max=0), state.scrub, guard)
        speeds = ipywidgets.Dropdown(description="Speed")
        self._speed = Bound(speeds, lambda speed: setattr(view, "speed", speed), guard)
        self.follow(self._show_controls, self.pacer.follow)
        return box(
            "btlab-controls",
            styled(self.button("Reset", view.reset, "Start again"), "btlab-reset"),
            styled(self.button("Back", view.back, "Left arrow"), "btlab-back"),
            styled(self.button("Step", state.step_and_pause, "Right arrow"), "btlab-step"),
            self._play,
            styled(self._slider.widget, "btlab-ticks"),
            styled(speeds, "btlab-speed"),
        )

    def _show_controls(self) -> None:
        view, slider, (first, last) = self.view, self._slider, self.view.state.span
        with self._play.hold_sync():
            self._play.description = "Pause" if view.playing else "Play"
            set_class(self._play, "btlab-pause", view.playing)
        # Moving the slider makes the browser lay the page out again, so fast play does it less.
        if not view.playing or view.at % math.ceil(view.speed / 5) == 0:
            # Widen, move, narrow. Otherwise the browser clamps the value and sends it back.
            slider.show(min=min(first, slider.widget.min), max=max(last, slider.widget.max))
            slider.show(value=view.at, min=first, max=last)
        if self._speed.widget.value != view.speed:
            options = [(f"{speed:g} / s", speed) for speed in sorted({*SPEEDS, view.speed})]
            self._speed.show(options=options, value=view.speed)

    def fail(self, error: Exception) -> None:
        super().fail(error)
        self._show_controls()
