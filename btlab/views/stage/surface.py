"""A canvas that follows the page's theme, and reports what pointers and keys do on it."""

from collections.abc import Callable
from typing import Any, Protocol

from btlab.assets import asset
from btlab.motion.vector import Vector
from btlab.views.stage.canvas import SceneCanvas
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Scene
from btlab.views.stage.shown import ShownFrame
from btlab.views.widgets.base import Component, Message, box
from btlab.views.widgets.panel import Panel


class Dragging(Protocol):
    """What answers the pointer. Points are fractions of the canvas's width and height."""

    def press(self, at: Vector) -> None: ...
    def move(self, at: Vector) -> None: ...
    def release(self) -> None: ...
    def choose_next(self) -> None: ...
    def nudge(self, direction: Vector) -> None: ...


class Pointer(Component):
    _esm = asset("views/stage/pointer.js")


class Surface:
    """Shows whatever `scene(dark)` returns, each time that its panel is redrawn."""

    def __init__(
        self, panel: Panel[Any], scene: Callable[[bool], Scene], dragging: Dragging | None = None
    ) -> None:
        guard, self.dark, self._redraw = panel.guard, False, panel.refresh
        self._canvas, pointer = SceneCanvas(), Pointer()
        self.widget = box("btlab-stage", self._canvas.widget, pointer)
        self._on_pages = 0
        panel.follow(lambda: self._canvas.paint(scene(self.dark)))
        pointer.listen(guard, appear=self._appear, count=self._count)
        if dragging is not None:
            pointer.listen(
                guard,
                press=lambda message: dragging.press(Vector(*message["at"])),
                move=lambda message: dragging.move(Vector(*message["at"])),
                release=lambda _: dragging.release(),
                next=lambda _: dragging.choose_next(),
                nudge=lambda message: dragging.nudge(Vector(*message["by"])),
            )

    def _count(self, message: Message) -> None:
        """Give back the pixels of a stage that has gone, or each re-run would cost megabytes."""
        self._on_pages += message["by"]
        if self._on_pages == 0:
            self._canvas.widget.width = self._canvas.widget.height = 1

    def _appear(self, message: Message) -> None:
        self.dark = message["dark"]
        self._redraw()


def stage_in(
    panel: Panel[Any], shown: Callable[[], ShownFrame], dragging: Dragging | None = None
) -> Surface | None:
    """Return a surface that shows the world in a frame, or None if there is no world."""
    if shown().stored.terrain is None:
        return None
    return Surface(panel, lambda dark: compose(shown(), dark), dragging)
