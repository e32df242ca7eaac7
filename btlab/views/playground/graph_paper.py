"""A playground as shapes: a grid, its axes, the points, the arrows and the figures on them."""

import math
from collections.abc import Iterator

import numpy as np

from btlab.motion import ZERO, Vector
from btlab.views.playground.playground import PlaygroundState
from btlab.views.playground.quantities import Arc, Arrow, Quantity, number_text
from btlab.views.playground.window import STAGE, Window
from btlab.views.stage.arrows import SHORTEST, Overlay, half_size
from btlab.views.stage.paper import PAPERS, Paper
from btlab.views.stage.shapes import Fill, Scene, Shape, Stroke, Text, batch, oval, rectangle
from btlab.views.theme import DARK, LIGHT, Inks, vector_colors

SIZE = 17
ARC_RADIUS, BETWEEN_ARCS = 46, 18


def plot(state: PlaygroundState, dark: bool = False, listed: bool = False) -> Scene:
    """Return the scene. With `listed` it holds the numbers too, as there is no table beside it."""
    window, inks, paper = state.window, DARK if dark else LIGHT, PAPERS[dark]
    overlay, colors = Overlay(*STAGE, inks, thickness=3), colors_of(state, inks)
    numbers = [each for each in state.quantities if listed and each.label not in colors]
    for row, each in enumerate(numbers):
        overlay.label(f"{each.label} = {each.text}", Vector(0, 4 + 20 * row), inks.text)
    figures = list(_figures(state.quantities, window, overlay, colors))
    _arrows(state.quantities, window, overlay, colors)
    handles = list(_handles(state, overlay, colors))
    axes = _axes(window, overlay, paper)
    drawn = overlay.shapes
    labels = [shape for shape in drawn if isinstance(shape, Text)]
    scale = [each for each in _scale(window, paper) if not _crowds(each, labels)]
    return Scene(*STAGE, [*_grid(window, paper), *axes, *figures, *scale, *handles, *drawn])


def colors_of(state: PlaygroundState, inks: Inks) -> dict[str, str]:
    """Return the colour of each quantity that is drawn."""
    drawn = [each for each in state.quantities if each.arrow or each.arc or each.region]
    return vector_colors([each.label for each in drawn], inks)


def _arrows(
    quantities: list[Quantity], window: Window, overlay: Overlay, colors: dict[str, str]
) -> None:
    arrows: list[tuple[Arrow, bool]] = []
    for each in quantities:
        arrows += [(arrow, arrow is not each.arrow) for arrow in (*each.moved, each.arrow) if arrow]
    ends = [window.to_stage(point) for each in quantities for point in each.points]
    middle = sum(ends, ZERO) / (len(ends) or 1)
    # The longest are drawn first, so that an arrow along another does not hide it.
    for arrow, is_copy in sorted(arrows, key=lambda pair: -pair[0].vector.length):
        start, color = window.to_stage(arrow.start), colors[arrow.label]
        vector = window.to_stage(arrow.tip) - start
        overlay.arrow(start, vector, color, dashed=is_copy)
        if vector.length < SHORTEST:
            overlay.dot(start, color)
        hidden = vector * max(_share_hidden(arrow, other) for other, _ in arrows)
        overlay.label_beside(arrow.label, start + hidden, vector - hidden, color, middle, SIZE)


def _share_hidden(arrow: Arrow, other: Arrow) -> float:
    """Return how much of an arrow lies under a shorter one. Its label goes beside the rest."""
    along = other.start == arrow.start and abs(arrow.vector.angle_to(other.vector)) < 2
    is_shorter = other.vector.length < arrow.vector.length
    return other.vector.length / arrow.vector.length if along and is_shorter else 0


def _figures(
    quantities: list[Quantity], window: Window, overlay: Overlay, colors: dict[str, str]
) -> Iterator[Shape]:
    radius = ARC_RADIUS
    for each in quantities:
        words = f"{each.label} = {each.text}"
        if each.region:
            corners, color = [window.to_stage(p) for p in each.region], colors[each.label]
            shade = Fill(batch(corners), color, 0.18)
            yield from (shade, shade.rim(color, 1.2, 0.8).dashed(4))
            overlay.label(words, sum(corners, ZERO) / len(corners), color, SIZE, ZERO)
        if each.arc:
            yield from _arc(each.arc, radius, words, window, overlay, colors[each.label])
            radius += BETWEEN_ARCS


