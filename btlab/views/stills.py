"""Still pictures of views, for wherever there is no kernel."""

from collections.abc import Mapping
from textwrap import fill

from btlab.motion import World
from btlab.tracing.live.camera import glimpse
from btlab.views.stage.pictures import Bundle, Picture, painter, side_by_side, stacked, still
from btlab.views.stage.scene import compose
from btlab.views.stage.shown import USUAL, ShownFrame
from btlab.views.tree.diagram import Diagram, boxes_of
from btlab.views.tree.state_diagram import machines_of, state_diagram_image

STAGE_WIDTH = 450


def picture(shown: ShownFrame, scale: float, titled: bool = False) -> Picture:
    """Return the stage beside the tree. If it is `titled`, the tree says whose it is."""
    parts = []
    if shown.stored.terrain:
        parts.append(painter.paint(compose(shown), scale * STAGE_WIDTH / 600))
    if shown.trace:
        diagram = Diagram(boxes_of(shown.trace))
        fit = min(1.2, (600 if parts else 900) / diagram.size[0], 600 / diagram.size[1])
        tree = diagram.image(shown.trace.states, scale * max(fit, 0.7), shown.trace.labels)
        parts.append(_under(shown.title, tree, scale) if titled and shown.title else tree)
    return side_by_side(parts, round(12 * scale))


def full_picture(shown: ShownFrame, scale: float) -> Picture:
    """Return the stage beside the tree and its title, over a diagram of each state machine."""
    machines = [machine for agent in shown.deciders for machine in machines_of(agent)]
    diagrams = [_under(each.name, state_diagram_image(each, scale), scale) for each in machines]
    rows = [picture(shown, scale, titled=True), *diagrams]
    # Flush left, so that in an animation the diagrams stand still while the tree grows.
    return stacked(rows, round(4 * scale), centred=False)


def _under(title: str, image: Picture, scale: float) -> Picture:
    return stacked([painter.heading(" ".join(title.split())[:80], scale), image])


def world_still(world: World) -> Bundle:
    scene = compose(ShownFrame(glimpse(world), [], "", USUAL))
    return still(painter.paint(scene, 1.5 * STAGE_WIDTH / 600), 1.5).bundle


def columns(frames: Mapping[str, ShownFrame], scale: float) -> Picture:
    """Return a labelled picture of each frame, one under another if they have stages."""
    rows = [
        captioned(f"{label}, tick {shown.stored.tick}", picture(shown, scale * 0.8), scale * 0.9)
        for label, shown in frames.items()
    ]
    if not any(shown.stored.terrain for shown in frames.values()):
        return side_by_side(rows)
    return stacked(rows, 4)


def captioned(text: str, image: Picture | None, scale: float) -> Picture:
    """Return some lines of text, with a picture under them if there is one."""
    lines = "\n".join(fill(line, 84, subsequent_indent="    ") for line in text.splitlines())
    words = painter.caption(lines, scale)
    return stacked([words, image], centred=False) if image else words
