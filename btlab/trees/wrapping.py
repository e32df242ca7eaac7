"""Runs that have a say before and after their node's tick, as those from a robot's file do."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from btlab.trees.engine import Node, Run
from btlab.trees.status import Status

if TYPE_CHECKING:
    from btlab.trees.brain import Brain


class WrappedRun(Run):
    """A run whose `around` is called in place of its node's `tick`. Other runs pay nothing."""

    __slots__ = ("inner_tick",)

    def __init__(self, node: Node, brain: Brain, parent: Run | None = None, index: int = 0) -> None:
        super().__init__(node, brain, parent, index)
        self.inner_tick = self._tick
        self._tick: Callable[..., Status] = self.around

    @staticmethod
    def around(node: Node, run: Any) -> Status:
        """Call `run.inner_tick(node, run)`, and return the answer to give."""
        raise NotImplementedError


class WrappedNode(Node):
    """A node whose runs are of its `run_class`. A node with an origin takes that from there."""

    run_class: type[WrappedRun]

    def _new_run(self, brain: Brain, parent: Run | None = None, index: int = 0) -> Run:
        return self.run_class(self, brain, parent, index)
