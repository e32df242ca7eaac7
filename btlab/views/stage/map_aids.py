"""What helps a person to read a stage: a mark on the chosen cell, and sprites that stay visible."""

from collections.abc import Iterator

import numpy as np

from btlab.motion.walls import Cell
from btlab.tracing.model import StoredFrame
from btlab.views.stage.emoji import is_dark_emoji
from btlab.views.stage.shapes import FAR, Fill, Shape, batch, oval, rectangle
from btlab.views.theme import Inks

TINY_CELL = 12
SMALLEST, SMALLEST_IN_A_CROWD = 5.5, 2.5
"""How small a sprite's radius may look among tiny cells, in the stage's units."""
MANY = 60


def smallest_radius(stored: StoredFrame, scale: float) -> float:
    """Return the least radius to draw a sprite with, in the world's units."""
    if stored.tiles is None or stored.tiles.cell * scale >= TINY_CELL:
        return 0
    return (SMALLEST if len(stored.agents) <= MANY else SMALLEST_IN_A_CROWD) / scale


def halos(stored: StoredFrame, smallest: float, scale: float, inks: Inks) -> Iterator[Shape]:
    """Yield a disc under each sprite that is enlarged, which lifts it off a busy map."""
    agents = stored.agents.values() if smallest and len(stored.agents) <= MANY else ()
    if places := [
        it.body.position for it in agents if it.body and 0 < it.fields["radius"] < smallest
    ]:
        discs = Fill(np.array(places)[:, None] * scale + oval(0, 0, 8.5, sides=16), inks.halo, 0.9)
        yield from (discs, discs.rim(inks.text, 1.6))


def backlights(stored: StoredFrame, smallest: float, scale: float) -> Iterator[Shape]:
    """Yield a pale disc under each dark emoji, which the dark theme's ground would hide."""
    for _, fields, body, _ in stored.agents.values() if len(stored.agents) <= MANY else ():
        if body and isinstance(look := fields.kept["look"], str) and is_dark_emoji(look):
            radius = min(max(fields["radius"], smallest), FAR) * 1.2
            yield Fill(batch(oval(*body.position, radius)) * scale, "#cbd5e1", 0.7)


def cursor_on(cell: Cell, side: float, inks: Inks) -> Iterator[Shape]:
    half = max(side / 2, 4)
    box = Fill(batch(rectangle(-half, -half, half, half) + (np.array(cell) + 0.5) * side), "")
    yield from (box.rim(inks.halo, 4), box.rim(inks.text, 2))
