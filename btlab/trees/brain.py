"""A brain ticks a tree for one agent."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral
from random import Random
from typing import Any

from btlab.trees import mistakes
from btlab.trees.blackboard import Blackboard
from btlab.trees.callback import as_listener
from btlab.trees.clock import Instant
from btlab.trees.engine import Node, Run, freeze
from btlab.trees.errors import TreeError, finite, suggest
from btlab.trees.leaves import SetTree
from btlab.trees.status import RUNNING, Status
from btlab.trees.trace import Change, RawTrace, Report, changes
from btlab.trees.walking import distinct

Trees = Node | Mapping[str, Node]
Seed = int | str


class Brain:
    """One agent's runs, clock and random numbers.

    Its `ticks` counts the ticks so far, and its `dt` is the length of the latest one.

    Args:
        tree: A tree, or a dict of named trees.
        agent: The object that leaves are given. By default it is a new Blackboard.
        seed: Fixes the numbers that `random` gives.
        loop: Whether a tree that has finished starts again on the next tick.
        default: The name of the tree to begin with. By default it is the first.

    >>> from btlab import Stub
    >>> brain = Brain(Stub("walk", "RS"))
    >>> brain.tick(), brain.tick()
    (RUNNING, SUCCESS)
    """

    def __init__(
        self,
        tree: Trees,
        agent: object = None,
        *,
        seed: Seed = 0,
        loop: bool = True,
        default: str | None = None,
    ) -> None:
        self._agent: Any = Blackboard() if agent is None else agent
        self.paused = False
        """While this is true, `tick` does nothing and answers RUNNING, and the clock stops."""
        self._trees = _checked(tree)
        self._default = next(iter(self._trees)) if default is None else self._known(default)
        if not isinstance(seed, Integral | str):
            raise TreeError(f"The brain has seed={seed!r}. Use a whole number.")
        self._seed, self._loop = seed if isinstance(seed, str) else int(seed), loop
        self._listeners: list[Callable[[Change], object]] = []
        self._recorders: list[Callable[[Report], object]] = []
        self._spawn_watchers: dict[object, Callable[[Run], object]] = {}
        self._trace: RawTrace | None = None
        self._repeats: dict[Run, int] = {}
        self._event: object = None
        self._blamed: tuple[BaseException, ...] = ()
        self._ticking = False
        for top in self._trees.values():
            for node in distinct(top):
                if isinstance(node, SetTree):
                    self._known(node.tree, repr(node.name))
        self._begin()

    def _begin(self) -> None:
        self.ticks, self.dt = 0, 1.0
        self._now = Instant()
        self._kept: dict[str, Any] | None = None
        self._tops = {name: tree._new_run(self) for name, tree in self._trees.items()}
        for top in self._tops.values():
            top.status = top.node._first_status
        self._current = self._default
        self._next: str | None = None
        self._kept_answer: Status | None = None
        self._random: Random | None = None

    @property
    def agent(self) -> Any:
        """The object that leaves receive. Another agent needs another brain."""
        return self._agent

    @property
    def time(self) -> float:
        """The simulated time: 0 during tick 1, and `dt` more after each tick."""
        return self._now.total + self._now.lost

    @property
    def tree(self) -> str | None:
        """The name of the current tree, or None if the brain was given just one."""
        return self._current

    @property
    def random(self) -> Random:
        """This agent's own random numbers, fixed by the seed."""
        if self._random is None:  # It takes 2.5 kB, and most trees never ask for it.
            self._random = Random(self._seed)
        return self._random

    def tick(self, event: object = None, *, dt: float = 1.0) -> Status:
        """Tick the tree once from the top, and return its answer.

        Args:
            event: Anything. Functions that have a parameter named `event` receive it.
            dt: How much simulated time this tick takes.
        """
        self._not_while_ticking("tick")
        if type(dt) is not float or not 0 <= dt < math.inf:
            dt = finite("The tick", "dt", dt)
        if self.paused:
            return RUNNING
        name, status = self._current, self._kept_answer
        top = self._tops[name]
        self.ticks += 1
        self.dt, self._event, self._ticking = dt, event, True
        try:
            if status is None:
                status = top.tick()
            if not self._loop and status is not RUNNING:
                self._kept_answer = status
            if self._next is not None:
                top.halt()
        except BaseException as error:
            if status is None:
                self._next = None  # A tick that was cut short has decided nothing.
            try:
                top.halt()
            except Exception as second:
                error.add_note(f"(halting the tree then raised {second!r})")
            raise
        finally:
            self._now = self._now.after(dt)
            self._settle()
            self._publish(True, name, status, event)
        return status

    def halt(self) -> None:
        """Stop whatever is RUNNING, so that the next tick starts afresh."""
        self._not_while_ticking("halt")
        name, self._ticking = self._current, True
        try:
            self._tops[name].halt()
        finally:
            self._settle()
            self._publish(False, name)

    def reset(self) -> None:
        """Halt, and return the trees, clock and random numbers to how they began."""
        self._not_while_ticking("reset")
        try:
            self.halt()
        finally:
            self._begin()

    def switch(self, tree: str) -> None:
        """Halt the current tree and move to another: now, or when this tick ends.

        Args:
            tree: The name of the other tree.
        """
        self._next = None if self._known(tree) == self._current else tree
        if self._next is not None and not self._ticking:
            self.halt()

    def subscribe(self, listener: Callable[..., object]) -> Callable[[], None]:
        """Call `listener` after each tick with each change of status, until told to stop.

        A change is the named tuple `(tick, path, node, old, new)`; a listener may also take those
        as five parameters. Returns the function that unsubscribes.

        Args:
            listener: A function of one change.
        """
        return self._watch(self._listeners, as_listener(listener))

    def _watch(self, watchers: list[Any], watcher: object) -> Callable[[], None]:
        def stop() -> None:
            watchers[:] = [other for other in watchers if other is not watcher]

        watchers.append(watcher)
        if self._trace is None:
            self._trace = []
        return stop

    def _publish(
        self, ticked: bool, tree: str | None, status: Status | None = None, event: object = None
    ) -> None:
        trace, self._blamed = self._trace, ()
        if trace is None:
            return
        self._trace = [] if self._listeners or self._recorders else None
        for recorder in tuple(self._recorders):
            # A crowd reports a thousand times a step, and a named tuple's constructor is slow.
            recorder(tuple.__new__(Report, (trace, ticked, tree, self._tops[tree], status, event)))
        if self._listeners:
            for change in changes(self.ticks, trace):
                for listener in tuple(self._listeners):
                    listener(change)

    def _settle(self) -> None:
        """End a tick or a halt, and move to the tree that it asked for."""
        if self._next is not None:
            self._current, self._kept_answer = self._next, None
        self._event, self._next, self._ticking = None, None, False
        self._repeats.clear()

    def _known(self, tree: str, asker: str = "The brain") -> str:
        if isinstance(tree, str) and tree in self._trees:
            return tree
        advice = suggest(tree, self._trees)
        if None in self._trees:
            advice = 'Give the brain a dict of named trees: Brain({"swim": swim, "sleep": sleep}).'
        raise TreeError(f"{asker} cannot find a tree named {tree!r}. {advice}")

    def _not_while_ticking(self, method: str) -> None:
        if self._ticking:
            raise TreeError(
                f"brain.{method}() was called from inside that brain's own tick or halt. "
                "Return a status from the leaf, and let the tree decide what happens next."
            )

    def __getstate__(self) -> dict[str, object]:
        # A copy of a brain must not write into the recording of the original.
        return {**vars(self), "_recorders": []}

    def __repr__(self) -> str:
        return f"<Brain after {self.ticks} ticks>"


def _checked(tree: Trees) -> dict[str | None, Node]:
    trees: dict[str | None, Node] = {}
    if not isinstance(tree, Mapping):
        trees[None] = tree
    elif tree and all(isinstance(name, str) for name in tree):
        trees.update(tree.items())
    else:
        raise TreeError('A dict of trees needs strings as keys, and at least one: {"swim": swim}.')
    for top in trees.values():
        mistakes.check_child(None, top, Node, "The brain was given")
        freeze(top)
    return trees
