"""A canvas that follows the page's theme, and reports what pointers and keys do on it."""

from collections.abc import Callable
from typing import Protocol

import ipywidgets

from btlab.assets import asset
from btlab.motion import Vector
from btlab.views.stage.canvas import SceneCanvas
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Scene
from btlab.views.stage.shown import ShownFrame
from btlab.views.stage.trails import Trails
from btlab.views.widgets.base import Component, Message, WidgetGroup


class Dragging(Protocol):
    """What answers the pointer. Points are fractions of the canvas's width and height."""

    def press(self, at: Vector) -> bool:
        """Say whether there is something to drag at a point."""

    def move(self, at: Vector) -> None: ...
    def release(self) -> None: ...
    def choose_next(self) -> None: ...
    def nudge(self, direction: Vector) -> None: ...


class Pointer(Component):
    _esm = asset("views/stage/pointer.js")


class Surface(ipywidgets.Box):  # type: ignore[misc]
    """Shows whatever `scene(dark)` returns, each time that its group is redrawn."""

    def __init__(
        self, group: WidgetGroup, scene: Callable[[bool], Scene], dragging: Dragging | None = None
    ) -> None:
        self._canvas, pointer = SceneCanvas(), Pointer()
        super().__init__([self._canvas.widget, pointer])
        self.add_class("btlab-stage")
        self._group, self._on_pages, self.dark = group, 0, False
        group.follow(lambda: self._canvas.paint(scene(self.dark)))
        pointer.listen(group.guard, appear=self._appear, count=self._count)

        def press(message: Message) -> None:
            pointer.send({"grabbed": bool(dragging and dragging.press(Vector(*message["at"])))})

        pointer.listen(group.guard, press=press)
        if dragging is not None:
            pointer.listen(
                group.guard,
                move=lambda message: dragging.move(Vector(*message["at"])),
                release=lambda _: dragging.release(),
                next=lambda _: dragging.choose_next(),
                nudge=lambda message: dragging.nudge(Vector(*message["by"])),
            )

    def _count(self, message: Message) -> None:
        """Give back the pixels of a stage that has gone, or each re-run would cost megabytes."""
        self._on_pages += message["by"]
        if self._on_pages == 0:
            self._canvas.release()

    def _appear(self, message: Message) -> None:
        self.dark = message["dark"]
        self._canvas.forget()
        self._group.refresh()


def stage_in(
    group: WidgetGroup,
    shown: Callable[[], ShownFrame],
    dragging: Dragging | None = None,
    zoom: float = 1,
) -> Surface | None:
    """Return a surface that shows the world in a frame, or None if there is no world."""
    if shown().stored.terrain is None:
        return None
    trails = Trails()
    return Surface(group, lambda dark: compose(shown(), dark, zoom, trails), dragging)
