"""The engine. A Node is one part of a tree; a Run is one agent's progress through it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self

from btlab.trees import mistakes, replacing, text, walking
from btlab.trees.description import PASSES_ON, Description
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status
from btlab.trees.subclassing import Remembering, give_way, put_arguments_last
from btlab.trees.trace import HALTED, Note, Path, blame, reason

if TYPE_CHECKING:
    from btlab.trees.brain import Brain


class Node(Remembering):
    """One part of a tree, which any number of trees and agents may share.

    Subclass it and write `tick`, and `start` or `halt` if you need them. Each is given the run,
    and whatever must be remembered between ticks goes in `run.state`.

    Args:
        children: The nodes to tick, from left to right.
        name: What drawings and explanations call it. By default it is the class's name.
    """

    symbol = "◇"
    """The sign that drawings put before the name. A subclass may set its own."""
    children: tuple[Node, ...]
    """The nodes directly below it, from left to right."""
    _frozen = False
    _skippable = False
    _first_status: Status | None = None  # RUNNING for a tree that another library has started.
    _origin: Any = None  # What a file said of the node.
    _outline: Any = None  # What a recording made of it.
    _instead: tuple[Node, ...] = ()  # From `replace`, for a class that makes its own children.
    skipped_child_answers: Status | None = None
    """What a skipped child answers, so that this node carries on. None forbids a Skip child."""

    def __init__(self, *children: Node, name: str | None = None) -> None:
        self.name = type(self).__name__ if name is None else name
        children = self._instead or children
        self._depth, self._size = mistakes.check_node(self, children, Node)
        object.__setattr__(self, "children", children)
        put_arguments_last(self)

    def start(self, run: Run) -> None:
        """Get ready, just before a tick that does not continue a RUNNING one.

        Args:
            run: This agent's progress through the node.
        """

    def tick(self, run: Run) -> Status:
        """Do one tick's work, and answer SUCCESS, FAILURE or RUNNING.

        Args:
            run: This agent's progress through the node.
        """
        raise NotImplementedError

    def halt(self, run: Run) -> None:
        """Tidy up after being stopped while RUNNING. The children have been halted already.

        Args:
            run: This agent's progress through the node.
        """

    def describe_node(self) -> Description:
        """Say how to draw and explain this node: `return super().describe_node().but(...)`."""
        return Description()

    def walk(self) -> Iterator[tuple[Path, Node]]:
        """Yield `(path, node)` for every place in the tree, parents first. The top's path is ()."""
        return walking.walk(self)

    def replace(self, path: Path, other: Node | None) -> Node:
        """Return a new tree with `other` at `path`, and leave this one as it is.

        Args:
            path: The child indices that lead to a node, as `walk` gives them.
            other: The node or tree to put there, or None to remove the node.
        """
        return replacing.replace(self, path, other, Node)

    def _new_run(self, brain: Brain, parent: Run | None = None, index: int = 0) -> Run:
        kind = Run if self._origin is None else getattr(self._origin, "run_class", Run)
        return kind(self, brain, parent, index)

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        mistakes.check_hooks(cls)
        give_way(cls, Node, "walk", "replace")

    def __setattr__(self, key: str, value: object) -> None:
        if self._frozen or key == "children":
            raise mistakes.changed_node(self, key)
        object.__setattr__(self, key, value)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return text.indented(self)


class Decorator(Node):
    """A node with exactly one child, whose answer it passes on unless `tick` is overridden.

    Args:
        child: The one node that it wraps.
        name: What drawings and explanations call it.
    """

    def __init__(self, *child: Node, name: str | None = None) -> None:
        super().__init__(*child, name=name)
        mistakes.check_one_child(self)

    def tick(self, run: Run) -> Status:
        return run.children[0].tick()

    def describe_node(self) -> Description:
        return super().describe_node().but(rule=PASSES_ON)


