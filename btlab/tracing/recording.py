"""Recordings: a frame before the first tick, and one after each."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from copy import copy
from os import PathLike
from typing import Any, overload
from warnings import warn

from btlab.tracing.analysis.diagnose import Finding, diagnose
from btlab.tracing.analysis.explain import Explanation, explain, explain_absence
from btlab.tracing.analysis.timeline import Lane, lanes
from btlab.tracing.frame import Frame, NodeKey, elsewhere
from btlab.tracing.live.camera import Camera
from btlab.tracing.live.forcing import ForcedAnswer
from btlab.tracing.live.recorder import Recorder
from btlab.tracing.live.refusals import check_function
from btlab.tracing.live.setup import Script, Setup, Subject
from btlab.tracing.live.simulation import Change, Input, Simulation
from btlab.tracing.model import StoredFrame
from btlab.tracing.model.store import Store
from btlab.tracing.storage import saving
from btlab.tracing.table import Table, rows, table
from btlab.trees import Brain, Status, TreeError, suggest, taps, whole
from btlab.trees.trace import Report


class Recording:
    """Everything that happened, tick by tick. `recording[12]` is the frame for tick 12.

    Args:
        moments: The stored frames. `record` and `Recording.load` supply these three arguments.
        simulation: What can run further ticks, if anything can.
        keep: How many of the newest frames to keep. With None it keeps all.
    """

    def __init__(
        self,
        moments: Iterable[StoredFrame],
        simulation: Simulation | None = None,
        keep: int | None = None,
    ) -> None:
        self.store = Store(moments, keep)
        """The stored frames, for views to read."""
        self._recorder = None if simulation is None else Recorder(simulation, self.store)
        self._caveats: list[Finding] = []
        """What the recorder had warned of, in a recording that has come through a pickle."""
        agents = self.store[self.store.oldest].agents
        with_trees = [name for name, agent in agents.items() if agent.trace]
        self.focus = next(iter(with_trees or agents), "")
        """The name of the agent whose tree and fields the frames show."""

    @property
    def ticks(self) -> int:
        """The number of the last tick."""
        return self.store.newest

    @property
    def is_live(self) -> bool:
        """Whether it can be forked and run on, which one from a file or your own loop cannot."""
        return self._recorder is not None

    @property
    def live(self) -> Recorder:
        """What extends and replays the recording, for views to drive."""
        if self._recorder is None:
            raise TreeError(
                "This recording was loaded from a file or a pickle, or follows your own loop, so "
                "btlab cannot run it again. Record the tree or the world itself, and fork that."
            )
        return self._recorder

    @overload
    def __getitem__(self, tick: int) -> Frame: ...
    @overload
    def __getitem__(self, tick: slice) -> list[Frame]: ...
    def __getitem__(self, tick: int | slice) -> Frame | list[Frame]:
        if isinstance(tick, slice):
            return [self[each] for each in range(self.ticks + 1)[tick] if each >= self.store.oldest]
        return Frame(self, self.store[tick])

    def __iter__(self) -> Iterator[Frame]:
        return (Frame(self, stored) for stored in self.store)

    def __len__(self) -> int:
        return len(self.store.frames)

    def first(self, test: Callable[[Frame], object]) -> int | None:
        """Return the first tick whose frame passes `test`, or None. Frame 0 counts.

        Args:
            test: A function of a frame.
        """
        return next((frame.tick for frame in self if test(frame)), None)

    def of(self, sprite: str) -> Recording:
        """Return the same recording from another sprite's point of view.

        Args:
            sprite: The sprite's name.
        """
        if not self.store.has_agent(sprite):
            names = self.store[-1].agents
            raise TreeError(f"There is no sprite named {sprite!r}. {suggest(sprite, names)}")
        other = copy(self)
        other.focus = sprite
        return other

    def why(self, node: NodeKey, tick: int = -1) -> Explanation:
        """Say why a node answered as it did on a tick, was halted, or did not run.

        Args:
            node: The node's name, its path such as (1, 0), or the node itself.
            tick: The tick to explain. By default it is the last.

        >>> from btlab import Sequence, Stub
        >>> record(Sequence(Stub("sees_fox", "F"), Stub("flee"), name="escape")).why("flee", tick=1)
        '`flee` did not run: `escape` stopped when `sees_fox` failed.'
        """
        frame = self[tick]
        path = frame.path_of(node)
        if path is None:
            return explain_absence(frame.trace, frame.tick, *elsewhere(frame, node))
        return explain(frame.trace, path)

    @property
    def warnings(self) -> list[Finding]:
        """Sentences on what looks wrong after the last tick, such as chatter, with advice."""
        return warnings_on(self, self.ticks)

    def _doubts(self) -> list[Finding]:
        """Return the warnings about the recording itself, and not about the tree."""
        if self._recorder is None:
            return self._caveats
        said = {"original": self.live.simulation.setup.caveat, "replay": self.live.departure}
        return [Finding(text, kind, self.store.oldest) for kind, text in said.items() if text]

    def timeline(self, first: int = 1, last: int = -1) -> list[Lane]:
        """Return a lane of `(first, last, state)` spans for each leaf and each state machine.

        Args:
            first: The first tick to include.
            last: The last tick to include. By default it is the last of all.
        """
        ticks = range(max(first, self.store.oldest), self[last].tick + 1)
        return lanes(self.store.history(self.focus, ticks))

    def table(self, *rows: str, ticks: Iterable[int] | None = None) -> Table:
        """Return a table with a column per tick, and a row per node or field: by default, leaves.

        Args:
            rows: The names of nodes, or of the agent's fields.
            ticks: The ticks to show. By default they are the first ten.

        >>> from btlab import Sequence, Stub
        >>> record(Sequence(Stub("aim", "RS"), Stub("fire")), ticks=2).table()
        tick  1        2
        aim   running  success
        fire  .        success
        """
        shown = range(self.store.oldest + 1, self.ticks + 1)[:10] if ticks is None else ticks
        return table([self[tick] for tick in shown] or [self[-1]], rows)

    def rows(self, *columns: str) -> list[dict[str, Any]]:
        """Return a dict for each frame, ready for `pandas.DataFrame`.

        Args:
            columns: The names of nodes or of fields, as for `table`. By default they are the
                tree's status, and all the fields of the agent and of the world.

        >>> from btlab import Blackboard, Stub
        >>> record(Stub("aim", "RS"), Blackboard(shells=3), ticks=2).rows()[1]
        {'tick': 1, 'status': 'running', 'shells': 3}
        """
        return rows(list(self), columns)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the recording to a JSON file, which `Recording.load` reads.

        Args:
            path: The file to write.
        """
        saving.save(self.store, self.focus, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Recording:
        """Read a saved recording. This runs no code, and needs none of the classes that made it.

        Args:
            path: A file that `save` wrote.
        """
        frames, focus = saving.load(path)
        recording = cls(frames)
        recording.focus = focus
        return recording

    def fork(
        self,
        tick: int,
        change: Callable[[Any], object] | None = None,
        *,
        force: Mapping[NodeKey, Status] | Mapping[str, Status] | None = None,
        ticks: int | None = None,
    ) -> Recording:
        """Return a new recording that is the same up to `tick`, is changed there, and runs on.

        Args:
            tick: The last tick that stays the same.
            change: A function of the agent or the world, called after that tick.
            force: The answers that leaves must give from then on, by name or path.
            ticks: The tick to end at. By default the fork ends where this recording does.

        >>> from btlab import SUCCESS, Stub
        >>> rec = record(Stub("open", "F"), ticks=3)
        >>> [frame.status for frame in rec.fork(2, force={"open": SUCCESS})]
        [None, FAILURE, FAILURE, SUCCESS]
        """
        frame = self[tick]
        end = self.ticks if ticks is None else whole("The fork", "ticks", ticks, frame.tick)
        forced = [ForcedAnswer.on(frame, node, status) for node, status in (force or {}).items()]
        if change is not None:
            if not callable(change):
                raise TreeError(
                    f"fork was given {change!r}. Pass a function of the agent or world."
                )
            if replica := self.live.simulation.setup.replica:
                check_function(change, "The change", replica.actors)
        fork = replay(self, frame.tick, inputs_until=math.inf)
        changes: dict[Hashable, Input] = {} if change is None else {object(): Change(change)}
        fork.live.branch_off(self.live, changes | {each.key: each for each in forced}, end)
        if fork.live.departure:
            warn(fork.live.departure, stacklevel=2)
        return fork

    def __copy__(self) -> Recording:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __deepcopy__(self, memo: object) -> Recording:
        other = copy(self)
        other.store = Store(self.store, self.store.keep)  # Stored frames never change.
        return other

    def __getstate__(self) -> dict[str, object]:
        # A simulation holds generators and the user's functions, which do not pickle.
        return vars(self) | {"_recorder": None, "_caveats": self._doubts()}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Recording):
            return NotImplemented
        return self.focus == other.focus and self.store.frames == other.store.frames

    def __repr__(self) -> str:
        return f"<Recording of {self.ticks} tick{'' if self.ticks == 1 else 's'}>"


