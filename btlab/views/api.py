"""The functions that make views. Each loads what it draws with only when it is called."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING

from btlab.motion.vector import Point
from btlab.tracing.live.simulation import Script, Setup, Subject
from btlab.tracing.recording import Recording, record
from btlab.trees.brain import Brain
from btlab.trees.engine import Node
from btlab.trees.errors import TreeError, whole
from btlab.views.comparison.comparison import Comparison
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.drawers import checked_drawers
from btlab.views.debugger.sliders import checked_sliders
from btlab.views.playground.playground import Playground
from btlab.views.stage.handles import checked_layers
from btlab.views.timeline.charts import checked_plot

if TYPE_CHECKING:
    from btlab.motion.world import World
    from btlab.views.editor.editor import Editor
    from btlab.views.editor.palette import Leaves
    from btlab.views.tree.drawing import Drawing


def draw(tree: Node) -> Drawing:
    """Return a tree's diagram, which has `.svg` and `.save("tree.png")`."""
    from btlab.views.tree.drawing import Drawing

    return Drawing(tree)


def edit(
    tree: Node | None = None,
    leaves: Leaves | None = None,
    *,
    world: Callable[[Node], World] | None = None,
    agent: object = None,
) -> Editor:
    """Return an editor in which to build a tree by hand. Its `.tree` is the result.

    `leaves` fills the palette: nodes, functions, or a class whose methods to offer, which by
    default is the agent's. Run gives the tree to `agent`, or to a `world` such as `Pond`.

    >>> editor = edit()
    >>> editor.add("Retry")
    >>> editor.message
    '`Retry` needs a child.'
    """
    from btlab.views.editor.editor import Editor

    return Editor(tree, leaves, world, agent)


def playground(
    fn: Callable[..., Mapping[str, object]], *, y_up: bool = False, **points: Point
) -> Playground:
    """Return a grid with points to drag, which shows what `fn(**points)` returns for them.

    `fn` returns a dict of labels. A vector is drawn from the origin, `(start, vector)` is drawn
    from `start`, and a number is listed.

    >>> playground(lambda a, b: {"a + b": a + b}, a=(3, 1), b=(1, 2)).results
    {'a + b': Vector(4, 3)}
    """
    return Playground(fn, points, y_up)


def debug(
    subject: Subject | Recording | Brain,
    agent: object = None,
    *,
    sliders: Mapping[str, tuple[float, ...]] | None = None,
    plot: str | Iterable[str] | None = None,
    layers: Iterable[str] | None = None,
    panels: Iterable[str] | None = None,
    keep: int | None = None,
    ticks: int = 0,
    events: Iterable[object] = (),
    script: Script | None = None,
    seed: int = 0,
    dt: float = 1.0,
    loop: bool = True,
) -> Debugger:
    """Return a view that steps, plays and rewinds a tree, a world or a recording.

    It runs a copy, so running the cell again starts again. `sliders={"duck.sight": (0, 200)}` puts
    fields on sliders, and `plot="duck.hunger"` charts them. `layers` names what the stage draws,
    `panels` names what is open at first, and `keep` is how many frames to keep.
    `ticks` are run before it opens, and the other options are those of `record`.
    """
    source: Setup | Recording
    if isinstance(subject, Recording | Brain):
        if agent is not None or script or events or (ticks, seed, dt, loop) != (0, 0, 1, True):
            raise TreeError(
                "A recording or a brain has been set up already, so debug cannot give it an agent "
                "or the options of record. Pass those along with the tree or the world."
            )
        source = subject if isinstance(subject, Recording) else record(subject)
    else:
        source = Setup(subject, agent, events=events, script=script, seed=seed, dt=dt, loop=loop)
    view = Debugger(source, keep)
    state = view.state
    state.layers, state.sliders = checked_layers(layers), checked_sliders(sliders, view.recording)
    whole("debug", "ticks", ticks)
    with suppress(Exception):  # The view shows the error, along with the ticks that led to it.
        view.step(ticks)
    state.plot = checked_plot(plot, [view.recording])
    opened = state.opened if panels is None else checked_drawers(panels)
    state.opened = opened + ["timeline"] * bool(state.plot)
    return view


def compare(
    subjects: Mapping[str, Subject | Recording],
    *,
    ticks: int = 100,
    plot: str | Iterable[str] | None = None,
) -> Comparison:
    """Return a view of two to four trees, worlds or recordings in step.

    Trees and worlds are recorded for `ticks`. To give a tree an agent or a script, record it first.

    >>> from btlab import Stub
    >>> compare({"quick": Stub("go", "RS"), "slow": Stub("go", "RRS")}).difference
    'On tick 2, `go` succeeded in “quick” but was running in “slow”.'
    """
    return Comparison(subjects, ticks, plot)


def export(
    recording: Recording, path: str | PathLike[str], *, layers: Iterable[str] | None = None
) -> None:
    """Write a recording as a GIF, or as one HTML page that plays and explains it by itself."""
    from btlab.views.export.exporting import write

    write(recording, path, layers)