class Run:
    """One agent's progress through one node.

    Args:
        node: The node that is run.
        brain: The brain that ticks it.
        parent: The run of the node above, or None at the top.
        index: Its place among its parent's children, from 0.
    """

    __slots__ = (
        *("node", "brain", "agent", "parent", "index", "status", "state"),
        *("_children", "_start", "_tick", "_busy", "_just_ticked"),
    )

    def __init__(self, node: Node, brain: Brain, parent: Run | None = None, index: int = 0) -> None:
        self.node, self.brain, self.parent, self.index = node, brain, parent, index
        self.agent: Any = brain._agent
        """The object that the tree acts for."""
        self.status: Status | None = None
        """The node's last answer. It is None at first, and after a halt."""
        self.state: Any = None
        """Whatever the node must remember between ticks. It is None until the node sets it."""
        self._children: tuple[Run, ...] = ()
        self._busy = False  # A child may be RUNNING.
        self._just_ticked = False  # It answered RUNNING during its parent's present tick.
        # Looking the hooks up once, and never calling an empty `start`, keeps a tick cheap.
        hooks = type(node)
        self._start = None if hooks.start is Node.start else hooks.start
        self._tick = hooks.tick

    def tick(self) -> Status:
        """Start the node unless it is RUNNING, tick it, and halt the children it left behind."""
        try:
            if self._start is not None and self.status is not RUNNING:
                self._start(self.node, self)
            tick = self._tick  # Python 3.11 calls a local faster than it calls a slot.
            status = tick(self.node, self)
            if status is not SUCCESS and status is not FAILURE:
                if status is not RUNNING:
                    raise mistakes.not_a_status(self.node, status)
                self._just_ticked = True
                if self.parent is not None:
                    self.parent._busy = True
            if self._busy:
                self._halt_losers(status)
        except BaseException as error:
            # The node was cut short, so it counts as RUNNING until the brain halts the tree.
            self.status, self._just_ticked = RUNNING, False
            if self.parent is not None:
                self.parent._busy = True
            blame(self, error)
            raise
        trace = self.brain._trace
        if trace is not None:  # Three appends are faster than building a tuple to add.
            trace.append(self)
            trace.append(self.status)
            trace.append(status)
        self.status = status
        return status

    def _halt_losers(self, status: Status) -> None:
        """The halting rule: a child stays RUNNING only if we do, and we have just ticked it."""
        self._busy = status is RUNNING
        losers = []
        for child in self._children:
            if child.status is RUNNING:
                if not (self._busy and child._just_ticked):
                    losers.append(child)
                child._just_ticked = False
        if losers:
            _halt_each(losers)

    def halt(self) -> None:
        """Stop this run if it is RUNNING: its children from left to right, and then itself."""
        if self.status is not RUNNING:
            return
        try:
            _halt_each(self._children)
        finally:
            self._note(HALTED)
            self.status = None
            try:
                self.node.halt(self)
            except BaseException as error:
                blame(self, error)
                raise

    @property
    def children(self) -> tuple[Run, ...]:
        """The runs of the node's children, and then of those it has spawned."""
        if not self._children:
            nodes = enumerate(self.node.children)
            self._children = tuple([node._new_run(self.brain, self, i) for i, node in nodes])
        return self._children

    def spawn(self, node: Node) -> Run:
        """Add a child during a tick, and forget earlier spawned ones that are not RUNNING.

        Args:
            node: The node, or the top of a whole tree, to add.
        """
        mistakes.check_spawn(self, node, Node)
        freeze(node)
        runs, planned = self.children, len(self.node.children)
        child = node._new_run(self.brain, self, runs[-1].index + 1 if runs else 0)
        running = [run for run in runs[planned:] if run.status is RUNNING]
        self._children = (*runs[:planned], *running, child)
        for watcher in self.brain._spawn_watchers.values():
            watcher(child)
        return child

    def because(self, phrase: str, child: Run | None = None) -> None:
        """Tell the recording, if there is one, why the node answers as it does on this tick.

        Args:
            phrase: Words that follow the node's name, such as "ran out of time". Write `{node}`
                in it to put the name elsewhere.
            child: The run of the child whose answer decided, if one did. The explanation then
                begins with that child's own, and the phrase may be empty.
        """
        if self.brain._trace is not None:
            self._give_reason("because", () if child is None else (child,), phrase)

    def passed_over(self, children: Iterable[Run], phrase: str) -> None:
        """Tell the recording, if there is one, why some children are not ticked on this tick.

        Args:
            children: Their runs. It does no harm to list a child that is ticked after all.
            phrase: Words that follow the node's name, such as "had enough votes". Write `{node}`
                in it to put the name elsewhere, `{role}` for the child's role, and `{child}` for
                "it" or "its branch".
        """
        if self.brain._trace is not None:
            self._give_reason("passed_over", children, phrase)

    def label(self, child: Run, text: str) -> None:
        """Tell the recording, if there is one, what to write on a child's edge for this tick.

        The diagram shows it if the node's description has `labels=True`.

        Args:
            child: The child's run.
            text: A few characters, such as a score.
        """
        if self.brain._trace is not None:
            self._give_reason("label", (child,), text)

    @property
    def is_recorded(self) -> bool:
        """Whether anything listens. If not, a node can skip the work of wording its reasons."""
        return self.brain._trace is not None

    def _give_reason(self, what: str, children: Iterable[Run], phrase: str) -> None:
        if not isinstance(phrase, str) or not hasattr(children, "__iter__"):
            raise mistakes.wrong_reason(self.node)
        indices = []
        for child in children:
            if getattr(child, "parent", None) is not self:
                raise mistakes.wrong_reason(self.node)
            indices.append(child.index)
        self._note(reason(what, tuple(indices), phrase))

    @property
    def event(self) -> Any:
        """The event that this tick was given, if any."""
        return self.brain._event

    @property
    def path(self) -> tuple[int, ...]:
        """The child indices that lead here from the top of the tree."""
        return () if self.parent is None else (*self.parent.path, self.index)

    def _note(self, note: Note) -> None:
        if self.brain._trace is not None:
            self.brain._trace += self, self.status, note

    def __repr__(self) -> str:
        return f"<Run of {self.node.name!r} at {self.path}: {self.status}>"


def _halt_each(runs: Iterable[Run]) -> None:
    """Halt every one of `runs`, even if some raise."""
    errors = []
    for run in runs:
        try:
            run.halt()
        except BaseException as error:
            errors.append(error)
    if errors:
        raise errors[0]


def freeze(node: Node) -> None:
    """Forbid changes to a tree, now that a brain depends on it."""
    if not node._frozen:
        node._frozen = True
        for child in node.children:
            freeze(child)
