"""Painting a scene with ipycanvas. This is the only file that uses its private names.

All canvases normally share one manager, and one bad command stops it until the page is reloaded.
So each of ours has a manager of its own, and is only ever sent finite numbers.

The browser keeps what does not change: the ground, the tiles and each piece of art as hidden
canvases, and each built-in look's polygons as paths. A frame is one message, whose commands are
written here, since the methods of a Canvas take several times as long to write the same ones.
"""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from secrets import token_urlsafe
from typing import Any

import numpy as np
from ipywidgets import Widget
from numpy.typing import NDArray

from btlab.trees.browser import pretending_pillow
from btlab.views.stage.shapes import (
    RIM,
    Art,
    Figures,
    Fill,
    Layer,
    Patches,
    Points,
    Repaint,
    Scene,
    Shape,
    Stamps,
    Stroke,
    Text,
)
from btlab.views.stage.sheets import Sheets, pixels_for
from btlab.views.theme import FONT

with pretending_pillow():
    from ipycanvas import Canvas, Path2D
    from ipycanvas.canvas import COMMANDS, _CanvasManager

SHARPNESS = 2
FAR = 10_000
FINE = 32
"""Points are sent in these parts of a unit, as two-byte integers if they all fit."""
KEPT = "ground", "tiles", "cover"
"""The layers of a scene that each have a hidden canvas, from the bottom up."""

_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class SceneCanvas:
    """A canvas with twice the pixels that it needs, for dense screens."""

    def __init__(self) -> None:
        self._manager = _CanvasManager()
        self.widget = self._new_canvas()
        self._hidden = defaultdict[str, Canvas](self._new_canvas)
        self._held: dict[str, object] = {}
        """What each hidden canvas holds."""
        self._paths: dict[bytes, str] = {}
        self._sheets = Sheets(self._new_canvas)
        self._looks = lru_cache(maxsize=64)(self._look)

    def paint(self, scene: Scene) -> None:
        """Redraw everything, in one message."""
        size = max(1, round(scene.width * SHARPNESS)), max(1, round(scene.height * SHARPNESS))
        self._resize(self.widget, size)
        message = _Message(self._looks, self._sheets)
        layers = {name: layer for name in KEPT if (layer := getattr(scene, name))}
        stale = {name: new for name, it in layers.items() if (new := self._repaint(name, it))}
        parts = [*(shape for each in stale.values() for shape in each.shapes), *scene.parts]
        for art in self._sheets.make_room(it.art for it in parts if isinstance(it, Stamps)):
            self._resize(self._sheets[art], pixels_for(art, SHARPNESS))
            message.keep(art)
        for name, repaint in stale.items():
            self._resize(self._hidden[name], size)
            message.mend(self._hidden[name], repaint)
        message.begin(self.widget)
        for name in layers:
            message.paste(self._hidden[name])
        message.draw(scene.parts)
        commands = f"[{','.join(message.commands)}]"
        self._manager.send({"dtype": "uint8"}, [commands.encode(), *message.buffers])
        self._held |= layers

    def _repaint(self, name: str, layer: Layer | Sequence[Shape]) -> Repaint | None:
        held = self._held.get(name)
        if layer is held:
            return None
        return Repaint(None, layer) if isinstance(layer, Sequence) else layer.since(held)

    def forget(self) -> None:
        """Paint the ground and the art with the next frame, for a page that may not have them."""
        self._held = {}
        self._sheets.forget()

    def release(self) -> None:
        """Give the pixels back, until the next frame."""
        for canvas in self.widget, *self._hidden.values(), *self._sheets.canvases:
            self._resize(canvas, (1, 1))
        self.forget()

    def _new_canvas(self) -> Canvas:
        return Canvas(width=1, height=1, _canvas_manager=self._manager)

    @staticmethod
    def _resize(canvas: Canvas, size: tuple[int, int]) -> None:
        if (canvas.width, canvas.height) != size:
            with canvas.hold_sync():
                canvas.width, canvas.height = size

    def _look(self, patches: Patches) -> str:
        """Return the commands that paint a look, given its transform."""
        commands: list[str] = []
        for corners, color, rim, _ in patches.each:
            if (key := corners.tobytes()) not in self._paths:
                self._paths[key] = _reference(_Path(corners))
            commands += _setting("fill_style", color), _command("fillPath", self._paths[key])
            if rim:
                commands += _setting("stroke_style", rim), _command("strokePath", self._paths[key])
        return ",".join(commands)


