"""Looks as shapes. All that share a look and a colour are placed in one go."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from btlab.motion import Look, RecordedLook
from btlab.motion.colors import rgba
from btlab.motion.look import OWN, SHADE
from btlab.motion.look_image import Image
from btlab.motion.look_kinds import polygon_look
from btlab.tracing.model import AgentState, Body
from btlab.tracing.model.fields import Packed
from btlab.trees import TreeError, suggest
from btlab.views.stage.emoji import emoji_look
from btlab.views.stage.pictures import painter
from btlab.views.stage.shapes import FAR, RIM, Art, Figures, Patch, Patches, Placings, Stamps
from btlab.worlds.art import NAMED

Ink = tuple[str, float]
"""A colour in hex, and how opaque it is."""
CROWD = 12
"""With more sprites than this, only the chosen one gets arrows and labels."""


def figures(
    agents: Mapping[str, AgentState], scale: float, smallest: float = 0
) -> Iterator[Figures | Stamps]:
    """Yield the figures of all sprites, with those that have a tree on top.

    A sprite is drawn with a radius of at least `smallest`, unless it has none.
    """
    groups: dict[tuple[bool, object, str], dict[str, tuple[Body, float]]] = defaultdict(dict)
    for name, (trace, fields, body, _) in agents.items():
        if body:
            look = fields.kept["look"]
            kind = trace is not None, look.rope if type(look) is Packed else look
            radius = fields["radius"]
            radius = FAR if radius > FAR else smallest if 0 < radius < smallest else radius
            groups[*kind, str(fields["color"])][name] = body, radius
    for _, members in sorted(groups.items(), key=lambda group: group[0][0]):
        owner, fields = repr(first := next(iter(members))), agents[first].fields
        look, few = fields.kept["look"], len(members) <= CROWD
        if (color := fields["color"]) and isinstance(color, list | tuple):
            raise _no_such_color(owner, tuple(color))
        own = _sprite_ink(owner, str(color)) if color else None
        if isinstance(look, str) and look in NAMED:
            patches = _named_patches(look, own, few)
            yield Figures(patches, _placings(members.values(), NAMED[look].stance, scale))
        elif isinstance(look, str | Look | Image):
            look = _looked_up(owner, look)
            stance = look.stance if isinstance(look, Look) else "still"
            yield from _stamps(look, own, _placings(members.values(), stance, scale))
        else:
            polygon = _patches(polygon_look(owner, fields["look"]), own, few)
            yield Figures(Patches(polygon, False), _placings(members.values(), "turns", scale))


def look_shapes(
    owner: str, look: RecordedLook, color: str | None, centres: ArrayLike, radius: float
) -> list[Stamps]:
    """Return the shapes that show one look at many places, facing right.

    Args:
        owner: What has the look, as an error should name it.
        look: What `recorded_look` returned.
        color: A CSS colour, or None for the look's own.
        centres: An (x, y) for each place, in the scene's units.
        radius: How large the look is, in the scene's units.
    """
    middles = np.reshape(centres, (-1, 2))
    placings = np.column_stack([np.tile([radius, 0, 0, radius], (len(middles), 1)), middles])
    return list(_stamps(_looked_up(owner, look), ink(owner, color) if color else None, placings))


def _looked_up(owner: str, look: RecordedLook) -> Look | Image:
    found = NAMED.get(look) or emoji_look(look) if isinstance(look, str) else look
    if found is None:
        advice = (
            suggest(look, NAMED) if str(look).isascii() else "Use just one emoji, up to Unicode 16."
        )
        raise TreeError(
            f"{owner} has look={look!r}. {advice} A look may be a built-in name, an emoji, "
            "an image file such as 'ghost.png', a polygon or a Look."
        )
    if isinstance(found, Look) and not found.areas:
        raise TreeError(
            f"{owner} has a Look with no shapes. Each method returns a new look, so keep what it "
            "returns: look = look.circle((0, 0), 1)."
        )
    return found


def _stamps(look: Look | Image, own: Ink | None, placings: Placings) -> Iterator[Stamps]:
    """Art is made in a few sizes, so that a sprite that grows seldom needs new art."""
    placed = np.array(placings, dtype=float).clip(-FAR, FAR)
    radii = np.hypot(placed[:, 0], placed[:, 1])
    sizes = 2 ** (np.log2(radii.clip(2, 512) ** 2).round() / 2)
    for size in sorted(set(sizes[radii > 0.01].tolist()), reverse=True):
        alike = placed[(sizes == size) & (radii > 0.01)]
        yield Stamps(_art(look, own, size), alike / (size, size, size, size, 1, 1))


@lru_cache(maxsize=1024)
def _art(look: Look | Image, own: Ink | None, radius: float) -> Art:
    if isinstance(look, Image):
        x, y = (radius * side / max(look.width, look.height) for side in (look.width, look.height))
        return Art((-x, -y, 2 * x, 2 * y), image=look)
    patches = Patches(_patches(look, own, True), False)
    corners = np.concatenate([patch.corners for patch in patches.each]) * radius
    start, end = np.floor(corners.min(0) - RIM), np.ceil(corners.max(0) + RIM)
    shapes = Figures(patches, [(radius, 0, 0, radius, 0, 0)]).shapes
    return Art((*start.tolist(), *(end - start).tolist()), shapes)


@lru_cache(maxsize=256)
def _named_patches(name: str, own: Ink | None, with_rims: bool) -> Patches:
    return Patches(_patches(NAMED[name], own, with_rims), built_in=True)


def _patches(look: Look, own: Ink | None, with_rims: bool) -> list[Patch]:
    """Return a look in a colour, or else in its own."""
    color, opacity = own or ink("A Look", look.color)
    inks, patches = {OWN: (color, opacity), SHADE: (_darker(color, 0.82), opacity)}, []
    for area in look.areas:
        fill, alpha = inks.get(area.color) or ink("A Look", area.color)
        rim = _darker(fill, 0.55) if area.outline and with_rims else None
        patches.append(Patch(np.array(area.corners, dtype=float), fill, rim, alpha))
    return patches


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


def ink(owner: str, color: str) -> Ink:
    try:
        code = rgba(color)
    except ValueError:
        raise _no_such_color(owner, color) from None
    return code[:7], round(int(code[7:], 16) / 255, 3)


@lru_cache(maxsize=256)
def _sprite_ink(owner: str, color: str) -> Ink:
    """A sprite's colour is opaque, and may be any that the painter knows, such as hsv(...)."""
    try:
        return "#{:02x}{:02x}{:02x}".format(*(min(part, 255) for part in painter.rgb(color))), 1
    except ValueError:
        raise _no_such_color(owner, color) from None


def _no_such_color(owner: str, color: object) -> TreeError:
    return TreeError(f'{owner} has color={color!r}. Use a CSS colour, such as "gold" or "#3b82c4".')


@lru_cache(maxsize=256)
def _darker(color: str, share: float) -> str:
    return "#{:02x}{:02x}{:02x}".format(*(int(c * share) for c in painter.rgb(color)))
