"""Behaviour trees, with nothing but the standard library.

The names that are most used from outside can be imported from here.
"""

from btlab.trees.brain import Brain, Trees
from btlab.trees.callback import Callback, Function
from btlab.trees.description import Description, described
from btlab.trees.engine import Decorator, Node, Run
from btlab.trees.errors import MAX_DEPTH, MAX_NODES, TreeError, finite, positive, suggest, whole
from btlab.trees.labels import label
from btlab.trees.mistakes import check_child
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status
from btlab.trees.trace import Note, Path
