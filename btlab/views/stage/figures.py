"""Sprites as shapes. All that share a look and a colour are placed in one go."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from btlab.motion.obstacles import as_polygons
from btlab.tracing.model import AgentState, Body
from btlab.trees import TreeError, suggest
from btlab.views.stage.looks import LOOKS, OWN, SHADE, Area, Look
from btlab.views.stage.pictures import painter
from btlab.views.stage.shapes import FAR, Figures, Patch, Patches, Placings

CROWD = 12
"""With more sprites than this, only the chosen one gets arrows and labels."""


def figures(agents: Mapping[str, AgentState], scale: float) -> Iterator[Figures]:
    """Yield the figures of all sprites, with those that have a tree on top."""
    groups: dict[tuple[bool, str, str], dict[str, tuple[Body, float]]] = defaultdict(dict)
    for name, (trace, fields, body) in agents.items():
        if body:
            kind = trace is not None, str(fields["look"]), str(fields["color"])
            groups[kind][name] = body, min(fields["radius"], FAR)
    for _, members in sorted(groups.items(), key=lambda group: group[0][0]):
        first = next(iter(members))
        look, color = agents[first].fields["look"], agents[first].fields["color"]
        make = _built_in_patches if isinstance(look, str) else _patches
        patches, stance = make(first, look, str(color or ""), len(members) <= CROWD)
        yield Figures(patches, _placings(members.values(), stance, scale))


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


def _placings(members: Collection[tuple[Body, float]], stance: str, scale: float) -> Placings:
    """NumPy is much quicker for a crowd, and much slower for a few."""
    if len(members) <= CROWD:
        return [_placing(body.numbers[:6], size, stance, scale) for body, size in members]
    poses = np.frombuffer(b"".join([body.numbers[:6] for body, _ in members])).reshape(-1, 6)
    radii = np.array([radius for _, radius in members], dtype=float)
    return np.column_stack(_placing(poses.T, radii, stance, scale))


def _placing(pose: Any, radius: Any, stance: str, scale: float) -> tuple[Any, ...]:
    """Place one sprite, given its numbers, or many, given an array for each number."""
    x, y, _, _, ahead_x, ahead_y = pose
    axis, mirror = radius * scale + 0j, 1
    if stance == "turns":
        axis = axis * (ahead_x + 1j * ahead_y)
    elif stance == "flips":
        axis, mirror = axis * math.e ** (0.3j * ahead_y), 1 - 2 * (ahead_x < 0)
    return mirror * axis.real, axis.imag, -mirror * axis.imag, axis.real, x * scale, y * scale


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
        return "#{:02x}{:02x}{:02x}".format(*(min(c, 255) for c in painter.rgb(color)))
    except ValueError:
        raise TreeError(
            f'{sprite!r} has color={color!r}. Use a CSS colour, such as "gold" or "#3b82c4".'
        ) from None


@lru_cache(maxsize=256)
def _darker(color: str, share: float) -> str:
    return "#{:02x}{:02x}{:02x}".format(*(int(c * share) for c in painter.rgb(color)))