class _Path(Path2D):  # type: ignore[misc]
    """A polygon that the browser keeps. Every frame names it, so its name is short."""

    def __init__(self, corners: Points) -> None:
        self.set_trait("value", "M" + " ".join(f"{n:.4f}" for n in corners.flat) + "Z")
        Widget.__init__(self, model_id=token_urlsafe(6))


def _reference(widget: Widget) -> str:
    return f"IPY_MODEL_{widget.model_id}"


class _Message:
    """The commands of one frame. It assumes nothing, since the page may have been reloaded."""

    def __init__(self, look: Callable[[Patches], str], sheets: Sheets) -> None:
        self.commands: list[str] = []
        self.buffers: list[bytes] = []
        self._look, self._sheets, self._style = look, sheets, dict[str, object]()
        self._view: tuple[float, ...] = SHARPNESS, SHARPNESS, 0, 0
        """How polygons are scaled and then moved, in x and y, on the current canvas."""

    def begin(self, canvas: Canvas) -> None:
        self.commands.append(_command("switchCanvas", _reference(canvas)))
        self._style, self._view = {}, (SHARPNESS, SHARPNESS, 0, 0)
        self._set(line_cap="round", line_join="round", text_align="center", text_baseline="middle")

    def paste(self, canvas: Canvas) -> None:
        self._transform(1, 0, 0, 1, 0, 0)
        self._set(global_alpha=1)
        self.commands.append(_command("drawImage", _reference(canvas), 0, 0))

    def mend(self, canvas: Canvas, repaint: Repaint) -> None:
        self.begin(canvas)
        self._transform(SHARPNESS, 0, 0, SHARPNESS, 0, 0)
        self.commands += _command("save"), _command("beginPath")
        for left, top, right, bottom in repaint.boxes or ():
            self.commands.append(_json([COMMANDS["rect"], [left, top, right - left, bottom - top]]))
        self.commands += [_command("clip")] * (repaint.boxes is not None)
        self.commands.append(_command("clearRect", 0, 0, canvas.width, canvas.height))
        self.draw(repaint.shapes)
        self.commands.append(_command("restore"))

    def keep(self, art: Art) -> None:
        """Paint art so that it fills its hidden canvas."""
        sheet, (left, top, width, height) = self._sheets[art], art.box
        self.begin(sheet)
        self._transform(1, 0, 0, 1, 0, 0)
        self.commands.append(_command("clearRect", 0, 0, sheet.width, sheet.height))
        if art.image:
            self._set(global_alpha=1, image_smoothing_enabled=not art.image.is_blocky)
            file = _reference(self._sheets.file_of(art.image))
            self.commands.append(_command("drawImage", file, 0, 0, sheet.width, sheet.height))
        across, down = sheet.width / width, sheet.height / height
        self._view = across, down, -left * across, -top * down
        self.draw(art.shapes)

    def draw(self, parts: Sequence[Shape | Figures]) -> None:
        parts = [each for part in parts for each in _kept_or_spelt_out(part)]
        numbers = _packed([part.points for part in parts if isinstance(part, Fill | Stroke)])
        for part in parts:
            if isinstance(part, Text):
                self._text(part)
            elif isinstance(part, Figures):
                self._figure(part)
            elif isinstance(part, Stamps):
                self._stamps(part)
            else:
                self._polygons(part, next(numbers))

    def _text(self, shape: Text) -> None:
        self._transform(SHARPNESS, 0, 0, SHARPNESS, 0, 0)
        self._set(global_alpha=1, font=f"bold {shape.size}px {FONT}", fill_style=shape.color)
        self._set(stroke_style=shape.halo, line_width=3.2)
        words = shape.text, round(float(shape.x), 4), round(float(shape.y), 4)
        self.commands += _command("strokeText", *words), _command("fillText", *words)

    def _figure(self, figure: Figures) -> None:
        (placing,) = figure.placings
        self._transform(*[round(number * SHARPNESS, 2) for number in placing])
        self._set(global_alpha=1, line_width=float(f"{RIM / math.hypot(*placing[:2]):.4g}"))
        self.commands.append(self._look(figure.patches))
        self._style |= {"fill_style": None, "stroke_style": None}

    def _stamps(self, stamps: Stamps) -> None:
        self._set(global_alpha=1)
        box = (round(number, 2) for number in stamps.art.box)
        copy = _command("drawImage", _reference(self._sheets[stamps.art]), *box)
        for placing in (stamps.placings * SHARPNESS).round(3).tolist():
            self.commands += _json([COMMANDS["setTransform"], placing]), copy
        self._style["transform"] = None

    def _polygons(self, shape: Fill | Stroke, numbers: NDArray[Any]) -> None:
        is_whole = numbers.dtype.kind == "i"
        if not numbers.size or not (is_whole or np.isfinite(numbers).all()):
            return
        across, down, left, top = self._view
        self._transform(across / FINE, 0, 0, down / FINE, left, top)
        if isinstance(shape, Fill):
            self._set(global_alpha=shape.alpha, fill_style=shape.color)
        else:
            width = round(shape.width * FINE, 1)
            self._set(global_alpha=shape.alpha, stroke_style=shape.color, line_width=width)
        command = "fillPolygons" if isinstance(shape, Fill) else "strokeLineSegments"
        count, corners, _ = shape.points.shape
        self.commands.append(_batch(command, count, corners, "int16" if is_whole else "float32"))
        self.buffers.append(numbers.tobytes())

    def _transform(self, *matrix: float) -> None:
        if self._style.get("transform") != matrix:
            self._style["transform"] = matrix
            self.commands.append(_command("setTransform", *matrix))

    def _set(self, **style: object) -> None:
        for name, value in style.items():
            if self._style.get(name) != value:
                self._style[name] = value
                self.commands.append(_setting(name, value))


