"""What is shaded round a sprite: all that it can see, or else the plain disc of its range."""

from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np

from btlab.motion.obstacles import Polygon
from btlab.motion.sight import visible_area
from btlab.motion.tiles import Layout
from btlab.tracing.model import Body, StoredFrame
from btlab.views.stage.shapes import Fill, Shape, Stroke, batch, oval
from btlab.views.theme import Inks

MOST_CONES = 60
"""More than this are a crowd, which its cones would only hide."""
LAMPLIGHT = "#f5b800"


def ranges(
    stored: StoredFrame, detailed: Collection[str], scale: float, inks: Inks
) -> Iterator[Shape]:
    """Yield every cone, and the ring of each sprite that is drawn in detail."""
    assert stored.terrain is not None
    agents = stored.agents
    cones = [name for name, (_, _, body, _) in agents.items() if body and body.has_cone]
    for name in dict.fromkeys([*detailed, *(cones if len(cones) <= MOST_CONES else ())]):
        if (body := agents[name].body) and body.sensing_range:
            yield from _shaded(body, stored.terrain.obstacles, stored.tiles, scale, inks)


def _shaded(
    body: Body, obstacles: tuple[Polygon, ...], tiles: Layout | None, scale: float, inks: Inks
) -> Iterator[Shape]:
    reach, angle, middle = body.sensing_range, body.field_of_view, np.array(body.position) * scale
    if angle is not None and (body.has_cone or obstacles or tiles):
        outline = visible_area(body.position, body.heading, reach, angle, obstacles, tiles)
        if len(outline) > 2:
            yield (seen := Fill(batch(outline) * scale, LAMPLIGHT, 0.3 if body.has_cone else 0.14))
            if body.has_cone:
                yield seen.rim(LAMPLIGHT, 1, 0.8)
    else:
        disc = _disc(reach * scale, inks)
        yield disc._replace(points=disc.points + middle)
    if not body.has_cone:
        ring = _ring(reach * scale, inks)
        yield ring._replace(points=ring.points + middle)


@lru_cache(maxsize=64)
def _disc(radius: float, inks: Inks) -> Fill:
    return Fill(batch(oval(0, 0, radius, sides=60)), inks.halo, 0.16)


@lru_cache(maxsize=64)
def _ring(radius: float, inks: Inks) -> Stroke:
    return _disc(radius, inks).rim(inks.text, 1.2, 0.45).dashed()
