"""A Jupyter toolkit and course for behaviour trees."""

from btlab.motion import steering
from btlab.motion.moves import Face, MoveTo, Navigate
from btlab.motion.navmesh import NavMesh
from btlab.motion.sprite import Sprite
from btlab.motion.vector import Vector
from btlab.motion.world import World
from btlab.tracing.recording import Recording, record
from btlab.trees.blackboard import Blackboard
from btlab.trees.brain import Brain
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
from btlab.views import display as _display
from btlab.views.api import compare, debug, draw, edit, export, playground

__all__ = [
    "FAILURE",
    "RUNNING",
    "SUCCESS",
    "Action",
    "Always",
    "Blackboard",
    "Brain",
    "Condition",
    "Cooldown",
    "Decorator",
    "Description",
    "Effect",
    "Face",
    "Force",
    "Guard",
    "IfElse",
    "Invert",
    "LazySequence",
    "Log",
    "MapEvent",
    "MoveTo",
    "NavMesh",
    "Navigate",
    "Node",
    "Once",
    "Parallel",
    "Planner",
    "Recording",
    "Repeat",
    "RepeatWhen",
    "Retry",
    "Root",
    "Run",
    "Selector",
    "Sequence",
    "Set",
    "SetTree",
    "Skip",
    "Spawn",
    "Sprite",
    "StateMachine",
    "Status",
    "Stub",
    "Swap",
    "Timeout",
    "Transition",
    "TreeError",
    "Vector",
    "Wait",
    "World",
    "compare",
    "debug",
    "draw",
    "edit",
    "export",
    "log_change",
    "modify",
    "playground",
    "record",
    "steering",
]

_display.register()