# Most of a frame's commands are those of the frame before, so each is put into JSON only once.
@lru_cache(maxsize=512)
def _command(name: str, *arguments: object) -> str:
    return _json([COMMANDS[name], arguments])


@lru_cache(maxsize=512)
def _setting(name: str, value: object) -> str:
    return _json([COMMANDS["set"], [Canvas.ATTRS[name], value]])


@lru_cache(maxsize=512)
def _batch(name: str, count: int, corners: int, dtype: str) -> str:
    """Return a command that draws polygons or lines from the one buffer that goes with it."""
    return _json([COMMANDS[name], [count, {"idx": 0, "dtype": dtype}, corners], 1])


def _kept_or_spelt_out(part: Shape | Figures) -> Sequence[Shape | Figures]:
    """Paths suit one sprite. For several, or one that is out of all proportion, points do."""
    if not isinstance(part, Figures):
        return [part]
    is_usual = math.hypot(*part.placings[0][:2]) > 1 and math.hypot(*part.placings[0]) < FAR
    return [part] if part.patches.built_in and len(part.placings) == 1 and is_usual else part.shapes


def _packed(batches: list[Points]) -> Iterator[NDArray[Any]]:
    """Yield each batch's numbers as they are sent. Converting all at once is much quicker."""
    fine = np.concatenate([batch.ravel() for batch in batches]) * FINE
    if abs(fine).max(initial=0) < np.iinfo(np.int16).max:
        numbers: NDArray[Any] = fine.round().astype(np.int16)
    else:
        numbers = fine.clip(-FAR * FINE, FAR * FINE).astype(np.float32)
    start = 0
    for batch in batches:
        yield numbers[start : (start := start + batch.size)]
