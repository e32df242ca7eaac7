"""A frame is one agent's view of one tick."""

from __future__ import annotations

from copy import deepcopy
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from btlab.tracing.analysis.narrate import NodeStep, narrate
from btlab.tracing.model import StoredFrame, Trace, Values
from btlab.tracing.model.trace import Identity
from btlab.trees import Node, Path, Status, TreeError, suggest

if TYPE_CHECKING:
    from btlab.tracing.recording import Recording

NodeKey = str | Path | Node


class Frame:
    """What happened on one tick, and how things stood after it.

    Args:
        recording: The recording that it is read from.
        moment: What the recording has stored for the tick.
    """

    def __init__(self, recording: Recording, moment: StoredFrame) -> None:
        self.recording, self.stored = recording, moment
        self.agent_state = moment.agent(recording.focus)

    @property
    def tick(self) -> int:
        """The tick's number; frame 0 comes before the first."""
        return self.stored.tick

    @property
    def status(self) -> Status | None:
        """The top node's answer, or None if the tree was not ticked."""
        return self.agent_state.trace.status if self.agent_state.trace else None

    @property
    def tree(self) -> str | None:
        """The name of the tree that ran, if the brain has named trees."""
        return self.agent_state.trace.tree if self.agent_state.trace else None

    @property
    def event(self) -> Any:
        """The tick's event, as plain data."""
        return deepcopy(self.stored.event)

    @property
    def values(self) -> Values:
        """The agent's fields: JSON data where they can be, and otherwise text. It is a copy."""
        return self.agent_state.values

    @property
    def blackboard(self) -> Values:
        """The values on the world's blackboard."""
        return dict(self.stored.blackboard)

    @property
    def blackboards(self) -> dict[str, Values]:
        """For a robot's tree, each subtree's blackboard by name. An entry with no value is None."""
        return {
            name: self.agent_state.board(name) for name in self.agent_state.boards.notes if name
        }

    @property
    def world(self) -> Values:
        """The world's own fields that are numbers, strings, True, False or None."""
        return dict(self.stored.world)

    @property
    def log(self) -> list[str]:
        """The lines that Log nodes wrote."""
        return self.agent_state.trace.notes("logged") if self.agent_state.trace else []

    @property
    def steps(self) -> list[NodeStep]:
        """The tick node by node. A step has a `path`, a `state`, a `number` and a `text`."""
        return narrate(self.agent_state.trace) if self.agent_state.trace else []

    def state_of(self, node: NodeKey) -> str:
        """Say how a node fared: "success", "failure", "running", "halted", "skipped" or "idle".

        Args:
            node: The node's name, its path such as (1, 0), or the node itself.
        """
        path = self.path_of(node)
        if path is None:
            _check_exists(self, node)
            return "idle"
        return self.trace.state(path)

    @property
    def trace(self) -> Trace:
        """What the brain did, for views to read."""
        if self.agent_state.trace is None:
            raise TreeError(
                f"{self.recording.focus!r} has no tree on tick {self.tick}. "
                'Choose a sprite that has one, with recording.of("name").'
            )
        return self.agent_state.trace

    def path_of(self, node: NodeKey) -> Path | None:
        """Return a node's path in this tick's tree, or None if it is not there.

        Args:
            node: The node's name, its path such as (1, 0), or the node itself.
        """
        paths = find(self.trace, node)
        if len(paths) > 1:
            raise TreeError(
                f"{key_text(node)} stands at {len(paths)} places: "
                f"{', '.join(map(str, paths[:12]))}. Pass one of those paths instead."
            )
        return paths[0] if paths else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frame):
            return NotImplemented
        return (self.stored, self.agent_state) == (other.stored, other.agent_state)

    def __repr__(self) -> str:
        return f"<Frame {self.tick}{'' if self.status is None else f': {self.status}'}>"


def find(trace: Trace, node: NodeKey | Identity) -> list[Path]:
    """Return every path in a trace that a name, a path, a node or an identity stands for."""
    if isinstance(node, Identity):
        return trace.paths_of(node)
    if isinstance(node, str):
        return trace.named.get(node, [])
    if isinstance(node, Node):
        return [path for path, found in trace.walk() if found.node is node]
    if not isinstance(node, tuple | list) or not all(type(i) is int and i >= 0 for i in node):
        raise TreeError(
            f'{node!r} is not a node. Give a name such as "flee" or a path such as (1, 0).'
        )
    path = cast(Path, tuple(node))
    return [path] if trace.has(path) else []


def elsewhere(frame: Frame, node: NodeKey) -> tuple[int | None, Trace, Path]:
    """Find a node that is not in a frame's tree, or say that there is no such node."""
    if found := search(frame, node):
        return found
    names = {found.name for plan in frame.trace.plans.values() for _, found in plan.walk()}
    raise no_such_node(node, names | set(frame.trace.named))


def search(frame: Frame, node: NodeKey | Identity) -> tuple[int | None, Trace, Path] | None:
    """Look in the other trees, and then at what was spawned on earlier and on later ticks."""
    plans, store = frame.trace.plans, frame.recording.store
    others = [(None, Trace(plans, tree)) for tree in plans if tree != frame.tree]
    ticks = chain(range(frame.tick, store.oldest, -1), range(frame.tick + 1, store.newest + 1))
    traces = ((tick, agent.trace) for tick, agent in store.history(frame.recording.focus, ticks))
    for tick, trace in chain(others, traces):
        if trace and (tick is None or trace.spawned) and (paths := find(trace, node)):
            return tick, trace, paths[0]
    return None


class Place(NamedTuple):
    """A node, by where it stands in some tick's tree."""

    trace: Trace
    path: Path


def place_of(frame: Frame, node: NodeKey | Place) -> Place:
    """Find a node, in the frame's own tree if it is there."""
    if isinstance(node, Place):
        return node
    path = frame.path_of(node)
    return Place(*elsewhere(frame, node)[1:]) if path is None else Place(frame.trace, path)


def _check_exists(frame: Frame, node: NodeKey) -> None:
    """Raise unless the node is somewhere. Asking about every frame need only search once."""
    key, found = (frame.recording.focus, repr(node)), frame.recording.store.found
    if key not in found:
        elsewhere(frame, node)
        found.add(key)


def key_text(node: NodeKey) -> str:
    return repr(node.name if isinstance(node, Node) else node)


def no_such_node(node: NodeKey, names: set[str]) -> TreeError:
    if isinstance(node, tuple | list):
        return TreeError(
            f"There is no node at {node}. A path counts children from 0; () is the top."
        )
    return TreeError(f"There is no node {key_text(node)}. {suggest(node, sorted(names))}")
