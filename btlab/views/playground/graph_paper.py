"""A playground as shapes: a grid, its axes, the points and the arrows."""

import math
from collections.abc import Iterator
from itertools import cycle

from btlab.motion import ZERO, Vector
from btlab.views.playground.playground import STAGE, PlaygroundState, Quantity, Window, number_text
from btlab.views.stage import grounds
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.shapes import Fill, Scene, Shape, Stroke, Text, batch, oval, rectangle
from btlab.views.theme import DARK, LIGHT, Inks


def plot(state: PlaygroundState, dark: bool = False, listed: bool = False) -> Scene:
    """Return the scene. With `listed` it holds the numbers too, as there is no table beside it."""
    window, inks = state.window, DARK if dark else LIGHT
    overlay = Overlay(*STAGE, inks)
    places = {name: window.to_stage(point) for name, point in state.points.items()}
    handles: list[Shape] = []
    for place in places.values():
        overlay.keep_clear(place, Vector(9, 9))
        ring = Fill(batch(oval(*place, 10)), inks.text, 0.12)
        handles += [ring, ring.rim(inks.text, 1.5), Fill(batch(oval(*place, 3)), inks.text)]
    numbers = [each for each in state.quantities if listed and not each.arrow]
    for row, (label, text, _) in enumerate(numbers):
        overlay.label(f"{label} = {text}", Vector(0, 4 + 20 * row), inks.text)
    for (label, _, arrow), color in colored(state.quantities, inks):
        if arrow:
            start, end = window.to_stage(arrow[0]), window.to_stage(arrow[0] + arrow[1])
            overlay.arrow(start, end - start, color)
            sideways = (end - start).rotated(degrees=-90) if end != start else Vector(0, 1)
            overlay.label(label, start.lerp(end, 0.6), color, 16, sideways)
    for name, place in places.items():
        outwards = place - window.to_stage(ZERO)
        outwards = outwards.with_length(10) if any(outwards) else Vector(-7, -7)
        if name not in state.results:
            overlay.label(name, place + outwards, inks.text, 16, outwards)
    return Scene(*STAGE, [*_paper(window, dark, inks), *handles, *overlay.shapes])


def colored(quantities: list[Quantity], inks: Inks) -> Iterator[tuple[Quantity, str]]:
    colors = cycle(inks.series)
    return ((each, next(colors) if each.arrow else inks.text) for each in quantities)


def _paper(window: Window, dark: bool, inks: Inks) -> Iterator[Shape]:
    colors, origin, spacing = grounds.palette("paper", dark), window.to_stage(ZERO), window.spacing
    yield Fill(batch(rectangle(0, 0, *STAGE)), colors.base)
    numbers = []
    ranges = zip(window.from_stage(ZERO), window.from_stage(STAGE), strict=True)
    for axis, ends in enumerate(ranges):
        lines = []
        for n in range(math.ceil(min(ends) / spacing), math.floor(max(ends) / spacing) + 1):
            x, y = window.to_stage((n * spacing, n * spacing))
            lines.append([(0, y), (STAGE.x, y)] if axis else [(x, 0), (x, STAGE.y)])
            place = (origin.x - 16, y) if axis else (x, origin.y + 11)
            if n and n % 2 == 0:
                numbers.append(Text(number_text(n * spacing), *place, colors.rim, colors.base, 12))
        yield Stroke(batch(*lines), colors.pattern)
    yield from numbers
    axes = Overlay(*STAGE, inks._replace(halo=colors.base), thickness=1.2)
    start, length = (STAGE.y, 2 - STAGE.y) if window.y_up else (0, STAGE.y - 2)
    axes.arrow(Vector(0, origin.y), Vector(STAGE.x - 2, 0), colors.rim)
    axes.arrow(Vector(origin.x, start), Vector(0, length), colors.rim)
    axes.label("x", Vector(STAGE.x - 10, origin.y - 4), colors.rim, towards=Vector(0, -1))
    axes.label("y", Vector(origin.x + 6, start + length), colors.rim, towards=Vector(1, 0))
    yield from axes.shapes
