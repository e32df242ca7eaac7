"""A simulation that can be started again, and replayed with everything that was done to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import deepcopy
from itertools import islice
from typing import Any

from btlab.motion.world import World, named_sprites
from btlab.tracing.live.camera import Camera, layers_of
from btlab.tracing.live.copying import Memo, check_function, check_trees
from btlab.tracing.model.stored import SOLE_AGENT, StoredFrame
from btlab.trees import Brain, TreeError, Trees, finite, watchdog, whole

Subject = Trees | World
Script = Mapping[int, Callable[[Any], object]]
Input = Callable[["Simulation"], object]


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
        if not isinstance(events, Iterable):
            raise TreeError(
                f"The recording has events={events!r}. Give a list, with one for each tick."
            )
        self._coming_events, self._events = iter(events), list[object]()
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
        else:
            original = Brain(subject, agent, seed=seed, loop=loop)
        self.memo: Memo = {}
        self.why_no_replay = ""
        try:
            self.start = deepcopy(original, self.memo)
        except Exception as error:
            self.start, self.memo = original, {}
            what = "world" if isinstance(original, World) else "agent"
            self.why_no_replay = (
                f"the {what} cannot be copied ({error}), so there is no first state to go back to. "
                "Keep what cannot be copied outside it, or run the cell again."
            )
        check_trees([copy for copy in self.memo.values() if isinstance(copy, Brain)], self.memo)
        for tick, change in self.script.items():
            check_function(change, f"The script for tick {tick}", self.memo)

    def event(self, tick: int) -> object:
        """Return the event for a tick. They are drawn only as needed, so may be endless."""
        if tick > len(self._events):
            self._events += islice(self._coming_events, tick - len(self._events))
        return self._events[tick - 1] if tick <= len(self._events) else None


class Simulation:
    """A live copy of a subject, and the inputs that it has been given by hand."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.subject = setup.start if setup.why_no_replay else deepcopy(setup.start)
        self.camera = Camera(self.subject)
        self.tick = 0
        self.inputs: dict[int, dict[Hashable, Input]] = {}
        """What happens after each tick. A later input with the same key replaces the earlier."""
        self.sent_event: object = None
        self._prepared = False

    @property
    def target(self) -> Any:
        """What scripts and changes are given: the world, or else the agent."""
        return self.subject.agent if isinstance(self.subject, Brain) else self.subject

    def step(self) -> StoredFrame:
        """Run one more tick."""
        watchdog.feed()
        self.prepare()
        self.tick += 1
        event = self.setup.event(self.tick) if self.sent_event is None else self.sent_event
        self.sent_event, self._prepared = None, False
        if isinstance(self.subject, Brain):
            self.subject.tick(event, dt=self.setup.dt)
        elif event is None:
            self.subject.step()
        else:
            self.subject.step(event)
        return self.camera.take(self.tick, event)

    def prepare(self) -> None:
        """Do, once, what the script and the recorded inputs have for after this tick."""
        if not self._prepared:
            self._prepared = True
            if self.tick in self.setup.script:
                self.setup.script[self.tick](self.target)
            for action in self.inputs.get(self.tick, {}).values():
                action(self)

    def apply(self, key: Hashable, action: Input) -> None:
        """Do something by hand, and remember it for replays."""
        self.prepare()
        action(self)
        inputs = self.inputs.setdefault(self.tick, {})
        inputs.pop(key, None)
        inputs[key] = action

    def twin(self, until: float) -> Simulation:
        """Return a new simulation at tick 0, with our inputs up to a tick."""
        if self.setup.why_no_replay:
            raise TreeError(f"Fork is off: {self.setup.why_no_replay}")
        twin = Simulation(self.setup)
        twin.inputs = {tick: dict(inputs) for tick, inputs in self.inputs.items() if tick <= until}
        return twin


def agent_of(subject: Brain | World, name: str) -> Any:
    """Return the object that a recording knows by this name."""
    if isinstance(subject, Brain):
        return subject.agent
    return layers[name].agent if name in (layers := layers_of(subject)) else subject[name]


def brains_of(subject: Brain | World) -> dict[str, Brain]:
    if isinstance(subject, Brain):
        return {SOLE_AGENT: subject}
    sprites = named_sprites(subject).items()
    return {name: sprite.brain for name, sprite in sprites if sprite.brain} | layers_of(subject)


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
