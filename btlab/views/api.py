"""The functions that make views. Each loads what it draws with only when it is called."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from os import PathLike
from typing import TYPE_CHECKING

from btlab.motion import Point
from btlab.tracing import Recording, Script, Setup, Subject, record
from btlab.trees import Brain, Node, TreeError, whole
from btlab.views.comparison.comparison import Comparison, ComparisonState
from btlab.views.debugger.debugger import Debugger
from btlab.views.debugger.drawers import DRAWERS
from btlab.views.debugger.sliders import checked_sliders
from btlab.views.playground.playground import Playground, PlaygroundState
from btlab.views.stage.shown import checked_layers
from btlab.views.timeline.charts import Plot, checked_plot
from btlab.views.view import checked_names

if TYPE_CHECKING:
    from btlab.formats.palette import Leaves
    from btlab.motion.world import World
    from btlab.views.editor.editor import Editor
    from btlab.views.tree.drawing import Drawing


def draw(tree: Node) -> Drawing:
    """Return a tree's diagram, which has `.svg` and `.save("tree.png")`.

    Args:
        tree: The top node of the tree to draw.
    """
    from btlab.views.tree.drawing import Drawing

    return Drawing(tree)


def edit(
    tree: Node | None = None,
    leaves: Leaves | None = None,
    *,
    world: Callable[[Node], World] | None = None,
    agent: object = None,
    file: str | PathLike[str] | None = None,
) -> Editor:
    """Return an editor in which to build a tree by hand. Its `.tree` is the result.

    Args:
        tree: The tree to start from, which is not changed. By default the editor starts empty.
        leaves: What the palette offers: nodes, functions, a dict of them by name, or a class whose
            methods to offer. By default that class is the agent's.
        world: A function that takes the tree and returns a world, such as `Pond`. The Run button
            shows that world.
        agent: What the Run button gives to the tree's leaves, if there is no world.
        file: A .py or .xml file in which to save each change. If it holds a tree already, the
            editor picks up from there, and not from `tree`. Without it, the work is not kept.

    >>> editor = edit()
    >>> editor.add("Retry")
    >>> editor.message
    '`Retry` needs a child.'
    """
    from btlab.views.editor.editor import Editor
    from btlab.views.editor.state import EditorState

    return Editor(EditorState(tree, leaves, world, agent, file))


def playground(
    fn: Callable[..., Mapping[str, object]], *, y_up: bool = False, **points: Point
) -> Playground:
    """Return a grid with points to drag, which shows what `fn(**points)` returns for them.

    Args:
        fn: Takes the points as vectors, and returns a dict from labels to values. A vector is drawn
            from the origin, `(start, vector)` is drawn from `start`, and a number is listed.
            A value may also build on earlier arrows, by their labels. `("sum", "a", "b")` adds two
            or more tip to tail. `("angle", "a", "b")` draws the arc from one to the other, or from
            the x axis if there is only one. `("area", "a", "b")` shades their parallelogram, and
            lists their cross product.
        y_up: Whether y points up, as in maths. Otherwise it points down, as on a screen.
        **points: Where each point starts. Give one for each of `fn`'s parameters.

    >>> playground(lambda a, b: {"a + b": a + b}, a=(3, 1), b=(1, 2)).results
    {'a + b': Vector(4, 3)}
    >>> playground(lambda a, b: {"a": a, "b": b, "θ": ("angle", "a", "b")}, a=(3, 0), b=(2, 2))
    a = (3, 0)
    b = (2, 2)
    θ = 45°
    """
    return Playground(PlaygroundState(fn, points, y_up))


def debug(
    subject: Subject | Recording | Brain,
    agent: object = None,
    *,
    sliders: Mapping[str, tuple[float, ...]] | None = None,
    plot: Plot = None,
    layers: Iterable[str] | None = None,
    panels: Iterable[str] | None = None,
    keep: int | None = None,
    ticks: int = 0,
    events: Iterable[object] = (),
    script: Script | None = None,
    seed: int = 0,
    dt: float = 1.0,
    loop: bool = True,
    simple: bool = False,
) -> Debugger:
    """Return a view that steps, plays and rewinds a tree, a world or a recording.

    It works on a copy, so running the cell again starts from the beginning. A recording or a brain
    has been set up already, so it takes no `agent`, `ticks`, `events`, `script`, `seed`, `dt` or
    `loop`.

    Args:
        subject: A tree, a dict of named trees, a world, a recording or a brain.
        agent: The object that a tree's leaves are given.
        sliders: Fields to put on sliders, each with `(low, high)` or `(low, high, step)`, as in
            `{"duck.sight": (0, 200)}`.
        plot: A field, or several, to chart on the timeline, as in `"duck.hunger"`.
        layers: What the stage draws besides the sprites, from "velocity", "steering", "forces",
            "trails", "waypoints", "ranges", "mesh", "route" and "actions". By default, all but
            "mesh".
        panels: What is open at first, from "nodes", "timeline", "inspector", "what if",
            "breakpoints", "states", "plan" and "layers". By default, "states".
        keep: How many ticks back the view can go. By default 10,000, or fewer in a world of more
            than ten sprites.
        ticks: How many ticks to make before the view opens.
        events: An event for each tick.
        script: Functions of the agent or the world, by the tick after which to call them,
            as in `{50: shove}`.
        seed: Fixes the brain's random numbers.
        dt: How much simulated time each tick takes.
        loop: Whether a tree that has finished starts again.
        simple: For beginners. It offers only the `panels` that you name, and its legend lists
            "halted" and "skipped" only once a node has been.
    """
    if isinstance(subject, str | PathLike):
        reader = "load_xml" if str(subject).lower().endswith(".xml") else "Recording.load"
        raise TreeError(f"debug does not open files. Use debug({reader}({str(subject)!r})).")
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
    if panels is not None or simple:
        state.opened = checked_names("panel", panels or [], [drawer.name for drawer in DRAWERS])
    state.simple = simple
    return view


def compare(
    subjects: Mapping[str, Subject | Recording], *, ticks: int = 100, plot: Plot = None
) -> Comparison:
    """Return a view of two to four trees, worlds or recordings, side by side on the same tick.

    Args:
        subjects: The trees, worlds or recordings, by label. To give a tree an agent or a script,
            record it first.
        ticks: How many ticks to record of each tree or world.
        plot: A field, or several, to chart on the timeline, as in `"duck.hunger"`.

    >>> from btlab import Stub
    >>> compare({"quick": Stub("go", "RS"), "slow": Stub("go", "RRS")}).difference
    'On tick 2, `go` succeeded in “quick” but was running in “slow”.'
    """
    return Comparison(ComparisonState(subjects, ticks, plot))


def export(
    recording: Recording, path: str | PathLike[str], *, layers: Iterable[str] | None = None
) -> None:
    """Write a recording as a GIF, or as one HTML page that plays and explains it by itself.

    Args:
        recording: What `record` returned, or a view's `.recording`.
        path: The file to write. Its name must end in .gif or .html.
        layers: What the stage draws besides the sprites, as for `debug`.
    """
    from btlab.views.export.exporting import write

    write(recording, path, layers)
