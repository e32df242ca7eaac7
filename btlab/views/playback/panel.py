"""What a view that plays has round it: the controls above, and the drawers below."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from itertools import compress
from typing import Any, ClassVar, TypeVar

from ipywidgets import HTML, ToggleButton

from btlab.views.markup.pieces import legend_html
from btlab.views.playback.drawer import Drawer
from btlab.views.playback.pacer import Pacer
from btlab.views.playback.playback import Playback
from btlab.views.widgets.base import Widget, WidgetGroup, assign, box, set_class, styled
from btlab.views.widgets.panel import Panel
from btlab.views.widgets.sliders import SliderComponent

SPEEDS = (1, 2, 5, 10, 15, 30, 60)
ViewT = TypeVar("ViewT", bound=Playback[Any])


class PlaybackPanel(Panel[ViewT]):
    """`open` names the open drawers, and `beside` holds those that go beside the tree."""

    drawers: ClassVar[Sequence[Drawer]] = ()

    @abstractmethod
    def rows(self) -> list[Widget]:
        """Return what goes between the controls and the drawers. It may add to `self.keys`."""

    def tools(self) -> list[Widget]:
        """Return any further controls, which go beside Play."""
        return []

    def legend(self) -> Widget:
        return HTML(legend_html())

    def build(self) -> list[Widget]:
        view, state = self.view, self.view.state
        self.keys = keys = {"ArrowRight": state.step_and_pause, "ArrowLeft": view.back}
        keys[" "] = state.play_or_pause
        self.bridge.listen(self.guard, key=lambda sent: sent["key"] in keys and keys[sent["key"]]())
        self.pacer = Pacer(self)
        below, rows = self._drawers(), self.rows()
        # The controls are made, and so redrawn, last: an error in another widget stops the play.
        return [self._controls(), self.alert, *rows, *below]

    def _controls(self) -> Widget:
        view, state = self.view, self.view.state
        play = styled(self.button("Play", state.play_or_pause, "Space bar"), "btlab-play")
        slider = SliderComponent(description="Tick")
        slider.obey(self.guard, slid=lambda to: state.scrub(round(to)), typed=state.scrub_to_typed)
        speed = self.menu(
            "Speed",
            lambda: [(f"{speed:g} / s", speed) for speed in sorted({*SPEEDS, view.speed})],
            lambda speed: setattr(view, "speed", speed),
            lambda: view.speed,
        )

        def update() -> None:
            if play.description != (word := "Pause" if view.playing else "Play"):
                with play.hold_sync():
                    play.description = word
                    set_class(play, "btlab-pause", view.playing)
            # Moving the slider makes the browser lay the page out again, so fast play does it less.
            if not view.playing or view.at % math.ceil(view.speed / 5) == 0:
                first, last = state.span
                slider.show(view.at, str(view.at), (first, last, 1))

        self.follow(update)
        return box(
            "btlab-controls",
            styled(self.button("Reset", view.reset, "Start again"), "btlab-reset"),
            styled(self.button("Back", view.back, "Left arrow"), "btlab-back"),
            styled(self.button("Step", state.step_and_pause, "Right arrow"), "btlab-step"),
            play,
            *self.tools(),
            styled(slider, "btlab-ticks"),
            styled(speed, "btlab-speed"),
        )

    def _drawers(self) -> list[Widget]:
        """Return the row of buttons that open and shut the drawers, and the box that holds them."""
        state, below = self.view.state, box("btlab-drawers")
        opened = {*state.opened, "timeline"} if state.plot else state.opened
        made: dict[Drawer, tuple[WidgetGroup, Widget]] = {}
        offered = [drawer for drawer in self.drawers if drawer.is_useful(state)]
        offered = [drawer for drawer in offered if drawer.name in opened or not state.simple]
        toggles = [ToggleButton(each.name in opened, description=each.title) for each in offered]

        def update() -> None:
            wanted = list(compress(offered, (toggle.value for toggle in toggles)))
            self.open = [drawer.name for drawer in wanted]
            self.beside, under = list[Widget](), list[Widget]()
            for drawer in wanted:
                if drawer not in made:
                    made[drawer] = self._open(drawer)
                group, widget = made[drawer]
                group.refresh()
                (self.beside if drawer.beside_the_tree else under).append(widget)
            assign(below, "children", tuple(styled(widget, "btlab-drawer") for widget in under))

        self.follow(update)
        tabs = [self.bind(toggle, lambda _: self.refresh()) for toggle in toggles]
        return [box("btlab-footer", self.legend(), box("btlab-tabs", *tabs)), below]

    def _open(self, drawer: Drawer) -> tuple[WidgetGroup, Widget]:
        group, alert = (WidgetGroup(self.guard), None) if drawer.beside_the_tree else self.part()
        widget = drawer.make(group, self.view)
        return group, group.column(alert, widget) if alert else widget
