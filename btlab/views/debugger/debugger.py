"""What `debug` returns: a method for each of the debugger's controls."""

from collections.abc import Callable, Iterable
from typing import Any

from btlab.motion import Point, World, finite_vector
from btlab.tracing import NodeKey, Recording, Setup
from btlab.tracing.live.forcing import ForcedAnswer
from btlab.tracing.live.inputs import Assign, Drag, Handle, Send
from btlab.tracing.live.simulation import agent_of
from btlab.trees import Status, TreeError, whole
from btlab.views.debugger.breakpoints import OnAgent, OnNode
from btlab.views.debugger.state import DebuggerState
from btlab.views.debugger.wall_tool import toggled
from btlab.views.markup.errors import error_text
from btlab.views.playback.playback import Playback
from btlab.views.stage.shown import checked_layers


class Debugger(Playback[DebuggerState]):
    """A view of a tree, a world or a recording. Use `debug` to make one.

    Every control in it is also a method. A change to an earlier tick makes a fork, and keeps the
    recording that was there.

    Args:
        source: What to tick, or a recording to replay.
        keep: How many frames to keep, or None for the usual number.
    """

    def __init__(self, source: Setup | Recording, keep: int | None = None) -> None:
        super().__init__(DebuggerState(source, keep))

    @property
    def recording(self) -> Recording:
        """The recording that is shown."""
        return self.state.recording

    @property
    def runs(self) -> list[Recording]:
        """The recordings that the view keeps: the first, one for each reset, and the forks."""
        return [each.recording for each in self.state.runs.kept]

    @property
    def world(self) -> Any:
        """The view's own copy of the world, as it is after the newest tick; None without one."""
        subject = self.recording.live.simulation.subject
        return subject if isinstance(subject, World) else None

    @property
    def agent(self) -> Any:
        """The view's own copy of the agent, as it is after the newest tick."""
        return agent_of(self.recording.live.simulation.subject, self.recording.focus)

    @property
    def caption(self) -> str:
        """The sentence under the tree, such as why the selected node answered as it did."""
        return self.state.caption

    @property
    def layers(self) -> frozenset[str]:
        """What the stage draws besides the sprites. Assign to it to change that."""
        return self.state.layers

    @layers.setter
    def layers(self, names: Iterable[str]) -> None:
        with self.state.action():
            self.state.layers = checked_layers(names)

    def reset(self) -> None:
        """Start a new recording, with the sliders where they are. The others stay in `runs`."""
        with self.state.action():
            self.state.restart()
            super().reset()
            for assignment in self.state.slid.values() if self.state.given is None else ():
                self.state.apply(assignment)

    def show(self, what: str | Recording) -> None:
        """Show another sprite's tree, or another recording.

        Args:
            what: A sprite's name, or one of the recordings in `runs`.
        """
        with self.state.action():
            if not isinstance(what, Recording):
                self.recording.focus = self.recording.of(what).focus
                self.state.go_to(self.at)
            elif kept := self.state.runs.of(what):
                self.state.switch_to(kept)
            else:
                raise TreeError("That recording is not in this view's `runs`. Use debug(it).")

    def select(self, node: NodeKey | None) -> None:
        """Explain a node on every tick that is shown, and show it in the inspector.

        Args:
            node: A node's name, its path, or the node itself. None selects nothing.
        """
        with self.state.action():
            self.state.select(node)

    def next_node(self) -> None:
        """Go forwards by one node, starting at the top of the tick that is shown."""
        with self.state.action():
            self.pause()
            self.state.next_node()

    def previous_node(self) -> None:
        """Go backwards by one node."""
        with self.state.action():
            self.pause()
            self.state.previous_node()

    def drag(self, thing: Handle, to: Point) -> None:
        """Move a sprite, a waypoint or an obstacle.

        Args:
            thing: A sprite's name such as "fox", a waypoint such as ("tank", 0), or the index of
                an obstacle.
            to: Where to put its centre, in the world's coordinates.
        """
        with self.state.action():
            self.state.apply(Drag(thing, finite_vector("drag", "to", to)))

    def toggle_wall(self, cell: tuple[int, int]) -> None:
        """Build a wall in a `TileWorld`, or remove the one that is there.

        Doing it again gives back the tile that was there before.

        Args:
            cell: A column and a row.
        """
        with self.state.action():
            self.state.apply(toggled(self.state.stored, cell))

    def set(self, field: str, value: object) -> None:
        """Set a field, for the next tick to see.

        Args:
            field: Its name: "hunger" on an agent, "duck.hunger" in a world, or "Dock.target" on
                the blackboard of a robot's subtree.
            value: Its new value.
        """
        with self.state.action():
            self.state.apply(Assign(field, value))
            if any(slider.field == field for slider in self.state.sliders):
                self.state.slid[field] = Assign(field, value)

    def force(self, node: NodeKey, status: Status | None) -> None:
        """Fix a leaf's answer from the next tick on.

        Args:
            node: The leaf's name, its path, or the leaf itself.
            status: What it should answer. None lets it answer for itself again.
        """
        with self.state.action():
            self.state.apply(ForcedAnswer.on(self.state.frame, node, status))

    def send(self, event: object) -> None:
        """Make one tick with an event.

        Args:
            event: Any value. The tree receives it as that tick's event.
        """
        with self.state.action():
            self.state.apply(Send(event))
            self.step()

    def fork(self) -> None:
        """Start a new recording from the tick that is shown, and keep this one in `runs`."""
        with self.state.action():
            self.state.fork()

    def break_on(self, what: NodeKey | Callable[[Any], object], when: str = "starts") -> None:
        """Add a breakpoint, which stops playing and stepping.

        Args:
            what: A node's name, its path, or the node itself. Or a function of the agent, to stop
                on each tick on which it becomes true.
            when: For a node, what to wait for: "starts", "begins running", "succeeds", "fails"
                or "is halted".
        """
        with self.state.action():
            state = self.state
            if callable(what):
                state.add_breakpoint(OnAgent(state.frame, what, state.revisit))
            else:
                state.add_breakpoint(OnNode(state.frame, what, when))

    def clear_breakpoints(self, index: int | None = None) -> None:
        """Remove every breakpoint, or just one.

        Args:
            index: Which one to remove, counting from 0 in the order in which they were added.
        """
        with self.state.action():
            breakpoints = self.state.breakpoints
            if index is None:
                breakpoints.clear()
            elif not breakpoints:
                raise TreeError("There are no breakpoints to remove.")
            else:
                del breakpoints[whole("clear_breakpoints", "index", index, 0, len(breakpoints) - 1)]

    def __repr__(self) -> str:
        stopped = f", stopped by: {error_text(self.state.error)[0]}" if self.state.error else ""
        return f"<Debugger at tick {self.at}{stopped}>"
