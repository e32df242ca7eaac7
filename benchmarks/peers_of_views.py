"""What the views are measured against. These run in the notebook's kernel."""

import asyncio
import time

import ipycanvas
import ipywidgets
import numpy as np

from btlab import Brain, Node, Selector, Sequence, Stub, record
from btlab.views.layout import render
from btlab.views.tree.diagram import Diagram, boxes_of


class BareLoop:
    """200 triangles at 30 frames a second, with nothing to decide."""

    def __init__(self) -> None:
        self.canvas = ipycanvas.Canvas(width=600, height=400)
        self.places = np.random.default_rng(0).uniform(0, 400, (200, 1, 2))

    def start(self) -> None:
        self.task = asyncio.get_running_loop().create_task(self.run())

    def stop(self) -> None:
        self.task.cancel()

    async def run(self) -> None:
        due = time.monotonic()
        while True:
            self.places = (self.places + 2) % (600, 400)
            with ipycanvas.hold_canvas():
                self.canvas.clear()
                self.canvas.fill_polygons(self.places + [(7, 0), (-5, 4), (-5, -4)])
            due += 1 / 30
            await asyncio.sleep(max(0, due - time.monotonic()))


def large_tree() -> Node:
    """Return 500 nodes, of which a different part is visited on each tick."""

    def job(number: int) -> Node:
        ready = "".join("S" if (tick * 7) % 20 == number else "F" for tick in range(40))
        steps = [Sequence(*(Stub(f"do {number}.{i}.{k}") for k in range(4))) for i in range(4)]
        return Sequence(
            Stub(f"ready {number}", ready), *steps, Stub("a"), Stub("b"), Stub("c", "R")
        )

    *jobs, last = map(job, range(20))
    return Selector(*jobs, Sequence(*last.children[:-1]))


def graphviz_each_tick(tree: Node) -> ipywidgets.Widget:
    """A Step button that has Graphviz draw the coloured tree afresh."""
    brain = Brain(tree)
    recording, picture, step = (
        record(brain),
        ipywidgets.HTML(),
        ipywidgets.Button(description="Step"),
    )

    def redraw(_: object = None) -> None:
        brain.tick()
        visit = recording[-1].trace
        picture.value = render.__wrapped__(
            Diagram(boxes_of(visit)).dot(visit.states), "svg"
        ).decode()

    step.on_click(redraw)
    redraw()
    return ipywidgets.VBox([step.add_class("peer-step"), picture.add_class("peer-tree")])