def _arc(
    arc: Arc, radius: float, words: str, window: Window, overlay: Overlay, color: str
) -> Iterator[Shape]:
    """Yield a shaded wedge. A head on its rim shows which way the angle is measured."""
    centre, sense = window.to_stage(arc.centre), -1 if window.y_up else 1
    angles = np.linspace(arc.begins, arc.begins + arc.turn, 33) * sense
    rim = [centre + Vector.polar(radius, degrees=angle) for angle in angles.tolist()]
    yield from (Fill(batch([centre, *rim]), color, 0.16), Stroke(batch(rim), color, 2))
    if abs(arc.turn) > 18:
        back = math.copysign(math.degrees(9 / radius), arc.turn) * sense
        wings = [centre + Vector.polar(radius + n, degrees=angles[-1] - back) for n in (-4, 4)]
        yield Fill(batch([rim[-1], *wings]), color)
    overlay.avoid(rim)
    overlay.label(words, rim[16], color, SIZE, rim[16] - centre)


def _handles(state: PlaygroundState, overlay: Overlay, colors: dict[str, str]) -> Iterator[Shape]:
    """Yield a ring for each point. One at the tip of an arrow of its name needs no label."""
    window = state.window
    tips = {each.label: each.arrow.tip for each in state.quantities if each.arrow}
    for name, point in state.points.items():
        place, color = window.to_stage(point), colors.get(name, overlay.inks.text)
        overlay.keep_clear(place, Vector(10, 10))
        ring = Fill(batch(oval(*place, 10)), color, 0.14)
        yield from (ring, ring.rim(color, 1.5), Fill(batch(oval(*place, 3)), color))
        if tips.get(name) != point:
            outwards = place - window.to_stage(ZERO)
            outwards = outwards.with_length(10) if any(outwards) else Vector(-7, -7)
            overlay.label(name, place + outwards, color, SIZE, outwards)


def _grid(window: Window, paper: Paper) -> Iterator[Shape]:
    yield Fill(batch(rectangle(0, 0, *STAGE)), paper.base)
    lines = [
        [(0, at), (STAGE.x, at)] if axis else [(at, 0), (at, STAGE.y)]
        for axis, _, at in _grid_lines(window)
    ]
    yield Stroke(batch(*lines), paper.pattern)


def _scale(window: Window, paper: Paper) -> Iterator[Text]:
    """Yield the numbers along the axes, but none that would run into another or off the stage."""
    origin, texts = window.to_stage(ZERO), list[Text]()
    for axis, count, at in _grid_lines(window):
        if count and (count % 2 == 0 or window.scale * window.spacing > 50):
            words = number_text(count * window.spacing)
            place = (origin.x - 5 - half_size(words, 12).x, at) if axis else (at, origin.y + 11)
            text, is_whole = (
                Text(words, *place, paper.rim, paper.base, 12),
                20 < at < STAGE[axis] - 20,
            )
            if is_whole and not _crowds(text, texts):
                texts.append(text)
                yield text


def _grid_lines(window: Window) -> Iterator[tuple[int, int, float]]:
    """Yield each line's axis, how many squares it is from the origin, and its place."""
    spacing = window.spacing
    for axis, ends in enumerate(zip(*map(window.from_stage, [ZERO, STAGE]), strict=True)):
        for n in range(math.ceil(min(ends) / spacing), math.floor(max(ends) / spacing) + 1):
            yield axis, n, window.to_stage((n * spacing, n * spacing))[axis]


def _axes(window: Window, overlay: Overlay, paper: Paper) -> list[Shape]:
    """Return the axes, which lie under everything. Their labels go on the overlay."""
    origin = window.to_stage(ZERO)
    axes = Overlay(*STAGE, overlay.inks._replace(halo=paper.base), thickness=1.2)
    start, length = (STAGE.y, 2 - STAGE.y) if window.y_up else (0, STAGE.y - 2)
    axes.arrow(Vector(0, origin.y), Vector(STAGE.x - 2, 0), paper.rim)
    axes.arrow(Vector(origin.x, start), Vector(0, length), paper.rim)
    overlay.label("x", Vector(STAGE.x - 10, origin.y - 4), paper.rim, towards=Vector(0, -1))
    overlay.label("y", Vector(origin.x + 6, start + length), paper.rim, towards=Vector(1, 0))
    return axes.shapes


def _crowds(text: Text, others: list[Text]) -> bool:
    for other in others:
        reach = half_size(text.text, text.size) + half_size(other.text, other.size)
        if abs(text.x - other.x) < reach.x and abs(text.y - other.y) < reach.y:
            return True
    return False
