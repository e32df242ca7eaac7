"""Sprites as shapes. All that share a look and a colour are placed in one go."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import ImageColor

from btlab.motion.obstacles import as_polygons
from btlab.tracing.model import AgentState
from btlab.trees import TreeError, suggest
from btlab.views.stage.looks import LOOKS, OWN, SHADE, Area, Look
from btlab.views.stage.shapes import Fill, Points, Shape

FAR = 1e9
CROWD = 12
"""With more sprites than this, only the chosen one gets arrows and labels."""


def figures(agents: Mapping[str, AgentState], scale: float) -> Iterator[Shape]:
    """Yield the shapes of all sprites, with those that have a tree on top."""
    groups: dict[tuple[bool, str, str], list[str]] = defaultdict(list)
    for name, agent in agents.items():
        fields = agent.fields
        groups[agent.trace is not None, str(fields["look"]), str(fields["color"])].append(name)
    for _, names in sorted(groups.items(), key=lambda group: group[0][0]):
        first = agents[names[0]].fields
        look = _look(names[0], first["look"])
        own = _hex(names[0], str(first["color"] or look.color))
        colors = {OWN: own, SHADE: _darker(own, 0.82)}
        members = [agents[name] for name in names]
        poses = np.array([each.body.numbers[:6] for each in members if each.body]).clip(-FAR, FAR)
        radii = np.array([member.fields["radius"] for member in members], dtype=float).clip(0, FAR)
        for area in look.areas:
            points = _placed(area.corners, look.stance, poses, radii) * scale
            fill = Fill(points, colors.get(area.color, area.color))
            yield fill
            if area.outlined and len(names) <= CROWD:
                yield fill.rim(_darker(fill.color, 0.55), 1.1)


def _placed(corners: Points, stance: str, poses: Points, radii: Points) -> Points:
    """Return the corners scaled, turned and moved, once for each pose."""
    forwards = poses[:, 4] + 1j * poses[:, 5]
    local = (corners[:, 0] + 1j * corners[:, 1]) * radii[:, None]
    if stance == "turns":
        local = local * forwards[:, None]
    elif stance == "flips":
        tilted = local * np.exp(0.3j * forwards.imag)[:, None]
        local = np.where(forwards.real[:, None] < 0, -tilted.conj(), tilted)
    return np.stack([local.real, local.imag], axis=-1) + poses[:, None, :2]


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
