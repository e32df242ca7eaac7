"""A frame of a world becomes a scene, a list of shapes, here and nowhere else."""

from collections.abc import Iterator

import numpy as np

from btlab.motion import Vector
from btlab.motion.navmesh import mesh_for
from btlab.tracing.model import AgentState, Terrain
from btlab.views.stage import grounds
from btlab.views.stage.annotations import Annotations
from btlab.views.stage.arrows import Overlay
from btlab.views.stage.figures import CROWD, figures
from btlab.views.stage.shapes import Fill, Scene, Shape
from btlab.views.stage.shown import ShownFrame
from btlab.views.theme import DARK, LIGHT, Inks


def stage_scale(size: Vector) -> float:
    """Return the factor that fits a world into 600 by 400, so that any world's text is alike."""
    return min(600 / size.x, 400 / size.y)


def compose(shown: ShownFrame, dark: bool = False, zoom: float = 1) -> Scene:
    """Return the shapes that show a world, from the ground up.

    `zoom` scales the world but not its words and gauges, so that a small stage can be read.
    """
    stored, past, chosen, layers, coming = shown
    terrain = stored.terrain
    assert terrain is not None
    scale, inks = stage_scale(terrain.size) * zoom, DARK if dark else LIGHT
    width, height = terrain.size * scale
    shapes = list(grounds.backdrop(terrain.ground, width, height, dark))
    if "mesh" in layers:
        shapes += _mesh(terrain, stored.agents.get(chosen), scale, inks)
    for polygon in terrain.obstacles:
        shapes += grounds.obstacle(np.array(polygon) * scale, terrain.ground, dark)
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
    for sprite in detailed:
        if "trails" in layers:
            shapes += sprite.trail([*past, stored])
        # Sprites that follow the same waypoints would label each of them twice.
        course = sprite.agent.fields.get("waypoints")
        shapes += sprite.marks(set(layers) - {"waypoints"} if course in courses else layers)
        courses.append(course)
        sprite.words(layers)
        sprite.arrows(layers, ago)
    shapes += figures({name: it for name, it in stored.agents.items() if it.body}, scale)
    gauges = [shape for sprite in detailed for shape in sprite.gauge()]
    return Scene(width, height, [*shapes, *gauges, *overlay.shapes])


def _mesh(terrain: Terrain, agent: AgentState | None, scale: float, inks: Inks) -> Iterator[Shape]:
    """Yield the triangles over which the chosen sprite's centre can travel."""
    mesh = mesh_for(
        terrain.size, terrain.obstacles, agent.fields["radius"] if agent and agent.body else 0
    )
    if mesh.triangles:
        triangles = Fill(np.array(mesh.triangles) * scale, inks.violet, 0.07)
        yield from (triangles, triangles.rim(inks.violet, 1, 0.4))
