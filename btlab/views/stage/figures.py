"""Sprites as shapes. All that share a look and a colour are placed in one go."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import ImageColor

from btlab.motion.obstacles import as_polygons
from btlab.tracing.model import AgentState, Body
from btlab.trees import TreeError, suggest
from btlab.views.stage.looks import LOOKS, OWN, SHADE, Area, Look
from btlab.views.stage.shapes import FAR, Figures, Patch, Patches, Placing

CROWD = 12
"""With more sprites than this, only the chosen one gets arrows and labels."""


def figures(agents: Mapping[str, AgentState], scale: float) -> Iterator[Figures]:
    """Yield the figures of all sprites, with those that have a tree on top."""
    groups: dict[tuple[bool, str, str], dict[str, tuple[Body, float]]] = defaultdict(dict)
    for name, (trace, fields, body) in agents.items():
        if body:
            kind = trace is not None, str(fields["look"]), str(fields["color"])
            groups[kind][name] = body, fields["radius"]
    for _, members in sorted(groups.items(), key=lambda group: group[0][0]):
        first = next(iter(members))
        look, color = agents[first].fields["look"], agents[first].fields["color"]
        make = _built_in_patches if isinstance(look, str) else _patches
        patches, stance = make(first, look, str(color or ""), len(members) <= CROWD)
        yield Figures(patches, [_placing(*each, stance, scale) for each in members.values()])


def _patches(sprite: str, name: Any, color: str, with_rims: bool) -> tuple[Patches, str]:
    """Return a look in a colour, and its stance."""
    look = _look(sprite, name)
    own = _hex(sprite, color or look.color)
    colors, patches = {OWN: own, SHADE: _darker(own, 0.82)}, []
    for area in look.areas:
        fill = colors.get(area.color, area.color)
        rim = _darker(fill, 0.55) if area.outlined and with_rims else None
        patches.append(Patch(area.corners, fill, rim))
    return Patches(patches, built_in=isinstance(name, str)), look.stance


_built_in_patches = lru_cache(maxsize=256)(_patches)


def _placing(body: Body, radius: float, stance: str, scale: float) -> Placing:
    x, y, _, _, ahead_x, ahead_y = body.numbers[:6]
    size = min(max(radius, 0), FAR) * scale
    across, down = size, 0.0
    if stance == "turns":
        across, down = size * ahead_x, size * ahead_y
    elif stance == "flips":
        across, down = size * math.cos(0.3 * ahead_y), size * math.sin(0.3 * ahead_y)
    mirror = -1 if stance == "flips" and ahead_x < 0 else 1
    return mirror * across, down, -mirror * down, across, x * scale, y * scale


def _look(sprite: str, look: Any) -> Look:
    if isinstance(look, list):
        (polygon,) = as_polygons(f"The look of {sprite!r}", [look])
        points = np.array(polygon)
        return Look(LOOKS["arrow"].color, [Area(points / (np.hypot(*points.T).max() or 1))])
    if not isinstance(look, str) or look not in LOOKS:
        raise TreeError(f"{sprite!r} has look={look!r}. {suggest(look, LOOKS)}")
    return LOOKS[look]


def _hex(sprite: str, color: str) -> str:
    try:
        return "#{:02x}{:02x}{:02x}".format(*(min(c, 255) for c in ImageColor.getrgb(color)))
    except ValueError:
        raise TreeError(
            f'{sprite!r} has color={color!r}. Use a CSS colour, such as "gold" or "#3b82c4".'
        ) from None


@lru_cache(maxsize=256)
def _darker(color: str, share: float) -> str:
    return "#{:02x}{:02x}{:02x}".format(*(int(c * share) for c in ImageColor.getrgb(color)))
