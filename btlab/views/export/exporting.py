"""A recording as a file that needs no kernel: a GIF, or a page that plays and explains."""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Collection, Iterable
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from btlab.assets import asset
from btlab.templates import render
from btlab.tracing.analysis.explain import explain
from btlab.tracing.model.trace import Trace, path_text
from btlab.tracing.model.values import show
from btlab.tracing.recording import Recording
from btlab.tracing.storage.files import write_whole
from btlab.trees.errors import TreeError
from btlab.views.markup.pieces import legend_html
from btlab.views.stage.handles import checked_layers
from btlab.views.stage.painting import font, side_by_side
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Shape, Text
from btlab.views.stage.shown import ShownFrame, shown_frame
from btlab.views.stills import picture
from btlab.views.theme import FONT, INK, MARKS, STYLES
from btlab.views.tree.diagram import Diagram, boxes_of, paint_data


def write(recording: Recording, path: str | PathLike[str], layers: Iterable[str] | None) -> None:
    if not isinstance(recording, Recording):
        raise TreeError("export takes a recording: export(record(world), path), or view.recording.")
    path, shown = Path(path), checked_layers(layers)
    if path.suffix.lower() == ".gif":
        write_whole(path, gif(recording, shown))
    elif path.suffix.lower() in (".html", ".htm"):
        write_whole(path, page(recording, shown).encode())
    else:
        raise TreeError(f"Cannot tell what to write to {path.name!r}. End it in .html or .gif.")


def gif(recording: Recording, layers: Collection[str], scale: float = 1.2) -> bytes:
    shots = [shown_frame(recording, frame.tick, layers) for frame in recording]
    # A tree that spawns changes size, so the GIF must have room for each of its shapes.
    shapes = {_shape_of(shot.trace): shot for shot in shots}
    sizes = [picture(shot, scale).size for shot in shapes.values()]
    width, height = max(size[0] for size in sizes), max(size[1] for size in sizes)

    def frame(shot: ShownFrame) -> Image.Image:
        image, part = Image.new("RGB", (width, height + 22), "white"), picture(shot, scale)
        image.paste(part, (0, (height - part.height) // 2))
        text = f"tick {shot.stored.tick}"
        ImageDraw.Draw(image).text((6, height + 11), text, INK, font(text, 14), "lm")
        return image

    # With one palette for all frames, each need hold only what has changed.
    samples = [frame(shot) for shot in shots[:: -(len(shots) // 6 + 1)]]
    colors = [color for style in STYLES.values() for color in (style.color, style.tint)]
    samples += [Image.new("RGB", (40, height), color) for color in colors]
    palette = side_by_side(samples, 0).quantize(255, Image.Quantize.MEDIANCUT)
    images = (frame(shot).quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    buffer = BytesIO()
    duration = max(20, round(100 / recording.store.pace) * 10)
    next(images).save(buffer, "gif", save_all=True, append_images=images, duration=duration, loop=0)
    return buffer.getvalue()


def page(recording: Recording, layers: Collection[str], opens_at: int = 0) -> str:
    """Return the HTML. The user's text travels only inside the packed data, never as markup."""
    document = PageData(recording, layers).document | {"opensAt": opens_at}
    packed = gzip.compress(json.dumps(document).encode(), 6, mtime=0)
    assets = {"style": asset("views/export/page.css"), "script": asset("views/export/page.js")}
    data = b64encode(packed).decode()
    return render("views/export/page.html", legend=legend_html(), data=data, **assets)


def _shape_of(trace: Trace | None) -> object:
    return trace and (trace.tree, *((path, repr(node)) for path, node in trace.spawned.items()))


class PageData:
    """Everything that the page shows, worked out beforehand. What repeats is stored once."""

    def __init__(self, recording: Recording, layers: Collection[str]) -> None:
        self._indices: dict[str, int] = {}
        self._passes: dict[object, int] = {}
        self.document: dict[str, Any] = {
            "shared": [],
            "frames": [],
            "first": recording.store.oldest,
            "pace": recording.store.pace,
            "marks": MARKS,
            "font": FONT,
            "warnings": recording.warnings,
        }
        for frame in recording:
            shot = shown_frame(recording, frame.tick, layers)
            scene = compose(shot) if shot.stored.terrain else None
            values = [[key, show(value)] for key, value in frame.values.items()]
            values += [["event", show(frame.event)]] * (frame.event is not None)
            self.document["frames"].append(
                {
                    "size": scene and [scene.width, scene.height],
                    "shapes": scene and [self._share(_shape_data(shape)) for shape in scene.shapes],
                    "tree": shot.trace and self._pass(shot.trace),
                    "values": self._share(values + [["log", line] for line in frame.log]),
                }
            )

    def _share(self, data: object) -> int:
        index = self._indices.setdefault(repr(data), len(self._indices))
        if index == len(self.document["shared"]):
            self.document["shared"].append(data)
        return index

    def _pass(self, trace: Trace) -> int:
        if (facts := trace._facts()) not in self._passes:
            boxes = boxes_of(trace)
            answers = {path_text(box.path): explain(trace, box.path) for box in boxes}
            why = {
                path: [
                    self._share(str(text)),
                    None if text.blames is None else path_text(text.blames),
                ]
                for path, text in answers.items()
            }
            paint = paint_data(trace, title=trace.tree or "")
            data = {"svg": self._share(Diagram(boxes).svg), "paint": paint, "why": why}
            self._passes[facts] = self._share(data)
        return self._passes[facts]


def _shape_data(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Text):
        return shape._asdict()
    flat = shape.points.clip(-10_000, 10_000).round(1).reshape(len(shape.points), -1)
    return shape._asdict() | {"points": flat.tolist()}
