"""A recording as a file that needs no kernel: a GIF, or a page that plays and explains."""

import gzip
import json
from base64 import b64encode
from collections.abc import Collection, Iterable
from io import BytesIO
from os import PathLike
from pathlib import Path

from PIL import Image, ImageDraw

from btlab.assets import asset
from btlab.templates import render
from btlab.tracing import Frame, Recording
from btlab.tracing.analysis.explain import explain
from btlab.tracing.model import Trace, path_text, show
from btlab.tracing.storage.files import write_whole
from btlab.trees import TreeError
from btlab.views.markup.pieces import legend_html
from btlab.views.stage.painting import font, side_by_side
from btlab.views.stage.scene import compose
from btlab.views.stage.shapes import Shape, Text
from btlab.views.stage.shown import ShownFrame, checked_layers, shown_frame
from btlab.views.stills import picture
from btlab.views.theme import FONT, INK, MARKS, STYLES
from btlab.views.tree.diagram import Diagram, boxes_of, paint_data


def write(recording: Recording, path: str | PathLike[str], layers: Iterable[str] | None) -> None:
    if not isinstance(recording, Recording):
        raise TreeError("export takes a recording: export(record(world), path), or view.recording.")
    path, layers = Path(path), checked_layers(layers)
    if path.suffix.lower() == ".gif":
        write_whole(path, gif(recording, layers))
    elif path.suffix.lower() in (".html", ".htm"):
        write_whole(path, page(recording, layers).encode())
    else:
        raise TreeError(f"Cannot tell what to write to {path.name!r}. End it in .html or .gif.")


def gif(recording: Recording, layers: Collection[str], scale: float = 1.2) -> bytes:
    frames = [shown_frame(recording, frame.tick, layers) for frame in recording]
    # A tree that spawns changes size, so the GIF must have room for each of its shapes.
    shapes = {_shape_of(shown.trace): shown for shown in frames}
    sizes = [picture(shown, scale).size for shown in shapes.values()]
    width, height = max(size[0] for size in sizes), max(size[1] for size in sizes)

    def paint(shown: ShownFrame) -> Image.Image:
        image, part = Image.new("RGB", (width, height + 22), "white"), picture(shown, scale)
        image.paste(part, (0, (height - part.height) // 2))
        text = f"tick {shown.stored.tick}"
        ImageDraw.Draw(image).text((6, height + 11), text, INK, font(text, 14), "lm")
        return image

    # With one palette for all frames, each need hold only what has changed.
    samples = [paint(shown) for shown in frames[:: -(len(frames) // 6 + 1)]]
    colors = [color for style in STYLES.values() for color in (style.color, style.tint)]
    samples += [Image.new("RGB", (40, height), color) for color in colors]
    palette = side_by_side(samples, 0).quantize(255, Image.Quantize.MEDIANCUT)
    images = (paint(each).quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    buffer = BytesIO()
    duration = max(20, round(100 / recording.store.pace) * 10)
    next(images).save(buffer, "gif", save_all=True, append_images=images, duration=duration, loop=0)
    return buffer.getvalue()


def page(recording: Recording, layers: Collection[str], opens_at: int = 0) -> str:
    """Return the HTML. The user's text travels only inside the packed data, never as markup."""
    document = _page_data(recording, layers) | {"opensAt": opens_at}
    packed = b64encode(gzip.compress(json.dumps(document).encode(), 6, mtime=0)).decode()
    return render("views/export/page.html", asset=asset, legend=legend_html(), data=packed)


def _shape_of(trace: Trace | None) -> object:
    return trace and (trace.tree, *((path, repr(node)) for path, node in trace.spawned.items()))


def _page_data(recording: Recording, layers: Collection[str]) -> dict[str, object]:
    """Work out everything that the page shows. What repeats is stored once, under "shared"."""
    shared: dict[str, tuple[int, object]] = {}
    explained: dict[object, int] = {}

    def share(data: object) -> int:
        return shared.setdefault(repr(data), (len(shared), data))[0]

    def share_tree(trace: Trace) -> int:
        # Traces that are equal may still give different reasons, so the key has every entry.
        if (key := (_shape_of(trace), trace.status, *trace.entries)) not in explained:
            boxes, why = boxes_of(trace), {}
            for box in boxes:
                text = explain(trace, box.path)
                blamed = None if text.blames is None else path_text(text.blames)
                why[path_text(box.path)] = share(str(text)), blamed
            paint = paint_data(trace, title=trace.tree or "")
            explained[key] = share({"svg": share(Diagram(boxes).svg), "paint": paint, "why": why})
        return explained[key]

    def frame_data(frame: Frame) -> dict[str, object]:
        shown = shown_frame(recording, frame.tick, layers)
        scene = compose(shown) if shown.stored.terrain else None
        values = [[key, show(value)] for key, value in frame.values.items()]
        values += [["event", show(frame.event)]] * (frame.event is not None)
        return {
            "size": scene and [scene.width, scene.height],
            "shapes": scene and [share(_shape_data(shape)) for shape in scene.shapes],
            "tree": shown.trace and share_tree(shown.trace),
            "values": share(values + [["log", line] for line in frame.log]),
        }

    return {
        "frames": [frame_data(frame) for frame in recording],
        "shared": [data for _, data in shared.values()],
        "first": recording.store.oldest,
        "pace": recording.store.pace,
        "marks": MARKS,
        "font": FONT,
        "warnings": recording.warnings,
    }


def _shape_data(shape: Shape) -> dict[str, object]:
    if isinstance(shape, Text):
        return shape._asdict()
    flat = shape.points.clip(-10_000, 10_000).round(1).reshape(len(shape.points), -1)
    return shape._asdict() | {"points": flat.tolist()}
