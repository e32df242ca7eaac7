"""How a simulation begins."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import Any
from warnings import warn

from btlab.copies.copying import ATOMS, CannotCopy
from btlab.motion.look_kinds import Images
from btlab.motion.world import World
from btlab.tracing.live.refusals import check_function, check_trees
from btlab.tracing.live.replica import Replica
from btlab.trees import Brain, Node, TreeError, Trees, finite, watchdog, whole

Subject = Trees | World
Script = Mapping[int, Callable[[Any], object]]


class Setup:
    """How a simulation begins, and what is planned for it. Every replay starts from here."""

    def __init__(
        self,
        subject: Subject,
        agent: object = None,
        *,
        events: Iterable[object] = (),
        script: Script | None = None,
        seed: int = 0,
        dt: float = 1.0,
        loop: bool = True,
    ) -> None:
        self.dt = finite("The recording", "dt", dt)
        self.script = _checked(script)
        self.images: Images = {}
        if not isinstance(events, Iterable):
            raise TreeError(
                f"The recording has events={events!r}. Give a list, with one for each tick."
            )
        original: Brain | World
        if isinstance(subject, World):
            _no_options_for_worlds(
                subject, agent=agent is not None, seed=seed != 0, dt=dt != 1, loop=not loop
            )
            original = subject
        elif isinstance(subject, type) and issubclass(subject, World):
            raise TreeError(
                f"{subject.__name__} is a class. Add the brackets: {subject.__name__}()."
            )
        elif isinstance(agent, Node) and not isinstance(subject, Node | Mapping):
            raise TreeError("The tree comes first, and then the agent: record(tree, agent).")
        else:
            original = Brain(subject, agent, seed=seed, loop=loop)
        self.start, self.replica, self.why_no_replay = original, None, ""
        is_listed = isinstance(events, list | tuple) and not ATOMS.issuperset(map(type, events))
        try:
            self.replica = Replica(
                original, list(events) if is_listed else [], self.script.values()
            )
        except CannotCopy as error:
            self.why_no_replay = _why_no_replay(original, error)
            warn(self.caveat, stacklevel=3)
        else:
            self.start, actors = self.replica.subject, self.replica.actors
            check_trees(actors)
            for tick, change in self.script.items():
                check_function(change, f"The script for tick {tick}", actors)
        self.drawn_events: list[object] = [None] * len(self.replica.events if self.replica else ())
        """The events that were not copied with the subject, each as it was when it was drawn."""
        self.coming_events = islice(events, len(self.drawn_events), None)
        """They are drawn only as needed, so may be endless."""
        watchdog.feed()

    @property
    def caveat(self) -> str:
        """A warning if the original itself is run, and otherwise nothing."""
        consequence = "btlab runs the original, which will change, and Reset and Fork are off"
        return self.why_no_replay and f"{consequence}: {self.why_no_replay}"


def _why_no_replay(original: Brain | World, error: CannotCopy) -> str:
    what = "world" if isinstance(original, World) else "agent"
    fix = f"Keep that outside the {what}, or make a new {what} for each recording."
    if isinstance(original, Brain) and isinstance(original.agent, type):
        fix = (
            f"{original.agent.__name__} is a class. Add the brackets: {original.agent.__name__}()."
        )
    elif str(error).startswith("the run of"):
        fix = "Record the world before you step it, or make a new one for each recording."
    return f"the {what} cannot be copied ({error}), so there is no first state to go back to. {fix}"


def _checked(script: Script | None) -> Script:
    example = "such as script={50: shove}, where shove takes the agent or the world"
    if script is not None and not isinstance(script, Mapping):
        raise TreeError(f"A script is a dict of ticks and functions, {example}.")
    for tick, change in (script or {}).items():
        whole("The script", "tick", tick)
        if not callable(change):
            raise TreeError(
                f"The script has {change!r} for tick {tick}. Use a function, {example}."
            )
    return dict(script or {})


def _no_options_for_worlds(world: World, **given: bool) -> None:
    for option in (option for option in given if given[option]):
        fixes = {"agent": "world.add(sprite, tree)", "loop": "world.add(sprite, tree, loop=False)"}
        fix = fixes.get(option, f"{world}({option}=...)")
        raise TreeError(f"A world has its own {option}, so it cannot be given here. Use {fix}.")
