"""The hidden canvases in which a browser keeps art, so that a frame need only say where it goes."""

from collections.abc import Callable, Iterable
from math import ceil
from typing import Any

import ipywidgets

from btlab.motion.look_image import Image
from btlab.views.stage.shapes import Art

KEPT = 64
"""With this many canvases, new art takes over one that the frame does not use."""
MAX_SIDE = 1024


class Sheets:
    """Says which canvas holds which art."""

    def __init__(self, new_canvas: Callable[[], Any]) -> None:
        self.canvases: list[Any] = []
        self._new_canvas = new_canvas
        self._holding: dict[Art, Any] = {}
        """The most recently used come last."""
        self._files: dict[Image, ipywidgets.Image] = {}

    def __getitem__(self, art: Art) -> Any:
        return self._holding[art]

    def make_room(self, arts: Iterable[Art]) -> list[Art]:
        """Give each piece of a frame's art a canvas, and return those that must be painted."""
        wanted, holding = dict.fromkeys(arts), self._holding
        holding |= {art: holding.pop(art) for art in wanted if art in holding}
        new = [art for art in wanted if art not in holding]
        for art in new:
            if len(holding) < len(self.canvases):
                holding[art] = self.canvases[len(holding)]
            elif len(holding) >= KEPT and (oldest := next(iter(holding))) not in wanted:
                holding[art] = holding.pop(oldest)
            else:
                self.canvases.append(self._new_canvas())
                holding[art] = self.canvases[-1]
        return new

    def file_of(self, image: Image) -> ipywidgets.Image:
        """Return the widget that takes an image's file to the browser, once."""
        if image not in self._files:
            self._files[image] = ipywidgets.Image(value=image.content, format=image.format)
        return self._files[image]

    def forget(self) -> None:
        self._holding.clear()


def pixels_for(art: Art, sharpness: float) -> tuple[int, int]:
    """Return the size of art's canvas. It has pixels to spare, since it is turned and enlarged."""
    *_, width, height = art.box
    zoom = min(1.5 * sharpness, MAX_SIDE / max(width, height))
    return ceil(width * zoom), ceil(height * zoom)
