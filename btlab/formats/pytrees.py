"""To and from py_trees, which is imported only when one of these is called."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from btlab.trees import Node, TreeError

if TYPE_CHECKING:
    from py_trees.behaviour import Behaviour
    from py_trees.trees import BehaviourTree


def from_py_trees(root: Behaviour | BehaviourTree, agent: object = None) -> Node:
    """Return a tree that runs a copy of a py_trees tree, by py_trees' own rules.

    Each brain has its own copy of the behaviours, and py_trees' blackboard is its agent's fields.

    Args:
        root: A py_trees behaviour, or a `BehaviourTree`. It is copied, and never ticked itself.
        agent: An object that the behaviours hold, if you will also give it as the agent. Each
            copy of the behaviours then holds its own brain's agent in that place.
    """
    _require("from_py_trees")
    from btlab.formats.pytrees_in import imported

    return imported(root, agent)


def to_py_trees(tree: Node, agent: object = None, *, seed: int = 0, dt: float = 1.0) -> Behaviour:
    """Return the root of a py_trees tree that does for `agent` what `tree` does.

    Nodes become py_trees' own where it has the same.

    Args:
        tree: The btlab tree to convert.
        agent: The object that the tree acts on, which is not copied. By default it is a new
            `Blackboard`.
        seed: Where the tree's random numbers start.
        dt: How many seconds each tick of the root lasts.
    """
    _require("to_py_trees")
    from btlab.formats.pytrees_out import Export

    return Export(tree, agent, seed, dt).root


def _require(asker: str) -> None:
    if find_spec("py_trees") is None:
        raise TreeError(f"{asker} needs py_trees. Install it with `pip install py_trees`.")
