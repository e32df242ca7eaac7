"""A Jupyter toolkit and course for behaviour trees."""

from btlab.experiments.api import sweep
from btlab.motion import steering
from btlab.motion.look import Look
from btlab.motion.moves import Face, MoveTo, Navigate
from btlab.motion.navmesh import NavMesh
from btlab.motion.pen import Pen
from btlab.motion.sprite import Sprite
from btlab.motion.tile_world import TileWorld
from btlab.motion.tiles import Tile
from btlab.motion.vector import Vector
from btlab.motion.world import World
from btlab.tracing.recording import Recording, record
from btlab.trees.blackboard import Blackboard
from btlab.trees.brain import Brain
from btlab.trees.callback import Callback
from btlab.trees.composites import IfElse, Parallel, Root, Selector, Sequence
from btlab.trees.decorators import (
    Cooldown,
    Force,
    Guard,
    Invert,
    MapEvent,
    Once,
    Repeat,
    RepeatWhen,
    Retry,
    Skip,
    Swap,
    Timeout,
    modify,
)
from btlab.trees.description import Description
from btlab.trees.dynamic import LazySequence, Planner, Spawn
from btlab.trees.engine import Decorator, Node, Run
from btlab.trees.errors import TreeError
from btlab.trees.leaves import Action, Always, Condition, Effect, Log, Set, SetTree, Stub, Wait
from btlab.trees.machine import StateMachine, Transition
from btlab.trees.status import FAILURE, RUNNING, SUCCESS, Status
from btlab.trees.trace import log_change
from btlab.trees.utility import Utility
from btlab.views import display as _display
from btlab.views.api import compare, debug, draw, edit, export, playground

# The names by topic, in the order of the manual.
__all__ = ["FAILURE", "RUNNING", "SUCCESS", "Status", "TreeError"]
__all__ += ["Action", "Always", "Condition", "Effect", "Log", "Set", "SetTree", "Stub", "Wait"]
__all__ += ["IfElse", "Parallel", "Root", "Selector", "Sequence", "Utility"]
__all__ += ["Cooldown", "Force", "Guard", "Invert", "MapEvent", "Once", "Repeat", "RepeatWhen"]
__all__ += ["Retry", "Skip", "Swap", "Timeout", "modify"]
__all__ += ["LazySequence", "Planner", "Spawn", "StateMachine", "Transition"]
__all__ += ["Blackboard", "Brain", "Callback", "Decorator", "Description", "Node", "Run"]
__all__ += ["log_change"]
__all__ += ["Recording", "compare", "debug", "draw", "edit", "export", "playground", "record"]
__all__ += ["Face", "MoveTo", "NavMesh", "Navigate", "Sprite", "Vector", "World", "steering"]
__all__ += ["Pen"]
__all__ += ["sweep"]
__all__ += ["Look", "Tile", "TileWorld"]

_display.register()
