"""How the tools round the engine reach into it. Nodes and agents need none of this."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar

from btlab.trees.brain import Brain
from btlab.trees.clock import Instant
from btlab.trees.composites import Parallel
from btlab.trees.engine import Node, Run
from btlab.trees.status import RUNNING, Status
from btlab.trees.trace import Note, Report, SpiedTrace
from btlab.trees.wrapping import WrappedRun

T = TypeVar("T")


def trees_of(brain: Brain) -> Mapping[str | None, Node]:
    """Return a brain's trees by name. A lone tree has the name None."""
    return brain._trees


def top_run(brain: Brain, tree: str | None) -> Run:
    return brain._tops[tree]


def kept_by(brain: Brain, key: str, make: Callable[[], T]) -> T:
    """Return `make()`, which the brain keeps under a key until it is reset."""
    kept = brain._kept = {} if brain._kept is None else brain._kept
    thing: T = kept[key] if key in kept else kept.setdefault(key, make())
    return thing


def listen(brain: Brain, listener: Callable[[Report], object]) -> None:
    """Have a brain keep a trace, and report it after each tick or halt."""
    brain._watch(brain._recorders, listener)


def watch_spawns(brain: Brain, key: object, watcher: Callable[[Run], object]) -> None:
    """Call `watcher` with each run that is spawned, in place of an earlier one with this key."""
    brain._spawn_watchers[key] = watcher


@contextmanager
def spied_on(brain: Brain, look: Callable[[Run | None], object]) -> Iterator[None]:
    """Call `look` with None as a tick begins, and with the run after each entry of its trace."""

    def renew(_: object = None) -> None:
        brain._trace = SpiedTrace(look)

    def tick(event: object = None, *, dt: float = 1.0) -> Status:
        look(None)
        return type(brain).tick(brain, event, dt=dt)

    stop = brain._watch(brain._recorders, renew)
    renew()
    vars(brain)["tick"] = tick
    try:
        yield
    finally:
        stop()
        del vars(brain)["tick"]
        brain._trace = []


@contextmanager
def outside_tick(brain: Brain, dt: float) -> Iterator[None]:
    """Count a tick in which another library calls the brain's runs."""
    brain.ticks, brain.dt = brain.ticks + 1, dt
    try:
        yield
    finally:
        brain._now = brain._now.after(dt)
        brain._settle()


def now(run: Run) -> Instant:
    """Return `brain.time` in a form that can be subtracted without rounding."""
    return run.brain._now


def note(run: Run, fact: Note) -> None:
    """Put something in the trace that is neither an answer nor a reason."""
    run._note(fact)


def keep_running(run: Run) -> None:
    """Spare a RUNNING child from the halting rule, though its parent has not ticked it."""
    run._just_ticked = run.status is RUNNING


def begin_running(node: Node) -> None:
    """Have a brain count this tree as RUNNING before the first tick, so that it can be halted."""
    node._first_status = RUNNING


def resume(run: Run) -> None:
    """Count a child as RUNNING, because another library has started it."""
    if run.parent is not None:
        run.status, run.parent._busy = RUNNING, True


def force(run: Run, tick: Callable[..., Status] | None) -> None:
    """Have a run call `tick` in place of its node's, or with None its node's again."""
    setattr(run, _tick_slot(run), tick or type(run.node).tick)


def is_forced(run: Run) -> bool:
    return getattr(run, _tick_slot(run)) is not type(run.node).tick


def _tick_slot(run: Run) -> str:
    return "inner_tick" if isinstance(run, WrappedRun) else "_tick"


def size_and_depth(tree: Node) -> tuple[int, int]:
    return tree._size, tree._depth


def is_skippable(node: Node) -> bool:
    return node._skippable


def successes_needed(parallel: Parallel) -> int:
    return parallel._needed(len(parallel.children))


def attributes_of(node: Node) -> dict[str, Any]:
    """Return the attributes that a node's constructor gave it."""
    ours = "_frozen", "_outline", "_origin", "_arguments", "_instead"
    return {key: value for key, value in vars(node).items() if key not in ours}


def renamed(node: Node, name: str) -> Node:
    """Return a copy of a node under another name."""
    other = copy(node)
    vars(other).update(name=name, _frozen=False, _outline=None)
    return other


def outline_once(node: Node, make: Callable[[Node], T]) -> T:
    """Return `make(node)`, and keep it if the node is frozen and so cannot change."""
    # A node that has come through a pickle brings an outline that no longer points at it.
    made: T = node._outline if node._outline and node._outline.node is node else make(node)
    if node._frozen:
        vars(node)["_outline"] = made
    return made
