"""The half of the debugger that runs things: a live run, changes to it, and its forks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any

from btlab.motion.vector import Point, finite_vector
from btlab.motion.world import World
from btlab.tracing.frame import Frame, NodeKey
from btlab.tracing.live.inputs import Assign, Drag, ForcedAnswer, Handle, Send
from btlab.tracing.live.simulation import Setup
from btlab.tracing.model.stored import StoredFrame
from btlab.tracing.recording import Recording, begin, replay
from btlab.trees import watchdog
from btlab.trees.errors import TreeError, whole
from btlab.trees.status import Status
from btlab.trees.trace import Path
from btlab.views.debugger.sliders import Slider, checked_sliders
from btlab.views.player import Player
from btlab.views.stage.handles import checked_layers
from btlab.views.stage.shot import Shot, shot_of

MAX_FRAMES = 10_000
MAX_SPRITE_FRAMES = 100_000
MAX_RUNS = 8


class Session(Player):
    """A view of one run. Changing the past starts a new run, and keeps the old one."""

    def __init__(
        self,
        source: Setup | Recording,
        *,
        sliders: Mapping[str, tuple[float, ...]] | None = None,
        layers: Iterable[str] | None = None,
        keep: int | None = None,
    ) -> None:
        self._given = copy(source) if isinstance(source, Recording) else None
        if isinstance(source, Setup):
            crowd = len(source.start.sprites) if isinstance(source.start, World) else 1
            usual = min(MAX_FRAMES, max(100, MAX_SPRITE_FRAMES // max(crowd, 1)))
            source = begin(source, 1 + (usual if keep is None else whole("debug", "keep", keep, 1)))
        self._runs = [source if self._given is None else self._given]
        self._recording = self._runs[0]
        super().__init__(self._recording.store.pace)
        self._at = self._recording.store.oldest
        self._layers = checked_layers(layers)
        self._sliders: list[Slider] = checked_sliders(sliders, self._recording)
        self._slid: dict[str, Assign] = {}
        self._changed_by_hand: StoredFrame | None = None
        self._held: Drag | None = None
        self._forks, self._labels = 0, {id(self._recording): "the first run"}

    @property
    def recording(self) -> Recording:
        """The run that is shown."""
        return self._recording

    @property
    def runs(self) -> list[Recording]:
        """The first run, and the forks that were made from it."""
        return list(self._runs)

    @property
    def world(self) -> Any:
        """The view's own copy of the world, as it is after the newest tick; None without one."""
        subject = self._recording.live.simulation.subject
        return subject if isinstance(subject, World) else None

    @property
    def agent(self) -> Any:
        """The view's own copy of the agent, as it is after the newest tick."""
        subject = self._recording.live.simulation.subject
        return subject[self._recording.focus] if isinstance(subject, World) else subject.agent

    @property
    def layers(self) -> frozenset[str]:
        """What the stage draws besides the sprites. Assign to it to change that."""
        return frozenset(self._layers)

    @layers.setter
    def layers(self, names: Iterable[str]) -> None:
        with self._action():
            self._layers = checked_layers(names)

    def reset(self) -> None:
        """Start again from before the first tick, with the sliders where they are."""
        with self._action():
            if self._given is not None:
                self._switch_to(self._given)
            else:
                setup = self._recording.live.simulation.setup
                if setup.why_no_replay:
                    raise TreeError(f"Reset is off: {setup.why_no_replay}")
                self._runs = [begin(setup, self._recording.store.keep)]
                self._forks, self._labels = 0, {id(self._runs[0]): "the first run"}
                self._switch_to(self._runs[0])
            super().reset()
            for assignment in self._slid.values() if self._given is None else ():
                self._apply(assignment)

    def show(self, what: str | Recording) -> None:
        """Show the tree of the sprite with this name, or another of `runs`."""
        with self._action():
            if isinstance(what, Recording):
                if not any(what is run for run in self._runs):
                    raise TreeError("That recording is not one of this view's runs. Use debug(it).")
                self._switch_to(what)
            else:
                self._recording.focus = self._recording.of(what).focus

    def drag(self, thing: Handle, to: Point) -> None:
        """Move a sprite (by name), a waypoint (by name and index) or an obstacle (by index)."""
        with self._action():
            self._apply(Drag(thing, finite_vector("drag", "to", to)))

    def set(self, field: str, value: object) -> None:
        """Set a field: "hunger" on an agent, or "duck.hunger" in a world."""
        with self._action():
            self._apply(Assign(field, value))
            if any(slider.field == field for slider in self._sliders):
                self._slid[field] = Assign(field, value)

    def force(self, node: NodeKey, status: Status | None) -> None:
        """Fix a leaf's answer from the next tick on, or with None let it answer again."""
        with self._action():
            self._apply(ForcedAnswer.on(self._frame, node, status))

    def send(self, event: object) -> None:
        """Run one tick with this event."""
        with self._action():
            self._apply(Send(event))
            self.step()

    def fork(self) -> None:
        """Start a new run from the tick that is shown, and keep this one."""
        with self._action():
            with watchdog.watched():
                fork = replay(self._recording, self._at, inputs_until=self._at)
            if self._recording.live.failure is None or self._at < self._recording.ticks:
                self._runs = [self._runs[0], *self._runs[1:][2 - MAX_RUNS :], fork]
            else:  # The fork has all that the broken run had.
                self._runs = [fork if run is self._recording else run for run in self._runs]
            self._switch_to(fork)
            self._forks += 1
            self._labels[id(fork)] = f"fork {self._forks}, from tick {self._at}"

    def _hold(self, thing: Handle | None, at: Point = (0, 0)) -> None:
        """Keep something under the pointer, tick after tick, until None is held."""
        self._held = None
        if thing is not None:
            self.drag(thing, at)
            self._held = Drag(thing, finite_vector("drag", "to", at))

    def _apply(self, action: Assign | Drag | ForcedAnswer | Send) -> None:
        broken = (
            self._recording.live.failure and not self._recording.live.simulation.setup.why_no_replay
        )
        if broken or not self._is_live:
            self.fork()
        simulation = self._recording.live.simulation
        simulation.apply(action.key, action)
        self._changed_by_hand = simulation.camera.retake()

    @property
    def _is_live(self) -> bool:
        """Whether the tick shown is the newest of a run that is ours to carry on."""
        return self._recording is not self._given and self._at == self._recording.ticks

    def _advance(self) -> bool:
        if self._is_live:
            self._recording.live.extend()
            self._changed_by_hand = None
            self._at = self._recording.ticks - 1
        moved = super()._advance()
        if self._held and self._is_live:
            self._apply(self._held)
        return moved

    def _switch_to(self, run: Recording) -> None:
        if any(self._recording.focus in stored.agents for stored in run.store):
            run.focus = self._recording.focus
        self._recording, self._changed_by_hand = run, None
        self._go_to(min(max(self._at, run.store.oldest), run.ticks))
        if run.is_live and run is not self._given and run.live.simulation.inputs.get(run.ticks):
            self._changed_by_hand = (
                None if run.live.failure else run.live.simulation.camera.retake()
            )

    @property
    def _span(self) -> tuple[int, int]:
        return self._recording.store.oldest, self._recording.ticks

    @property
    def _frame(self) -> Frame:
        return Frame(self._recording, self._shown)

    @property
    def _shown(self) -> StoredFrame:
        by_hand = self._changed_by_hand if self._is_live else None
        return by_hand or self._recording.store[self._at]

    @property
    def _shot(self) -> Shot:
        return shot_of(self._recording, self._at, self._layers)._replace(stored=self._shown)

    @property
    def _forced(self) -> dict[Path, Status]:
        """The answers that are fixed for the tick after the one shown."""
        where = self._recording.focus, self._frame.tree
        simulation = self._recording.live.simulation if self._recording.is_live else None
        latest = {
            force.path: force.status
            for tick, inputs in (simulation.inputs.items() if simulation else ())
            for force in inputs.values()
            if isinstance(force, ForcedAnswer)
            and tick <= self._at
            and (force.agent, force.tree) == where
        }
        return {path: status for path, status in latest.items() if status is not None}
