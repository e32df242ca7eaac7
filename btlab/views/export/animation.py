"""A recording as a GIF."""

from collections.abc import Collection
from io import BytesIO

from PIL import Image, ImageDraw

from btlab.tracing import Recording
from btlab.views.export.answers import shape_of
from btlab.views.stage.painting import font
from btlab.views.stage.pictures import side_by_side
from btlab.views.stage.shown import ShownFrame, shown_frame
from btlab.views.stills import full_picture
from btlab.views.theme import INK, STYLES
from btlab.views.tree.state_diagram import machines_of


def gif(recording: Recording, layers: Collection[str], scale: float = 1.2) -> bytes:
    frames = [shown_frame(recording, frame.tick, layers) for frame in recording]
    # A tree that spawns changes size, so the GIF must have room for each of its shapes.
    shapes = {_layout_of(shown): shown for shown in frames}
    sizes = [full_picture(shown, scale).size for shown in shapes.values()]
    width, height = max(size[0] for size in sizes), max(size[1] for size in sizes)

    def paint(shown: ShownFrame) -> Image.Image:
        image, part = Image.new("RGB", (width, height + 22), "white"), full_picture(shown, scale)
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


def _layout_of(shown: ShownFrame) -> object:
    machines = (each.settings for agent in shown.deciders for each in machines_of(agent))
    return shape_of(shown.trace), *machines
