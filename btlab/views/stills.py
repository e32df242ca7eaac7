"""Still pictures of views, for wherever there is no kernel."""

from collections.abc import Mapping
from textwrap import fill

from PIL import Image, ImageDraw, ImageOps

from btlab.motion import World
from btlab.tracing.live.camera import glimpse
from btlab.views.stage.painting import Bundle, font, paint, side_by_side, still
from btlab.views.stage.scene import compose
from btlab.views.stage.shown import USUAL, ShownFrame
from btlab.views.theme import INK
from btlab.views.tree.diagram import Diagram, boxes_of
from btlab.views.tree.state_diagram import machines_of, state_diagram_image

STAGE_WIDTH = 450


def picture(shown: ShownFrame, scale: float, titled: bool = False) -> Image.Image:
    """Return the stage beside the tree. If it is `titled`, the tree says whose it is."""
    parts = []
    if shown.stored.terrain:
        parts.append(paint(compose(shown), scale * STAGE_WIDTH / 600))
    if shown.trace:
        diagram = Diagram(boxes_of(shown.trace))
        fit = min(1.2, (600 if parts else 900) / diagram.size[0], 600 / diagram.size[1])
        tree = diagram.image(shown.trace.states, scale * max(fit, 0.7))
        parts.append(_under(shown.title, tree, scale) if titled and shown.title else tree)
    return side_by_side(parts, round(12 * scale))


def full_picture(shown: ShownFrame, scale: float) -> Image.Image:
    """Return the stage beside the tree and its title, over a diagram of each state machine."""
    machines = [machine for agent in shown.deciders for machine in machines_of(agent)]
    diagrams = [_under(each.name, state_diagram_image(each, scale), scale) for each in machines]
    rows = [picture(shown, scale, titled=True), *diagrams]
    # Flush left, so that in an animation the diagrams stand still while the tree grows.
    width = max(row.width for row in rows)
    wide = [ImageOps.expand(row, (0, 0, width - row.width, 0), "white") for row in rows]
    return _stacked(wide, round(4 * scale))


def _under(title: str, image: Image.Image, scale: float) -> Image.Image:
    title = " ".join(title.split())[:80]
    face = font(title, 12 * scale)
    heading = Image.new("RGB", (round(face.getlength(title)) + 4, round(18 * scale)), "white")
    ImageDraw.Draw(heading).text((heading.width / 2, heading.height / 2), title, INK, face, "mm")
    return _stacked([heading, image], 0)


def _stacked(images: list[Image.Image], gap: int) -> Image.Image:
    turned = [image.transpose(Image.Transpose.TRANSPOSE) for image in images]
    return side_by_side(turned, gap).transpose(Image.Transpose.TRANSPOSE)


def world_still(world: World) -> Bundle:
    scene = compose(ShownFrame(glimpse(world), [], "", USUAL))
    return still(paint(scene, 1.5 * STAGE_WIDTH / 600), 1.5)


def columns(frames: Mapping[str, ShownFrame], scale: float) -> Image.Image:
    """Return a labelled picture of each frame, one under another if they have stages."""
    rows = [
        captioned(f"{label}, tick {shown.stored.tick}", picture(shown, scale * 0.8), scale * 0.9)
        for label, shown in frames.items()
    ]
    if not any(shown.stored.terrain for shown in frames.values()):
        return side_by_side(rows)
    return _stacked(rows, 4)


def captioned(text: str, image: Image.Image | None, scale: float) -> Image.Image:
    """Return some lines of text, with a picture under them if there is one."""
    lines = "\n".join(fill(line, 84, subsequent_indent="    ") for line in text.splitlines())
    face, margin = font(text.partition("\n")[0], 15 * scale), round(10 * scale)
    ruler = ImageDraw.Draw(Image.new("1", (1, 1)))
    size = ruler.textbbox((margin, margin), lines, face, spacing=margin)
    width, top = round(size[2]) + margin, round(size[3]) + margin
    below = image.size if image else (0, 0)
    card = Image.new("RGB", (max(width, below[0]), top + below[1]), "white")
    ImageDraw.Draw(card).text((margin, margin), lines, INK, face, spacing=margin)
    if image:
        card.paste(image, (0, top))
    return card