def record(
    subject: Subject | Brain,
    agent: object = None,
    *,
    ticks: int = 50,
    events: Iterable[object] = (),
    script: Script | None = None,
    seed: int = 0,
    dt: float = 1.0,
    loop: bool = True,
) -> Recording:
    """Run a copy of a tree's agent, or of a world, and return what happened.

    `record(brain)` instead follows a brain that your own loop ticks.

    Args:
        subject: A tree, a dict of named trees, a world, or a brain.
        agent: The object that a tree's leaves are given.
        ticks: How many ticks to run.
        events: An event for each tick.
        script: Functions of the agent or the world, by the tick after which to call them,
            as in `{50: shove}`.
        seed: Fixes the brain's random numbers.
        dt: How much simulated time each tick takes.
        loop: Whether a tree that has finished starts again.

    >>> from btlab import Selector, Stub
    >>> rec = record(Selector(Stub("flee", "FR"), Stub("paddle", "R")), ticks=2)
    >>> [frame.state_of("paddle") for frame in rec]
    ['idle', 'running', 'halted']
    """
    if isinstance(subject, Brain):
        if agent is not None or script or events or (ticks, seed, dt, loop) != (50, 0, 1, True):
            raise TreeError(
                "record(brain) takes no options, since it only follows the ticks that you make. "
                "To have it tick for you, pass the tree and the agent: record(tree, agent)."
            )
        return _follow(subject)
    whole("record", "ticks", ticks)
    setup = Setup(subject, agent, events=events, script=script, seed=seed, dt=dt, loop=loop)
    recording = begin(setup)
    try:
        recording.live.advance(ticks)
    except BaseException as error:
        vars(error)["btlab_recording"] = recording  # So that a check can replay what led up to it.
        raise
    return recording


def warnings_on(recording: Recording, tick: int) -> list[Finding]:
    """Return the warnings that held after a tick."""
    return recording._doubts() + diagnose(recording.store, recording.focus, tick)


def begin(setup: Setup, keep: int | None = None) -> Recording:
    """Return a recording at tick 0."""
    simulation = Simulation(setup)
    return Recording([simulation.camera.last], simulation, keep)


def replay(original: Recording, tick: int, inputs_until: float) -> Recording:
    """Run again from the first copy up to a tick, with what was done by hand until another."""
    twin = original.live.simulation.twin(inputs_until)
    again = Recording([twin.camera.last], twin, original.store.keep)
    again.focus = original.focus
    again.live.repeat(original.live, tick)
    return again


def _follow(brain: Brain) -> Recording:
    camera = Camera(brain, {})
    recording = Recording([camera.last])

    def add_frame(report: Report) -> None:
        if report.ticked:
            recording.store.frames.append(camera.take(camera.last.tick + 1, report.event))

    taps.listen(brain, add_frame)
    return recording
