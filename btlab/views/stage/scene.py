"""A frame of a world becomes a scene, a list of shapes, here and nowhere else."""

from functools import lru_cache

import numpy as np

from btlab.motion import Vector
from btlab.motion.navmesh import mesh_for
from btlab.tracing.model import Terrain
from btlab.views.stage import grounds
from btlab.views.stage.annotations import Annotations
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.figures import CROWD, figures
from btlab.views.stage.shapes import Figures, Fill, Scene, Shape, Stroke
from btlab.views.stage.shown import ShownFrame
from btlab.views.stage.trails import Trails
from btlab.views.theme import DARK, LIGHT


def stage_scale(size: Vector) -> float:
    """Return the factor that fits a world into 600 by 400, so that any world's text is alike."""
    return min(600 / size.x, 400 / size.y)


def compose(
    shown: ShownFrame, dark: bool = False, zoom: float = 1, trails: Trails | None = None
) -> Scene:
    """Return the shapes that show a world, from the ground up.

    `zoom` scales the world but not its words and gauges, so that a small stage can be read.
    A caller that composes tick after tick saves time by giving the same `trails` each time.
    """
    stored, past, chosen, layers, coming = shown
    terrain = stored.terrain
    assert terrain is not None
    scale, inks = stage_scale(terrain.size) * zoom, DARK if dark else LIGHT
    width, height = terrain.size * scale
    walker = stored.agent(chosen)
    radius = (walker.fields["radius"] if walker.body else 0) if "mesh" in layers else None
    ground = _ground(terrain, scale, dark, radius)
    shapes: list[Shape | Figures] = []
    overlay = Overlay(width, height, inks)
    if banner := stored.world.get("banner"):
        overlay.label(str(banner), Vector(width / 2, 4), inks.text, 22)
    if coming:
        overlay.label(
            f"arrows of tick {coming.tick}, not yet run", Vector(0, height), inks.text, 13
        )
    crowd = len(stored.agents) > CROWD
    moving, dt = coming or stored, stored.world.get("dt")
    ago = dt if isinstance(dt, int | float) and not coming else 0
    detailed = [
        Annotations(name, agent, agent.body, moving.agent(name).body or agent.body, scale, overlay)
        for name, agent in stored.agents.items()
        if agent.body and (name == chosen or not (crowd or agent.fields.get("quiet")))
    ]
    for _, agent, body, *_ in detailed:
        overlay.keep_clear(body.position * scale, Vector(1.2, 1) * agent.fields["radius"] * scale)
    courses: list[object] = []
    trailing = [sprite.name for sprite in detailed if "trails" in layers]
    steps = (trails or Trails()).of(trailing, [*past, stored])
    for sprite in detailed:
        if sprite.name in steps:
            shapes.append(Stroke(steps[sprite.name] * scale, inks.text, 1.6, 0.22))
        # Sprites that follow the same waypoints would label each of them twice.
        course = sprite.agent.fields.get("waypoints")
        shapes += sprite.marks(set(layers) - {"waypoints"} if course in courses else layers)
        courses.append(course)
        sprite.words(layers)
        sprite.arrows(layers, ago)
    shapes += figures(stored.agents, scale)
    gauges = [shape for sprite in detailed for shape in sprite.gauge()]
    return Scene(width, height, [*shapes, *gauges, *overlay.shapes], ground)


@lru_cache(maxsize=32)
def _ground(terrain: Terrain, scale: float, dark: bool, radius: float | None) -> list[Shape]:
    """Return what lies under the sprites, with the mesh for a sprite of this radius, if any."""
    shapes = list(grounds.backdrop(terrain.ground, *terrain.size * scale, dark))
    if radius is not None and (mesh := mesh_for(terrain.size, terrain.obstacles, radius)).triangles:
        violet = (DARK if dark else LIGHT).violet
        triangles = Fill(np.array(mesh.triangles) * scale, violet, 0.07)
        shapes += triangles, triangles.rim(violet, 1, 0.4)
    for polygon in terrain.obstacles:
        shapes += grounds.obstacle(np.array(polygon) * scale, terrain.ground, dark)
    return shapes
