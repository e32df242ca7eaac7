"""A frame of a world becomes a scene, a list of shapes, here and nowhere else."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

from btlab.motion import Vector
from btlab.motion.drawing import Sheet
from btlab.motion.navmesh import mesh_for
from btlab.tracing.model import Terrain
from btlab.views.stage.annotations import Annotations
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.cones import ranges
from btlab.views.stage.figures import figures
from btlab.views.stage.map_aids import backlights, cursor_on, halos, smallest_radius
from btlab.views.stage.marks import keep_clear_of, shapes_of, write_labels
from btlab.views.stage.shapes import Figures, Fill, Scene, Shape, Stroke
from btlab.views.stage.shown import ShownFrame
from btlab.views.stage.stack import settled, stack_of
from btlab.views.stage.tile_layer import TileLayer
from btlab.views.stage.trails import Trails
from btlab.views.theme import DARK, LIGHT


def stage_scale(size: Vector) -> float:
    """Return the factor that fits a world into 600 by 400, so that any world's text is alike."""
    return min(600 / size.x, 400 / size.y)


def compose(
    shown: ShownFrame, dark: bool = False, zoom: float = 1, trails: Trails | None = None
) -> Scene:
    """Return the shapes that show a world, from the ground up.

    `zoom` scales the world but not its words, so that a small stage can be read.
    A caller that composes tick after tick saves time by giving the same `trails` each time.
    """
    stored, past, chosen, layers, coming, cursor = shown
    terrain = stored.terrain
    assert terrain is not None
    scale, inks = stage_scale(terrain.size) * zoom, DARK if dark else LIGHT
    width, height = terrain.size * scale
    walker = stored.agent(chosen)
    tiles = TileLayer(stored.tiles, scale, dark, "mesh" in layers) if stored.tiles else None
    has_mesh = "mesh" in layers and not tiles  # Among tiles, routes go over the open cells.
    radius = (walker.fields["radius"] if walker.body else 0) if has_mesh else None
    stack = stack_of(stored, chosen, layers)
    still = settled(stack.under, (stack_of(it, chosen, layers).under for it in reversed(past)))
    shapes: list[Shape | Figures] = [*shapes_of(stack.under[still:], scale, dark)]
    if still < len(stack.under):  # The mesh lies on all of them.
        shapes, radius = [*shapes, *_mesh(terrain, scale, dark, radius)], None
    below, above = ((), stack.under[:still]) if tiles else (stack.under[:still], ())
    ground = _ground(terrain, stack.backdrop, below, scale, dark, radius)
    cover = _ground(terrain, (), above, scale, dark, None) if above else ()
    overlay = Overlay(width, height, inks)
    write_labels(stack.labels.pop(None, ()), overlay, scale, dark)
    if coming:
        overlay.label(
            f"arrows of tick {coming.tick}, not yet run", Vector(0, height), inks.text, 13
        )
    moving, dt = coming or stored, stored.world.get("dt")
    ago = dt if isinstance(dt, int | float) and not coming else 0
    detailed = [
        Annotations(name, agent, agent.body, moving.agent(name).body or agent.body, scale, overlay)
        for name in stack.detailed
        if (agent := stored.agents[name]).body
    ]
    smallest = smallest_radius(stored, scale)
    for _, agent, body, *_ in detailed:
        half = Vector(1.2, 1) * max(agent.fields["radius"], smallest) * scale
        overlay.keep_clear(body.position * scale, half)
    trailing = [sprite.name for sprite in detailed if "trails" in layers]
    steps = (trails or Trails()).of(trailing, [*past, stored])
    shapes += ranges(stored, stack.detailed, scale, inks) if "ranges" in layers else ()
    for sprite in detailed:
        if sprite.name in steps:
            shapes.append(Stroke(steps[sprite.name] * scale, inks.text, 1.6, 0.22))
        shapes += sprite.marks(layers)
        write_labels(stack.labels.pop(sprite.name, ()), overlay, scale, dark)
        sprite.words(layers)
        sprite.arrows(layers, ago, stored.tiles.cell if stored.tiles else None)
    shapes += halos(stored, smallest, scale, inks)
    shapes += backlights(stored, smallest, scale) if dark else ()
    shapes += figures(stored.agents, scale, smallest)
    write_labels(chain(*stack.labels.values()), overlay, scale, dark)
    over = list(shapes_of(stack.over, scale, dark))
    keep_clear_of(over, overlay)
    marked = cursor_on(cursor, stored.tiles.cell * scale, inks) if cursor and stored.tiles else ()
    return Scene(width, height, [*shapes, *over, *overlay.shapes, *marked], ground, tiles, cover)


@lru_cache(maxsize=32)
def _ground(
    terrain: Terrain, backdrop: Sheet, marks: Sheet, scale: float, dark: bool, radius: float | None
) -> list[Shape]:
    """Return what lies still under the sprites."""
    shapes = list(shapes_of(backdrop, scale, dark))
    return [*shapes, *shapes_of(marks, scale, dark), *_mesh(terrain, scale, dark, radius)]


def _mesh(terrain: Terrain, scale: float, dark: bool, radius: float | None) -> Iterator[Shape]:
    """Yield the mesh for a sprite of this radius, if any."""
    if radius is not None and (mesh := mesh_for(terrain.size, terrain.obstacles, radius)).triangles:
        violet = (DARK if dark else LIGHT).violet
        triangles = Fill(np.array(mesh.triangles) * scale, violet, 0.07)
        yield from (triangles, triangles.rim(violet, 1, 0.4))
