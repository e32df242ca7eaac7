"""Painting a scene with ipycanvas. This is the only file that uses its private names.

All canvases normally share one manager, and one bad command stops it until the page is reloaded.
So each of ours has a manager of its own, and is only ever sent finite numbers.
"""

import numpy as np
from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager

from btlab.views.stage.shapes import Fill, Scene, Shape, Text
from btlab.views.theme import FONT

SHARPNESS = 2
FAR = 10_000


class SceneCanvas:
    """A canvas with twice the pixels that it needs, for dense screens."""

    def __init__(self) -> None:
        self._manager = _CanvasManager(caching=True)
        self.widget = Canvas(width=1, height=1, _canvas_manager=self._manager)

    def paint(self, scene: Scene) -> None:
        """Redraw everything, in one message."""
        canvas, manager = self.widget, self._manager
        with canvas.hold_sync():
            canvas.width = max(1, round(scene.width * SHARPNESS))
            canvas.height = max(1, round(scene.height * SHARPNESS))
        # A reloaded page does not know which canvas was last drawn on, so say it each time.
        manager._current_canvas = None
        try:
            canvas.set_transform(SHARPNESS, 0, 0, SHARPNESS, 0, 0)
            self._style: dict[str, object] = {}
            self._set(line_cap="round", line_join="round")
            self._set(text_align="center", text_baseline="middle")
            for shape in scene.shapes:
                self._draw(shape)
            manager.flush()
        finally:
            manager._commands_cache, manager._buffers_cache = [], []

    def _draw(self, shape: Shape) -> None:
        canvas = self.widget
        if isinstance(shape, Text):
            self._set(global_alpha=1, font=f"bold {shape.size}px {FONT}", fill_style=shape.color)
            self._set(stroke_style=shape.halo, line_width=3.2)
            canvas.stroke_text(shape.text, float(shape.x), float(shape.y))
            canvas.fill_text(shape.text, float(shape.x), float(shape.y))
            return
        points = shape.points.clip(-FAR, FAR).astype(np.float32)
        if not points.size or np.isnan(points).any():
            return
        if isinstance(shape, Fill):
            self._set(global_alpha=shape.alpha, fill_style=shape.color)
            canvas.fill_polygons(points)
        else:
            self._set(global_alpha=shape.alpha, stroke_style=shape.color, line_width=shape.width)
            canvas.stroke_line_segments(points)

    def _set(self, **style: object) -> None:
        """Send what has changed in this frame, without the cost of going through traitlets."""
        for name, value in style.items():
            if self._style.get(name) != value:
                self._style[name] = value
                command = [COMMANDS["set"], [Canvas.ATTRS[name], value]]
                self._manager.send_command(self.widget, command)
